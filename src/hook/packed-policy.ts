// Parsing a preset would take longer than the rest of a decision, so the build packs each one for the hook's bundle.
import type { Action, Block, CommandIndex, PolicyFile, Rule, Source } from "../model/policy";
import { placesByKey } from "../policy/match/command-index";
import { remember } from "../util/remember";

/** `patterns` has a line for each rule, and `details` its action, line and column at a fixed width. */
interface PackedBlock {
  readonly surface: string;
  readonly plain: boolean;
  readonly line: number;
  readonly column: number;
  readonly patterns: string;
  readonly details: string;
  /** A line for each key of the index: the key, a tab, and the places of its rules. */
  readonly keys: string;
  readonly reasons?: Readonly<Record<number, string>>;
}
type Packed = Pick<PolicyFile, "file" | "extends" | "settings" | "warnings"> & { readonly blocks: PackedBlock[] };

const ACTIONS: readonly Action[] = ["allow", "ask", "deny"];
const DIGITS = 3;
const WIDTH = 1 + 2 * DIGITS;

const linesOf = (places: ReadonlyMap<string, readonly number[]>): string =>
  `${[...places].map(([key, list]) => `\n${key}\t${list}`).join("")}\n`;

/** Leaves out the file's text, which only the commands that show or edit a policy read. */
export function pack({ file, permission, agents, shellTools, settings, warnings, extends: bases }: PolicyFile): string {
  const digits = (count: number): string => String(count).padStart(DIGITS, "0");
  const blocks = permission.map(({ surface, plain, source: { line, column }, rules }): PackedBlock => {
    const details = rules
      .map(({ action, source }) => ACTIONS.indexOf(action) + digits(source.line) + digits(source.column))
      .join("");
    const patterns = rules.map(({ pattern }) => pattern).join("\n");
    if (details.length !== rules.length * WIDTH || patterns.split("\n").length !== rules.length)
      throw new Error(`${file}: "${surface}" cannot be packed`);
    const reasons = rules.flatMap(({ reason }, index) => (reason === null ? [] : [[index, reason]]));
    return {
      surface,
      plain,
      line,
      column,
      patterns,
      details,
      keys: surface === "bash" ? linesOf(placesByKey(rules)) : "",
      reasons: reasons.length > 0 ? Object.fromEntries(reasons) : undefined,
    };
  });
  if (agents.size > 0 || shellTools.size > 0) throw new Error(`${file}: "agents" and "shellTools" cannot be packed`);
  return JSON.stringify({ file, extends: bases, settings, warnings, blocks } satisfies Packed);
}

/** A call looks at most rules' patterns and no more, so the rest is read when it is asked for. */
class UnpackedRule implements Rule {
  constructor(
    private readonly block: UnpackedBlock,
    private readonly index: number,
    readonly pattern: string,
  ) {}

  get surface(): string {
    return this.block.surface;
  }

  get action(): Action {
    return ACTIONS[Number(this.block.packed.details[this.index * WIDTH])] ?? "deny";
  }

  get reason(): string | null {
    return this.block.packed.reasons?.[this.index] ?? null;
  }

  get source(): Source {
    const digits = this.block.packed.details.slice(this.index * WIDTH + 1, (this.index + 1) * WIDTH);
    return { file: this.block.file, line: Number(digits.slice(0, DIGITS)), column: Number(digits.slice(DIGITS)) };
  }
}

class UnpackedBlock implements Block, CommandIndex {
  readonly surface: string;
  readonly plain: boolean;
  private split: string[] | undefined;
  private readonly unpacked = new Map<number, Rule>();
  private all: Rule[] | undefined;

  constructor(
    readonly packed: PackedBlock,
    readonly file: string,
  ) {
    this.surface = packed.surface;
    this.plain = packed.plain;
  }

  get source(): Source {
    return { file: this.file, line: this.packed.line, column: this.packed.column };
  }

  get rules(): readonly Rule[] {
    this.all ??= this.patterns.map((_, place) => this.ruleAt(place));
    return this.all;
  }

  get index(): CommandIndex | undefined {
    return this.packed.keys === "" ? undefined : this;
  }

  placesOf(key: string): readonly number[] | undefined {
    const { keys } = this.packed;
    const start = key.includes("\n") ? -1 : keys.indexOf(`\n${key}\t`);
    if (start < 0) return undefined;
    return JSON.parse(`[${keys.slice(start + key.length + 2, keys.indexOf("\n", start + 1))}]`);
  }

  ruleAt(place: number): Rule {
    return remember(this.unpacked, place, () => new UnpackedRule(this, place, this.patterns[place] ?? ""));
  }

  private get patterns(): readonly string[] {
    this.split ??= this.packed.patterns.split("\n");
    return this.split;
  }
}

export function unpack(text: string): PolicyFile {
  const { file, extends: bases, settings, warnings, blocks }: Packed = JSON.parse(text);
  const permission = blocks.map((block) => new UnpackedBlock(block, file));
  return { file, text: "", extends: bases, settings, warnings, permission, agents: new Map(), shellTools: new Map() };
}
