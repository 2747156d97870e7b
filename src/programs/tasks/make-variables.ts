// Make's variables and functions, as far as they can be worked out without running anything.
import { ANY, hasGap } from "../../model/value";
import { join, nameOf } from "../../paths/spelling";

/** Thrown when a makefile takes more work than it is worth. What was read until then still counts. */
export class TooComplex extends Error {}

const MOST_WORK = 4_000_000;
const DEEPEST = 50;

export interface MakeVariable {
  readonly text: string;
  /** It was expanded when it was set, as with `:=`. */
  readonly isExpanded: boolean;
}

/** Variables that hide the makefile's own: automatic ones, a target's, and the arguments of `call`. */
export type MakeScope = ReadonlyMap<string, MakeVariable>;

export const expandedVariable = (text: string): MakeVariable => ({ text, isExpanded: true });
export const makeWords = (text: string): string[] => text.split(/\s+/).filter(Boolean);

/** What `%` stands for when a name fits a pattern. */
export function stemOf(pattern: string, name: string): string | undefined {
  const at = pattern.indexOf("%");
  if (at < 0) return pattern === name ? "" : undefined;
  const [before, after] = [pattern.slice(0, at), pattern.slice(at + 1)];
  const fits = name.length >= before.length + after.length && name.startsWith(before) && name.endsWith(after);
  return fits ? name.slice(before.length, name.length - after.length) : undefined;
}

export const withStem = (pattern: string, stem: string): string => pattern.replace("%", () => stem);

const eachWord = (text: string, change: (word: string) => string): string => makeWords(text).map(change).join(" ");

const replacePattern = (from = "", to = "", text = ""): string =>
  eachWord(text, (word) => {
    const stem = stemOf(from.trim(), word);
    return stem === undefined ? word : withStem(to.trim(), stem);
  });

function filter(patterns = "", text = "", keeps = true): string {
  const wanted = makeWords(patterns);
  if (hasGap(patterns + text) || wanted.length > 100) return ANY;
  const fits = (word: string): boolean => wanted.some((pattern) => stemOf(pattern, word) !== undefined);
  return makeWords(text)
    .filter((word) => fits(word) === keeps)
    .join(" ");
}

/** The functions that only rearrange text. */
const TEXT_FUNCTIONS: Readonly<Record<string, (...args: string[]) => string>> = {
  subst: (from = "", to = "", text = "") =>
    from && text.length * to.length < MOST_WORK ? text.split(from).join(to) : ANY,
  patsubst: replacePattern,
  strip: (text = "") => eachWord(text, (word) => word),
  sort: (text = "") => [...new Set(makeWords(text))].sort().join(" "),
  filter: (patterns, text) => filter(patterns, text),
  "filter-out": (patterns, text) => filter(patterns, text, false),
  addprefix: (prefix = "", text = "") => eachWord(text, (word) => prefix.trim() + word),
  addsuffix: (suffix = "", text = "") => eachWord(text, (word) => word + suffix.trim()),
  notdir: (text = "") => eachWord(text, nameOf),
  dir: (text = "") => eachWord(text, (word) => word.slice(0, word.lastIndexOf("/") + 1) || "./"),
  basename: (text = "") => eachWord(text, (word) => word.replace(/\.[^./]*$/, "")),
  firstword: (text = "") => makeWords(text)[0] ?? "",
  lastword: (text = "") => makeWords(text).at(-1) ?? "",
  word: (index = "", text = "") => makeWords(text)[Number(index) - 1] ?? "",
  // The shell that gets the pattern finds the same files.
  wildcard: (patterns = "") => patterns,
  info: () => "",
  warning: () => "",
  error: () => "",
};

/** The index of the first of `characters` that is outside every `$(…)`, or -1. */
export function indexOutside(text: string, characters: string, from = 0): number {
  let depth = 0;
  for (let at = from; at < text.length; at++) {
    const character = text.charAt(at);
    if (depth === 0 && characters.includes(character)) return at;
    if (character === "(" || character === "{") depth++;
    else if (depth > 0 && (character === ")" || character === "}")) depth--;
  }
  return -1;
}

function splitArguments(text: string): string[] {
  const args: string[] = [];
  let start = 0;
  for (let comma = indexOutside(text, ","); comma >= 0; comma = indexOutside(text, ",", start)) {
    args.push(text.slice(start, comma));
    start = comma + 1;
  }
  return [...args, text.slice(start)];
}

/** Make counts only the kind of bracket that opened a reference. */
function closingBracket(text: string, open: number): number {
  const closer = text[open] === "(" ? ")" : "}";
  for (let at = open, depth = 0; at < text.length; at++) {
    if (text[at] === text[open]) depth++;
    else if (text[at] === closer && --depth === 0) return at;
  }
  return text.length;
}

/** Whether expanded text is the same whatever the environment and `$(shell …)` give. */
export const isCertain = (text: string): boolean => !hasGap(text) && !/\$\{|[*?]/.test(text);

export interface MakeContext {
  readonly folder: string;
  /** A variable that the line sets for make. */
  inherited(name: string): string | undefined;
  /** Called for each `$(shell …)`. */
  runs(code: string): void;
  /** Called for each `$(eval …)`. */
  evaluates(text: string): void;
}

export class MakeVariables {
  private readonly defined = new Map<string, MakeVariable>();
  private work = 0;
  private depth = 0;

  /** `overrides` come from the command line, and win over the makefile. */
  constructor(
    private readonly overrides: ReadonlyMap<string, MakeVariable>,
    private readonly defaults: Readonly<Record<string, string>>,
    private readonly surroundings: MakeContext,
  ) {}

  spend(work: number): void {
    this.work += work;
    if (this.work > MOST_WORK) throw new TooComplex();
  }

  find(name: string, scope?: MakeScope): MakeVariable | undefined {
    const variable = this.overrides.get(name) ?? scope?.get(name) ?? this.defined.get(name);
    const outer = variable
      ? undefined
      : (this.surroundings.inherited(name) ?? (Object.hasOwn(this.defaults, name) ? this.defaults[name] : undefined));
    return outer === undefined ? variable : expandedVariable(outer);
  }

  /** What a variable holds after an assignment with an operator such as `+=`. */
  assigned(name: string, operator: string, text: string, scope?: MakeScope): MakeVariable {
    const before = this.find(name, scope);
    if (operator === "?=" && before) return before;
    if (operator === "+=" && before)
      return { ...before, text: `${before.text} ${before.isExpanded ? this.expand(text, scope) : text}` };
    if (operator === "!=") return expandedVariable(this.expand(`$(shell ${text})`, scope));
    return operator[0] === ":" ? expandedVariable(this.expand(text, scope)) : { text, isExpanded: false };
  }

  assign(name: string, operator: string, text: string): void {
    this.defined.set(name, this.assigned(name, operator, text));
  }

  expand(text: string, scope?: MakeScope): string {
    this.spend(10 + text.length);
    if (this.depth > DEEPEST) return ANY;
    this.depth++;
    let result = "";
    let at = 0;
    for (let dollar = text.indexOf("$"); dollar >= 0; dollar = text.indexOf("$", at)) {
      const next = text.charAt(dollar + 1);
      const end = next === "(" || next === "{" ? closingBracket(text, dollar + 1) : dollar + 1;
      const inner = end > dollar + 1 ? text.slice(dollar + 2, end) : next;
      const piece = next === "$" ? "$" : this.reference(inner, scope);
      this.spend(piece.length);
      result += text.slice(at, dollar) + piece;
      at = end + 1;
    }
    this.depth--;
    return result + text.slice(at);
  }

  private reference(inner: string, scope: MakeScope | undefined): string {
    const called = /^([a-z-]+)\s+/.exec(inner);
    if (called) return this.call(called[1] ?? "", inner.slice(called[0].length), scope);
    const reference = this.expand(inner, scope);
    const [, name = reference, from, to] = /^([^:]*):([^=]*)=(.*)$/s.exec(reference) ?? [];
    const text = this.valueOf(name, scope);
    if (from === undefined) return text;
    return from.includes("%") ? replacePattern(from, to, text) : replacePattern(`%${from}`, `%${to}`, text);
  }

  /** A variable that nothing sets may come from the environment, so it is left for the shell to expand. */
  private valueOf(name: string, scope: MakeScope | undefined): string {
    const variable = this.find(name, scope);
    if (variable) return variable.isExpanded ? variable.text : this.expand(variable.text, scope);
    if (hasGap(name)) return ANY;
    return /^[A-Za-z_]\w*$/.test(name) ? `\${${name}}` : "";
  }

  private call(name: string, rest: string, scope: MakeScope | undefined): string {
    const expand = (text = ""): string => this.expand(text, scope);
    const within = (pairs: readonly (readonly [string, string])[]): MakeScope =>
      new Map([...(scope ?? []), ...pairs.map(([key, text]) => [key, expandedVariable(text)] as const)]);
    const args = splitArguments(rest);
    switch (name) {
      case "shell":
        this.surroundings.runs(expand(rest));
        return rest.trim() === "pwd" ? this.surroundings.folder : ANY;
      case "eval":
        this.surroundings.evaluates(expand(rest));
        return "";
      case "call": {
        const [called = "", ...given] = args.map(expand);
        return this.valueOf(called.trim(), within(given.map((text, index) => [String(index + 1), text])));
      }
      case "foreach": {
        const body = args.slice(2).join(",");
        const variable = expand(args[0]).trim();
        return eachWord(expand(args[1]), (word) => this.expand(body, within([[variable, word]])));
      }
      case "if": {
        const condition = expand(args[0]).trim();
        const [then, otherwise] = [args[1], args.slice(2).join(",")];
        // When the condition is not known, the branch that does something is the one to judge.
        return isCertain(condition) ? expand(condition ? then : otherwise) : expand(then) || expand(otherwise);
      }
      case "or": {
        const given = args.map(expand).filter((text) => text.trim());
        return given.find(isCertain) ?? given[0] ?? "";
      }
      case "abspath":
      case "realpath":
        return eachWord(expand(rest), (path) => (isCertain(path) ? join(this.surroundings.folder, path) : ANY));
      default: {
        const given = args.map(expand);
        // The result may hold the other arguments once for each word of the last.
        this.spend(given.slice(0, -1).join("").length * makeWords(given.at(-1) ?? "").length);
        return Object.hasOwn(TEXT_FUNCTIONS, name) ? (TEXT_FUNCTIONS[name]?.(...given.slice(0, 3)) ?? ANY) : ANY;
      }
    }
  }
}
