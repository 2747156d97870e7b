import { isPreset, type Rule } from "../model/policy";
import type { Caller } from "../system/caller";
import { discoverScopes, loadPolicy } from "../system/discovery";
import { trustedRoots } from "../system/trust-records";
import { worldOf } from "../system/world";
import { rulesOf } from "../workflows/own-rules";
import { obstacleTo } from "./rule-effect";

/** The allow rules of trusted projects that take effect now, each under a key that outlasts reloading. */
function workingAllows(caller: Caller): Map<string, Rule> {
  const inProject = (root: string): Rule[] => {
    try {
      const { project, local } = discoverScopes(root, caller);
      const policy = loadPolicy({ cwd: root, root, caller });
      const files = [...(project?.files ?? []), ...(local?.files ?? [])].filter((file) => !isPreset(file));
      const allows = files.flatMap(rulesOf).filter(({ action }) => action === "allow");
      return allows.filter((rule) => !obstacleTo(rule, policy, root, worldOf(caller)));
    } catch {
      // A policy that does not load allows nothing.
      return [];
    }
  };
  return new Map(
    trustedRoots(caller)
      .flatMap(inProject)
      .map((rule) => [JSON.stringify(rule), rule]),
  );
}

/** Runs `change`, and returns the projects' allow rules that took effect before it and no longer do. */
export function allowsCancelledBy(change: () => void, caller: Caller): Rule[] {
  const before = workingAllows(caller);
  change();
  const after = workingAllows(caller);
  return [...before].filter(([key]) => !after.has(key)).map(([, rule]) => rule);
}
