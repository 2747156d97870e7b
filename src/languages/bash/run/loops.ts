import type { ArithmeticExpression, ArithmeticFor, CompoundList, For, Select, While } from "unbash";
import { LimitExceeded } from "../../../model/limits";
import { taintOfAll } from "../../../model/taint";
import { ANY, isOnlyNameGap, type Value, value } from "../../../model/value";
import { afterReading, type Outcome, type State, scalar, withVariable } from "../state";
import type { Interpreter } from "./interpreter";
import { merge, sameStates, widen } from "./merge";
import { after, ending, jumps, type Outcomes, withStatus } from "./outcomes";

/** Rounds followed exactly before what keeps changing is taken as unknown. Inner loops get fewer, as costs multiply. */
const EXACT_ROUNDS = { outer: 10, inner: 2 } as const;
const MOST_EXACT_STATES = 6;
const MOST_ROUNDS = 100;

class Loop {
  /** The ways out of the loop. */
  private ends: Outcomes = [];

  constructor(private readonly shell: Interpreter) {}

  run(name: string, work: (loop: Loop) => Outcomes): Outcomes {
    this.shell.loops++;
    const finished = this.shell.via(name, () => work(this));
    this.shell.loops--;
    return merge([...this.ends, ...finished]);
  }

  leave(outcomes: Outcomes): void {
    if (outcomes.length > 0) this.ends = merge([...this.ends, ...outcomes]);
  }

  /** Keeps the outcomes that reach the next round, and takes the others out of the loop. */
  nextRound(outcomes: Outcomes): Outcomes {
    const staying: Outcome[] = [];
    for (const { state, status, jump } of outcomes) {
      if (!jump || (jump.kind === "continue" && jump.loops === 1)) staying.push({ state, status });
      else if (jump.kind === "break" && jump.loops === 1) this.leave(ending(state, status));
      else this.leave([{ state, status, jump: { ...jump, loops: Math.max(0, jump.loops - 1) } }]);
    }
    return staying;
  }

  body({ commands }: CompoundList, entering: Outcomes): Outcomes {
    this.shell.runtime.spend(3);
    return this.nextRound(after(entering, (state) => this.shell.runList(commands, state)));
  }

  /** Every state at the top of a loop that goes round any number of times. */
  repeat(start: Outcomes, round: (entering: Outcomes) => Outcomes): Outcomes {
    const exactRounds = this.shell.loops > 1 ? EXACT_ROUNDS.inner : EXACT_ROUNDS.outer;
    const unseen = (outcomes: Outcomes, seen: Outcomes): Outcomes =>
      outcomes.filter(({ state }) => !seen.some((other) => sameStates(other.state, state)));
    let seen = merge(start);
    let fresh = seen;
    for (let rounds = 1; fresh.length > 0; rounds++) {
      if (rounds > MOST_ROUNDS) throw new LimitExceeded("has a loop that cannot be followed");
      this.shell.unboundedLoops++;
      const next = [...seen, ...round(fresh)];
      this.shell.unboundedLoops--;
      this.shell.chargeForMerging(next);
      // Many states at once come from branches, which more exact rounds only multiply.
      const all =
        rounds < exactRounds && seen.length <= MOST_EXACT_STATES ? merge(next) : widen(next, rounds < exactRounds + 3);
      fresh = unseen(all, seen);
      if (fresh.length > 0) seen = all;
    }
    return seen.map(({ state }) => ({ state, status: "either" }));
  }
}

export function runWhile(shell: Interpreter, { kind, clause, body }: While, state: State): Outcomes {
  const [goesOn, stops] = kind === "while" ? (["success", "failure"] as const) : (["failure", "success"] as const);
  return new Loop(shell).run(`${kind} loop`, (loop) => {
    loop.repeat(ending(afterReading(state)), (entering) => {
      const tested = shell.asCondition(() => after(entering, (current) => shell.runList(clause.commands, current)));
      loop.leave(withStatus(tested, stops).flatMap((outcome) => ending(outcome.state)));
      return [...loop.nextRound(jumps(tested)), ...loop.body(body, withStatus(tested, goesOn))];
    });
    return [];
  });
}

/** With several `names`, which only zsh allows, each round takes a word for each of them. */
export function runFor(
  shell: Interpreter,
  node: For | Select,
  start: State,
  names: readonly string[] = [node.name.value],
): Outcomes {
  const setTo = (name: string, text: string, entering: Outcomes): Outcomes =>
    after(entering, (state) => {
      // A loop points a name reference at each word, rather than assigning through it.
      if (state.variables.get(name)?.flags.includes("n")) return ending(withVariable(state, name, scalar(text, "n")));
      return shell.perform(state, (run) => {
        run.assign({ name }, text);
        return "success";
      });
    });
  const textOfEach = ({ text, splits }: Value): string => {
    if (!splits) return text;
    return text.includes(ANY) ? ANY : isOnlyNameGap(text) ? shell.runtime.withSplitNames(text) : text;
  };

  return shell
    .evaluate(start, (run) => node.wordlist?.flatMap((word) => run.expandWord(word)) ?? run.state.parameters.slice(1))
    .flatMap(({ state, result: words }) =>
      shell.withCommandTaint(taintOfAll(words), () =>
        new Loop(shell).run(`${node.type.toLowerCase()} loop`, (loop) => {
          const rounds = (texts: readonly string[]) => (entering: Outcomes) =>
            texts.flatMap((text) => loop.body(node.body, setTo(node.name.value, text, entering)));
          const roundWith = (textAt: (index: number) => string) => (entering: Outcomes) =>
            loop.body(
              node.body,
              names.reduce((current, name, index) => setTo(name, textAt(index), current), entering),
            );
          if (node.type === "Select") {
            const asked = withVariable(afterReading(state), "REPLY", scalar(shell.noteComputed(ANY)));
            return loop.repeat(ending(asked), rounds([...words.map(textOfEach), ""]));
          }
          let outcomes = ending(state, "success");
          // With an unknown number of words, it is not known which name gets which.
          if (names.length > 1 && words.some(({ splits }) => splits))
            return loop.repeat(
              outcomes,
              roundWith(() => ANY),
            );
          for (let first = 0; first < words.length; first += names.length) {
            const round = roundWith((index) => textOfEach(words[first + index] ?? value("")));
            outcomes = words[first]?.splits ? loop.repeat(outcomes, round) : round(outcomes);
          }
          return outcomes;
        }),
      ),
    );
}

export function runArithmeticFor(shell: Interpreter, node: ArithmeticFor, state: State): Outcomes {
  const [initialize = "", test = "", update = ""] = clausesOf(shell.code.source.slice(node.pos, node.body.pos), node);
  const compute = (source: string, entering: Outcomes): Outcomes =>
    after(entering, (current) =>
      shell.perform(current, (run) => {
        run.arithmetic(run.expandSource(source));
        return "either";
      }),
    );
  return new Loop(shell).run("for loop", (loop) => {
    loop.repeat(compute(initialize, ending(state)), (entering) => {
      const tested = compute(test, entering);
      loop.leave(tested);
      return compute(update, loop.body(node.body, tested));
    });
    return [];
  });
}

/** The source of the three expressions, since the parser's own trees can leave substitutions out. */
function clausesOf(header: string, { pos, initialize, test, update }: ArithmeticFor): string[] {
  const inner = header.slice(header.indexOf("((") + 2, header.lastIndexOf("))"));
  const clauses = inner.split(";");
  const source = (part: ArithmeticExpression | undefined): string =>
    part ? header.slice(part.pos - pos, part.end - pos) : "";
  return clauses.length === 3 ? clauses : [initialize, test, update].map(source);
}
