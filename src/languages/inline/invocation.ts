import { ANY } from "../../model/value";
import type { Evaluator } from "./evaluator";
import { contentsOf } from "./heap";
import type { UseRecorder } from "./recorder";
import { combine, isContainer, type Values } from "./values";

/** One call of a function, with its arguments evaluated. It notes which of them a library entry has looked at. */
export class Invocation {
  private readonly taken = new Set<Values>();

  constructor(
    readonly evaluator: Evaluator,
    /** The place in the code, for the lists that the call makes. */
    readonly site: object,
    readonly args: readonly Values[],
    readonly named: ReadonlyMap<string, Values> = new Map(),
    readonly spreads = false,
  ) {}

  get recorder(): UseRecorder {
    return this.evaluator.recorder;
  }

  /** The arguments that no entry has looked at. */
  get rest(): Values {
    return [...this.args, ...this.named.values()].filter((values) => !this.taken.has(values)).flat();
  }

  get otherNames(): string[] {
    return [...this.named].filter(([, values]) => !this.taken.has(values)).map(([name]) => name);
  }

  /** Undefined when the argument is not given. */
  take(position: number, name = ""): Values | undefined {
    const values = this.args[position] ?? this.named.get(name);
    if (values) this.taken.add(values);
    return values;
  }

  takeAll(): Values {
    const { rest } = this;
    for (const values of [...this.args, ...this.named.values()]) this.taken.add(values);
    return rest;
  }

  /** The texts that an argument may be. One that is not given has the text `absent`. */
  texts(position: number, name = "", absent = ANY): string[] {
    const values = this.take(position, name);
    return values ? this.evaluator.textsOf(values) : [absent];
  }

  /** Like `texts`, but without null and numbers, which name no file. */
  paths(position: number, name = "", absent = ANY): string[] {
    const values = this.take(position, name);
    const paths = values?.flatMap((value) => {
      if (value.kind !== "constant") return this.evaluator.textsOf([value]);
      return absent === ANY ? [] : [absent];
    });
    return paths ?? [absent];
  }

  /** Every combination of the positional arguments' texts, as `join` puts them together. */
  joined(join: (texts: string[]) => string): string[] {
    const lists = this.args.map((_, position) => this.texts(position));
    return this.spreads ? [ANY] : combine(lists, join);
  }

  /** The argvs that a list of words may be. A list that may change may also be any command. */
  argvs(values: Values): string[][] {
    return values.flatMap((list) => {
      if (list.kind === "constant") return [];
      if (!isContainer(list) || list.kind !== "list") return [[ANY]];
      const words = [...list.slots.values()].map((cell) => this.evaluator.textsOf(cell.values));
      const argvs = combine(words, (texts) => texts.join("\0")).map((text) => (text === "" ? [] : text.split("\0")));
      if (list.others.isEmpty) return argvs;
      this.evaluator.textsOf(contentsOf(list));
      return [...argvs, [ANY]];
    });
  }

  listOf(values: Values): Values {
    return [this.evaluator.heap.listOf(values, this.site)];
  }

  /** A list of pairs, as `enumerate` and `Object.entries` give. */
  listOfPairs(first: Values, second: Values): Values {
    return this.listOf([this.evaluator.heap.tuple([first, second], this.site, "pair")]);
  }
}
