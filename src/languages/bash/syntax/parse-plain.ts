// Five in six of agents' lines hold only constant words, pipes, lists and simple redirections. Reading those here spares
// the hook loading the full parser. The tree is the one that the full parser gives, which a property test holds it to.
import type { AndOr, Command, ParsedScript, Pipeline, Redirect, Statement, Word, WordPart } from "unbash";

const WORD = /(?:[\w+=:,./@%^~-]+|'[^']*'|"[^"$`\\]*(?:\\[^"$`\\\n][^"$`\\]*)*")+/y;
const REDIRECTION = /\d?(?:>&(?=\d(?![^\s;|&]))|>>|>|<)/y;
/** Keywords, and commands whose arguments are assignments. */
const SPECIAL_NAMES =
  " if then else elif fi do done for while until in case esac function select coproc time local alias export declare typeset readonly ";
const NONE: readonly never[] = [];

class PlainWord implements Word {
  readonly type = "Word";

  constructor(
    readonly text: string,
    readonly pos: number,
    readonly end: number,
  ) {}

  get value(): string {
    return this.text.replace(/'([^']*)'|"([^"]*)"/g, "$1$2");
  }

  get parts(): WordPart[] | undefined {
    if (!/['"]/.test(this.text)) return undefined;
    let end = this.pos;
    return this.text.match(/'[^']*'|"[^"]*"|[^'"]+/g)?.map((text): WordPart => {
      const pos = end;
      end += text.length;
      const value = text.slice(1, -1);
      if (text[0] === "'") return { type: "SingleQuoted", pos, end, value, text };
      if (text[0] !== '"') return { type: "Literal", pos, end, value: text, text };
      return {
        type: "DoubleQuoted",
        pos,
        end,
        text,
        parts: [{ type: "Literal", pos: pos + 1, end: end - 1, value, text: value }],
      };
    });
  }
}

/** Each method gives undefined when it meets anything that is not plain. */
class PlainReader {
  private at = 0;

  constructor(private readonly code: string) {}

  script(): ParsedScript | undefined {
    const { code } = this;
    const commands: Statement[] = [];
    for (this.skipBlanks(true); this.at < code.length; this.skipBlanks(true)) {
      const command = this.andOr();
      if (!command || (this.at < code.length && !this.takes(";") && !this.takes("\n"))) return undefined;
      commands.push({ type: "Statement", pos: command.pos, end: command.end, command, background: undefined });
    }
    return { type: "Script", pos: 0, end: code.length, shebang: undefined, commands };
  }

  private andOr(): AndOr | Pipeline | Command | undefined {
    const commands: (Pipeline | Command)[] = [];
    const operators: ("&&" | "||")[] = [];
    for (let last = this.pipeline(); last; last = this.pipeline()) {
      commands.push(last);
      const operator = this.takes("&&") ? "&&" : this.takes("||") ? "||" : undefined;
      if (!operator)
        return commands.length === 1
          ? last
          : { type: "AndOr", pos: commands[0]?.pos ?? 0, end: last.end, commands, operators };
      operators.push(operator);
    }
    return undefined;
  }

  private pipeline(): Pipeline | Command | undefined {
    const commands: Command[] = [];
    const operators: "|"[] = [];
    for (let last = this.command(); last; last = this.command()) {
      commands.push(last);
      if (this.code.startsWith("||", this.at) || !this.takes("|")) {
        const pos = commands[0]?.pos ?? 0;
        return commands.length === 1
          ? last
          : { type: "Pipeline", pos, end: last.end, prefixes: NONE, commands, operators };
      }
      operators.push("|");
    }
    return undefined;
  }

  private command(): Command | undefined {
    this.skipBlanks(true);
    const name = this.word();
    if (!name || /[='"]/.test(name.text) || SPECIAL_NAMES.includes(` ${name.text} `)) return undefined;
    const suffix: (Word | Redirect)[] = [];
    const args: Word[] = [];
    const redirects: Redirect[] = [];
    let { end } = name;
    for (;;) {
      this.skipBlanks(false);
      const part = this.word() ?? this.redirect();
      if (!part) return { type: "Command", pos: name.pos, end, name, prefix: NONE, suffix, args, redirects };
      if (part.type === "Word") args.push(part);
      else redirects.push(part);
      suffix.push(part);
      end = part.end;
    }
  }

  private redirect(): Redirect | undefined {
    const pos = this.at;
    const typed = this.match(REDIRECTION);
    if (typed === undefined) return undefined;
    this.at += typed.length;
    this.skipBlanks(false);
    const target = this.word();
    if (!target) {
      this.at = pos;
      return undefined;
    }
    const isNumbered = typed[0] !== "<" && typed[0] !== ">";
    const descriptor = isNumbered
      ? ({ type: "FileDescriptor", pos, end: pos + 1, value: Number(typed[0]) } as const)
      : undefined;
    const operator = (isNumbered ? typed.slice(1) : typed) as Redirect["operator"];
    return { type: "Redirect", pos, end: target.end, operator, descriptor, target };
  }

  private word(): Word | undefined {
    const pos = this.at;
    const text = this.match(WORD);
    if (text === undefined) return undefined;
    const end = pos + text.length;
    // What touches a redirection may be its descriptor.
    if (this.code[end] === "<" || this.code[end] === ">") return undefined;
    this.at = end;
    return new PlainWord(text, pos, end);
  }

  private match(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.at;
    return pattern.test(this.code) ? this.code.slice(this.at, pattern.lastIndex) : undefined;
  }

  private takes(token: string): boolean {
    if (!this.code.startsWith(token, this.at)) return false;
    this.at += token.length;
    return true;
  }

  private skipBlanks(andLineEnds: boolean): void {
    const { code } = this;
    while (this.at < code.length && (code[this.at] === " " || (andLineEnds && code[this.at] === "\n"))) this.at++;
  }
}

/** Undefined unless all of the code is plain. */
export const parsePlain = (code: string): ParsedScript | undefined => new PlainReader(code).script();
