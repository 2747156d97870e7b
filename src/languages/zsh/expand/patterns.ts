import { hasGap } from "../../../model/value";
import type { Evaluation } from "../../bash/expand/evaluation";
import { LONGEST_TEXT } from "../../bash/expand/rewrite";
import { Pattern } from "../../bash/syntax/pattern";
import { settingsOf } from "../options";
import { forgetMatches } from "./variables";

/** A zsh pattern, rewritten in the syntax of bash's extended patterns. */
export interface Translation {
  readonly source: string;
  /** The patterns after `~`, which a match must not match. */
  readonly exclusions: readonly string[];
  readonly ignoreCase: boolean;
}

const TOKEN = /\\.|\[[!^]?\]?(?:\[:\w+:\]|\\.|[^\]\\]){0,200}\]|<\d*-\d*>|\(#|##?|./gsu;
const LONGEST_RANGE = 200;

function numberRange(token: string): string | undefined {
  const [from = "", to = ""] = token.slice(1, -1).split("-");
  const first = Number(from);
  if (to === "" && first === 0) return "+([0-9])";
  // A range with no end is the numbers with as many digits as its start, and then all longer ones.
  const digits = String(first).length;
  const length = (to === "" ? 10 ** digits - 1 : Number(to)) - first + 1;
  if (!(length >= 1 && length <= LONGEST_RANGE)) return undefined;
  const longer = to === "" ? [`[1-9]${"[0-9]".repeat(digits)}*([0-9])`] : [];
  return `@(*(0)@(${[...Array.from({ length }, (_, index) => first + index), ...longer].join("|")}))`;
}

class Translator {
  private at = 0;
  private negations = 0;
  problem: "invalid" | "unknown" | undefined;

  constructor(
    private readonly tokens: readonly string[],
    private readonly isExtended: boolean,
    private readonly isPath: boolean,
  ) {}

  whole(): string[] {
    const parts = [this.sequence(0)];
    while (this.tokens[this.at] === "~") {
      this.at++;
      parts.push(this.sequence(0));
    }
    // A bar outside parentheses can only come from a variable.
    if (this.at < this.tokens.length) this.problem ??= this.tokens[this.at] === "|" ? "unknown" : "invalid";
    return parts;
  }

  /** With `inSegment`, it also ends at a slash, as the pattern after `^` does. */
  private sequence(depth: number, inSegment = false): string {
    const items: string[] = [];
    for (let token = this.tokens[this.at]; token !== undefined; token = this.tokens[this.at]) {
      const excludes =
        this.isExtended && token === "~" && this.at > 0 && /^[^|)~]/.test(this.tokens[this.at + 1] ?? "");
      if (token === ")" || token === "|" || (inSegment && this.isPath && token === "/")) break;
      if (excludes && depth > 0) this.problem ??= "unknown";
      else if (excludes) break;
      this.at++;
      // A group may hold a slash only as `(folder/)#`.
      if (token === "/" && depth > 0 && this.isPath)
        this.problem ??= this.tokens.some((each) => each.startsWith("#")) ? "unknown" : "invalid";
      if (token.startsWith("(")) items.push(this.group(token, depth + 1));
      else if (token.startsWith("<") && token.length > 1) items.push(numberRange(token) ?? this.unknown());
      else if (this.isExtended && token === "^")
        items.push(++this.negations > 2 ? this.unknown() : `!(${this.sequence(depth, true)})`);
      else if (this.isExtended && token.startsWith("#")) items.push(this.repetition(token, items.pop()));
      // Bash reads `[[.a.]]` and `[[=a=]]` as one letter, and zsh does not.
      else items.push(/^\[.*\[[.=]/s.test(token) ? this.unknown() : token);
    }
    return items.join("");
  }

  private group(opener: string, depth: number): string {
    if (depth > 2 || (opener === "(#" && this.isExtended)) return this.unknown();
    const choices = [opener.slice(1) + this.sequence(depth)];
    for (; this.tokens[this.at] === "|"; choices.push(this.sequence(depth))) this.at++;
    if (this.tokens[this.at++] !== ")") this.problem ??= "invalid";
    return `@(${choices.join("|")})`;
  }

  private repetition(operator: string, item: string | undefined): string {
    if (item === undefined || item === "*" || (this.isPath && item === "/")) this.problem ??= "invalid";
    else if (/^[*+!]\(|^@\(.*\(/s.test(item)) return this.unknown();
    return `${operator === "#" ? "*" : "+"}(${item})`;
  }

  private unknown(): string {
    this.problem ??= "unknown";
    return "";
  }
}

/** `invalid` is a pattern that zsh refuses, and `unknown` one that pdp cannot match. */
export function translate(pattern: string, isExtended: boolean, isPath: boolean): Translation | "invalid" | "unknown" {
  if (pattern.length > 4 * LONGEST_TEXT) return "unknown";
  const ignoreCase = isExtended && pattern.startsWith("(#i)");
  const translator = new Translator(pattern.slice(ignoreCase ? 4 : 0).match(TOKEN) ?? [], isExtended, isPath);
  const [source = "", ...exclusions] = translator.whole();
  return translator.problem ?? { source, exclusions, ignoreCase };
}

/** Whether the pattern could be read differently with the option `extendedglob` on. */
export const hasExtendedSyntax = (pattern: string): boolean => /[#^~]/.test(pattern.replace(/\\./gs, ""));

/** A pattern for `case` or a parameter expansion. Undefined when it is not fully known. */
export function textPattern(run: Evaluation, pattern: string): Pattern | undefined {
  if (/\(#[a-zA-Z]*[bm]/.test(pattern)) forgetMatches(run);
  if (hasGap(pattern) || pattern.length > LONGEST_TEXT) return undefined;
  const settings = hasExtendedSyntax(pattern) ? settingsOf(run.state, "extendedglob") : [false];
  const translations = settings.map((isExtended) => translate(pattern, isExtended, false));
  const hasOpenBracket = pattern.match(TOKEN)?.includes("[") ?? false;
  if (translations.includes("invalid") || hasOpenBracket) run.mayFail("abandon");
  const valid = translations.filter((translation) => translation !== "invalid");
  const distinct = [...new Map(valid.map((translation) => [JSON.stringify(translation), translation])).values()];
  const chosen = distinct.length > 0 ? run.choose(distinct) : undefined;
  if (chosen === undefined || chosen === "unknown" || chosen.exclusions.length > 0) return undefined;
  return new Pattern(chosen.source, { extended: true, ignoreCase: chosen.ignoreCase });
}
