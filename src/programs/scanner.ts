import type { Option } from "../model/effect";
import { LimitExceeded } from "../model/limits";
import { ANY, derived, hasGap, type Value } from "../model/value";
import type { KnownOption } from "./option-index";
import type { OptionTable } from "./option-table";
import type { Role } from "./roles";

export interface ScannedOption extends Option {
  /** Absent when the table does not know the option. */
  readonly roles?: readonly Role[];
  readonly values: readonly Value[];
  /** How many operands come before it. */
  readonly position: number;
}

/** An argv sorted into options, subcommands and operands. */
export interface Scan {
  /** The innermost subcommand's, or the program's. */
  readonly optionTable: OptionTable;
  readonly options: readonly ScannedOption[];
  readonly subcommands: readonly Value[];
  readonly operands: readonly Value[];
  /** How many operands come before `--`. */
  readonly dashesAt?: number;
  /** Words that may be the value of an option the table does not know. */
  readonly possibleValues: readonly Value[];
  /** Subcommands that would be the real one, if the word at `position` in the argv is an unknown option's value. */
  readonly alternativeSubcommands: readonly { readonly position: number; readonly name: string }[];
  readonly plain: readonly Value[];
  readonly openOptions: boolean;
}

export const scan = (argv: readonly Value[], optionTable: OptionTable): Scan => new Scanner(argv, optionTable).run();

/** Rows search the options once for each filter and operand, so very many would take quadratic time. */
const MOST_OPTIONS = 1000;
const NUMBER_OPTION = /^-[\d\ufdd1]+$/;
const LETTERS = /^[A-Za-z\d]*$/;

class Scanner implements Scan {
  readonly options: ScannedOption[] = [];
  readonly subcommands: Value[] = [];
  readonly operands: Value[] = [];
  readonly possibleValues: Value[] = [];
  readonly alternativeSubcommands: { position: number; name: string }[] = [];
  readonly plain: Value[];
  dashesAt: number | undefined = undefined;
  openOptions = false;

  private next = 1;
  private optionsEnded = false;
  private afterUnknownOption = false;

  constructor(
    private readonly argv: readonly Value[],
    public optionTable: OptionTable,
  ) {
    this.plain = argv.slice(0, 1);
  }

  run(): Scan {
    for (let word = this.take(); word; word = this.take()) {
      const start = this.next - 1;
      const firstOption = this.options.length;
      this.scanWord(word);
      if (this.optionTable.harmless && this.areHarmless(firstOption)) continue;
      for (let index = start; index < this.next; index++) this.plain.push(this.argv[index] as Value);
    }
    return this;
  }

  private take(): Value | undefined {
    const word = this.argv[this.next];
    if (!word) return undefined;
    this.next++;
    if (!this.optionsEnded && word.splits && word.text.includes(ANY)) this.openOptions = true;
    return word;
  }

  private scanWord(word: Value): void {
    const { text } = word;
    const mayBeValue = this.afterUnknownOption;
    this.afterUnknownOption = false;
    if (this.optionsEnded) this.operands.push(word);
    else if (text === "--") this.endOptions();
    else if (this.optionTable.syntax === "keys" && this.next === 2 && text && LETTERS.test(text)) this.scanKeys(word);
    else if (text.length < 2 || text[0] !== "-") this.scanOperand(word, mayBeValue);
    else if (text[1] === "-" || this.optionTable.syntax === "words" || this.isOneOption(text)) this.scanLong(word);
    else if (NUMBER_OPTION.test(text) && !this.optionTable.option(text.slice(0, 2))) this.add([text], [], []);
    else this.scanBundle(word);
  }

  /** Some programs that bundle also have a few long options with one dash: `zip -TT`. */
  private isOneOption(text: string): boolean {
    if (text.length <= 2 || text[2] === "=") return false;
    const equals = text.indexOf("=");
    return this.optionTable.option(equals < 0 ? text : text.slice(0, equals)) !== undefined;
  }

  private endOptions(): void {
    this.add(["--"], [], []);
    const following = this.argv[this.next];
    if (following && this.subcommandNamed(following)) return;
    this.dashesAt = this.operands.length;
    this.optionsEnded = true;
  }

  private scanOperand(word: Value, mayBeValue: boolean): void {
    if (word.text[0] === ANY) this.openOptions = true;
    const subcommand = this.subcommandNamed(word);
    if (subcommand) {
      if (mayBeValue) this.noteAlternativeSubcommands();
      this.enter(subcommand, word);
      return;
    }
    if (mayBeValue) this.possibleValues.push(word);
    if (mayBeValue && this.subcommandFollows()) return;
    this.operands.push(word);
    if (this.operands.length === this.optionTable.stopsAt || this.optionTable.row.stopsAtOperand)
      this.optionsEnded = true;
  }

  /** In `npm --new-option value publish`, the value must not hide the subcommand. */
  private subcommandFollows(): boolean {
    if (!this.optionTable.hasSubcommands) return false;
    const following = this.argv.slice(this.next, this.next + 16).find((w) => w.text[0] !== "-");
    return following !== undefined && this.subcommandNamed(following) !== undefined;
  }

  /** In `gh pr --title list create`, the word that was taken for the subcommand is a title. */
  private noteAlternativeSubcommands(): void {
    const later = this.argv.slice(this.next).filter((word) => this.subcommandNamed(word));
    for (const name of new Set(later.map(({ text }) => text)))
      this.alternativeSubcommands.push({ position: this.next - 1, name });
  }

  private subcommandNamed(word: Value): OptionTable | undefined {
    return this.optionTable.hasSubcommands && this.operands.length === 0
      ? this.optionTable.subcommand(word.text)
      : undefined;
  }

  private enter(subcommand: OptionTable, word: Value): void {
    const main = subcommand.row.names[0] ?? word.text;
    this.subcommands.push(main === word.text ? word : derived(word, main));
    this.optionTable = subcommand;
  }

  private scanLong(word: Value): void {
    const equals = word.text.indexOf("=");
    const name = equals < 0 ? word.text : word.text.slice(0, equals);
    const attached = equals < 0 ? undefined : derived(word, word.text.slice(equals + 1));
    const option = this.findLong(name);
    if (option) {
      this.addKnown(option, attached, name);
      return;
    }
    if (name.includes(ANY)) this.openOptions = true;
    this.add([name], undefined, attached ? [attached] : []);
    if (attached) this.possibleValues.push(attached);
    else if (name.includes(ANY)) this.possibleValues.push(derived(word, ANY));
    else this.afterUnknownOption = !name.startsWith("--no-");
  }

  private findLong(name: string): KnownOption | undefined {
    const exact = this.optionTable.option(name);
    if (exact || this.optionTable.syntax === "exact" || name.length < 3) return exact;
    if (this.optionTable.syntax !== "words") return this.optionTable.abbreviated(name);
    return this.optionTable.option(name[1] === "-" ? name.slice(1) : `-${name}`);
  }

  /**
   * Reads `-abc`. After a letter that the table does not know, the rest could be that option's value, which makes the
   * reading `unsure`.
   */
  private scanBundle(word: Value): void {
    const { text } = word;
    let unsure = false;
    for (let at = 1; at < text.length; at++) {
      const letter = text.charAt(at);
      const option = this.optionTable.option(`-${letter}`);
      if (option?.roles.length) {
        const rest = text.slice(this.optionTable.syntax === "exact" && text[at + 1] === "=" ? at + 2 : at + 1);
        const values = this.addKnown(option, at + 1 < text.length ? derived(word, rest) : undefined);
        if (unsure && rest === "") for (const value of values) this.possibleValues.push(value);
        return;
      }
      if (option) {
        this.addKnown(option, undefined);
      } else if (LETTERS.test(letter)) {
        this.add([`-${letter}`], undefined, []);
        if (!unsure && at === 1 && text.length > 2) this.add([text], undefined, []);
        if (!unsure && !LETTERS.test(text.slice(at + 1))) this.possibleValues.push(derived(word, text.slice(at + 1)));
        unsure ||= !/\d/.test(letter);
        this.afterUnknownOption = unsure && at === text.length - 1;
      } else {
        if (text.includes(ANY, at)) this.openOptions = true;
        if (!unsure && (letter === ANY || !hasGap(letter))) this.possibleValues.push(derived(word, text.slice(at)));
        return;
      }
    }
  }

  /** Each letter that takes a value takes the next word. */
  private scanKeys(word: Value): void {
    for (const letter of word.text) {
      const option = this.optionTable.option(`-${letter}`);
      if (option) this.addKnown(option, undefined);
      else this.add([`-${letter}`], undefined, []);
    }
  }

  private addKnown(option: KnownOption, attached: Value | undefined, typed?: string): Value[] {
    const values = attached ? [attached] : [];
    while (!option.attachedOnly && values.length < option.roles.length) {
      const value = this.take();
      if (!value) break;
      values.push(value);
    }
    const { spellings } = option;
    this.add(typed && !spellings.includes(typed) ? [...spellings, typed] : spellings, option.roles, values);
    if (isListed(this.optionTable.lastOptions, spellings)) this.optionsEnded = true;
    return values;
  }

  private add(spellings: readonly string[], roles: readonly Role[] | undefined, values: readonly Value[]): void {
    if (this.options.length === MOST_OPTIONS) throw new LimitExceeded(`a command with over ${MOST_OPTIONS} options`);
    this.options.push({ spellings, roles, values, value: values[0], position: this.operands.length });
  }

  private areHarmless(from: number): boolean {
    const { harmless } = this.optionTable;
    if (from === this.options.length) return false;
    return this.options
      .slice(from)
      .every(({ spellings, value }) => isListed(harmless, spellings) && !(value?.splits && value.text.includes(ANY)));
  }
}

export function isListed(list: readonly string[] | undefined, spellings: readonly string[]): boolean {
  if (!list) return false;
  for (let index = 0; index < spellings.length; index++) if (list.includes(spellings[index] as string)) return true;
  return false;
}
