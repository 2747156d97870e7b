import type { CommandExpansionPart, CommandNode, ProcessSubstitutionPart, Statement } from "unbash";
import { LIMITS, LimitExceeded } from "../../../model/limits";
import { joinTaints, type Taint } from "../../../model/taint";
import { ANY, type Span } from "../../../model/value";
import { PersistentMap } from "../../../util/persistent-map";
import { type Evaluated, type Evaluation, type ExpansionContext, evaluate, type Output } from "../expand/evaluation";
import { type Provenance, provenanceWith, type Runtime } from "../runtime";
import {
  capturing,
  hasOption,
  type Outcome,
  print,
  type State,
  type Status,
  withDescriptor,
  withOption,
  withPrinted,
} from "../state";
import type { ParsedCode } from "../syntax/parse";
import { withTerminatorsRestored } from "../syntax/repair";
import { runCommand } from "./command";
import type { Dialect } from "./dialect";
import { runAfter, runAndOr, runLines, runPipeline } from "./lists";
import { merge } from "./merge";
import { after, ending, forEach, jumps, mayFail, type Outcomes, onlyState, withStatus } from "./outcomes";
import { ScriptSource } from "./script-file";

/** Interprets shell code in every state that it could be in, and reports to the `Runtime` what it would do. */
export class Interpreter implements ExpansionContext {
  /** The dialect of the shell that is running. */
  dialect!: Dialect;
  /** The code whose nodes are being walked. */
  code!: ParsedCode;
  /** The line has made text that pdp cannot see, as opposed to inheriting it from the environment. */
  hasComputedText = false;
  /** The code uses `$_`. Only then is it tracked, as it would make every state differ. */
  tracksLastArgument = false;
  /** Every name that a function made local, or that was set for one command. */
  readonly localNames = new Set<string>();
  /** Names whose outer variable may have changed while a local hid it. They are unknown when the function returns. */
  readonly exposedNames = new Set<string>();
  /** Expansions that may have failed in the command being walked. */
  readonly failures: Outcome[] = [];
  /** How many of the loops around here go round an unknown number of times. */
  unboundedLoops = 0;
  /** How many loops `break` can leave. */
  loops = 0;
  /** How many of those are outside the innermost subshell. */
  loopsAroundSubshell = 0;
  /** Inside a condition, `set -e` does not apply. */
  private conditions = 0;
  /** Where the words and the input of the running command came from. Variables that it sets take this on. */
  private commandTaint: Taint | undefined;
  /** Where the output of the innermost substitution or pipeline stage came from. */
  private printedTaint: Taint | undefined;

  constructor(readonly runtime: Runtime) {}

  /** Runs code as a shell of its own, to its end. */
  runShell(text: string, state: State, dialect: Dialect, options: readonly string[] = [], file?: string): Outcomes {
    const { loops, conditions, dialect: outerDialect } = this;
    this.loops = this.conditions = 0;
    this.dialect = dialect;
    const outcomes = this.finish(this.runCode(text, dialect.startUp(this, state, options), file));
    this.dialect = outerDialect;
    this.loops = loops;
    this.conditions = conditions;
    return outcomes;
  }

  /** Runs code in the current shell, as `eval` does. `file` names the script that it comes from. */
  runCode(text: string, state: State, file?: string): Outcomes {
    const { runtime } = this;
    if (text.includes(ANY)) this.unresolved("runs code that is computed", text);
    if (text === ANY) return ending(print(state, ANY));
    runtime.spend(3 + Math.min(text.length, LIMITS.codeLength) / 5);
    this.tracksLastArgument ||= /\$\{?_\b/.test(text);
    const code = this.dialect.parse(text, runtime.world);
    const walk = (read: ParsedCode, origin?: Span): Outcomes =>
      this.within(
        file === undefined ? read : { ...read, file: new ScriptSource(file, read.source) },
        () => runLines(this, read, state),
        origin,
      );
    const repaired = code.problem ? withTerminatorsRestored(text) : text;
    const asMeant = repaired === text ? code : this.dialect.parse(repaired, runtime.world);
    if (asMeant === code || asMeant.problem) return walk(code);
    // The cause of the error is known, so nothing is in doubt once the code is judged as read and as meant.
    return [
      ...walk({ ...code, problem: undefined }),
      ...walk(asMeant, runtime.provenance.span ?? { start: 0, end: text.length }),
    ];
  }

  /**
   * Does `work` with `code` as the current code. Its effects point at the span `origin` of the call, or with null at
   * their own nodes.
   */
  within<Result>(
    code: ParsedCode,
    work: () => Result,
    origin: Span | null | undefined = this.runtime.provenance.span,
  ): Result {
    if (code.problem) this.unresolved("meets a syntax error", code.problem);
    const before = this.code;
    this.code = code;
    const result = this.withProvenance({ originSpan: origin ?? undefined }, work);
    this.code = before;
    return result;
  }

  /** Does `work` one level deeper, with changes to the provenance. */
  withProvenance<Result>(changes: Partial<Provenance>, work: () => Result): Result {
    const { runtime } = this;
    const before = runtime.provenance;
    if (before.depth > 2 * LIMITS.nesting + 4) throw new LimitExceeded(`nests more than ${LIMITS.nesting} deep`);
    runtime.spend(1);
    runtime.provenance = provenanceWith(before, changes, before.depth + 1);
    const result = work();
    runtime.provenance = before;
    return result;
  }

  /** A function that puts the interpreter back to where it is now, for going on after a limit. */
  checkpoint(): () => void {
    const fields = { ...this };
    const { provenance } = this.runtime;
    const failures = this.failures.length;
    return () => {
      Object.assign(this, fields);
      this.failures.length = failures;
      this.runtime.provenance = provenance;
    };
  }

  nested<Result>(work: () => Result): Result {
    return this.withProvenance({}, work);
  }

  via<Result>(step: string, work: () => Result, changes?: Partial<Provenance>): Result {
    const { via } = this.runtime.provenance;
    if (via.length >= LIMITS.nesting) throw new LimitExceeded(`nests more than ${LIMITS.nesting} deep`);
    return this.withProvenance(changes ? { ...changes, via: [...via, step] } : { via: [...via, step] }, work);
  }

  spanOf(node: { readonly pos: number; readonly end: number }): Span {
    return this.runtime.provenance.originSpan ?? this.code.spanOf(node);
  }

  /** Reports that the shell itself does something that pdp cannot follow. */
  unresolved(why: string, subject?: string): void {
    this.runtime.unresolved(this.dialect.name, why, subject);
  }

  /** Returns `text`. If it is unknown, notes that the line itself has made unknown text. */
  noteComputed(text: string): string {
    this.hasComputedText ||= text.includes(ANY);
    return text;
  }

  evaluate<Result>(state: State, work: (run: Evaluation<Interpreter>) => Result): Evaluated<Result>[] {
    return evaluate(this, state, work);
  }

  /** The outcomes of expansions and assignments that end with a status. */
  perform(state: State, work: (run: Evaluation<Interpreter>) => Status): Outcomes {
    const evaluated = this.evaluate(state, (run) => {
      run.noteTaint(this.commandTaint);
      return work(run);
    });
    return evaluated.map(({ state, result }) => ({ state, status: result }));
  }

  withCommandTaint(taint: Taint | undefined, work: () => Outcomes): Outcomes {
    const outer = this.commandTaint;
    this.commandTaint = taint;
    const outcomes = work();
    this.commandTaint = outer;
    return outcomes;
  }

  notePrinted(taint: Taint): void {
    this.printedTaint = joinTaints(this.printedTaint, taint);
  }

  /** What `work` prints, in a state whose output is captured. */
  outputOf(work: () => Outcomes): Output {
    const outer = this.printedTaint;
    this.printedTaint = undefined;
    const printed = work().map((outcome) => outcome.state.printed);
    const taint = this.printedTaint;
    this.printedTaint = outer;
    return { texts: printed.length > 1 ? [...new Set(printed)] : printed, taint };
  }

  runList(statements: readonly Statement[], state: State): Outcomes {
    return statements.reduce((outcomes, statement) => runAfter(this, outcomes, statement), ending(state, "success"));
  }

  /** Counts the work of comparing and joining several states. */
  chargeForMerging(outcomes: Outcomes): void {
    const { length } = outcomes;
    if (length > 1) this.runtime.spend(length * (2 * length + (outcomes[0]?.state.variables.size ?? 0)));
  }

  asCondition(work: () => Outcomes): Outcomes {
    this.conditions++;
    const outcomes = work();
    this.conditions--;
    return outcomes;
  }

  /** Runs `work` in a subshell. The outer state keeps only what it printed, and that it may have read some input. */
  inSubshell(state: State, work: (state: State) => Outcomes): Outcomes {
    return this.subshell(state, work).map(({ state: end, status }) => {
      const input = end.descriptors.get("0");
      const printed = withPrinted(state, end.printed);
      const before = state.descriptors.get("0");
      const isRead = before?.input !== undefined && input !== before;
      return {
        state: isRead
          ? withDescriptor(printed, "0", input?.input === undefined ? {} : { ...before, partlyRead: true })
          : printed,
        status: mayFail(status),
      };
    });
  }

  /** The texts that a substitution could print. */
  substitute(part: CommandExpansionPart | ProcessSubstitutionPart, state: State): Output {
    const { script } = part;
    if (!script) {
      this.unresolved("meets a substitution that could not be read", part.text);
      return { texts: [this.noteComputed(ANY)], taint: undefined };
    }
    const { source } = script;
    const isWrittenTo = part.type === "ProcessSubstitution" && part.operator === ">";
    // `${ command; }` runs in the current shell, where it could change anything.
    if (part.text.startsWith("${")) this.unresolved("meets an expansion that pdp does not know", part.text);
    const start = withOption(capturing(isWrittenTo ? withDescriptor(state, "0", {}) : state), "errexit", false);
    const walk = (): Outcomes => this.subshell(start, (inner) => this.runList(script.commands, inner));
    // Inside escaped backticks, positions are not the call's.
    const walkInPlace =
      source === undefined
        ? walk
        : () => this.within({ ...this.code, source, file: undefined }, walk, this.spanOf(part));
    const step = part.type === "CommandExpansion" ? "$(…)" : `${part.operator}(…)`;
    const output = this.outputOf(() => this.via(step, walkInPlace));
    for (const text of output.texts) this.noteComputed(text);
    return output;
  }

  runTrap(signal: string, state: State): Outcomes {
    const code = state.traps.get(signal);
    if (code === undefined) return ending(state);
    const outcomes = this.via("trap", () => this.runCode(code, { ...state, traps: PersistentMap.of() }));
    return outcomes.map((outcome) => {
      const traps = outcome.state.traps
        .entries()
        .reduce((table, [name, added]) => table.with(name, added), state.traps);
      return { ...outcome, state: { ...outcome.state, traps } };
    });
  }

  runNode(node: Statement["command"], state: State): Outcomes {
    this.runtime.spend(1);
    if (node.type === "AndOr") return runAndOr(this, node, state);
    if (node.type === "Pipeline") return runPipeline(this, node, state);
    const { provenance } = this.runtime;
    const via = this.code.file?.locate(provenance.via, node.pos);
    this.runtime.provenance = provenanceWith(provenance, { span: this.spanOf(node), via });
    const earlierFailures = this.failures.length;
    let outcomes =
      state.traps.size === 0
        ? this.runOne(node, state)
        : after(this.afterSignals(state), (current) => this.runOne(node, current));
    if (this.failures.length > earlierFailures) {
      const { descriptors, printed } = state;
      const failed = this.failures
        .splice(earlierFailures)
        .map((failure) => ({ ...failure, state: { ...failure.state, descriptors, printed } }));
      outcomes = merge([...outcomes, ...failed]);
    }
    if (node.type !== "Command" || !hasOption(state, "errexit")) return outcomes;
    const exits = withStatus(outcomes, "failure").map(
      (outcome): Outcome => ({ ...outcome, jump: { kind: "exit", loops: 0 } }),
    );
    if (this.conditions === 0) return [...jumps(outcomes), ...withStatus(outcomes, "success"), ...exits];
    // Some conditions, such as `! (set -e; …)`, do exit. That adds an effect only through an exit trap.
    return state.traps.size > 0 ? [...outcomes, ...exits] : outcomes;
  }

  private runOne(node: CommandNode, state: State): Outcomes {
    return node.type === "Command" ? runCommand(this, node, state) : this.dialect.runCompound(this, node, state);
  }

  /** The outcomes of `work` in a subshell, after its own exit trap. */
  subshell(state: State, work: (state: State) => Outcomes): Outcomes {
    const start =
      state.traps.get("EXIT") === undefined ? state : { ...state, traps: state.traps.with("EXIT", undefined) };
    const { loopsAroundSubshell } = this;
    this.loopsAroundSubshell = this.loops;
    const outcomes = this.finish(work(start));
    this.loopsAroundSubshell = loopsAroundSubshell;
    return outcomes;
  }

  /** The state as it is, and after each trap but `EXIT`, since any of those may run before any command. */
  private afterSignals(state: State): Outcomes {
    const signals = state.traps.entries().filter(([signal]) => signal !== "EXIT");
    return [...ending(state), ...signals.flatMap(([signal]) => this.runTrap(signal, state))];
  }

  /** Runs the traps that fire when a shell ends, whether it exited or ran out of commands. */
  private finish(outcomes: Outcomes): Outcomes {
    if (onlyState(outcomes)?.traps.size === 0) return outcomes;
    return forEach(outcomes, ({ state, status }) => {
      if (state.traps.size === 0) return ending(state, status);
      const ends = this.afterSignals(state).flatMap((signalled) => this.runTrap("EXIT", signalled.state));
      // Zsh also runs an exit trap that the first one has set.
      const lastEnds = ends.flatMap(({ state: end }) =>
        end.traps.get("EXIT") === state.traps.get("EXIT") ? [] : this.runTrap("EXIT", end),
      );
      // Inside another exit trap, a subshell's own does not run.
      return [...ending(state), ...[...ends, ...lastEnds].flatMap((end) => ending(end.state))];
    });
  }
}
