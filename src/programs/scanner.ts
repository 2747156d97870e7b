import type { Option } from "../model/effect";
import { LimitExceeded } from "../model/limits";
import { ANY, derived, hasGap, type Value } from "../model/value";
import { findAbbreviated, findOption, type KnownOption, spellingsIn } from "./option-index";
import type { Role } from "./roles";
import type { Row } from "./row";

export interface ScannedOption extends Option {
  /** Absent when the table does not know the option. */
  readonly roles?: readonly Role[];
  readonly values: readonly Value[];
  /** How many operands come before it. */
  readonly position: number;
}

/** An argv sorted into options, subcommands and operands. */
export interface Scan {
  /** The innermost subcommand's row, or the program's. */
  readonly row: Row;
  /** `row` and those it is nested in, innermost first. */
  readonly rows: readonly Row[];
  readonly options: readonly ScannedOption[];
  readonly subcommands: readonly Value[];
  readonly operands: readonly Value[];
  /** How many operands come before `--`. */
  readonly dashesAt?: number;
  /** Words that may be the value of an option the table does not know. */
  readonly doubtful: ReadonlySet<Value>;
  readonly plain: readonly Value[];
  readonly openOptions: boolean;
}

export const scan = (argv: readonly Value[], row: Row): Scan => new Scanner(argv, row).run();

/** Rows look through the options again for each filter and operand. */
const MOST_OPTIONS = 1000;
const NUMBER_OPTION = /^-[\d\ufdd1]+$/;
const LETTERS = /^[A-Za-z\d]*$/;

class Scanner implements Scan {
  readonly rows: Row[];
  readonly options: ScannedOption[] = [];
  readonly subcommands: Value[] = [];
  readonly operands: Value[] = [];
  readonly doubtful = new Set<Value>();
  readonly plain: Value[];
  dashesAt?: number;
  openOptions = false;

  private inForce: Row[];
  private syntax: Row["syntax"];
  private next = 1;
  private optionsEnded = false;
  private afterUnknownOption = false;

  constructor(
    private readonly argv: readonly Value[],
    public row: Row,
  ) {
    this.rows = [row];
    this.inForce = [row];
    this.syntax = row.syntax;
    this.plain = argv.slice(0, 1);
  }

  run(): Scan {
    for (let word = this.take(); word; word = this.take()) {
      const start = this.next - 1;
      const firstOption = this.options.length;
      this.scanWord(word);
      if (this.areHarmless(firstOption)) continue;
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
    else if (this.syntax === "keys" && this.next === 2 && text && LETTERS.test(text)) this.scanKeys(word);
    else if (text.length < 2 || text[0] !== "-") this.scanOperand(word, mayBeValue);
    else if (text[1] === "-" || this.syntax === "words" || this.isOneOption(text)) this.scanLong(word);
    else if (NUMBER_OPTION.test(text) && !findOption(this.inForce, text.slice(0, 2))) this.add([text], [], []);
    else this.scanBundle(word);
  }

  /** Some programs that bundle also have a few long options with one dash: `zip -TT`. */
  private isOneOption(text: string): boolean {
    return text.length > 2 && findOption(this.inForce, text.split("=", 1)[0] ?? text) !== undefined && text[2] !== "=";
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
      this.enter(subcommand, word);
      return;
    }
    if (mayBeValue) this.doubtful.add(word);
    if (mayBeValue && this.subcommandFollows()) return;
    this.operands.push(word);
    if (this.operands.length === this.row.stopsAt) this.optionsEnded = true;
  }

  /** In `npm --new-option value publish`, the value must not hide the subcommand. */
  private subcommandFollows(): boolean {
    const following = this.row.commands && this.argv.slice(this.next, this.next + 16).find((w) => w.text[0] !== "-");
    return following !== undefined && this.subcommandNamed(following) !== undefined;
  }

  private subcommandNamed(word: Value): Row | undefined {
    return this.operands.length === 0 ? this.row.commands?.find((row) => row.names.includes(word.text)) : undefined;
  }

  private enter(subcommand: Row, word: Value): void {
    const main = subcommand.names[0] ?? word.text;
    this.subcommands.push(main === word.text ? word : derived(word, main));
    this.inForce = this.row.stopsAt === 1 ? [subcommand] : [subcommand, ...this.inForce];
    this.rows.unshift(subcommand);
    this.row = subcommand;
    this.syntax = subcommand.syntax ?? this.syntax;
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
    if (attached) this.doubtful.add(attached);
    else if (name.includes(ANY)) this.doubtful.add(derived(word, ANY));
    else this.afterUnknownOption = !name.startsWith("--no-");
  }

  private findLong(name: string): KnownOption | undefined {
    const exact = findOption(this.inForce, name);
    if (exact || this.syntax === "exact" || name.length < 3) return exact;
    if (this.syntax !== "words") return findAbbreviated(this.inForce, name);
    return findOption(this.inForce, name[1] === "-" ? name.slice(1) : `-${name}`);
  }

  private scanBundle(word: Value): void {
    const { text } = word;
    let unsure = false;
    for (let at = 1; at < text.length; at++) {
      const letter = text.charAt(at);
      const option = findOption(this.inForce, `-${letter}`);
      if (option?.roles.length) {
        const rest = text.slice(this.syntax === "exact" && text[at + 1] === "=" ? at + 2 : at + 1);
        const values = this.addKnown(option, at + 1 < text.length ? derived(word, rest) : undefined);
        if (unsure && rest === "") for (const value of values) this.doubtful.add(value);
        return;
      }
      if (option) {
        this.addKnown(option, undefined);
      } else if (LETTERS.test(letter)) {
        this.add([`-${letter}`], undefined, []);
        if (!unsure && at === 1 && text.length > 2) this.add([text], undefined, []);
        if (!unsure && !LETTERS.test(text.slice(at + 1))) this.doubtful.add(derived(word, text.slice(at + 1)));
        unsure ||= !/\d/.test(letter);
        this.afterUnknownOption = unsure && at === text.length - 1;
      } else {
        if (text.includes(ANY, at)) this.openOptions = true;
        if (!unsure && (letter === ANY || !hasGap(letter))) this.doubtful.add(derived(word, text.slice(at)));
        return;
      }
    }
  }

  /** Each letter that takes a value takes the next word. */
  private scanKeys(word: Value): void {
    for (const letter of word.text) {
      const option = findOption(this.inForce, `-${letter}`);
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
    if (isListed(this.row.lastOptions, spellings)) this.optionsEnded = true;
    return values;
  }

  private add(spellings: readonly string[], roles: readonly Role[] | undefined, values: readonly Value[]): void {
    if (this.options.length === MOST_OPTIONS) throw new LimitExceeded(`a command with over ${MOST_OPTIONS} options`);
    this.options.push({ spellings, roles, values, value: values[0], position: this.operands.length });
  }

  private areHarmless(from: number): boolean {
    const { harmless } = this.row;
    if (!harmless || from === this.options.length) return false;
    return this.options
      .slice(from)
      .every(({ spellings, value }) => isListed(harmless, spellings) && !(value?.splits && value.text.includes(ANY)));
  }
}

/** Whether the space-separated `list` holds one of `spellings`. */
export function isListed(list: string | undefined, spellings: readonly string[]): boolean {
  return list !== undefined && spellingsIn(list).some((spelling) => spellings.includes(spelling));
}
