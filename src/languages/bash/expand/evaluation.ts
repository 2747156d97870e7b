import { ANY } from "../../../model/value";
import type { Interpreter } from "../run/interpreter";
import type { State } from "../state";

const MOST_REPLAYS = 32;

interface Choice {
  taken: number;
  readonly of: number;
}

interface Replays {
  /** What substitutions printed in earlier replays. */
  outputs: Map<object, { readonly state: State; readonly texts: readonly string[] }> | undefined;
}

/**
 * One run through some expansions, which may change the state as they go. Where a value could be one of several, the
 * run takes one, and is replayed for the others.
 */
export class Evaluation {
  private position = 0;

  constructor(
    readonly shell: Interpreter,
    public state: State,
    /** Undefined in the last, vague run, which stands for every replay that was not made. */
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

  /** The expansion may fail here, which ends the line or the shell. */
  mayFail(kind: "abandon" | "exit"): void {
    this.shell.failures.push({ state: this.state, status: "failure", jump: { kind, loops: 0 } });
  }

  /** Expansions that bash may skip, or make in another process, so that their assignments may not last. */
  perhaps<Result>(work: () => Result): Result {
    const { variables } = this.state;
    const result = work();
    if (this.state.variables !== variables && this.choose([true, false]) === false)
      this.state = { ...this.state, variables };
    return result;
  }

  oneOf(texts: readonly string[]): string {
    return this.choose(texts.length > 1 ? [...new Set(texts)] : texts) ?? this.shell.computed(ANY);
  }
}

export interface Evaluated<Result> {
  readonly state: State;
  readonly result: Result;
}

/** Runs `work` once for each way its choices can fall. */
export function evaluate<Result>(
  shell: Interpreter,
  state: State,
  work: (run: Evaluation) => Result,
): Evaluated<Result>[] {
  const results: Evaluated<Result>[] = [];
  const replays: Replays = { outputs: undefined };
  const choices: Choice[] = [];
  for (;;) {
    const isLast = results.length === MOST_REPLAYS;
    const run = new Evaluation(shell, state, isLast ? undefined : choices, replays);
    const result = work(run);
    results.push({ state: run.state, result });
    if (choices.length === 0) return results;
    let last = choices.at(-1);
    for (; last && last.taken + 1 >= last.of; last = choices.at(-1)) choices.pop();
    if (isLast || !last) return results;
    last.taken++;
    shell.runtime.spend(2);
  }
}
