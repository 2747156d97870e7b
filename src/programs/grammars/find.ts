import type { Access } from "../../model/path";
import type { Use } from "../../model/use";
import { derived, hasGap, type Value } from "../../model/value";
import type { FileSet, Filter, Walk } from "../../model/walk";
import type { CommandLine } from "../command-line";
import { ALWAYS, allOf, anyOf, MAYBE, matching, NEVER, not } from "../filters";
import { orHere, printsNames } from "../output";
import { listedIn } from "../roles";
import { hasUnknownText, lists, reads, removes, runs, unresolved, writes } from "../uses";

const TAKES_TEXT =
  /^-([acmB](time|min)|size|perm|user|group|[ug]id|links|inum|used|i?regex|i?lname|fstype|xtype|context|regextype|flags|newer[aBcm]t)$/;
const TAKES_FILE = /^-([acmB]?newer|newer[aBcm]{2}|samefile)$/;
const SETTING = /^-(true|xdev|mount|noleaf|daystart|(no)?warn|(no)?ignore_readdir_race)$/;
const KINDS: Readonly<Record<string, Filter>> = {
  f: { on: "kind", kind: "file" },
  d: { on: "kind", kind: "folder" },
  l: { on: "kind", kind: "link" },
};
/** Filters grow with the square of an expression's length. */
const MOST_TESTS = 300;

interface FindAction {
  readonly name: string;
  /** Holds for the entries that the action is applied to. */
  readonly reached: Filter;
  readonly words: readonly Value[];
}

/** Reads find's expression. Each parsing method returns the filter under which its part is true. */
class Expression {
  readonly folders: Value[] = [];
  readonly actions: FindAction[] = [];
  readonly uses: Use[] = [];
  private readonly pruned: Filter[] = [];
  private readonly walk: { -readonly [Key in keyof Walk]: Walk[Key] } = { exclusion: "! -name %s" };
  private depthFirst = false;
  private tests = 0;
  private next = 1;

  constructor(private readonly line: CommandLine) {
    this.readFolders();
    let truth = this.list(ALWAYS);
    // A stray `)` is an error to find, but what follows it is still read.
    while (this.take()) truth = this.list(ALWAYS);
    if (this.actions.length === 0) this.actions.push({ name: "-print", reached: truth, words: [] });
  }

  filesOf({ reached }: FindAction): FileSet {
    const prunes = this.pruned.length > 0 && !this.depthFirst;
    const prune = prunes ? allOf(anyOf(...this.pruned), not(reached)) : undefined;
    return { folders: orHere(this.folders), walk: { ...this.walk, select: reached, prune } };
  }

  private peek(): string | undefined {
    return this.line.argv[this.next]?.text;
  }

  private take(): Value | undefined {
    const word = this.line.argv[this.next];
    if (word) this.next++;
    return word;
  }

  private takeValue(): Value | undefined {
    const word = this.take();
    if (word?.splits && hasUnknownText(word)) this.uses.push(...unresolved("has a computed expression"));
    return word;
  }

  private readFolders(): void {
    for (let text = this.peek(); text && /^-([HLPEXdsx]+|O\d*|D|f|-)$/.test(text); text = this.peek()) {
      this.next++;
      if (text.includes("L")) this.walk.followsLinks = true;
      if (text.includes("d")) this.depthFirst = true;
      const operand = text === "-D" || text === "-f" ? this.take() : undefined;
      if (operand && text === "-f") this.folders.push(operand);
    }
    while (!/^(-.|[(!]$)/s.test(this.peek() ?? "(")) {
      const folder = this.takeValue();
      if (folder) this.folders.push(folder);
    }
  }

  private list(reached: Filter): Filter {
    let truth = this.alternatives(reached);
    while (this.peek() === "," && this.take()) truth = this.alternatives(reached);
    return truth;
  }

  private alternatives(reached: Filter): Filter {
    let truth = this.sequence(reached);
    while (/^-or?$/.test(this.peek() ?? "") && this.take()) {
      truth = anyOf(truth, this.sequence(allOf(reached, not(truth))));
    }
    return truth;
  }

  private sequence(reached: Filter): Filter {
    let truth = ALWAYS;
    while (!/^(-or?|[,)])$/.test(this.peek() ?? ")")) truth = allOf(truth, this.term(allOf(reached, truth)));
    return truth;
  }

  private term(reached: Filter): Filter {
    const word = this.take();
    if (!word) return ALWAYS;
    if (++this.tests > MOST_TESTS) {
      this.next = this.line.argv.length;
      this.uses.push(...unresolved("has too long an expression to follow"));
      return MAYBE;
    }
    if (word.text === "!" || word.text === "-not") return not(this.term(reached));
    if (word.text !== "(") return this.action(word.text, reached) ?? this.setting(word.text) ?? this.test(word);
    const truth = this.list(reached);
    this.take();
    return truth;
  }

  private action(name: string, reached: Filter): Filter | undefined {
    if (/^-(exec|ok)(dir)?$/.test(name)) {
      const words: Value[] = [];
      for (let word = this.take(); word && word.text !== ";"; word = this.take()) {
        if (word.text === "+" && words.at(-1)?.text === "{}") break;
        words.push(word);
      }
      this.actions.push({ name, reached, words });
      return MAYBE;
    }
    if (name === "-prune") {
      this.pruned.push(reached);
      return ALWAYS;
    }
    if (!/^-(f?(print[0f]?|ls)|delete)$/.test(name)) return undefined;
    if (name.startsWith("-f")) this.uses.push(...writes(this.takeValue()));
    if (name.endsWith("printf")) this.takeValue();
    if (name === "-delete") this.depthFirst = true;
    this.actions.push({ name, reached, words: [] });
    return name === "-delete" ? MAYBE : ALWAYS;
  }

  private setting(name: string): Filter | undefined {
    if (name === "-maxdepth" || name === "-mindepth") {
      const depth = this.takeValue()?.text ?? "";
      this.walk[name === "-maxdepth" ? "maxDepth" : "minDepth"] = /^\d+$/.test(depth) ? Number(depth) : undefined;
    } else if (name === "-files0-from") {
      const list = this.takeValue();
      if (list) this.folders.push(...listedIn(list, this.line));
      this.uses.push(...reads(list));
    } else if (name === "-follow") this.walk.followsLinks = true;
    else if (name === "-depth" || name === "-d") this.depthFirst = true;
    else if (name !== "-a" && name !== "-and" && !SETTING.test(name)) return undefined;
    return ALWAYS;
  }

  private test(word: Value): Filter {
    const name = word.text;
    const [, ignoreCase, on] = /^-(i?)(name|path|wholename)$/.exec(name) ?? [];
    if (on) return matching(on === "name" ? "name" : "path", this.takeValue(), ignoreCase === "i");
    if (name === "-type") return anyOf(...(this.takeValue()?.text ?? "").split(",").map((k) => KINDS[k] ?? MAYBE));
    if (name === "-false") return NEVER;
    if (TAKES_TEXT.test(name)) this.takeValue();
    else if (TAKES_FILE.test(name)) this.uses.push(...reads(this.takeValue()));
    else if (hasUnknownText(word)) this.uses.push(...unresolved("has a computed expression"));
    return MAYBE;
  }
}

/** Replaces each `{}` in a command's words. */
const filledIn = (words: readonly Value[], name: string): Value[] =>
  words.map((word) => (word.text.includes("{}") ? derived(word, word.text.replaceAll("{}", name)) : word));

/** A relative path of the command's own, or one with `{}` after other text, where `{}` is only the entry's last name. */
const dependsOnFolder = ({ text }: Value, entry: Value): boolean =>
  !text.startsWith(entry.text) && (text[0] !== "/" || hasGap(text));

/** `-execdir` runs in each entry's folder, so what a use does to a relative path could happen anywhere. */
function accessesFromFolder(use: Use, entry: Value): Access[] {
  if (use.kind === "script" || use.kind === "command") return ["read", "write"];
  if (use.kind === "copy") return dependsOnFolder(use.destination, entry) ? ["write"] : [];
  if (!("path" in use) || !dependsOnFolder(use.path, entry)) return [];
  return "access" in use && use.access === "read" ? ["read"] : ["read", "write"];
}

export function findUses(line: CommandLine): Use[] {
  const expression = new Expression(line);
  const uses = [...orHere(expression.folders).flatMap((folder) => lists(folder)), ...expression.uses];
  for (const action of expression.actions) {
    const { name, words } = action;
    if (name !== "-delete" && words.length === 0) continue;
    const entry = line.context.nameFrom(expression.filesOf(action));
    if (name === "-delete") uses.push(...removes(entry));
    const argv = filledIn(words, entry.text);
    uses.push(...runs(argv, { via: `find ${name}` }));
    const inEachFolder = name.endsWith("dir") ? line.read(argv).uses : [];
    for (const access of new Set(inEachFolder.flatMap((use) => accessesFromFolder(use, entry))))
      uses.push(...unresolved("runs a command in each folder it finds", access));
  }
  return uses;
}

export function findPrints(line: CommandLine): Value | undefined {
  const expression = new Expression(line);
  const [action, ...others] = expression.actions;
  if (!action || others.length > 0 || !/^-print0?$/.test(action.name)) return undefined;
  return printsNames(line, expression.filesOf(action), action.name === "-print" ? "\n" : "\0");
}
