import { withoutUndefined } from "../hosts/fields";
import type { HostName, HostRequest, Reply } from "../hosts/host";
import { LOG_VERSION, type LogEntry } from "../hosts/log-entry";
import { classesOf } from "../model/effect";
import type { Verdict } from "../model/verdict";
import { isObject, type JsonObject } from "../util/json";
import { shorten } from "../util/printable";
import { verdictMessage } from "./message";
import { maskSecrets } from "./secrets";

const LONGEST_TEXT = 8000;
const MOST_ITEMS = 50;

const PATH_FIELDS = ["path", "paths", "file_path", "file_paths", "filePath", "uploads"];
/** Only fields that rules look at are kept, since any other may hold a file's contents. */
const KEPT_FIELDS: ReadonlyMap<string, readonly string[]> = new Map([
  ["bash", ["command", "workdir", "shell"]],
  ["apply_patch", ["patch", "workdir"]],
  ["read", ["path", "glob"]],
  ["edit", ["path", "removes", "searches"]],
  ["grep", ["path", "glob", "exclude"]],
  ["find", ["path", "pattern"]],
  ["mcp", ["server", "tool", "arguments"]],
  ["webfetch", ["url"]],
  ["websearch", ["query"]],
  ["skill", ["name"]],
  ["task", ["agent"]],
]);

const isPatchHeader = (line: string): boolean => line.trimStart().startsWith("*** ");
const HEREDOC = /(?<!<)<<-?[ \t]*(?:'([^']+)'|"([^"]+)"|\\?([A-Za-z_][^\s;&|<>()]*))/g;

/** Here-documents and patches are how a command carries a file. Of a patch, the file names stay. */
function withoutFileContents(command: string): string {
  const delimiters: string[] = [];
  let inPatch = false;
  const lines = command.split("\n").filter((line) => {
    if (line.trim() === delimiters[0]) {
      delimiters.shift();
      return true;
    }
    if (inPatch || delimiters.length > 0) {
      inPatch &&= !line.startsWith("*** End Patch");
      return isPatchHeader(line);
    }
    inPatch = line.endsWith("*** Begin Patch");
    for (const match of line.matchAll(HEREDOC)) delimiters.push(match[1] ?? match[2] ?? match[3] ?? "");
    return true;
  });
  return lines.join("\n");
}

/** A message quotes the command, in which a line break is written `\n` and starts a document. */
const firstLineOnly = (message: string): string => message.replace(/\\n.*/, "…");

const maskedExcerpt = (text: string): string => shorten(maskSecrets(text.slice(0, 2 * LONGEST_TEXT)), LONGEST_TEXT);

function keptText(key: string, whole: string): string {
  if (key === "patch") return whole.split("\n").filter(isPatchHeader).join("\n");
  return key === "command" ? withoutFileContents(whole) : whole;
}

/** Copies a call's input for the log, and notes whether anything that a verdict may rest on was left out. */
class Excerpt {
  cut = false;

  fields(input: JsonObject, keys: readonly string[]): JsonObject {
    return withoutUndefined(Object.fromEntries(keys.map((key) => [key, this.field(key, input[key])])));
  }

  private field(key: string, data: unknown): unknown {
    if (key === "arguments") return isObject(data) ? this.fields(data, PATH_FIELDS) : undefined;
    if (typeof data === "string") return this.text(key, data);
    if (!Array.isArray(data)) return typeof data === "boolean" ? data : undefined;
    this.cut ||= data.length > MOST_ITEMS;
    return data.slice(0, MOST_ITEMS).flatMap((item) => (typeof item === "string" ? this.text(key, item) : []));
  }

  private text(key: string, whole: string): string {
    const text = keptText(key, whole);
    this.cut ||= text.length > LONGEST_TEXT || (key === "command" && text !== whole);
    return maskedExcerpt(text);
  }
}

export type HookOutcome = Verdict | { readonly error: string };

export interface LoggedDecision {
  readonly host?: HostName;
  readonly request?: HostRequest;
  readonly outcome: HookOutcome;
  readonly reply: Reply["action"];
  readonly observe?: boolean;
}

export function logEntryOf({ host, request, outcome, reply, observe }: LoggedDecision, home: string): LogEntry {
  const call = request?.call;
  const rule = "error" in outcome ? undefined : outcome.deciding?.rule;
  const classes = "error" in outcome ? [] : classesOf(outcome.effects);
  const excerpt = new Excerpt();
  const input = call && excerpt.fields(call.input, KEPT_FIELDS.get(call.tool) ?? PATH_FIELDS);
  const bounded = (text: string | undefined) => text && shorten(text, LONGEST_TEXT);
  return {
    pdpLog: LOG_VERSION,
    time: new Date().toISOString(),
    host,
    session: bounded(request?.session),
    verdict: "error" in outcome ? "error" : outcome.verdict,
    reply,
    observed: observe || undefined,
    message: maskedExcerpt("error" in outcome ? outcome.error : firstLineOnly(verdictMessage(outcome, home))),
    classes: classes.length > 0 ? classes : undefined,
    rule: rule
      ? { surface: rule.surface, pattern: maskedExcerpt(rule.pattern), file: rule.source.file, line: rule.source.line }
      : undefined,
    tool: bounded(call?.tool),
    input,
    cwd: bounded(call?.cwd),
    project: bounded(call?.project),
    agent: bounded(call?.agent),
    shells: call?.tool === "bash" && call.shells?.some((shell) => shell !== "bash") ? call.shells : undefined,
    leavesSandbox: call?.leavesSandbox,
    sentTool: bounded(call?.sent?.tool),
    cut: excerpt.cut || undefined,
  };
}
