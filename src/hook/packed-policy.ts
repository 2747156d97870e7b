// Parsing a preset would take longer than the rest of a decision, so the build packs each one for the hook's bundle.
import type { Action, PolicyFile } from "../model/policy";

type PackedRule = [pattern: string, action: Action, line: number, column: number, reason?: string];
type PackedBlock = [surface: string, plain: boolean, line: number, column: number, rules: PackedRule[]];
type Packed = Pick<PolicyFile, "file" | "extends" | "settings" | "warnings"> & { readonly blocks: PackedBlock[] };

/** Leaves out the file's text, which only the commands that show or edit a policy read. */
export function pack({ file, permission, agents, shellTools, settings, warnings, extends: bases }: PolicyFile): string {
  if (agents.size > 0 || shellTools.size > 0) throw new Error(`${file}: "agents" and "shellTools" cannot be packed`);
  const blocks = permission.map(
    ({ surface, plain, source, rules }): PackedBlock => [
      surface,
      plain,
      source.line,
      source.column,
      rules.map(
        ({ pattern, action, source: { line, column }, reason }): PackedRule =>
          reason === null ? [pattern, action, line, column] : [pattern, action, line, column, reason],
      ),
    ],
  );
  return JSON.stringify({ file, extends: bases, settings, warnings, blocks } satisfies Packed);
}

export function unpack(packed: string): PolicyFile {
  const { blocks, ...rest }: Packed = JSON.parse(packed);
  const { file } = rest;
  const permission = blocks.map(([surface, plain, line, column, rules]) => ({
    surface,
    plain,
    source: { file, line, column },
    // Destructuring an array runs an iterator, which shows over hundreds of rules in code that is not yet optimised.
    rules: rules.map((rule) => ({
      surface,
      pattern: rule[0],
      action: rule[1],
      reason: rule[4] ?? null,
      source: { file, line: rule[2], column: rule[3] },
    })),
  }));
  return { ...rest, text: "", permission, agents: new Map(), shellTools: new Map() };
}
