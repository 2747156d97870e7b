import type { Use } from "../../model/use";
import type { Value } from "../../model/value";
import type { CommandLine } from "../command-line";
import {
  byConvention,
  type Conventions,
  DOWNLOADS,
  destroys,
  executes,
  groups,
  matchesPattern,
  onlyWith,
  publishes,
  reveals,
  verbs,
} from "../grammars/verbs";
import type { Classes, ProgramRow } from "../row";
import { afterPrefix, contacts, hasUnknownText, isUrl, reads, runsScript, writes } from "../uses";

const CREDENTIAL = reveals("prints keys or other credentials");
const DELETES = destroys("deletes Azure resources or data");
const DEPLOYS = publishes("deploys to Azure");

/** `az rest` sends any request, with the user's token. */
function requestClasses(line: CommandLine): Classes {
  const method = line.last("--method");
  if (line.scan.openOptions || (method && hasUnknownText(method))) return ["change", { ...DELETES, uncertain: true }];
  if (/\/(list\w*(keys|secrets|credentials?)|secrets\/[^?]+)(\?|$)/i.test(line.last("--url")?.text ?? ""))
    return CREDENTIAL;
  if (/^delete$/i.test(method?.text ?? "")) return DELETES;
  return /^(get|head|options)$/i.test(method?.text ?? "get") ? "query" : "change";
}

function requestUses(line: CommandLine): Use[] {
  const isAzure = (url: Value): boolean => /^https:\/\/(management\.azure|graph\.microsoft)\.com\//.test(url.text);
  return line.values("--url").flatMap((url) => ((isUrl(url) || !url.known) && !isAzure(url) ? contacts(url) : []));
}

/** A deployment in complete mode deletes whatever its template leaves out. */
function deploymentClasses(line: CommandLine): Classes {
  const isComplete = line.values("--mode").some(({ text }) => /^complete$/i.test(text));
  return isComplete ? [DEPLOYS, destroys("deletes the resources that the template leaves out")] : DEPLOYS;
}

/** With `--file -` the cluster's credentials are printed rather than saved. */
const clusterCredentials = (line: CommandLine): Classes =>
  line.values("--file").some(({ text }) => text === "-" || text.startsWith("/dev/")) ? CREDENTIAL : "system";

/**
 * Almost no command takes operands, so the verb is the last word before the options. The few verbs that are followed by
 * operands end the name themselves.
 */
const AZ: Conventions = {
  isGroup: (word) => !/^((list|show|delete)(-.*)?|create|get|set|unset|find|help)$/.test(word),
  endsAtOptions: true,
  exceptions: {
    "version, find, help, config get, (extension|cloud) (list*|show), bicep (version|list-versions)": "inspect",
    "(login|logout|init), account (set|clear), (config|cloud) *, devops (login|logout)": "system",
    "configure, devops configure": (line) =>
      line.has("--list-defaults --list -l") && !line.has("--defaults -d") ? "inspect" : "system",
    "storage message get": "change",
    "sql db show-connection-string": "inspect",
    "acr login": onlyWith("--expose-token -t", CREDENTIAL, "system"),
    "aks get-credentials": clusterCredentials,
    "upgrade, extension *, bicep (install|upgrade|uninstall), aks install-cli": "install",
    "bicep (build|build-params|lint|format|decompile)": "build",
    "acr (build|run|pack build)(| *)": "change",
    "keyvault secret (show|download|backup), keyvault key (decrypt|backup)": reveals("prints or stores a secret"),
    "(keyvault (key|secret)|ad (app|sp) credential|containerapp secret|sql * key) list*": onlyWith(
      "--show-values",
      CREDENTIAL,
      "query",
    ),
    [`* keys (list|renew|regenerate), * (admin-key|query-key|credential|key) (list|renew), * admin-key show,
      acr credential show, acr token credential generate, * (appsettings|connection-string|secrets|api-key) list,
      * connection-string show, containerapp secret show, ad sp create-for-rbac, ad (app|sp) credential reset`]:
      CREDENTIAL,
    "(deployment|stack) * create, group deployment create": deploymentClasses,
    "* deployment source config-zip, * deployment slot swap, bicep publish, artifacts universal publish": DEPLOYS,
    "ssh *, * run-command invoke, aks command invoke, interactive": executes("runs commands on another machine"),
    "(group|deployment *) export, acr check-health, account management-group check-name-availability": "query",
    "network dns zone export, network watcher test-ip-flow, ml job stream": "query",
    "(vm|vmss) reimage, storage message clear, redis flush, acr repository untag": DELETES,
    "storage blob sync": destroys("deletes stored files that the source lacks"),
  },
  verbs: {
    [`get-access-token, generate-sas, (list|show|get|regenerate|renew)-*(keys|key|secrets|credentials|token),
      (list|show)-connection-string*, list-publishing-profiles`]: CREDENTIAL,
    "(list|show|get|check)(|-*), *-list, *-show, exists, *-exists, summarize, url, wait, query, logs, tail, validate, what-if, peek":
      "query",
    "download(|-batch)": DOWNLOADS,
    "(delete|purge)(|-*), *-delete, remove, remove-record, destroy": DELETES,
    "deploy, up, publish": DEPLOYS,
    "exec, ssh, attach, browse": executes("opens a remote session"),
  },
};

const DOWNLOAD_TARGETS = "--file --destination -d --dest --path --log-file";

function commandUses(line: CommandLine, name: string): Use[] {
  const named = (options: string): Value[] => line.values(options);
  if (matchesPattern("* download(|-batch), * backup, aks get-credentials", name))
    return named(DOWNLOAD_TARGETS).flatMap((path) => writes(path));
  const sources = matchesPattern("* (upload-batch|sync)", name) ? named("--source") : [];
  return [
    ...named("--file").flatMap((path) => reads(path)),
    ...sources.flatMap((folder) => reads(folder, {})),
    ...named("--scripts --command").flatMap((code) => runsScript(code, { remote: true })),
  ];
}

const COMMANDS = byConvention(AZ, commandUses);

/** Any value is read from a file when it is written as `@path`. */
const valueFiles = (line: CommandLine): Use[] =>
  line.scan.options.flatMap(({ roles, value }) => (roles && value ? reads(afterPrefix(value, "@")) : []));

export const AZURE_ROWS: readonly ProgramRow[] = [
  {
    names: ["az"],
    options: {
      flag: "-h --help, --debug, --verbose, --only-show-errors, -y --yes, --show-values, --expose-token",
      text: `--subscription, -o --output, --query, -n --name, -g --resource-group, --scope, --id, --mode, -f --file,
        -s --source, --destination, --dest, --path, --log-file, --scripts, --command, --resource, --vault-name,
        --account-name, --container-name, --location`,
    },
    help: "--help",
    ...COMMANDS,
    uses: (line) => [...valueFiles(line), ...COMMANDS.uses(line)],
    commands: verbs("rest", requestClasses, {
      options: { text: "-m --method, -u --url --uri, -b --body", write: "--output-file" },
      uses: requestUses,
    }),
    examples: {
      "az storage blob upload -f a -n b": ["read a"],
      "az storage blob download -f a -n b": ["write a"],
      "az storage blob upload-batch -s src --destination web": ["read src/**"],
      "az rest -u https://example.com/x -b @a": ["read a", "contact https://example.com/x"],
    },
    classExamples: {
      "az vm list -g web": "query",
      "az --subscription s pipelines build list": "query",
      "az group delete -n list --yes": "destroy",
      "az vm start --ids a list": "change",
      "az vm frobnicate --tag show": "change",
      "az config set list": "system",
      "az vm $X": "reveal? destroy? publish? change",
      "az group delete -h": "inspect",
      "az storage account keys list -n a": "reveal",
      "az keyvault secret list --vault-name a": "query",
      "az keyvault secret show -n a": "reveal",
      "az account get-access-token": "reveal",
      "az deployment group create --mode Complete": "destroy publish",
      "az rest --url /subscriptions": "query",
      "az rest -m delete --url /subscriptions/a": "destroy",
    },
  },
  {
    names: ["azd"],
    syntax: "exact",
    options: { flag: "-h --help, --debug, --no-prompt, --preview", text: "-e --environment", folder: "-C --cwd" },
    help: "--help",
    class: "change",
    writesWorkingFolder: true,
    commands: [
      ...verbs("version", "inspect"),
      ...verbs("show", "query", { classWith: { "--show-secrets": CREDENTIAL } }),
      ...verbs("up, deploy", DEPLOYS),
      ...verbs("provision", DEPLOYS, { dryRun: "--preview" }),
      ...verbs("down", DELETES),
      ...groups("auth", verbs("token", CREDENTIAL), { class: "system" }),
      ...groups("env", [...verbs("list ls", "inspect"), ...verbs("get-values, get-value", CREDENTIAL)]),
    ],
    examples: {},
    classExamples: { "azd up": "publish", "azd down --purge": "destroy", "azd env get-values": "reveal" },
  },
];
