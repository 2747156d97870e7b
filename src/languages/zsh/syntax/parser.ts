import type {
  CaseItem,
  CommandNode,
  CompoundCommand,
  CompoundList,
  Elif,
  Function as FunctionNode,
  LogicalOperator,
  Negation,
  ParsedScript,
  PipelineNode,
  PipeOperator,
  Statement,
  TestExpression,
  Word,
} from "unbash";
import { withPipeRedirection } from "./pipes";
import { literalWord, SimpleCommandReader, simpleCommand } from "./simple-commands";
import type { ZshBraceGroup, ZshFor, ZshWord } from "./tree";

/** A parenthesis does not end a word, so `if(a)` holds no reserved word. An opening brace stands alone anywhere. */
const FIRST_WORD = /\{|(?:[a-z](?:\\\n|[a-z]){0,20}|!|\[\[|\})(?![^ \t\n;&|<>)}])/y;
const RESERVED_WORD =
  /^(?:if|then|elif|else|fi|for|foreach|select|while|until|repeat|do|done|end|case|esac|function|time|coproc|nocorrect|[!{}]|\[\[)$/;
const ENDS_LIST = /^(?:then|elif|else|fi|do|done|end|esac|\})$/;
const FUNCTION_NAME = /^[^$`'"\\*?[({~=]+$/;
/** Zsh's own name for a function that is defined and called at once. */
const ANONYMOUS = "(anon)";

const statementOf = (command: Statement["command"], background?: boolean): Statement => ({
  type: "Statement",
  pos: command.pos,
  end: command.end,
  command,
  background,
});

/** One test of `[[ … ]]`, from the words between its logical operators. */
function testsOf(words: readonly ZshWord[]): TestExpression[] {
  const [first, second, third] = words;
  if (!first) return [];
  const place = { pos: first.pos, end: first.end };
  if (second && third && words.length === 3)
    return [{ type: "TestBinary", ...place, operator: second.text, left: first, right: third }];
  // The descriptor after `-t` is an arithmetic expression.
  if (second && first.text === "-t")
    return [{ type: "TestBinary", ...place, operator: "-eq", left: second, right: literalWord("0", first.pos) }];
  return words.map((operand) => ({ type: "TestUnary", ...place, operator: first.text, operand }));
}

/** Parses zsh's lists and compound commands, in their long and their short forms. */
export class Parser extends SimpleCommandReader {
  /** Inside `time`, another `time` is the program of that name. */
  private isTimed = false;

  /** Parses the whole source into `statements`, which keeps those before a syntax error. */
  parseInto(statements: Statement[]): void {
    this.list(statements);
    this.step();
    if (this.next !== undefined) this.fail("unexpected text");
  }

  protected parseApart(source: string): ParsedScript {
    const commands: Statement[] = [];
    this.nested(() => new Parser(source, this.budget).parseInto(commands));
    return { type: "Script", pos: 0, end: source.length, shebang: undefined, commands };
  }

  protected substitutionBody(): ParsedScript {
    const outer = this.pendingHeredocs;
    this.pendingHeredocs = [];
    const { pos, end, commands } = this.nested(() => this.list());
    if (this.pendingHeredocs.length > 0) this.fail("a heredoc in a substitution has no body");
    this.pendingHeredocs = outer;
    this.expect(")");
    return { type: "Script", pos, end, shebang: undefined, commands };
  }

  private reservedWord(): string | undefined {
    this.skipBlanks();
    const word = this.peek(FIRST_WORD)?.[0].replaceAll("\\\n", "");
    return word !== undefined && RESERVED_WORD.test(word) ? word : undefined;
  }

  private acceptReserved(word: string): boolean {
    return this.reservedWord() === word && this.match(FIRST_WORD) !== null;
  }

  private expectReserved(word: string): void {
    if (!this.acceptReserved(word)) this.fail(`expected \`${word}\``);
  }

  private startsCommand(): boolean {
    return !ENDS_LIST.test(this.reservedWord() ?? "") && !this.peek(/$|[\n;|)]|&(?!>)/y);
  }

  private listOf(pos: number, commands: readonly Statement[]): CompoundList {
    return { type: "CompoundList", pos, end: this.at, commands };
  }

  private groupOf(pos: number, commands: readonly Statement["command"][]): ZshBraceGroup {
    const body = this.listOf(
      pos,
      commands.map((command) => statementOf(command)),
    );
    return { type: "BraceGroup", pos, end: this.at, body };
  }

  /** A list also ends after a command that has no separator, which is how `if [[ a ]] { b }` finds its body. */
  private list(statements: Statement[] = []): CompoundList {
    const pos = this.at;
    for (this.skipSeparators(); this.startsCommand(); ) {
      const command = this.sublist();
      const background = this.match(/&(?!>)[|!]?/y) !== null;
      statements.push(statementOf(command, background));
      if (!this.skipSeparators() && !background) break;
    }
    return this.listOf(pos, statements);
  }

  private sublist(): Statement["command"] {
    const first = this.pipeline();
    const commands = [first];
    const operators: LogicalOperator[] = [];
    for (let found = this.match(/&&|\|\|/y); found; found = this.match(/&&|\|\|/y)) {
      operators.push(found[0] as LogicalOperator);
      this.skipSeparators();
      commands.push(this.pipeline());
    }
    const end = commands.at(-1)?.end ?? first.end;
    return operators.length === 0 ? first : { type: "AndOr", pos: first.pos, end, commands, operators };
  }

  private pipeline(): PipelineNode {
    this.skipBlanks();
    const pos = this.at;
    if (this.acceptReserved("coproc")) {
      const body = this.groupOf(pos, [this.nested(() => this.pipeline())]);
      return { type: "Coproc", pos, end: this.at, name: undefined, body };
    }
    const prefixes: Negation[] = [];
    while (this.acceptReserved("!")) prefixes.push({ type: "Negation", pos, end: this.at });
    const commands: CommandNode[] = [];
    const operators: PipeOperator[] = [];
    let stage = this.command();
    for (let found = this.match(/\|(?!\|)&?/y); found; found = this.match(/\|(?!\|)&?/y)) {
      commands.push(withPipeRedirection(stage, 1));
      operators.push(found[0] as PipeOperator);
      this.skipSeparators();
      stage = withPipeRedirection(this.command(), 0);
    }
    if (prefixes.length + commands.length === 0) return stage;
    return { type: "Pipeline", pos, end: stage.end, prefixes, commands: [...commands, stage], operators };
  }

  /** Reads one command, and the blanks after it. */
  private command(): CommandNode {
    while (this.acceptReserved("nocorrect"));
    const pos = this.at;
    if (!this.startsCommand()) this.fail("expected a command");
    const leading = this.next === "{" ? [] : this.redirections();
    const opens = this.reservedWord() !== undefined || this.next === "(";
    const compound = opens ? this.nested(() => this.compound()) : undefined;
    if (compound) {
      const redirects = [...leading, ...this.redirections()];
      return redirects.length > 0 ? { type: "Redirected", pos, end: this.at, command: compound, redirects } : compound;
    }
    const command = this.simpleCommand(pos, leading);
    if (command.end === pos) this.fail("expected a command");
    if (!this.accept("()")) return command;
    const names = [command.name, ...command.suffix].filter((part) => part?.type === "Word");
    if (command.prefix.length > 0 || names.length <= command.suffix.length) this.fail("expected a function's name");
    return this.nested(() => this.functionDefinition(pos, names));
  }

  /** Undefined when the reserved word here opens no compound command. */
  private compound(): CompoundCommand | undefined {
    const pos = this.at;
    if (this.accept("()")) return this.functionDefinition(pos, []);
    const expression = this.arithmetic();
    if (expression !== undefined)
      return { type: "ArithmeticCommand", pos, end: this.at, expression: undefined, body: expression };
    if (this.accept("(")) {
      const body = this.list();
      this.expect(")");
      return { type: "Subshell", pos, end: this.at, body };
    }
    const word = this.reservedWord() ?? "";
    if (word === "nocorrect" || (word === "time" && this.isTimed) || ENDS_LIST.test(word)) return undefined;
    if (word === "{") return this.braceGroup();
    this.expectReserved(word);
    switch (word) {
      case "if":
        return this.conditional(pos);
      case "for":
      case "foreach":
      case "select":
        return this.forLoop(pos, word);
      case "while":
      case "until": {
        const clause = this.list();
        const body = this.loopBody();
        return { type: "While", pos, end: this.at, kind: word, clause, body };
      }
      case "repeat":
        return this.repeatLoop(pos);
      case "case":
        return this.caseCommand(pos);
      case "[[":
        return this.test(pos);
      case "time":
        return this.timed(pos);
      case "function": {
        const names: Word[] = [];
        while (this.reservedWord() !== "{" && !this.peek(/\(\)|[\n;]/y))
          names.push(this.word() ?? this.fail("expected a function's name"));
        this.accept("()");
        return this.functionDefinition(pos, names);
      }
      default:
        return this.fail(`\`${word}\` is misplaced`);
    }
  }

  /** Depending on its version, zsh times anything but a simple command in a subshell. It is read both ways. */
  private timed(pos: number): CompoundCommand {
    this.isTimed = true;
    const pipeline = this.startsCommand() ? this.pipeline() : undefined;
    this.isTimed = false;
    const group = this.groupOf(pos, pipeline ? [pipeline] : []);
    if (!pipeline || (pipeline.type === "Command" && pipeline.name)) return group;
    const place = { pos, end: this.at };
    const then = group.body;
    const eitherWay = statementOf({ type: "ArithmeticCommand", ...place, expression: undefined, body: "RANDOM" });
    const inSubshell = this.listOf(pos, [statementOf({ type: "Subshell", ...place, body: group.body })]);
    return {
      type: "If",
      ...place,
      clause: this.listOf(pos, [eitherWay]),
      then,
      elif: [],
      else: inSubshell,
    };
  }

  private braces(): CompoundList {
    this.expectReserved("{");
    this.openGroups++;
    const body = this.list();
    this.openGroups--;
    this.expectReserved("}");
    return body;
  }

  private braceGroup(): ZshBraceGroup {
    const pos = this.at;
    const body = this.braces();
    const end = this.at;
    this.skipBlanks();
    if (!this.match(/always(?![^ \t\n;])/y)) return { type: "BraceGroup", pos, end, body };
    this.skipSeparators();
    const always = this.braces();
    return { type: "BraceGroup", pos, end: this.at, body, always };
  }

  /** The body of a short form: one sublist. */
  private shortBody(): CompoundList {
    const pos = this.at;
    return this.listOf(pos, this.startsCommand() ? [statementOf(this.sublist())] : []);
  }

  private loopBody(): CompoundList {
    this.skipSeparators();
    if (this.reservedWord() === "{") return this.braces();
    if (!this.acceptReserved("do")) return this.shortBody();
    const body = this.list();
    this.expectReserved("done");
    return body;
  }

  private conditional(pos: number): CompoundCommand {
    const branches: Elif[] = [];
    let form: "then" | "{" | "short";
    do {
      const clause = this.list();
      form = this.acceptReserved("then") ? "then" : this.reservedWord() === "{" ? "{" : "short";
      const then = form === "then" ? this.list() : form === "{" ? this.braces() : this.shortBody();
      branches.push({ type: "Elif", pos, end: this.at, clause, then });
    } while (form !== "short" && this.acceptReserved("elif"));

    let otherwise: CompoundList | undefined;
    if (form !== "short" && this.acceptReserved("else")) {
      this.skipSeparators();
      if (this.reservedWord() !== "{") form = "then";
      otherwise = form === "{" ? this.braces() : this.list();
    }
    if (form === "then") this.expectReserved("fi");
    const [first, ...elif] = branches as [Elif, ...Elif[]];
    return { ...first, type: "If", end: this.at, elif, else: otherwise };
  }

  private forLoop(pos: number, keyword: string): CompoundCommand {
    this.skipBlanks();
    if (this.arithmetic() !== undefined) {
      // The interpreter takes the three expressions from the source between the keyword and the body.
      const headerEnd = this.at;
      if (this.source.slice(pos, headerEnd).split(";").length !== 3) this.fail("expected three expressions");
      const body = { ...this.loopBody(), pos: headerEnd };
      return {
        type: "ArithmeticFor",
        pos,
        end: this.at,
        initialize: undefined,
        test: undefined,
        update: undefined,
        body,
      };
    }
    const names: string[] = [];
    do {
      names.push(this.match(/\w+(?![^ \t\n;])/y)?.[0] ?? this.fail("expected a variable's name"));
      this.skipBlanks();
    } while (this.peek(/(?!(?:in|do)\b)\w/y));
    this.skipSeparators(false);
    let wordlist: Word[] | undefined;
    if (this.match(/in(?![^ \t\n;])/y)) wordlist = this.words(false);
    else if (this.accept("(")) {
      wordlist = this.words(true);
      this.expect(")");
    }
    this.skipSeparators();
    const endsWithEnd = keyword === "foreach" && !/^(?:do|\{)$/.test(this.reservedWord() ?? "");
    const body = endsWithEnd ? this.list() : this.loopBody();
    if (endsWithEnd) this.expectReserved("end");
    const loop = { pos, end: this.at, name: literalWord(names[0] ?? "", pos), wordlist, body };
    return keyword === "select" ? { type: "Select", ...loop } : ({ type: "For", ...loop, names } as ZshFor);
  }

  /** `repeat count` is read as a loop of any number of rounds, whose condition evaluates the count. */
  private repeatLoop(pos: number): CompoundCommand {
    this.skipBlanks();
    const count = this.word() ?? this.fail("expected a count");
    const place = { pos, end: this.at };
    const expression = {
      type: "TestBinary",
      ...place,
      operator: "-gt",
      left: count,
      right: literalWord("0", pos),
    } as const;
    const clause = this.listOf(pos, [statementOf({ type: "TestCommand", ...place, expression })]);
    const body = this.loopBody();
    return { type: "While", pos, end: this.at, kind: "while", clause, body };
  }

  private caseCommand(pos: number): CompoundCommand {
    this.skipBlanks();
    const word = this.word() ?? this.fail("expected a word");
    this.skipSeparators();
    const closer = this.accept("{") ? "}" : "esac";
    if (closer === "esac" && !this.match(/in(?![^ \t\n;])/y)) this.fail("expected `in`");
    const items: CaseItem[] = [];
    const { openGroups } = this;
    if (closer === "}") this.openGroups++;
    for (this.skipSeparators(); !this.acceptReserved(closer); this.skipSeparators()) {
      const start = this.at;
      const pattern = this.casePatterns();
      const body = this.list();
      const written = this.match(/;;&(?!>)|;[;&|]/y)?.[0];
      if (!written && this.reservedWord() !== closer) this.fail("expected `;;`");
      // Zsh spells `;;&` as `;|`, and refuses the other.
      const terminator = written === ";|" ? ";;&" : ((written ?? ";;") as CaseItem["terminator"]);
      items.push({ type: "CaseItem", pos: start, end: this.at, pattern, body, terminator });
    }
    this.openGroups = openGroups;
    return { type: "Case", pos, end: this.at, word, items };
  }

  /** A parenthesis at the start is either the optional one before the patterns, or opens a group in the first. */
  private casePatterns(): Word[] {
    const start = this.at;
    if (this.next === "(") {
      this.word();
      this.skipBlanks();
      this.at = this.peek(/[|)]/y) ? start : start + 1;
    }
    const patterns: Word[] = [];
    do {
      this.skipBlanks();
      patterns.push(this.word() ?? literalWord("", this.at));
      this.skipBlanks();
    } while (this.accept("|"));
    this.expect(")");
    return patterns;
  }

  /** Only the expansions in a test matter, so its logical operators and groups are not kept. */
  private test(pos: number): CompoundCommand {
    const operands: TestExpression[] = [];
    let words: ZshWord[] = [];
    for (;;) {
      this.skipSeparators(false);
      const isPattern = words.length === 2 && /^(?:==?|!=|=~)$/.test(words[1]?.text ?? "");
      const operator = isPattern ? undefined : this.match(/\]\](?![^ \t\n;&|<>)}])|&&|\|\||[()]|!(?=[ \t\n(])/y)?.[0];
      if (operator) {
        operands.push(...testsOf(words));
        words = [];
      } else {
        const comparison = isPattern ? undefined : this.match(/[<>](?!\()/y)?.[0];
        words.push(comparison ? literalWord(comparison, this.at) : (this.word() ?? this.fail("expected `]]`")));
      }
      if (operator === "]]") break;
    }
    const place = { pos, end: this.at };
    return { type: "TestCommand", ...place, expression: { type: "TestLogical", ...place, operator: "&&", operands } };
  }

  /** Reads a function's body. One with several names becomes several definitions, and one with none is called too. */
  private functionDefinition(pos: number, names: readonly Word[]): ZshBraceGroup {
    if (names.some(({ text }) => !FUNCTION_NAME.test(text))) this.fail("a function's name is quoted or computed");
    this.skipSeparators();
    const isAnonymous = names.length === 0;
    const body = this.groupOf(this.at, [isAnonymous && this.next === "{" ? this.braceGroup() : this.command()]);
    const define = (name: Word): FunctionNode => ({ type: "Function", pos, end: body.end, name, body });
    if (!isAnonymous) return this.groupOf(pos, names.map(define));
    const name = literalWord(ANONYMOUS, pos);
    const suffix = [...this.redirections(), ...this.words(false), ...this.redirections()];
    const call = simpleCommand({ pos, end: this.at }, [], name, suffix);
    return this.groupOf(pos, [define(name), call]);
  }
}
