import type { CommandExpansionPart, ProcessSubstitutionPart, Word } from "unbash";
import { joinTaints, type Taint, taintOfAll } from "../../../model/taint";
import { ANY, hasGap, type Span, type Value } from "../../../model/value";
import type { Runtime } from "../runtime";
import { type Outcome, type State, taintOfVariable, withVariable } from "../state";
import type { ParsedCode } from "../syntax/parse";
import type { Pattern } from "../syntax/pattern";

/** A variable, or one element of it. */
export interface Reference {
  readonly name: string;
  /** The subscript as written, not yet evaluated. */
  readonly subscript?: string;
}

/** An element of `name=(…)`. */
export interface ArrayItem {
  readonly text: string;
  readonly subscript?: string;
  /** It stands for any number of elements. */
  readonly splits?: boolean;
}

/** The half of a shell dialect that expands words and reads and sets variables. */
export interface ExpansionRules {
  /** The words that one word of a command becomes. */
  expandWord(run: Evaluation, word: Word): Value[];
  /** A word in a place where nothing is split or globbed, such as the subject of `case`. */
  expandText(run: Evaluation, word: Word): string;
  /** A pattern of `case`. Undefined when it is not fully known. */
  expandPattern(run: Evaluation, word: Word): Pattern | undefined;
  expandHeredoc(run: Evaluation, body: Pick<Word, "text" | "parts">): string;
  /** Expands source text as if it stood in double quotes, as the shell does with arithmetic and subscripts. */
  expandSource(run: Evaluation, source: string): string;
  /** Evaluates expanded text as arithmetic, with its assignments. An unknown result is a gap. */
  arithmetic(run: Evaluation, text: string): string;
  /** The text of a variable or element. Undefined when it is unset. */
  lookUp(run: Evaluation, reference: Reference): string | undefined;
  assign(run: Evaluation, reference: Reference, text: string, appends?: boolean): void;
  assignArray(run: Evaluation, name: string, items: readonly ArrayItem[], appends: boolean): void;
}

/** What expansions need from the interpreter that runs them. `Interpreter` documents each member. */
export interface ExpansionContext {
  readonly runtime: Runtime;
  readonly dialect: ExpansionRules;
  readonly code: ParsedCode;
  readonly failures: Outcome[];
  readonly hasComputedText: boolean;
  readonly unboundedLoops: number;
  readonly localNames: Set<string>;
  readonly exposedNames: Set<string>;
  noteComputed(text: string): string;
  unresolved(why: string, subject?: string): void;
  spanOf(node: { readonly pos: number; readonly end: number }): Span;
  nested<Result>(work: () => Result): Result;
  via<Result>(step: string, work: () => Result): Result;
  within<Result>(code: ParsedCode, work: () => Result): Result;
  substitute(part: CommandExpansionPart | ProcessSubstitutionPart, state: State): Output;
  runCode(text: string, state: State): readonly Outcome[];
}

/** What some commands could print. */
export interface Output {
  readonly texts: readonly string[];
  readonly taint: Taint | undefined;
}

const MOST_REPLAYS = 32;

interface Choice {
  taken: number;
  readonly of: number;
}

interface Replays {
  /** What substitutions printed in earlier replays, so that they are not interpreted again. */
  outputs: Map<object, Output & { readonly state: State }> | undefined;
}

/**
 * One run through some expansions, which may change the state as they go. Where a value could be one of several, the
 * run takes one, and is replayed for the others.
 */
export class Evaluation<Shell extends ExpansionContext = ExpansionContext> {
  private position = 0;
  /** Where the text that this run has expanded came from. */
  taint: Taint | undefined;

  constructor(
    readonly shell: Shell,
    public state: State,
    /** Undefined in the last run, in which every choice is unknown. That run stands for all that were not made. */
    private readonly choices: Choice[] | undefined,
    readonly replays: Replays,
  ) {}

  /** One of the options; undefined when there were too many to try, and the result must be taken as unknown. */
  choose<Option>(options: readonly Option[]): Option | undefined {
    if (options.length === 1) return options[0];
    if (!this.choices) return undefined;
    this.choices[this.position] ??= { taken: 0, of: options.length };
    return options[this.choices[this.position++]?.taken ?? 0];
  }

  oneOf(texts: readonly string[]): string {
    return this.choose(texts.length > 1 ? [...new Set(texts)] : texts) ?? this.shell.noteComputed(ANY);
  }

  /** The expansion may fail here, which ends the line or the shell. The run itself goes on as if it had not. */
  mayFail(kind: "abandon" | "exit"): void {
    this.shell.failures.push({ state: this.state, status: "failure", jump: { kind, loops: 0 } });
  }

  /** Does expansions that the shell may skip, or make in another process, so that their assignments may not last. */
  conditionally<Result>(work: () => Result): Result {
    const { variables } = this.state;
    const result = work();
    if (this.state.variables !== variables && this.choose([true, false]) === false)
      this.state = { ...this.state, variables };
    return result;
  }

  noteTaint(taint: Taint | undefined): void {
    this.taint = joinTaints(this.taint, taint);
  }

  /** Notes that the value of a variable or a positional parameter goes into the expansion. */
  noteRead(name: string): void {
    const { parameters } = this.state;
    if (/^(?:[@*]|argv)$/.test(name)) this.noteTaint(taintOfAll(parameters));
    else if (!/^\d/.test(name)) this.noteTaint(taintOfVariable(this.state, name));
    else if (parameters.some(({ splits }) => splits)) this.noteTaint(taintOfAll(parameters));
    else this.noteTaint(parameters[Number(name)]?.taint);
  }

  /** Does a lookup whose value stays out of the result, as in `${#name}`. */
  withoutTaint<Result>(work: () => Result): Result {
    const { taint } = this;
    const result = work();
    this.taint = taint;
    return result;
  }

  /** Expands one word or heredoc, and marks each result that has a gap with where its text came from. */
  withOwnTaint<Item extends { readonly text: string }>(expand: () => Item[]): (Item & { readonly taint?: Taint })[] {
    const earlier = this.taint;
    this.taint = undefined;
    const items = expand();
    const own = this.taint as Taint | undefined;
    this.noteTaint(earlier);
    return own ? items.map((item) => (hasGap(item.text) ? { ...item, taint: [...own] } : item)) : items;
  }

  // The methods below apply the rules of the dialect that is running.

  expandWord(word: Word): Value[] {
    return this.shell.dialect.expandWord(this, word);
  }

  expandText(word: Word): string {
    return this.shell.dialect.expandText(this, word);
  }

  expandSource(source: string): string {
    return this.shell.dialect.expandSource(this, source);
  }

  arithmetic(text: string): string {
    return this.shell.dialect.arithmetic(this, text);
  }

  lookUp(reference: Reference): string | undefined {
    return this.shell.dialect.lookUp(this, reference);
  }

  assign(reference: Reference, text: string): void {
    this.shell.dialect.assign(this, reference, text);
  }

  assignArray(name: string, items: readonly ArrayItem[]): void {
    this.shell.dialect.assignArray(this, name, items, false);
  }
}

export interface Evaluated<Result> {
  readonly state: State;
  readonly result: Result;
  readonly taint: Taint | undefined;
}

/** Each variable that a run has set to unknown text may hold anything that the run read, or that it held before. */
function withTaintedVariables({ state, taint }: Evaluation, before: State): State {
  let tainted = state;
  state.variables.everyDifference(before.variables, (variable, earlier, name) => {
    const sources = joinTaints(taint, earlier?.taint);
    if (sources && variable && (variable.rest !== undefined || variable.elements.some(([, text]) => hasGap(text))))
      tainted = withVariable(tainted, name, { ...variable, taint: sources });
    return true;
  });
  return tainted;
}

/** Runs `work` once for each combination of the choices that it makes. */
export function evaluate<Shell extends ExpansionContext, Result>(
  shell: Shell,
  state: State,
  work: (run: Evaluation<Shell>) => Result,
): Evaluated<Result>[] {
  const results: Evaluated<Result>[] = [];
  const replays: Replays = { outputs: undefined };
  const choices: Choice[] = [];
  for (;;) {
    const isLast = results.length === MOST_REPLAYS;
    const run = new Evaluation(shell, state, isLast ? undefined : choices, replays);
    const result = work(run);
    results.push({ state: withTaintedVariables(run, state), result, taint: run.taint });
    if (choices.length === 0) return results;
    let last = choices.at(-1);
    for (; last && last.taken + 1 >= last.of; last = choices.at(-1)) choices.pop();
    if (isLast || !last) return results;
    last.taken++;
    shell.runtime.spend(2);
  }
}
