import { type AnalysisOptions, effectsOf } from "./effects/call";
import type { Call } from "./model/call";
import type { Effect } from "./model/effect";
import { messageOf } from "./model/errors";
import type { Policy } from "./model/policy";
import type { Finding, Verdict } from "./model/verdict";
import type { World } from "./model/world";
import { rootOf } from "./paths/root";
import { decidingFinding, findingsOn } from "./policy/judge/findings";
import { mayLookInto } from "./policy/judge/readable";
import { compose } from "./policy/load/compose";
import { type ProgramView, programViews } from "./policy/load/program-tables";

function failed(call: Call, error: unknown): Verdict {
  const why = `could not be analysed (${messageOf(error)})`;
  const effect: Effect = { kind: "limit", why, actor: String(call.tool), via: [] };
  const deciding: Finding = {
    verdict: "deny",
    cause: "limit",
    surface: effect.actor,
    rule: null,
    effect,
    subject: why,
  };
  const root = { lexical: call.cwd, canonical: call.cwd };
  return { verdict: "deny", deciding, findings: [deciding], effects: [effect], root, needsDisk: false };
}

/** The one route to a verdict. It runs nothing, knows the machine only through `world`, and never throws. */
export function decide(call: Call, policy: Policy, world: World): Verdict {
  try {
    const root = rootOf(call, world);
    const name = call.sent?.tool ?? call.tool;
    const shellTools = policy.layers
      .map((layer) => compose(layer).shellTools.get(name))
      .filter((tool) => tool !== undefined);
    const context = { world, root, agent: call.agent };
    const judge = ({ programs, policy: judging }: ProgramView) => {
      const knowledge: AnalysisOptions = {
        shellTools,
        programs,
        mayLookInto: (path) => mayLookInto(path, policy, context),
      };
      const found = effectsOf(call, knowledge, world, root);
      return { found, findings: findingsOn(found.effects, judging, context) };
    };
    const [main, ...others] = programViews(policy);
    const { found, findings } = judge(main);
    const { effects, needsDisk, lastingShell } = found;
    for (const view of others) findings.push(...judge(view).findings);
    const deciding = decidingFinding(findings);
    return { verdict: deciding?.verdict ?? "allow", deciding, findings, effects, root, needsDisk, lastingShell };
  } catch (error) {
    return failed(call, error);
  }
}
