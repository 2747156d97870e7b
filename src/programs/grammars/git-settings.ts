import type { Use } from "../../model/use";
import { derived, UNKNOWN, type Value, value } from "../../model/value";
import type { CommandLine } from "../command-line";
import { addsClass, afterPrefix, edits, hasUnknownText, reads, runs, runsScript, unresolved, writes } from "../uses";
import { repositoryUses } from "./git-remotes";
import { blankSeparated } from "./xargs";

const COMMAND_KEY =
  /^(core\.(pager|editor|sshcommand|askpass|fsmonitor|gitproxy|alternaterefscommand)|pager\..*|sequence\.editor|diff\.external|interactive\.difffilter|gpg\.(.*\.)?program|uploadpack\.packobjectshook|.*\.(textconv|command|cmd|driver|clean|smudge|process|uploadpack|receivepack))$/;
const FILE_KEY = /^(include(if\..*)?\.path|core\.(hookspath|excludesfile|attributesfile)|commit\.template)$/;
const NO_COMMAND = /^(true|false|cat|:|)$/;

/** Settings that neither run code, nor redirect a transfer, nor make a later command lose something. */
const HARMLESS_KEY =
  /^((user|author|committer|color|column|advice|log|grep|status|i18n|blame|pull|rebase|rerere|pack|index|feature|versionsort|pretty)\..*|core\.(quotepath|autocrlf|eol|safecrlf|filemode|ignorecase|longpaths|whitespace|abbrev|symlinks|commentchar|precomposeunicode|preloadindex|untrackedcache|compression|sparsecheckout\w*|excludesfile|attributesfile)|diff\.(?!external|tool|guitool|orderfile)\w+|merge\.(ff|conflictstyle|renames|renamelimit|log|autostash|directoryrenames)|(commit|tag)\.(gpgsign|verbose|sort|cleanup|template)|push\.(autosetupremote|followtags)|fetch\.(prune|parallel)|branch\.(sort|autosetup\w+|.*\.(merge|rebase|description))|init\.defaultbranch|gc\.auto|maintenance\.auto|protocol\.version|http\.(postbuffer|version|lowspeed\w+)|submodule\.recurse|format\.pretty)$/;

/** The class that a setting gives to the command that it is set for, or that stores it. */
function settingClass(key: string, given: Value): Use[] {
  if (HARMLESS_KEY.test(key) || (COMMAND_KEY.test(key) && NO_COMMAND.test(given.text))) return [];
  if (key === "credential.helper" && given.text === "") return [];
  if (key === "core.hookspath") return addsClass("bypass", "replaces the repository's hooks");
  if (/^http\.(.*\.)?sslverify$/.test(key)) return addsClass("bypass", "skips the check of certificates");
  if (/^gc\..*expire/.test(key)) return addsClass("discard", "makes git drop what only its logs still keep");
  if (/^remote\..*\.mirror$/.test(key) || (/^remote\..*\.push$/.test(key) && /^[+:]/.test(given.text)))
    return addsClass("destroy", "makes a push overwrite the remote");
  const address = /^remote\..*\.(push)?url$/.test(key) ? repositoryUses(given, "read") : [];
  return [...addsClass("execute", `sets ${key}, which can change what git runs or contacts`), ...address];
}

/** What one `key=value` makes git run or read. */
function settingUses(setting: Value, line: CommandLine): Use[] {
  const equals = setting.text.indexOf("=");
  const key = setting.text.slice(0, equals < 0 ? undefined : equals).toLowerCase();
  if (hasUnknownText(value(key))) return unresolved("is given a computed setting");
  const given = derived(setting, equals < 0 ? "" : setting.text.slice(equals + 1));
  return [...settingClass(key, given), ...valueUses(key, given, setting, line)];
}

function valueUses(key: string, given: Value, setting: Value, line: CommandLine): Use[] {
  const how = { via: `git -c ${key}`, stdin: UNKNOWN };
  const [command, ...args] = line.operands;
  const isCalledAlias = key === `alias.${command?.text.toLowerCase()}`;
  const shellCode = afterPrefix(given, "!");
  if (shellCode && isCalledAlias) {
    return runsScript(derived(given, `${shellCode.text} "$@"`), { ...how, args: [value("git"), ...args] });
  }
  if (shellCode) return runsScript(shellCode, how);
  if (isCalledAlias && hasUnknownText(given)) return unresolved("runs a computed alias");
  if (isCalledAlias) {
    const others = line.values("-c").flatMap((other) => (other === setting ? [] : [value("-c"), other]));
    const words = blankSeparated(given.text).map((text) => derived(given, text));
    return runs([value("git"), ...others, ...words, ...args], how);
  }
  if (FILE_KEY.test(key)) return given.text === "/dev/null" ? [] : reads(given);
  return COMMAND_KEY.test(key) && !NO_COMMAND.test(given.text) ? runsScript(given, how) : [];
}

/** The settings of `git -c` and `git clone --config`. Any other subcommand's `-c` has another long spelling, or no value. */
export const configuredUses = (line: CommandLine): Use[] =>
  line
    .given("-c")
    .flatMap(({ spellings, value }) =>
      value && (spellings.length === 1 || spellings.includes("--config")) ? settingUses(value, line) : [],
    );

const CHANGING_VERB = /^(set|unset|edit|rename-section|remove-section)$/;

/** Whether a `git config` line changes a setting. */
export function changesSetting(line: CommandLine): boolean {
  const verb = line.operands[0]?.text ?? "";
  if (line.has("--unset --edit") || CHANGING_VERB.test(verb)) return true;
  const onlyReads = line.has("--get --list") || /^(get|list)$/.test(verb);
  return !onlyReads && (line.operands.length > 1 || line.scan.openOptions);
}

function settingsFileUses(line: CommandLine): Use[] {
  const file = line.last("--file");
  if (!changesSetting(line)) return reads(file);
  if (line.has("--global")) return writes(value(`${line.context.home}/.gitconfig`));
  return line.has("--system") ? writes(value("/etc/gitconfig")) : edits(file);
}

/** A setting that `git config` stores is judged by what it will run, as a later call no longer shows that. */
function storedUses(line: CommandLine): Use[] {
  const verb = line.operands[0]?.text ?? "";
  const [key, given] = line.operands.slice(CHANGING_VERB.test(verb) ? 1 : 0);
  if (!key?.known) return addsClass("execute", "changes settings that pdp cannot tell");
  const name = key.text.toLowerCase();
  if (!given || line.has("--unset")) return settingClass(name, value(""));
  if (!name.startsWith("alias.") || given.text.startsWith("!"))
    return settingUses(derived(given, `${name}=${given.text}`), line);
  const words = blankSeparated(given.text).map((text) => derived(given, text));
  return [
    ...settingClass(name, given),
    ...runs([value("git"), ...words], { via: `git config ${name}`, covered: true }),
  ];
}

export const configUses = (line: CommandLine): Use[] => [
  ...settingsFileUses(line),
  ...(changesSetting(line) ? storedUses(line) : []),
];
