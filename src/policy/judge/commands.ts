import { type Consequence, isIrreversible } from "../../model/classes";
import type { RunEffect } from "../../model/effect";
import { isStricter, type Rule } from "../../model/policy";
import type { Finding } from "../../model/verdict";
import { nameOf } from "../../paths/spelling";
import { classIn, isBareClass } from "../match/command-pattern";
import { withEachWalkedName } from "../match/rewritten-runs";
import { byRule, type LayerRules, type Ruling, strictest, toFinding } from "./rules";

/** What the rules say of a command in one of its classes. */
interface ClassRuling {
  readonly consequence: Consequence | undefined;
  /** Undefined when the rules have no say, as on a wrapper that none of them names. */
  readonly ruling: Ruling | undefined;
  /** Stricter rules that the command's unknown words may meet. */
  readonly possible: readonly Ruling[];
}

/** Whether the rule spells out the program, rather than reaching it with a wildcard or a class alone. */
const namesProgram = (rule: Rule | null | undefined, run: RunEffect): boolean =>
  rule?.pattern.split(/[ '"*]+/).includes(run.argv[0]?.text ?? "") ?? false;

/** The allow that spells out a command, as opposed to one for its class. */
export function spelledOutAllow(run: RunEffect, rules: LayerRules): Rule | undefined {
  const rule = rules.commands.spelledOut(run);
  return rule?.action === "allow" ? rule : undefined;
}

/** An allow for an outer command that includes this one: `"timeout 5 make *"`, or `"npx prisma *"` for its tool. */
function outerAllow(run: RunEffect, rules: LayerRules): Rule | undefined {
  let isCovered = run.covered;
  for (let outer = run.outer; outer; outer = outer.outer) {
    const rule = spelledOutAllow(outer, rules);
    if (rule && isCovered && outer.role !== "wrapper") return rule;
    if (rule && namesProgram(rule, run) && outer.plain.includes(run.plain)) return rule;
    isCovered &&= outer.covered;
  }
  return undefined;
}

/**
 * Whether the ruling on a launcher such as `npx` also stands for the tool that it runs. It does, unless it comes from a
 * class rule: a class describes only the launcher.
 */
function isCoveredByLauncher(run: RunEffect, rules: LayerRules): boolean {
  let launcher = run.outer;
  while (launcher?.role === "wrapper" && launcher.outer) launcher = launcher.outer;
  const outer = launcher;
  if (!run.covered || !outer) return run.covered;
  return !outer.consequences.some((one) => classIn(rules.commands.match(outer, one.class).plain?.pattern ?? ""));
}

/** The ruling by the plain spelling: the last rule that matches it, or else the catch-all. */
function plainRuling(matched: Rule | undefined, run: RunEffect, rules: LayerRules): Ruling | undefined {
  if (matched && !classIn(matched.pattern)) return byRule(matched, "bash");
  const { live } = rules.commands;
  const outer = run.role === "wrapper" || run.remote ? undefined : outerAllow(run, rules);
  if (outer && (!matched || live.indexOf(outer) > live.indexOf(matched))) return byRule(outer, "bash");
  if (matched) return byRule(matched, "bash");
  const isLeftToOthers = run.role === "wrapper" && run.consequences.length === 0;
  return isLeftToOthers || run.remote || isCoveredByLauncher(run, rules) ? undefined : rules.anyCommand();
}

/** For a command on another machine only denies count, and asks for a class whose harm cannot be undone. */
function appliesRemotely({ action, rule }: Ruling): boolean {
  const named = classIn(rule?.pattern ?? "");
  return action === "deny" || (action === "ask" && named !== undefined && isIrreversible(named));
}

/**
 * Like `appliesRemotely`, but an ask that spells out the command also counts if it overrides a rule for an irreversible
 * class.
 */
function appliesToRemoteRun(ruling: Ruling, run: RunEffect, harm: Consequence | undefined, rules: LayerRules): boolean {
  if (appliesRemotely(ruling)) return true;
  if (ruling.action !== "ask" || !harm || !isIrreversible(harm.class)) return false;
  return rules.commands.classRules(run, harm.class).some(({ action }) => action !== "allow");
}

/** Drops the rules that a command could meet only through a name which its walk does not find. */
function stillPossible(
  possible: Rule[],
  run: RunEffect,
  consequence: Consequence | undefined,
  rules: LayerRules,
): Rule[] {
  const instances = possible.length > 0 ? withEachWalkedName(run) : undefined;
  if (!instances) return possible;
  const matches = instances.map((instance) => rules.commands.match(instance, consequence?.class));
  const met = new Set(matches.flatMap((match) => [match.plain, match.loose, ...match.possible]));
  return possible.filter((rule) => met.has(rule));
}

function judgeClass(run: RunEffect, consequence: Consequence | undefined, rules: LayerRules): ClassRuling {
  const { plain, loose, possible } = rules.commands.match(run, consequence?.class);
  let ruling = plainRuling(plain, run, rules);
  // Of two equally strict rules, the one that names the command tells the user more.
  const isNamed = plain !== undefined && !isBareClass(plain.pattern);
  if (loose && (isStricter(loose.action, ruling?.action ?? "allow") || (loose.action === ruling?.action && !isNamed)))
    ruling = byRule(loose, "bash");
  const doubts = stillPossible(possible, run, consequence, rules).map((rule) => byRule(rule, "bash"));
  if (run.remote)
    return {
      consequence,
      ruling: ruling && appliesToRemoteRun(ruling, run, consequence, rules) ? ruling : undefined,
      possible: doubts.filter(appliesRemotely),
    };
  if (run.role === "privileged" && !namesProgram(plain, run) && (ruling?.action ?? "allow") === "allow")
    ruling = { action: "ask", cause: "privilege", surface: "bash", rule: null };
  return { consequence, ruling, possible: doubts };
}

/** An unlisted program may be a wrapper, so the rest of its words are read as a command wherever one could start. */
function suspectedInnerCommand({ argv, tail }: RunEffect, rules: LayerRules): Ruling | undefined {
  for (let index = 1; tail && index < argv.length; index++) {
    const followsDashes = argv[index - 1]?.text === "--";
    if (!followsDashes && !rules.commands.namesProgram(nameOf(argv[index]?.text ?? ""))) continue;
    const inner = tail(index);
    const harms = inner.consequences.filter((one) => !one.uncertain && isIrreversible(one.class));
    const [restriction] = [undefined, ...harms].flatMap((harm) => {
      const { plain, loose } = rules.commands.match(inner, harm?.class);
      const matched = [plain, loose].flatMap((rule) => (rule ? byRule(rule, "bash") : []));
      return matched.filter((ruling) => appliesToRemoteRun(ruling, inner, harm, rules));
    });
    if (restriction) return { ...restriction, action: "ask", cause: "suspected" };
  }
  return undefined;
}

/** A command is judged once for each of its classes, so that an allow for one of them admits no other. */
export function judgeCommand(run: RunEffect, rules: LayerRules): Finding[] {
  const classes = run.consequences.length > 0 ? run.consequences : [undefined];
  const judged = classes.map((consequence) => judgeClass(run, consequence, rules));
  const findings: Finding[] = [];
  const add = (ruling: Ruling | undefined, consequence?: Consequence): void => {
    if (ruling && !findings.some(({ rule, cause }) => rule === ruling.rule && cause === ruling.cause))
      findings.push(toFinding(ruling, run, run.plain, undefined, consequence));
  };

  const certain = judged.filter(({ consequence }) => !consequence?.uncertain);
  for (const { ruling, consequence } of certain) add(ruling, consequence);
  const certainAction = strictest(certain.map(({ ruling }) => ruling))?.action ?? "allow";
  for (const { consequence, ruling, possible } of judged)
    add(rules.doubt(consequence?.uncertain && ruling ? [ruling, ...possible] : possible, certainAction), consequence);
  add(suspectedInnerCommand(run, rules));
  return findings;
}
