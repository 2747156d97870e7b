import type { Reading, Surroundings } from "../model/use";
import type { Value } from "../model/value";
import type { Walk } from "../model/walk";
import { spellingsIn } from "./option-index";
import type { Scan, ScannedOption } from "./scanner";

export type Reader = (argv: readonly Value[], surroundings: Surroundings) => Reading;

/** A scanned command as rows see it. Options are named by a space-separated list, of any one spelling for each. */
export class CommandLine {
  constructor(
    readonly program: string,
    readonly argv: readonly Value[],
    readonly scan: Scan,
    readonly surroundings: Surroundings,
    private readonly reader: Reader,
  ) {}

  get operands(): readonly Value[] {
    return this.scan.operands;
  }

  /** In the order they were given. */
  given(options: string): ScannedOption[] {
    if (this.scan.options.length === 0) return [];
    const wanted = spellingsIn(options);
    return this.scan.options.filter((option) => option.spellings.some((spelling) => wanted.includes(spelling)));
  }

  has(options: string): boolean {
    const wanted = this.scan.options.length > 0 ? spellingsIn(options) : [];
    for (const { spellings } of this.scan.options)
      for (const spelling of spellings) if (wanted.includes(spelling)) return true;
    return false;
  }

  /** No option but these is given, or could be. */
  hasOnly(options: string): boolean {
    return !this.scan.openOptions && this.given(`${options} --`).length === this.scan.options.length;
  }

  values(options: string): Value[] {
    return this.given(options).flatMap((option) => option.value ?? []);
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
    const { walk } = this.scan.row;
    if (typeof walk === "string") return this.has(walk) ? {} : undefined;
    return walk?.(this);
  }

  inherited(field: "writesHere" | "otherOptionsAreText"): boolean {
    return this.scan.rows.find((row) => row[field] !== undefined)?.[field] ?? false;
  }

  withOperands(operands: readonly Value[], dashesAt?: number): CommandLine {
    const scan = { ...this.scan, operands, dashesAt };
    return new CommandLine(this.program, this.argv, scan, this.surroundings, this.reader);
  }

  /** How the table reads another command in the same place. */
  read(argv: readonly Value[]): Reading {
    return this.reader(argv, this.surroundings);
  }
}
