import { hostNamed } from "../hosts/registry";
import type { DraftRule, Note } from "../hosts/shared/rules/draft";
import { printable, shorten } from "../util/printable";
import type { Imported } from "../workflows/import";
import type { Section } from "../workflows/import/layout";

const LONGEST_RULE = 100;

const quoted = (text: string): string => printable(JSON.stringify(text));
const indented = (lines: readonly string[]): string[] => lines.map((line) => `  ${line}`);
const object = (key: string, lines: readonly string[]): string[] => [`${quoted(key)}: {`, ...indented(lines), "},"];

function entry(key: string, { action, reason, native, comment }: DraftRule): string {
  const value = reason ? `{ "action": "${action}", "reason": ${quoted(reason)} }` : `"${action}"`;
  const origin = native ? printable(native.file ? `${native.file}:${native.line}` : `line ${native.line}`) : comment;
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

export function noteLine({ change, rule, line, message, file: own }: Note, { files }: Imported): string {
  const file = own ?? files[0]?.file;
  const subject = rule === null ? "" : ` ${shorten(rule, LONGEST_RULE)}`;
  return printable(`${file}${line === null ? "" : `:${line}`}: ${change}${subject}: ${message}`);
}

export interface PolicyTextOptions {
  /** What the policy is to extend. */
  readonly bases?: readonly string[];
  /** Other rules come before the policy's even without `bases`, and are to be left standing. */
  readonly inherits?: boolean;
}

/** The text of the policy, with the line each rule comes from and the notes as comments. */
export function importedPolicyText(imported: Imported, { bases = [], inherits }: PolicyTextOptions = {}): string {
  const { files, notes, layout = { permission: [], agents: new Map<string, Section[]>() } } = imported;
  const origins = files.map(({ file, format }) => `${printable(file)} (${hostNamed(format).title})`);
  const mayOverride = bases.length === 0 && !inherits;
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
    `// Imported from ${origins.join(", ")}. The last matching rule wins.`,
    ...notes.map((note) => `// ${noteLine(note, imported)}`),
    "{",
    ...indented(body),
    "}\n",
  ].join("\n");
}
