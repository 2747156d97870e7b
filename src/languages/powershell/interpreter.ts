import { LimitExceeded } from "../../model/limits";
import { ANY, type Span } from "../../model/value";
import { PersistentMap } from "../../util/persistent-map";
import { ScriptSource } from "../bash/run/script-file";
import { type Data, dataOf, joinData, NULL, type TableItem, text } from "./data";
import { evaluate } from "./evaluate/expressions";
import { evaluateStatement, runStatements } from "./run/statements";
import type { PowerShellRuntime, ProcessState } from "./runtime";
import { isSameState, isScoped, joinStates, LOCATION, LOCATION_STACK, NOT_SET, type State, widen } from "./state";
import { oneOf, type Stream, sequence, someOf } from "./stream";
import type { Expression, Jump, Located, Statement } from "./syntax/tree";

const MOST_ROUNDS = 32;
const NEVER_ASSIGNED: Data = dataOf(NULL);

/** The entries of the state that some code has read, and all the values that it has given to others. */
export interface Accesses {
  readonly read: Set<string>;
  readonly written: Map<string, Data>;
}

/**
 * Walks PowerShell code with one state that stands for all paths through it. Conditions are not decided: both branches
 * are walked, and their states joined.
 */
export class Interpreter {
  state: State;
  /** The code whose nodes are being walked. */
  source = "";
  /** How many functions and script blocks are running. */
  scopeDepth = 0;
  /** Counts what may have ended its statement with an error. PowerShell then goes on with the next one. */
  failures = 0;
  /** Counts the changes to tables, which are outside the state. */
  tableChanges = 0;
  /** The states in which the code may have jumped away. The walk goes on, and the jump's target joins these. */
  jumps: { readonly jump: Jump; readonly state: State }[] = [];
  /** What `$script:name = …` has assigned from inside a scope. */
  readonly outerAssignments = new Map<string, Data>();
  /** The table that each place in the code makes. */
  readonly tables = new Map<object, TableItem>();
  private readonly files = new Map<string, ScriptSource>();
  private accesses: Accesses | undefined;

  /** `writtenCode` is the call's own command line, if that is what runs. Only its offsets mean anything to users. */
  constructor(
    readonly runtime: PowerShellRuntime,
    readonly process: ProcessState,
    private readonly writtenCode: string | undefined,
  ) {
    this.state = PersistentMap.of([
      [LOCATION, dataOf(text(process.cwd ?? ANY))],
      [LOCATION_STACK, dataOf(NULL)],
    ]);
  }

  get isWindows(): boolean {
    return this.runtime.world.platform === "win32";
  }

  evaluate(node: Expression): Data {
    return evaluate(this, node);
  }

  evaluateStatement(statement: Statement): Data {
    return evaluateStatement(this, statement);
  }

  runStatements(statements: readonly Statement[]): Stream {
    return runStatements(this, statements);
  }

  get(key: string): Data | undefined {
    this.accesses?.read.add(key);
    return this.state.get(key);
  }

  set(key: string, data: Data): void {
    this.runtime.spend(this.state.size / 100);
    this.state = this.state.with(key, data);
    const written = this.accesses?.written;
    written?.set(key, joinData(written.get(key) ?? data, data));
  }

  /** Sets an entry that may also keep its value. */
  maySet(key: string, data: Data): void {
    this.set(key, joinData(this.state.get(key) ?? NOT_SET, data));
  }

  spanOf({ start, end }: Located): Span | undefined {
    return this.source === this.writtenCode ? { start, end } : undefined;
  }

  /** Notes which file some code came from, so that explanations can name its lines. */
  noteFile(name: string, code: string): void {
    this.files.set(code, new ScriptSource(name, code));
  }

  /** Does `work` for one node of the code. */
  at<Result>(node: Located, work: () => Result): Result {
    return this.runtime.at({ span: this.spanOf(node), file: this.files.get(this.source), offset: node.start }, work);
  }

  unresolved(why: string, subject?: string): void {
    this.failures++;
    this.runtime.unresolved(why, subject);
  }

  /** Lets the state also be `other`. */
  join(other: State, absent?: Data): void {
    if (other === this.state) return;
    this.state = joinStates(this.state, other, (steps) => this.runtime.spend(steps), absent);
  }

  /** Lets the state also be an earlier one, from which an error skipped ahead. */
  joinSkipped(earlier: State): void {
    this.join(earlier, NEVER_ASSIGNED);
  }

  /** Walks alternatives, each from the present state. */
  either(alternatives: readonly (() => Stream)[]): Stream {
    const start = this.state;
    let joined: State | undefined;
    const outputs = alternatives.map((walk) => {
      this.state = start;
      const output = walk();
      if (joined) this.join(joined);
      joined = this.state;
      return output;
    });
    return oneOf(outputs);
  }

  /** Walks code that runs any number of times, until another round would change nothing. */
  repeat(round: () => Stream): Stream {
    const outputs: Stream[] = [];
    for (let count = 0; count < MOST_ROUNDS; count++) {
      const { state: before, tableChanges } = this;
      outputs.push(round());
      this.runtime.spend(8 + 4 * this.state.size);
      const after = this.state;
      this.state = before;
      this.join(after);
      this.state = widen(before, this.state, count);
      if (isSameState(before, this.state) && tableChanges === this.tableChanges) return someOf(sequence(outputs));
    }
    throw new LimitExceeded("has a loop that is too hard to follow");
  }

  /** Walks code at whose end the jumps of these kinds arrive. */
  landing(kinds: readonly Jump[], walk: () => Stream): Stream {
    const earlier = this.jumps.length;
    const output = walk();
    const made = this.jumps.splice(earlier);
    for (const each of made) {
      if (kinds.includes(each.jump)) this.join(each.state);
      else this.jumps.push(each);
    }
    return output;
  }

  /** Walks code in a scope of its own. What it does to the folder and the environment stays. */
  inScope(walk: () => Stream): Stream {
    const outer = this.state;
    const earlier = this.jumps.length;
    const leave = (inner: State): State => {
      this.runtime.spend(1 + inner.size / 4);
      let state = outer;
      for (const [key, data] of inner.entries()) if (!isScoped(key)) state = state.with(key, data);
      return state;
    };
    this.scopeDepth++;
    const [output, { read, written }] = this.isolated(walk);
    this.scopeDepth--;
    this.note({ read, written: new Map([...written].filter(([key]) => !isScoped(key))) });
    for (const { jump, state } of this.jumps.splice(earlier)) this.jumps.push({ jump, state: leave(state) });
    this.state = leave(this.state);
    for (const [key, data] of this.outerAssignments) this.maySet(key, data);
    return output;
  }

  /** Walks code, and tells what it read and wrote. */
  watch(walk: () => Stream): [Stream, Accesses] {
    const [output, accesses] = this.isolated(walk);
    this.note(accesses);
    return [output, accesses];
  }

  /** Lets the state be any that some code passed through on its way from `start`, as it may have stopped anywhere. */
  joinInterrupted(start: State, { written }: Accesses): void {
    this.joinSkipped(start);
    for (const [key, data] of written) this.maySet(key, data);
  }

  /** Does `work` without telling those who watch. */
  unwatched(work: () => void): void {
    this.isolated(work);
  }

  private isolated<Result>(walk: () => Result): [Result, Accesses] {
    const outer = this.accesses;
    const own: Accesses = { read: new Set(), written: new Map() };
    this.accesses = own;
    const output = walk();
    this.accesses = outer;
    return [output, own];
  }

  private note({ read, written }: Accesses): void {
    const { accesses } = this;
    if (!accesses) return;
    for (const key of read) accesses.read.add(key);
    for (const [key, data] of written) accesses.written.set(key, joinData(accesses.written.get(key) ?? data, data));
  }
}
