import { LIMITS, LimitExceeded } from "../../../model/limits";
import { ANY, DIGITS, hasGap } from "../../../model/value";
import type { Evaluation, Reference } from "./evaluation";

/** Undefined is a number that cannot be known. */
type Integer = bigint | undefined;

const TOKEN = /\s*([\w@#\ufdd0-\ufdef]+|<<=|>>=|\*\*|\+\+|--|&&|\|\||<<|>>|[-+*/%&|^<>=!]=|\S)/y;
const ASSIGNS = /^(?:[-+*/%&|^]|<<|>>)?=$/;
const PRECEDENCE = ["||", "&&", "|", "^", "&", "== !=", "< > <= >=", "<< >>", "+ -", "* / %", "**"].map((level) =>
  level.split(" "),
);
const NUMERALS = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ@_";

const OPERATIONS: Readonly<Record<string, (a: bigint, b: bigint) => bigint | boolean | undefined>> = {
  "||": (a, b) => a !== 0n || b !== 0n,
  "&&": (a, b) => a !== 0n && b !== 0n,
  "|": (a, b) => a | b,
  "^": (a, b) => a ^ b,
  "&": (a, b) => a & b,
  "==": (a, b) => a === b,
  "!=": (a, b) => a !== b,
  "<": (a, b) => a < b,
  ">": (a, b) => a > b,
  "<=": (a, b) => a <= b,
  ">=": (a, b) => a >= b,
  "<<": (a, b) => a << (b & 63n),
  ">>": (a, b) => a >> (b & 63n),
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => (b === 0n ? undefined : a / b),
  "%": (a, b) => (b === 0n ? undefined : a % b),
  "**": (a, b) => (b < 0n || b > 64n ? undefined : a ** b),
};

function operate(operator: string, a: Integer, b: Integer): Integer {
  const result = a === undefined || b === undefined ? undefined : OPERATIONS[operator]?.(a, b);
  return result === undefined ? undefined : BigInt.asIntN(64, BigInt(result));
}

/**
 * A result as text. In a loop of unknown length it is unknown at once, which spares the rounds in which a counter
 * would grow.
 */
const textOf = ({ shell }: Evaluation, amount: Integer): string =>
  amount === undefined || shell.unboundedLoops > 0 ? DIGITS : String(amount);

export function numberIn(token: string): Integer {
  const [, prefix, digits = token] = /^(\d+#|0[xX]|0)(.+)$/.exec(token) ?? [];
  const base = prefix === undefined ? 10 : prefix === "0" ? 8 : prefix.endsWith("#") ? Number.parseInt(prefix, 10) : 16;
  if (digits.length > 64 || base > 64) return undefined;
  let amount = 0n;
  for (const numeral of base <= 36 ? digits.toLowerCase() : digits) {
    const digit = NUMERALS.indexOf(numeral);
    if (digit < 0 || digit >= base) return undefined;
    amount = amount * BigInt(base) + BigInt(digit);
  }
  return BigInt.asIntN(64, amount);
}

/** What differs between the arithmetic of one shell and another. */
export interface ArithmeticRules {
  /** The binary operators, from the loosest to the tightest. The first two levels are `||` and `&&`. */
  readonly precedence: readonly (readonly string[])[];
  numberIn(token: string): Integer;
  assign(run: Evaluation, reference: Reference, text: string): void;
}

const BASH_RULES: ArithmeticRules = {
  precedence: PRECEDENCE,
  numberIn,
  assign: (run, reference, text) => run.assign(reference, text),
};

/** A shell evaluates a variable's text as an expression in turn, and runs the substitutions in its subscripts. */
class Expression {
  private at = 0;
  private token: string | undefined;
  /** Inside a branch that may be skipped. */
  private isConditional = false;
  private hasError = false;

  constructor(
    private readonly run: Evaluation,
    private readonly rules: ArithmeticRules,
    private readonly text: string,
    private depth: number,
  ) {}

  evaluate(): Integer {
    if (this.peek() === undefined) return 0n;
    let amount = this.list();
    // Bash stops at an error. Evaluating the rest anyway can only find more effects.
    while (this.take() !== undefined) {
      this.hasError = true;
      amount = this.list();
    }
    if (!this.hasError) return amount;
    this.run.mayFail("abandon");
    return undefined;
  }

  private list(): Integer {
    let amount = this.conditional();
    while (this.accept(",")) amount = this.conditional();
    return amount;
  }

  private conditional(): Integer {
    const test = this.binary(0);
    if (!this.accept("?")) return test;
    const [yes, no] = this.conditionally(() => [
      this.nested(() => this.list()),
      this.accept(":") ? this.nested(() => this.conditional()) : undefined,
    ]);
    return test === undefined ? undefined : test === 0n ? no : yes;
  }

  private binary(level: number): Integer {
    const operators = this.rules.precedence[level];
    if (!operators) return this.unary();
    let amount = this.binary(level + 1);
    for (let operator = this.peek(); operator !== undefined && operators.includes(operator); operator = this.peek()) {
      this.take();
      const right = (): Integer => (operator === "**" ? this.nested(() => this.binary(level)) : this.binary(level + 1));
      amount = this.operate(operator, amount, level < 2 ? this.conditionally(right) : right());
    }
    return amount;
  }

  private unary(): Integer {
    const token = this.take() ?? "";
    if (token === "(") {
      const amount = this.nested(() => this.list());
      this.hasError ||= !this.accept(")");
      return amount;
    }
    if ((token === "++" || token === "--") && /^[A-Za-z_]/.test(this.peek() ?? "")) {
      const reference = this.reference(this.take() ?? "");
      return this.store(reference, operate(token.charAt(0), this.fetch(reference), 1n));
    }
    if (/^(?:[-+!~]|\+\+|--)$/.test(token)) {
      const amount = this.nested(() => this.unary());
      if (token === "!") return operate("==", amount, 0n);
      return token === "~" ? operate("^", amount, -1n) : token === "-" ? operate("-", 0n, amount) : amount;
    }
    if (hasGap(token)) return this.unknown(token);
    if (/^[A-Za-z_]\w*$/.test(token)) return this.variable(this.reference(token));
    const amount = this.rules.numberIn(token);
    this.hasError ||= amount === undefined || token === "";
    return amount;
  }

  private variable(reference: Reference): Integer {
    const operator = this.peek() ?? "";
    if (operator === "++" || operator === "--") {
      this.take();
      const amount = this.fetch(reference);
      this.store(reference, operate(operator.charAt(0), amount, 1n));
      return amount;
    }
    if (!ASSIGNS.test(operator)) return this.fetch(reference);
    this.take();
    const before = operator === "=" ? undefined : this.fetch(reference);
    const amount = this.nested(() => this.conditional());
    return this.store(reference, operator === "=" ? amount : this.operate(operator.slice(0, -1), before, amount));
  }

  private operate(operator: string, a: Integer, b: Integer): Integer {
    if (operator === "**" ? b !== undefined && b < 0n : (operator === "/" || operator === "%") && !b)
      this.run.mayFail("abandon");
    return operate(operator, a, b);
  }

  private reference(name: string): Reference {
    if (this.text[this.at] !== "[") return { name };
    const start = this.at + 1;
    for (let open = 0; this.at < this.text.length; ) {
      const character = this.text[this.at++];
      open += character === "[" ? 1 : character === "]" ? -1 : 0;
      if (open === 0) break;
    }
    return { name, subscript: this.text.slice(start, this.at - 1) };
  }

  private fetch(reference: Reference): Integer {
    return this.run.shell.nested(() =>
      new Expression(this.run, this.rules, this.run.lookUp(reference) ?? "", this.depth).evaluate(),
    );
  }

  private store(reference: Reference, amount: Integer): Integer {
    const isSure = !this.isConditional && !this.hasError;
    const keepsText = !isSure && !/^[-\d\ufdd1]*$/.test(this.run.lookUp(reference) ?? "");
    this.rules.assign(this.run, reference, keepsText ? ANY : isSure ? textOf(this.run, amount) : DIGITS);
    return amount;
  }

  private unknown(token: string): Integer {
    const { shell } = this.run;
    // What the line inherits is taken to be a number; what it computed could be made to hold `a[$(command)]`.
    if (/[^\w#\ufdd1]/.test(token) && shell.hasComputedText) shell.unresolved("evaluates computed text as arithmetic");
    return undefined;
  }

  private conditionally<Result>(work: () => Result): Result {
    const before = this.isConditional;
    this.isConditional = true;
    const result = work();
    this.isConditional = before;
    return result;
  }

  private nested(work: () => Integer): Integer {
    if (++this.depth > LIMITS.nesting) throw new LimitExceeded(`nests more than ${LIMITS.nesting} deep`);
    const amount = work();
    this.depth--;
    return amount;
  }

  private peek(): string | undefined {
    if (this.token === undefined) {
      TOKEN.lastIndex = this.at;
      this.token = TOKEN.exec(this.text)?.[1];
      this.at = this.token === undefined ? this.text.length : TOKEN.lastIndex;
      this.run.shell.runtime.spend(0.2);
    }
    return this.token;
  }

  private take(): string | undefined {
    const token = this.peek();
    this.token = undefined;
    return token;
  }

  private accept(token: string): boolean {
    return this.peek() === token && this.take() !== undefined;
  }
}

/** Evaluates expanded text as arithmetic, with its assignments. An unknown result is `DIGITS`. */
export function arithmetic(run: Evaluation, text: string, rules = BASH_RULES): string {
  if (/^ *(?:0|-?[1-9]\d{0,14})$/.test(text)) return text.trimStart();
  const unquoted = text.includes("[") ? text.replace(/"(?![^[]*\])/g, "") : text.replaceAll('"', "");
  return textOf(
    run,
    run.shell.nested(() => new Expression(run, rules, unquoted, 0).evaluate()),
  );
}
