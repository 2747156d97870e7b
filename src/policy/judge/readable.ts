import type { Path } from "../../model/path";
import type { Policy } from "../../model/policy";
import { rulingOnPath } from "./files";
import { type EvaluationContext, layerRules } from "./findings";
import { isSpecific } from "./rules";

/**
 * Whether pdp may itself read a file, such as a script, to see what a call would do. What it finds there can appear in
 * a message or the log, so it keeps out of the files that the policy keeps from the agent.
 */
export function mayLookInto(path: Path, policy: Policy, context: EvaluationContext): boolean {
  const surfaces = path.outside ? ["path_read", "external_directory_read"] : ["path_read"];
  return policy.layers.every((layer) =>
    surfaces.every((surface) => {
      const ruling = rulingOnPath(surface, path, layerRules(layer, context));
      return !ruling?.rule || ruling.action === "allow" || (ruling.action === "ask" && !isSpecific(ruling));
    }),
  );
}
