import type { Use } from "../../model/use";
import { derived, type Value } from "../../model/value";
import { hasUnknownText, reads, runsScript, unresolved, writes } from "../uses";

const LINE_NUMBER = /[\d\ufdd1]+(~[\d\ufdd1]+)?|[+~][\d\ufdd1]+|\$/y;
const BRACKETS = /\[\^?\]?(\[:[a-z]+:\]|\[=.=\]|\[\..\.\]|[^\]\n]){0,200}\]/y;

/** The files and commands in a sed script: `r`, `R`, `w`, `W`, `e`, and the `w` and `e` flags of `s`. */
export function sedUses(script: Value): Use[] {
  const reader = new SedReader(script);
  const understood = reader.readAll();
  if (hasUnknownText(script)) return [...reader.uses, ...unresolved("runs a computed sed script")];
  return understood ? reader.uses : [...reader.uses, ...unresolved("runs a sed script that pdp cannot read")];
}

class SedReader {
  readonly uses: Use[] = [];
  private at = 0;

  constructor(private readonly script: Value) {}

  readAll(): boolean {
    for (this.skip(/[\s;]*/y); this.at < this.script.text.length; this.skip(/[\s;]*/y)) {
      if (!this.address() || (this.skip(/\s*,\s*/y) && !this.address())) return false;
      this.skip(/[\s!]*/y);
      if (!this.command(this.nextCharacter())) return false;
    }
    return true;
  }

  private nextCharacter(): string {
    return this.script.text.charAt(this.at++);
  }

  private skip(pattern: RegExp): string {
    pattern.lastIndex = this.at;
    const text = pattern.exec(this.script.text)?.[0] ?? "";
    this.at += text.length;
    return text;
  }

  private restOfLine(): Value {
    return derived(this.script, this.skip(/[^\n]*/y).trimStart());
  }

  private address(): boolean {
    if (this.skip(LINE_NUMBER)) return true;
    const opening = this.skip(/\/|\\./y);
    if (!opening) return true;
    const closed = this.upTo(opening.slice(-1), true);
    this.skip(/\s*[IM]*/y);
    return closed;
  }

  /** In a regular expression, a bracketed set may hold the delimiter. */
  private upTo(delimiter: string, isPattern: boolean): boolean {
    while (this.at < this.script.text.length) {
      if (isPattern && delimiter !== "[" && this.script.text[this.at] === "[" && this.skip(BRACKETS)) continue;
      const character = this.nextCharacter();
      if (character === delimiter) return true;
      if (character === "\\") this.at++;
    }
    return false;
  }

  private command(letter: string): boolean {
    if (letter === "s" || letter === "y") return this.substitution(letter);
    if (/[rR]/.test(letter)) this.uses.push(...reads(this.restOfLine()));
    else if (/[wW]/.test(letter)) this.uses.push(...writes(this.restOfLine()));
    else if (letter === "e") this.execute(this.restOfLine());
    else if (letter === "#") this.restOfLine();
    else if (/[aic]/.test(letter)) this.skip(/(\\.|[^\n\\])*\\?/sy);
    else if (/[:btTv]/.test(letter)) this.skip(/[ \t]*[^\s;]*/y);
    else if (/[qQlL]/.test(letter)) this.skip(/[ \t]*[\d\ufdd1]*/y);
    else return /[{}=dDgGhHnNpPxzF]/.test(letter);
    return true;
  }

  private substitution(letter: string): boolean {
    const delimiter = this.nextCharacter();
    if (!this.upTo(delimiter, letter === "s") || !this.upTo(delimiter, false)) return false;
    if (letter === "s" && this.skip(/[gpiImMe\d\ufdd1 \t]*/y).includes("e")) this.execute();
    return true;
  }

  private execute(command?: Value): void {
    const uses = command?.text ? runsScript(command, { via: "sed e" }) : unresolved("runs its input as commands");
    this.uses.push(...uses);
  }
}
