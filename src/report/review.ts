import type { LogEntry } from "../hosts/log-entry";
import { CLASS_PHRASES } from "../model/classes";
import type { Suggestion } from "../model/verdict";
import { withTilde } from "../paths/spelling";
import { parseCommandPattern } from "../policy/match/command-pattern";
import { hasWildcard } from "../policy/match/wildcard";
import { counted, listFirst } from "../util/counted";
import { shorten } from "../util/printable";
import { subcommandsOf } from "../workflows/offers/reach";
import type { RankedRule } from "../workflows/suggest";
import { callText } from "./audit/describe";

const LONGEST_EXAMPLE = 200;
const MOST_NAMED = 8;

export const ruleName = ({ surface, pattern }: Suggestion): string => `${surface} ${JSON.stringify(pattern)}`;

const listed = (names: readonly string[]): string => listFirst(names, MOST_NAMED);

function commandReach(pattern: string): string[] {
  const { words, class: name } = parseCommandPattern(pattern);
  if (!name) return ["Also admits: nothing, only this exact command"];
  const leading = words.replace(/ ?\*$/, "");
  const { admitted, worse } = subcommandsOf(leading.split(" "), name);
  return [
    `Also admits: any ${leading} command that ${CLASS_PHRASES[name]}, with any arguments`,
    ...(admitted.length > 0 ? [`  such as ${listed(admitted)}`] : []),
    ...(worse.length > 0 ? [`Does not admit: ${listed(worse)}`] : []),
  ];
}

/** What a rule admits besides the calls that it was offered for. */
function reachLines({ surface, pattern }: Suggestion): string[] {
  if (surface === "bash") return commandReach(pattern);
  if (surface === "network_read") return [`Also admits: any request that only reads from ${pattern}`];
  if (surface === "network_write") return [`Also admits: sending anything to ${pattern}`];
  if (surface === "mcp") return ["Also admits: this tool with any arguments"];
  const access = /write|edit/.test(surface) ? "changing" : "reading";
  if (/^(?:external_directory|path|read|write|edit)/.test(surface))
    return [
      `Also admits: ${access} ${pattern.endsWith("/*") ? `any file in ${pattern.slice(0, -1)}` : "this file alone"}`,
    ];
  return [`Also admits: any ${surface} call ${hasWildcard(pattern) ? "that matches" : "for"} ${pattern}`];
}

export const ruleLines = (rule: RankedRule): string[] => [
  ...rule.examples.map((example) => `  ${shorten(example, LONGEST_EXAMPLE)}`),
  ...reachLines(rule),
  ...(rule.needOtherRules > 0 ? [`Another rule is needed as well for ${counted(rule.needOtherRules, "ask")}.`] : []),
];

export function blockedCallLines(entry: LogEntry, home: string): string[] {
  const { tool = "", input = {}, cwd = "", host, time, message, cut } = entry;
  const minutes = Math.floor((Date.now() - Date.parse(time)) / 60_000);
  return [
    ...callText({ tool, input, cwd })
      .split("\n")
      .map((line) => `  ${line}`),
    ...(cut ? ["A here-document or a very long part is not shown: check it in the agent's own window."] : []),
    `Why: ${message}`,
    `From ${host} in ${withTilde(cwd, home)}, ${minutes < 1 ? "just now" : `${counted(minutes, "minute")} ago`}`,
  ];
}
