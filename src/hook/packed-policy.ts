// Parsing a preset would take longer than the rest of a decision, so the build packs each one for the hook's bundle.
import type { Action, Block, PolicyFile, Rule, Source } from "../model/policy";

/** `patterns` has a line for each rule, and `details` its action, line and column at a fixed width. */
interface PackedBlock {
  readonly surface: string;
  readonly plain: boolean;
  readonly line: number;
  readonly column: number;
  readonly patterns: string;
  readonly details: string;
  readonly reasons?: Readonly<Record<number, string>>;
}
type Packed = Pick<PolicyFile, "file" | "extends" | "settings" | "warnings"> & { readonly blocks: PackedBlock[] };

const ACTIONS: readonly Action[] = ["allow", "ask", "deny"];
const DIGITS = 3;
const WIDTH = 1 + 2 * DIGITS;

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

class UnpackedBlock implements Block {
  readonly surface: string;
  readonly plain: boolean;
  private unpacked: Rule[] | undefined;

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
    this.unpacked ??= this.packed.patterns.split("\n").map((pattern, index) => new UnpackedRule(this, index, pattern));
    return this.unpacked;
  }
}

export function unpack(text: string): PolicyFile {
  const { file, extends: bases, settings, warnings, blocks }: Packed = JSON.parse(text);
  const permission = blocks.map((block) => new UnpackedBlock(block, file));
  return { file, text: "", extends: bases, settings, warnings, permission, agents: new Map(), shellTools: new Map() };
}
