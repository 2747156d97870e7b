import { LIMITS, LimitExceeded } from "../../../model/limits";

/** Zsh would refuse the code, or pdp cannot tell how zsh would read it. */
export class ZshSyntaxError extends Error {}

/** Counters that the parsers of one piece of code share, including those for the text inside backticks. */
export interface ParseBudget {
  depth: number;
  steps: number;
}

/** A command substitution, a compound command and a parameter expansion each count as one level. */
const DEEPEST = LIMITS.nesting + 1;
/** Only code that has to be read again and again, such as nested `$((` that are not arithmetic, gets this far. */
const MOST_STEPS = LIMITS.codeLength;

/** A position in source text, with the limits on parsing it. */
export class SourceReader {
  at = 0;
  /** The length of the quoted heredocs passed so far, which do not count as code. */
  protected dataLength = 0;

  constructor(
    readonly source: string,
    protected readonly budget: ParseBudget,
  ) {}

  get next(): string | undefined {
    return this.source[this.at];
  }

  /** Matches a sticky pattern here, without moving. */
  peek(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.at;
    return pattern.exec(this.source);
  }

  /** Matches a sticky pattern here, and moves past the match. */
  match(pattern: RegExp): RegExpExecArray | null {
    const found = this.peek(pattern);
    if (found) this.at += found[0].length;
    return found;
  }

  accept(text: string): boolean {
    if (!this.source.startsWith(text, this.at)) return false;
    this.at += text.length;
    return true;
  }

  expect(text: string): void {
    if (!this.accept(text)) this.fail(`expected \`${text}\``);
  }

  fail(message: string): never {
    const rest = this.source.slice(this.at, this.at + 20).split("\n", 1)[0];
    throw new ZshSyntaxError(rest ? `${message} near \`${rest}\`` : message);
  }

  /** Counts one step of parsing, and throws at the limits. */
  step(): void {
    if (this.at - this.dataLength > LIMITS.codeLength)
      throw new LimitExceeded(`has more than ${LIMITS.codeLength / 1024} KiB of shell code`);
    if (++this.budget.steps > MOST_STEPS) throw new LimitExceeded("is too tangled to parse");
  }

  nested<Result>(work: () => Result): Result {
    if (++this.budget.depth > DEEPEST) throw new LimitExceeded(`nests more than ${LIMITS.nesting} deep`);
    const result = work();
    this.budget.depth--;
    return result;
  }
}
