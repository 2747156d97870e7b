/** UTF-16 offsets into the code that a node was read from. */
export interface Located {
  readonly start: number;
  readonly end: number;
}

export interface Parameter {
  readonly name: string;
  readonly type: string | undefined;
  readonly fallback: Expression | undefined;
}

export interface ScriptBlock extends Located {
  readonly kind: "block";
  readonly parameters: readonly Parameter[];
  /** `begin`, which runs once before any input. */
  readonly first: readonly Statement[];
  /** `process`, which runs for each item of input. */
  readonly each: readonly Statement[];
  /** `end`, or the whole body when it has no named parts. */
  readonly body: readonly Statement[];
  /** The whole code that the offsets index. */
  readonly source: string;
}

export interface Variable {
  readonly kind: "variable";
  /** As written, with any scope or drive: `env:PATH`. */
  readonly name: string;
}

export interface Member {
  readonly kind: "member";
  readonly target: Expression;
  readonly name: Expression;
  readonly isStatic: boolean;
  /** Present when it is a method call. */
  readonly args: readonly Expression[] | undefined;
}

export interface Table {
  readonly kind: "table";
  readonly entries: readonly (readonly [key: Expression, value: Statement])[];
}

export type Expression =
  | { readonly kind: "text"; readonly text: string }
  | { readonly kind: "number"; readonly value: number }
  | { readonly kind: "template"; readonly parts: readonly Expression[] }
  | Variable
  | { readonly kind: "list"; readonly elements: readonly Expression[] }
  | Table
  | ScriptBlock
  /** `( … )` */
  | { readonly kind: "group"; readonly statement: Statement }
  /** `$( … )`, or `@( … )` when `isArray`. */
  | { readonly kind: "statements"; readonly statements: readonly Statement[]; readonly isArray: boolean }
  | { readonly kind: "type"; readonly name: string }
  | { readonly kind: "cast"; readonly type: string; readonly operand: Expression }
  | { readonly kind: "unary"; readonly operator: string; readonly operand: Expression }
  | { readonly kind: "increment"; readonly target: Expression }
  /** Named operators are in lower case, without their dash. */
  | { readonly kind: "binary"; readonly operator: string; readonly left: Expression; readonly right: Expression }
  | { readonly kind: "ternary"; readonly test: Expression; readonly yes: Expression; readonly no: Expression }
  | Member
  | { readonly kind: "index"; readonly target: Expression; readonly index: Expression };

export type Argument = Located &
  (
    | { readonly kind: "value"; readonly value: Expression; readonly isQuoted: boolean }
    /** `-Name`, or `-Name:value`. */
    | { readonly kind: "parameter"; readonly name: string; readonly value: Expression | undefined }
    | { readonly kind: "splat"; readonly variable: Variable }
    /** The rest of the line after `--%`. */
    | { readonly kind: "verbatim"; readonly text: string }
  );

export interface Redirection extends Located {
  /** It takes the command's ordinary output, rather than only its errors or warnings. */
  readonly takesOutput: boolean;
  readonly target: Expression;
}

export interface Command extends Located {
  readonly kind: "command";
  /** `.` runs a script or a block in the caller's scope. */
  readonly isDotted: boolean;
  readonly name: Expression;
  readonly args: readonly Argument[];
  readonly redirections: readonly Redirection[];
}

/** Only the first stage of a pipeline can be an expression. */
export interface ExpressionStage extends Located {
  readonly kind: "expression";
  readonly value: Expression;
  readonly redirections: readonly Redirection[];
}

export type Stage = Command | ExpressionStage;

export interface Branch {
  readonly test: Statement;
  readonly body: readonly Statement[];
}

export interface Loop {
  readonly kind: "loop";
  readonly setup: Statement | undefined;
  readonly test: Statement | undefined;
  readonly step: Statement | undefined;
  readonly body: readonly Statement[];
  /** A `do` loop runs its body before the first test. */
  readonly testsLast: boolean;
}

export interface Switch {
  readonly kind: "switch";
  readonly subject: Statement;
  readonly cases: readonly { readonly pattern: Expression; readonly body: readonly Statement[] }[];
}

export interface Try {
  readonly kind: "try";
  readonly body: readonly Statement[];
  readonly handlers: readonly (readonly Statement[])[];
  readonly cleanup: readonly Statement[];
}

export interface Assignment extends Located {
  readonly kind: "assignment";
  readonly target: Expression;
  /** What stands before the `=`: `+` in `+=`. */
  readonly operator: string;
  readonly value: Statement;
}

export type Jump = "break" | "continue" | "return" | "throw" | "exit";

export type Statement =
  | { readonly kind: "pipeline"; readonly stages: readonly Stage[] }
  /** Pipelines joined by `&&` and `||`. */
  | { readonly kind: "chain"; readonly links: readonly Statement[] }
  /** `pipeline &` */
  | { readonly kind: "job"; readonly statement: Statement }
  | Assignment
  | { readonly kind: "if"; readonly branches: readonly Branch[]; readonly otherwise: readonly Statement[] }
  | { readonly kind: "foreach"; readonly name: string; readonly items: Statement; readonly body: readonly Statement[] }
  | Loop
  | Switch
  | Try
  | { readonly kind: "function"; readonly name: string; readonly block: ScriptBlock }
  | { readonly kind: "jump"; readonly jump: Jump; readonly value: Statement | undefined };
