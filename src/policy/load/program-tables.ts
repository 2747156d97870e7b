import type { Layer, Policy } from "../../model/policy";
import type { ProgramDescription } from "../../model/program-description";
import type { ProgramTable } from "../../programs/row";
import { BUILT_IN_PROGRAMS } from "../../programs/table";
import { remember } from "../../util/remember";

/** A table of programs, and the layers that judge a call as that table reads it. */
export interface ProgramView {
  readonly programs: ProgramTable;
  readonly policy: Policy;
}

const descriptionsIn = ({ files }: Layer): ProgramDescription[] => files.flatMap((file) => file.programs ?? []);

function tableOf(layer: Layer): ProgramTable {
  const descriptions = descriptionsIn(layer);
  if (descriptions.length === 0) return BUILT_IN_PROGRAMS;
  const { withDescriptions }: typeof import("../../programs/described") = require("../../programs/described");
  return withDescriptions(descriptions);
}

const viewsByPolicy = new WeakMap<Policy, readonly [ProgramView, ...ProgramView[]]>();

/**
 * Every layer judges a call as the main layer's table reads it. A layer that lacks some of those descriptions also
 * judges the call without them, so that a project's `programs` cannot get a command past a wider scope's rules.
 */
export const programViews = (policy: Policy): readonly [ProgramView, ...ProgramView[]] =>
  remember(viewsByPolicy, policy, () => {
    const [main, ...others] = policy.layers;
    const narrower = others.filter((layer) => descriptionsIn(layer).length !== descriptionsIn(main).length);
    return [
      { programs: tableOf(main), policy },
      ...narrower.map((layer): ProgramView => ({ programs: tableOf(layer), policy: { ...policy, layers: [layer] } })),
    ];
  });
