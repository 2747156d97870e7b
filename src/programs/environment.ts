import type { Use } from "../model/use";
import { derived, UNKNOWN, type Value } from "../model/value";
import { connectionUses, hostUses } from "./grammars/databases/connections";
import { repositoryHost } from "./grammars/forge-hosts";
import { contacts, edits, reads, runsScript, usesFile, writes } from "./uses";

/** Their value is a command that some program runs. */
const COMMAND =
  /^((GIT_|GH_|MAN|SYSTEMD_|PSQL_|AWS_|BAT_|DELTA_)?PAGER|(GIT_|GIT_SEQUENCE_|GH_|KUBE_|SUDO_|SYSTEMD_|FC)?EDIT(OR)?|VISUAL|(GH_)?BROWSER|GIT_(SSH|SSH_COMMAND|EXTERNAL_DIFF|PROXY_COMMAND)|(GIT|SSH|SUDO)_ASKPASS|RSYNC_(RSH|CONNECT_PROG)|KUBECTL_EXTERNAL_DIFF|FZF_DEFAULT_COMMAND|PROMPT_COMMAND)$/;

/** They say where programs, libraries, start-up code or further options come from. */
const CODE_SOURCE =
  /^(PATH|(LD|DYLD)_\w+|GCONV_PATH|BASH_(ENV|FUNC_.*|LOADABLES_PATH)|ENV|ZDOTDIR|SHELL|SHELLOPTS|BASHOPTS|PS4|HOME|XDG_CONFIG_(HOME|DIRS)|LESS(OPEN|CLOSE|KEY\w*)|GIT_(CONFIG(_(GLOBAL|SYSTEM|COUNT|PARAMETERS|KEY_\d+|VALUE_\d+))?|EXEC_PATH|TEMPLATE_DIR|DIR|COMMON_DIR|ALLOW_PROTOCOL)|NODE_(OPTIONS|PATH|REPL_EXTERNAL_MODULE)|BUN_OPTIONS|PYTHON(STARTUP|PATH|HOME|USERBASE|BREAKPOINT|WARNINGS)|PYTEST_(ADDOPTS|PLUGINS)|PERL(5OPT|5LIB|LIB|5DB)|RUBY(OPT|LIB)|BUNDLE_GEMFILE|LUA_(INIT|PATH|CPATH)\w*|PHPRC|PHP_INI_SCAN_DIR|_?JAVA_(TOOL_)?OPTIONS|JDK_JAVA_OPTIONS|(JAVA|MAVEN|GRADLE)_OPTS|CLASSPATH|DOTNET_STARTUP_HOOKS|TAR_OPTIONS|ZIPOPT|GREP_OPTIONS|PSQLRC|PG(OPTIONS|SERVICEFILE|SYSCONFDIR)|MYSQL_HOME|RIPGREP_CONFIG_PATH|AWK(LIB)?PATH|(VIM|EX)INIT|CURL_HOME|(SYSTEM_)?WGETRC|OPENSSL_(CONF|ENGINES|MODULES)|(GNU)?MAKEFLAGS|MAKEFILES|CC|CXX|GO(ROOT|ENV|CACHEPROG|AUTH)|RUST(C|DOC|FMT)(_WORKSPACE)?(_WRAPPER)?|CARGO_(BUILD_RUSTC\w*|TARGET_\w+_(RUNNER|LINKER)|ALIAS_\w+))$/;

const NPM_CODE_SOURCE = /^(npm|pnpm|yarn)_config_(script.shell|shell|node.options|git|editor|(user|global)config)$/i;

/** Pagers, editors and compilers that do what anyone expects of them. */
const ORDINARY_COMMAND = /^(|:|true|false|cat|more|less( -[FRSXrieE]+)*|(\/usr)?\/bin\/(true|false|cat))$/;
const ORDINARY_COMPILER = /^(cc|c\+\+|gcc|g\+\+|clang|clang\+\+)(-\d+)?$/;
const ORDINARY_NODE_OPTION =
  /^(|--(max[-_](old|semi)[-_]space[-_]size=\d+|no-(warnings|deprecation)|trace-[a-z-]+|enable-source-maps|experimental-(vm-modules|strip-types)|openssl-legacy-provider|expose-gc))$/;

/** Whether setting a variable changes which code a command runs, so that the command must not borrow a narrow allow. */
export function changesCode(name: string, value: Value): boolean {
  const { text } = value;
  if (COMMAND.test(name)) return !ORDINARY_COMMAND.test(text);
  switch (name) {
    case "GOFLAGS":
      return !value.known || /-(toolexec|exec|vettool|overlay|ldflags|compiler)/.test(text);
    case "RUSTFLAGS":
    case "RUSTDOCFLAGS":
      return !value.known || /link|-Z|runtool/.test(text);
    case "NODE_OPTIONS":
      return !text.split(" ").every((option) => ORDINARY_NODE_OPTION.test(option));
    case "CC":
    case "CXX":
      return !ORDINARY_COMPILER.test(text);
    case "MAKEFLAGS":
      return !/^(-j ?\d*)?$/.test(text);
    case "GIT_CONFIG_GLOBAL":
    case "GIT_CONFIG_SYSTEM":
      return text !== "/dev/null";
    case "ENV":
      // Far more often the name of a deployment than of a shell's start-up file.
      return !/^[\w-]*$/.test(text);
    default:
      return CODE_SOURCE.test(name) || NPM_CODE_SOURCE.test(name);
  }
}

const FILE_READ =
  /^(BASH_ENV|KUBECONFIG|GIT_CONFIG(_GLOBAL|_SYSTEM)?|RIPGREP_CONFIG_PATH|PYTHONSTARTUP|MAKEFILES|WGETRC|NETRC|PGPASSFILE|OPENSSL_CONF|AWS_(CONFIG|SHARED_CREDENTIALS)_FILE|GOOGLE_APPLICATION_CREDENTIALS|(npm_config_userconfig|NPM_CONFIG_USERCONFIG))$/;
const SETTINGS_FILE = /^(DOTENV_CONFIG_PATH|UV_ENV_FILE|ENV_FILE)$/;
const FILE_EDITED = /^(GIT_(DIR|WORK_TREE|INDEX_FILE|OBJECT_DIRECTORY|COMMON_DIR)|GNUPGHOME|HISTFILE)$/;
const TRACE_FILE = /^(GIT_TRACE\w*|SSLKEYLOGFILE)$/;

/** They send a cloud, cluster or forge tool to another host than the one that the user has set up. */
const SERVICE_HOST =
  /^(GH_HOST|GITLAB_(HOST|URI|API_HOST)|GL_HOST|(DOCKER|CONTAINER|BUILDKIT)_HOST|AWS_ENDPOINT_URL(_\w+)?|CLOUDSDK_API_ENDPOINT_OVERRIDES_\w+|HELM_KUBEAPISERVER|KUBERNETES_MASTER|ARGOCD_SERVER|(VAULT|BAO)_ADDR|DOPPLER_API_HOST|OP_CONNECT_HOST|CLOUDFLARE_API_BASE_URL|DIGITALOCEAN_API_URL|HEROKU_HOST|FLY_API_BASE_URL)$/;
/** A local socket, or the forge that its tool uses anyway. */
const USUAL_SERVICE = /^((unix|npipe|fd):.*|(https:\/\/)?git(hub|lab)\.com\/?)$/;

export const isProxyVariable = (name: string): boolean =>
  /^((https?|ftp|all|grpc|rsync)_proxy|(npm|yarn)_config_(https_)?proxy|PIP_PROXY|CARGO_HTTP_PROXY)$/i.test(name);

const DATABASE_HOST = /^(PGHOST(ADDR)?|MYSQL_HOST)$/;
/** They can give any host's name another meaning. */
const RESOLVER = /^(HOSTALIASES|LOCALDOMAIN|RESOLV_HOST_CONF|CURL_HOME|(SYSTEM_)?WGETRC)$/;

/** They send a package manager to another registry. */
const REGISTRY =
  /^((PIP|UV)_(EXTRA_)?INDEX(_URL)?|UV_DEFAULT_INDEX|(npm|pnpm|bun)_config_registry|YARN_(NPM_)?REGISTRY(_SERVER)?|GOPROXY|CARGO_REGISTRIES_\w+_INDEX)$/i;

/** What the programs that honour a variable do with its value. */
export function variableUses(name: string, value: Value): Use[] {
  if (COMMAND.test(name)) return changesCode(name, value) ? runsScript(value, { via: name, stdin: UNKNOWN }) : [];
  if (name === "LESSOPEN" || name === "LESSCLOSE") {
    return runsScript(derived(value, value.text.replace(/^\|*-?/, "")), { via: name, stdin: UNKNOWN });
  }
  if (name === "KUBECONFIG") return value.text.split(":").flatMap((path) => usesFile(derived(value, path)));
  // Which request the program will make is not known here, so it counts as the worse kind.
  if (SERVICE_HOST.test(name)) return USUAL_SERVICE.test(value.text) ? [] : contacts(value, "write");
  if (isProxyVariable(name)) return contacts(value, "write");
  if (RESOLVER.test(name)) return [...contacts(UNKNOWN, "write"), ...(FILE_READ.test(name) ? reads(value) : [])];
  if (REGISTRY.test(name))
    return value.text
      .split(/[,| ]/)
      .flatMap((url) => (/^(off|direct|file:.*)$/.test(url) ? [] : contacts(derived(value, url))));
  if (DATABASE_HOST.test(name)) return hostUses(value);
  if (name === "DATABASE_URL") return /^(postgres|mysql|mariadb|mongodb)/.test(value.text) ? connectionUses(value) : [];
  if (name === "GH_REPO") return repositoryHost(value, "gh");
  if (SETTINGS_FILE.test(name)) return usesFile(value);
  if (FILE_READ.test(name) || (name === "ENV" && value.known && changesCode(name, value))) return reads(value);
  if (FILE_EDITED.test(name)) return edits(value);
  return TRACE_FILE.test(name) && value.text.includes("/") ? writes(value) : [];
}
