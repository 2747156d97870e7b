import type { CommandAnalysis, CommandContext } from "../model/use";
import type { Value } from "../model/value";
import type { Walk } from "../model/walk";
import { spellingsIn } from "./option-index";
import { isListed, type Scan, type ScannedOption } from "./scanner";

export type CommandReader = (argv: readonly Value[], context: CommandContext) => CommandAnalysis;

/** A scanned command as rows see it. Options are named by a space-separated list, of any one spelling for each. */
export class CommandLine {
  readonly operands: readonly Value[];

  constructor(
    readonly program: string,
    readonly argv: readonly Value[],
    readonly scan: Scan,
    readonly context: CommandContext,
    private readonly reader: CommandReader,
  ) {
    this.operands = scan.operands;
  }

  /** In the order they were given. */
  given(options: string): ScannedOption[] {
    if (this.scan.options.length === 0) return [];
    const wanted = spellingsIn(options);
    return this.scan.options.filter((option) => isListed(wanted, option.spellings));
  }

  has(options: string): boolean {
    if (this.scan.options.length === 0) return false;
    const wanted = spellingsIn(options);
    return this.scan.options.some((option) => isListed(wanted, option.spellings));
  }

  /** No option but these is given, or could be. */
  hasOnly(options: string): boolean {
    return !this.scan.openOptions && this.given(`${options} --`).length === this.scan.options.length;
  }

  values(options: string): Value[] {
    const given = this.given(options);
    return given.length === 0 ? [] : given.map((option) => option.value).filter((word) => word !== undefined);
  }

  last(options: string): Value | undefined {
    return this.values(options).at(-1);
  }

  /** The last value, when it is a whole number. */
  count(options: string): number | undefined {
    const text = this.last(options)?.text;
    return text !== undefined && /^\d+$/.test(text) ? Number(text) : undefined;
  }

  get walk(): Walk | undefined {
    const { walk } = this.scan.optionTable;
    if (typeof walk === "string") return this.has(walk) ? {} : undefined;
    return walk?.(this);
  }

  withOperands(operands: readonly Value[], dashesAt?: number): CommandLine {
    const scan = { ...this.scan, operands, dashesAt };
    return new CommandLine(this.program, this.argv, scan, this.context, this.reader);
  }

  /** How the table reads another command in the same place. */
  read(argv: readonly Value[]): CommandAnalysis {
    return this.reader(argv, this.context);
  }
}
