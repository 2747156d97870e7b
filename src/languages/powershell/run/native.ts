// How PowerShell turns the arguments of a program into its argv.
import type { Taint } from "../../../model/taint";
import { ANY, derived, hasGap, type Value } from "../../../model/value";
import { expandHome } from "../../../paths/spelling";
import { splitWindowsCommandLine } from "../../../programs/grammars/windows-command-line";
import { hasWildcard, matchesOf } from "../cmdlets/wildcards";
import { type Choices, type Item, isArray, leavesOf } from "../data";
import { homeOf } from "../evaluate/environment";
import { textsOf } from "../evaluate/text";
import type { Interpreter } from "../interpreter";
import type { ProcessState } from "../runtime";
import { oneOf, type Stream } from "../stream";
import { type Given, withSplatsSpread, wordOf } from "./arguments";
import { outputOf, processesOf } from "./process";

/** The runs of words that one argument could become. */
type Spellings = readonly (readonly Value[])[];

const MOST_SPELLINGS = 64;
/** On Windows these are batch files, whose arguments `cmd` reads again: `az 'a&b'` also runs `b`. */
const BATCH_FILE =
  /\.(?:cmd|bat)$|(?:^|\/)(?:npm|npx|pnpm|yarn|corepack|az|gcloud|gsutil|mvnw?|gradlew?|code|flutter|conda)$/i;
/** These are known to leave wildcards alone on Windows, where a pattern such as `rg '.*'` would else be taken for files. */
const KEEPS_WILDCARDS =
  /(?:^|[\\/])(?:rg|fd|git|gh|jq|node|np[mx]|pnpm|yarn|bun|py|python3?|pytest|uv|cargo|go|dotnet|docker|curl|pwsh|powershell)(?:\.\w+)?$/i;
/** Windows has programs of these names whose options start with a slash, and name no file. */
const HAS_SLASH_OPTIONS = /^(?:tree|where|fc|more)(?:\.exe|\.com)?$/i;
const ANY_WORDS = (taint: Taint | undefined): Value[] => [wordOf(ANY, taint, undefined, undefined, true)];

function product(parts: readonly Spellings[]): Spellings {
  let count = 1;
  const bounded = parts.map((part) => {
    if (count * part.length > MOST_SPELLINGS) return [ANY_WORDS(part.flat().find(({ taint }) => taint)?.taint)];
    count *= part.length;
    return part;
  });
  return Array.from({ length: count }, (_, index) => {
    let rest = index;
    return bounded.flatMap((part) => {
      const picked = part[rest % part.length] ?? [];
      rest = Math.floor(rest / part.length);
      return picked;
    });
  });
}

class ArgumentReader {
  constructor(
    private readonly shell: Interpreter,
    private readonly process: ProcessState,
    private readonly program: string,
    private readonly given: Given,
    private readonly followsDashes: boolean,
  ) {}

  spellings(): Spellings {
    const { node, name, value, written = "" } = this.given;
    const items = value?.items ?? [];
    if (node?.kind === "verbatim") return this.verbatim(node.text);
    const prefix = name === undefined ? "" : `${written[0] ?? "-"}${name}${value ? ":" : ""}`;
    if (!value) return [[this.word(prefix)]];
    // A list that is written out stays one word, commas and all.
    if (node?.kind !== "splat" && node?.value?.kind === "list") return this.commaList(written);
    const spellings = this.ofChoices(items);
    if (prefix === "") return spellings;
    const isApart = this.followsDashes || /^\s/.test(written.slice(prefix.length));
    return spellings.map(([first, ...rest]) =>
      isApart || !first
        ? [this.word(prefix), ...(first ? [first] : []), ...rest]
        : [derived(first, prefix + first.text), ...rest],
    );
  }

  private word(content: string, splits?: boolean): Value {
    const { value, span, written } = this.given;
    return wordOf(content, value?.taint, span, written, splits);
  }

  private verbatim(rest: string): Spellings {
    const plain = rest.replace(/%[^% ]+%/g, ANY);
    if (plain !== rest || rest.includes('"')) this.shell.unresolved("passes text on unread, after --%", rest);
    return [splitWindowsCommandLine(plain).map((content) => wordOf(content, undefined, this.given.span))];
  }

  private commaList(written: string): Spellings {
    if (!/[\s'"`$@(*?[~\u2018-\u201e]/.test(written)) return [[this.word(written)]];
    this.shell.unresolved("passes a list with commas to a program", written);
    return this.ofChoices(this.given.value?.items ?? []);
  }

  private ofChoices(choices: Choices): Spellings {
    return choices.flatMap((item) => this.ofItem(item));
  }

  private ofItem(item: Item): Spellings {
    if (item.kind === "null") return [[]];
    if (item.kind === "list") return product(item.elements.map((element) => this.ofChoices(element)));
    if (item.kind === "block") return [[this.word("-Command"), this.word(textsOf([item])[0] ?? ANY)]];
    if (isArray(item)) return this.anyNumberOf(textsOf(leavesOf([item])));
    return "text" in item ? this.ofText(item.text) : [[this.word(ANY, true)]];
  }

  /** Names of files can stand in any order. Other words could make up any command. */
  private anyNumberOf(texts: readonly string[]): Spellings {
    const [only, other] = texts;
    if (only === undefined) return [[]];
    if (other === undefined && hasGap(only)) return [[this.word(only, true)]];
    const areNames = texts.every((each) => /^[^-~+:].*[./\\]/.test(each) && !hasGap(each) && !hasWildcard(each));
    const each = texts.length > MOST_SPELLINGS / 4 ? [] : texts.flatMap((content) => this.ofText(content));
    return [...each, [this.word(areNames ? this.shell.runtime.gapForNames(texts) : ANY, true)]];
  }

  /** Elsewhere PowerShell expands a word that is not quoted. On Windows, many programs expand any word themselves. */
  private ofText(content: string): Spellings {
    const { shell, given, process } = this;
    const isQuoted = given.node?.kind === "value" && given.node.isQuoted;
    const expanded = isQuoted || content[0] !== "~" ? content : expandHome(content, homeOf(shell));
    if (shell.isWindows && HAS_SLASH_OPTIONS.test(this.program) && /^\/[a-z]$/i.test(content)) return [[]];
    const typed = [this.word(expanded)];
    const expands = shell.isWindows ? !KEEPS_WILDCARDS.test(this.program) : !isQuoted;
    if (!expands || !hasWildcard(expanded) || hasGap(expanded) || expanded.includes("\n")) return [typed];
    const found = matchesOf(shell, process, expanded.replaceAll("\\", "/"), shell.isWindows);
    const matched = found.map((name) => ({ ...wordOf(name, undefined, given.span), glob: expanded }));
    if (shell.isWindows || matched.length === 0) return matched.length === 0 ? [typed] : [typed, matched];
    // The matches come in the folder's own order, so any of them may be the last.
    return matched.length === 1 ? [matched] : [matched, [this.word(shell.runtime.gapForNames(found), true)]];
  }
}

/** Windows PowerShell 5.1 joins the words without escaping their quotes, so a program may find other words in them. */
function asWindowsPowerShellPasses(argv: readonly Value[]): Spellings {
  if (!argv.some(({ text }) => text === "" || /"|\\$/.test(text))) return [];
  const needsQuotes = (content: string): boolean => /\s/.test(content.replace(/(?<!\\)"(?:\\"|[^"])*"?/g, ""));
  const line = argv.slice(1).map(({ text }) => (needsQuotes(text) ? `"${text}"` : text));
  const words = splitWindowsCommandLine(line.join(" ")).map((content) => wordOf(content, undefined));
  return words.length === argv.length - 1 ? [] : [[...argv.slice(0, 1), ...words]];
}

export function runProgram(shell: Interpreter, name: Value, args: readonly Given[], input: Stream | undefined): Stream {
  const isTable = ({ node, value }: Given): boolean =>
    node?.kind === "splat" && !!value?.items.some(({ kind }) => kind === "table");
  const given = args.flatMap((argument) => (isTable(argument) ? withSplatsSpread(shell, [argument]) : argument));
  const dashes = given.findIndex(({ written }) => written === "--");
  shell.failures++;
  const outputs = processesOf(shell, { input, hasEnvironment: true }).flatMap((process) => {
    const parts = given.map((argument, index) =>
      new ArgumentReader(shell, process, name.text, argument, dashes >= 0 && index > dashes).spellings(),
    );
    const argvs = product([[[name]], ...parts]);
    if (
      shell.isWindows &&
      BATCH_FILE.test(name.text) &&
      parts.flat(2).some(({ text }) => /^\S*[&|<>]\S*$|".*[&|<>]|%\w+%/.test(text))
    )
      shell.unresolved("passes text that cmd may run to a batch file", name.text);
    const all = shell.isWindows ? [...argvs, ...argvs.flatMap(asWindowsPowerShellPasses)] : argvs;
    return all.map((argv) => {
      shell.runtime.spend(argv.length);
      return outputOf(shell.runtime.run(argv, process));
    });
  });
  return oneOf(outputs);
}
