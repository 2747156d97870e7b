import type { Access } from "../../model/path";
import type { Use } from "../../model/use";
import { derived, UNKNOWN, type Value, value } from "../../model/value";
import { parseAddress, withPort } from "../../paths/address";
import type { CommandLine } from "../command-line";
import {
  afterPrefix,
  contacts,
  edits,
  hasUnknownText,
  inFolder,
  isUrl,
  joinWords,
  reads,
  runsScript,
  unresolved,
  usesFile,
  writes,
} from "../uses";
import { isRemote } from "./transfer";

/** The values that `-o` gives to the settings that `names` matches. */
const settings = (line: CommandLine, names: string): Value[] =>
  line.values("-o").flatMap((setting) => {
    const given = afterPrefix(setting, new RegExp(`^\\s*"?(?:${names})"?[\\s=]+`, "i"));
    return given && given.text !== "none" ? derived(given, given.text.replace(/^"([^"]*)"$/, "$1")) : [];
  });

/** The settings that make the SSH client run a command, open a file or contact a further host. */
export function sshSettingUses(line: CommandLine): Use[] {
  const jumps = [...line.values("-J"), ...settings(line, "ProxyJump")];
  return [
    ...settings(line, "(?:Proxy|Local|KnownHosts)Command").flatMap((code) =>
      runsScript(code, { via: "ssh -o", stdin: UNKNOWN }),
    ),
    ...settings(line, "RemoteCommand").flatMap((code) => runsScript(code, { remote: true })),
    ...settings(line, "(?:Identity|Certificate)File").flatMap((path) => usesFile(path)),
    ...settings(line, "UserKnownHostsFile").flatMap((path) => edits(path)),
    ...settings(line, "(?:PKCS11|SecurityKey)Provider").flatMap(() => unresolved("loads a library")),
    ...settings(line, "HostName").flatMap((host) => contacts(withPort(host, undefined), "write")),
    ...jumps.flatMap((list) => list.text.split(",").flatMap((host) => contacts(derived(list, host), "write"))),
  ];
}

/** Whether the line's own settings can make a host's name stand for another machine. */
export const mayReachOtherHost = (line: CommandLine): boolean =>
  line.scan.openOptions ||
  line.values("-F").some(({ text }) => text !== "/dev/null" && text !== "none") ||
  line.has("-J -S") ||
  settings(line, "HostName|Proxy\\w+|ControlPath|Canonical\\w+").length > 0 ||
  line.values("-o").some((setting) => /^\s*\w*[\ufdd0-\ufdef]/.test(setting.text));

export const sshPort = (line: CommandLine, option: string): Value =>
  line.values(option)[0] ?? settings(line, "Port")[0] ?? value("22");

/** The far end of `-L 8080:db:5432`, which is `localhost` only as the other machine sees it. */
function forwardedTo(line: CommandLine): Value[] {
  const forwards = [...line.values("-L -R -W"), ...settings(line, "(?:Local|Remote)Forward")];
  const named = forwards.map((forward) =>
    derived(forward, /(?:\[[^\]]*\]|[^:\s/]+):\d+$/.exec(forward.text)?.[0] ?? UNKNOWN.text),
  );
  return line.has("-D -w") || settings(line, "DynamicForward").length > 0 ? [...named, UNKNOWN] : named;
}

export function sshUses(line: CommandLine): Use[] {
  const { stdin } = line.context;
  const [host, ...command] = line.operands;
  const code = joinWords(command) ?? (stdin.known ? stdin : undefined);
  const address = host && (isUrl(host) ? host : withPort(host, sshPort(line, "-p")));
  return [
    ...sshSettingUses(line),
    ...(line.has("-G") ? [] : contacts(address, "write", mayReachOtherHost(line))),
    ...forwardedTo(line).flatMap((target) => contacts(target, "write")),
    ...runsScript(code, { remote: true }),
  ];
}

/** `user@host:path`, `host::module` or a URL, as a URL. */
export function remoteUrl(word: Value, port: Value | undefined): Value {
  if (isUrl(word)) return word;
  const [, host = "", module, path = ""] = /^((?:[^/:]*@)?(?:\[[^\]]*\]|[^:]*)):(:)?(.*)$/s.exec(word.text) ?? [];
  if (module) return derived(word, `rsync://${host}/${path}`);
  const inHome = /^[/~]/.test(path) ? path : `~/${path}`;
  return derived(word, `ssh://${withPort(derived(word, host), port).text}/${inHome.replace(/^\//, "")}`);
}

/** This machine's own SSH server serves the files that the path rules are about. Another port is usually a VM's. */
export function fileOnThisMachine(line: CommandLine, url: Value, access: Access): Use[] {
  const path = /^(?:ssh|scp|sftp):\/\/[^/]*(\/.*)$/is.exec(url.text)?.[1];
  const { host, port = "22" } = parseAddress(url.text);
  if (path === undefined || host !== "localhost" || port !== "22") return [];
  // The server expands patterns, and `~name`.
  const named = derived(url, /[*?[{$`%]|^\/~[^/]/.test(path) ? UNKNOWN.text : path);
  const inHome = afterPrefix(named, /^\/~\/?/);
  return (access === "read" ? reads : writes)(inHome ? inFolder(value(line.context.home), inHome) : named, {});
}

export const uploads = ({ operands }: CommandLine): boolean =>
  operands.length > 1 && isRemote(operands.at(-1) ?? UNKNOWN);

/** The hosts among the operands of a copy. The last operand is written to. */
export function remoteOperandUses(line: CommandLine, port: Value | undefined, redirected: boolean): Use[] {
  return line.operands.flatMap((operand, index) => {
    // Unknown text before the first slash may hold a colon.
    if (!isRemote(operand)) return /^[^/]*\ufdd0/.test(operand.text) ? contacts(UNKNOWN, "write") : [];
    const isWritten = (index > 0 && index === line.operands.length - 1) || line.has("--remove-source-files");
    const url = remoteUrl(operand, port);
    return [
      ...contacts(url, isWritten || hasUnknownText(operand) ? "write" : "read", redirected),
      ...fileOnThisMachine(line, url, isWritten ? "write" : "read"),
    ];
  });
}
