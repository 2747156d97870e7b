import { hostNamed } from "../hosts/registry";
import type { DraftRule, Note } from "../hosts/shared/rules/draft";
import { printable, shorten } from "../util/printable";
import type { Imported } from "../workflows/import";
import type { Layout, Section } from "../workflows/import/layout";

const LONGEST_RULE = 100;

const quoted = (text: string): string => printable(JSON.stringify(text));
const indented = (lines: readonly string[]): string[] => lines.map((line) => `  ${line}`);
const object = (key: string, lines: readonly string[]): string[] => [`${quoted(key)}: {`, ...indented(lines), "},"];

function entry(key: string, { action, reason, native, comment }: DraftRule): string {
  const value = reason ? `{ "action": "${action}", "reason": ${quoted(reason)} }` : `"${action}"`;
  const origin = native ? `line ${native.line}` : comment;
  return `${quoted(key)}: ${value},${origin ? ` // ${origin}` : ""}`;
}

/** One action overrides inherited rules, so only a restriction, or an agent's rule, is written that way. */
function sectionLines({ surface, rules }: Section, mayOverride: boolean): string[] {
  const [first] = rules;
  if (
    rules.length === 1 &&
    first?.pattern === "*" &&
    !first.inMap &&
    (mayOverride || surface === "*" || first.action === "deny")
  ) {
    return [entry(surface, first)];
  }
  return object(
    surface,
    rules.map((rule) => entry(rule.pattern, rule)),
  );
}

export function noteLine({ change, rule, line, message }: Note, file: string): string {
  const subject = rule === null ? "" : ` ${shorten(rule, LONGEST_RULE)}`;
  return printable(`${file}${line === null ? "" : `:${line}`}: ${change}${subject}: ${message}`);
}

/** The text of the policy, with the line each rule comes from and the notes as comments. */
export function policyText({ file, format, notes }: Imported, layout: Layout, bases: readonly string[] = []): string {
  const mayOverride = bases.length === 0;
  const permission = (sections: readonly Section[], plain: boolean): string[] =>
    object(
      "permission",
      sections.flatMap((section) => sectionLines(section, plain)),
    );
  const agents = [...layout.agents].flatMap(([name, sections]) => object(name, permission(sections, true)));
  const body = [
    ...(bases.length > 0 ? [`"extends": [${bases.map(quoted).join(", ")}],`] : []),
    ...(layout.permission.length > 0 ? permission(layout.permission, mayOverride) : []),
    ...(agents.length > 0 ? object("agents", agents) : []),
  ];
  return [
    `// Imported from ${printable(file)} (${hostNamed(format).title}). The last matching rule wins.`,
    ...notes.map((note) => `// ${noteLine(note, file)}`),
    "{",
    ...indented(body),
    "}\n",
  ].join("\n");
}
