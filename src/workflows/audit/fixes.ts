import type { CommandClass } from "../../model/classes";
import type { Suggestion } from "../../model/verdict";
import { parseCommandPattern } from "../../policy/match/command-pattern";
import { matches } from "../../policy/match/wildcard";
import { remember } from "../../util/remember";
import { type DecidedCall, offersFor } from "../offers";

/** Working out an offer costs as much as judging several calls, so both are bounded. */
const MOST_GROUPS = 1000;
const MOST_SUBJECTS = 100;

/** What a call asked about. */
export interface Ask {
  /** Null when a path, a host or a tool asked, and not a command's class. */
  readonly class: CommandClass | null;
  readonly surface: string;
  readonly program: string;
  /** The command, path or name that was judged. */
  readonly subject: string;
}

export interface CountedRule extends Suggestion {
  /** The asks that it is known to end. A very varied group has more. */
  calls: number;
}

/** The asks of one program for one class or surface, and the rules that would end them. */
export interface Fix extends Omit<Ask, "subject"> {
  readonly calls: number;
  readonly example: string;
  /** The most useful first. Empty when pdp offers no lasting rule. */
  readonly rules: readonly CountedRule[];
  /** How many of the calls each project made. */
  readonly projects: ReadonlyMap<string, number>;
}

interface Group {
  readonly ask: Ask;
  readonly example: string;
  readonly projects: Map<string, number>;
  readonly rules: Map<string, CountedRule>;
  readonly rulesBySubject: Map<string, readonly CountedRule[]>;
}

/** The lasting rules for the effect that decided. Other asks on the same line belong to their own groups. */
function offersForDeciding({ verdict, ...decided }: DecidedCall): Suggestion[] {
  const findings = verdict.findings.filter(({ effect }) => effect === verdict.deciding?.effect);
  return offersFor({ ...decided, verdict: { ...verdict, findings } }, "lasting");
}

/** Groups asks by class and program. */
export class FixTally {
  private readonly groups = new Map<string, Group>();

  /** The two functions are called only when they are needed, since each judges the call again. */
  add(ask: Ask, project: string, decided: () => DecidedCall, example: () => string): void {
    const key = `${ask.class} ${ask.surface} ${ask.program}`;
    if (this.groups.size >= MOST_GROUPS && !this.groups.has(key)) return;
    const { projects, rules, rulesBySubject } = remember(this.groups, key, () => ({
      ask,
      example: example(),
      projects: new Map(),
      rules: new Map(),
      rulesBySubject: new Map(),
    }));
    projects.set(project, (projects.get(project) ?? 0) + 1);
    if (rulesBySubject.size < MOST_SUBJECTS && !rulesBySubject.has(ask.subject)) {
      const offers = offersForDeciding(decided());
      rulesBySubject.set(
        ask.subject,
        offers.map((offer) => remember(rules, `${offer.surface} ${offer.pattern}`, () => ({ ...offer, calls: 0 }))),
      );
    }
    // Past the bound, a call counts for a rule that was found already and that matches it.
    const ending =
      rulesBySubject.get(ask.subject) ??
      [...rules.values()].filter(({ pattern }) => matches(parseCommandPattern(pattern).words, ask.subject)).slice(0, 1);
    for (const rule of ending) rule.calls++;
  }

  /** The most frequent first. */
  get fixes(): Fix[] {
    return [...this.groups.values()]
      .map(({ ask: { subject: _subject, ...kind }, example, projects, rules }) => ({
        ...kind,
        example,
        projects,
        calls: [...projects.values()].reduce((sum, calls) => sum + calls, 0),
        rules: [...rules.values()].sort((a, b) => b.calls - a.calls),
      }))
      .sort((a, b) => b.calls - a.calls);
  }
}
