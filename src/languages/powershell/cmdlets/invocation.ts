import type { CommandContext } from "../../../model/use";
import { ANY, type Value } from "../../../model/value";
import { ANY_TEXT, type Choices, type Data, type Item, leavesOf, NULL } from "../data";
import { lookUp, tableAt } from "../evaluate/tables";
import { knownText } from "../evaluate/text";
import type { Interpreter } from "../interpreter";
import { wordsIn } from "../run/arguments";
import type { CommandCall } from "../run/commands";
import type { ProcessState } from "../runtime";
import { anyElement, NOTHING, type Stream } from "../stream";
import { type Binding, isGiven } from "./binding";
import { type DriveItem, type PathOptions, resolvePaths } from "./paths";
import type { Cmdlet } from "./row";

const isOn = (item: Item): boolean => "text" in item && (item.text === "True" || item.text === "1");
const isOff = (item: Item): boolean => item.kind === "null" || (item.kind === "boolean" && item.text === "False");
/** The keys of a piped object that fill a parameter, besides its own name. */
const PROPERTY_ALIASES: Readonly<Record<string, readonly string[]>> = {
  Path: ["LiteralPath", "PSPath", "LP"],
  Value: ["Target"],
  ItemType: ["Type"],
};

/** One call of a cmdlet in one folder, as its row sees it. Parameters go by their main names. */
export class Invocation {
  /** The paths on other drives that have been met so far. */
  readonly onOtherDrives: DriveItem[] = [];

  constructor(
    readonly shell: Interpreter,
    readonly cmdlet: Cmdlet,
    readonly binding: Binding,
    readonly call: CommandCall,
    readonly process: ProcessState,
  ) {}

  /** What is piped in, or else given as `-InputObject`. */
  get input(): Stream {
    const given = this.binding.bound.get("InputObject")?.data;
    return this.call.input ?? (given ? { elements: [given.items], isExact: true, taint: given.taint } : NOTHING);
  }

  get context(): CommandContext {
    return this.shell.runtime.contextIn(this.process);
  }

  /** Whether one of the parameters, with spaces between their names, may be in force. */
  has(names: string): boolean {
    return names.split(" ").some((name) => this.binding.bound.get(name)?.data.items.every(isOff) === false);
  }

  isSurelyOn(name: string): boolean {
    return this.binding.bound.get(name)?.data.items.every(isOn) === true;
  }

  /** The value of a parameter, from the arguments or from piped objects. */
  data(name: string): Data | undefined {
    const piped = this.pipedInto(name);
    return (
      this.binding.bound.get(name)?.data ?? (piped.length > 0 ? { items: piped, taint: this.input.taint } : undefined)
    );
  }

  /** A word for each text that the parameter could hold. */
  words(name: string): Value[] {
    const data = this.data(name);
    return data ? wordsIn(data, this.binding.bound.get(name)?.span) : [];
  }

  /** The one text that the parameter surely holds, in lower case. An unknown one is a gap. */
  keyword(name: string): string | undefined {
    const data = this.data(name);
    return data && (knownText(data.items)?.toLowerCase() ?? ANY);
  }

  /** The files that a parameter names. `Path` and `FilePath` take in `-LiteralPath` and piped files. */
  paths(name = "Path", options: PathOptions = {}): Value[] {
    const isMain = name === "Path" || name === "FilePath";
    const pipedFiles = this.pipedInto(name).filter(({ kind }) => kind === "file");
    const data = this.data(name);
    const others = data && { ...data, items: data.items.filter((item) => !pipedFiles.includes(item)) };
    const patterns = others ? wordsIn(others, this.binding.bound.get(name)?.span) : [];
    const literal = [...(isMain ? this.words("LiteralPath") : []), ...wordsIn({ items: pipedFiles })];
    return [
      ...this.resolve(patterns, { matchesHidden: this.has("Force"), ...options }),
      ...this.resolve(literal, { ...options, isLiteral: true }),
    ];
  }

  resolve(words: readonly Value[], options: PathOptions): readonly Value[] {
    const { files, others } = resolvePaths(this.shell, this.process, words, options);
    const isNew = ({ drive, word }: DriveItem): boolean =>
      !this.onOtherDrives.some((known) => known.drive === drive && known.word.text === word.text);
    this.onOtherDrives.push(...others.filter(isNew));
    return files;
  }

  /** An object with these properties, as this call puts it out. */
  record(properties: Readonly<Record<string, Choices>>): Item {
    return tableAt(this.shell, this.call.node, Object.entries(properties));
  }

  private pipedInto(name: string): Choices {
    const piped = this.cmdlet.piped?.split(" ") ?? [];
    if (!piped.includes(name) || isGiven(this.binding.bound, name)) return [];
    const takesFiles = piped.includes("Path") && !isGiven(this.binding.bound, "Path") ? "Path" : piped[0];
    return leavesOf(anyElement(this.input)).flatMap((item): Choices => {
      if (item.kind === "unknown" || item.kind === "data") return [ANY_TEXT];
      if (item.kind === "file" || item.kind === "location") return name === takesFiles ? [item] : [];
      if (item.kind !== "table") return name === piped[0] && item.kind !== "null" ? [item] : [];
      const keys = [name, ...(PROPERTY_ALIASES[name] ?? [])];
      return keys.flatMap((key) => lookUp(item, key)).filter((value) => value !== NULL);
    });
  }
}
