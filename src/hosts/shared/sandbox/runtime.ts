// The settings of Anthropic's sandbox-runtime, which some hosts have built in.

import type { JsonObject } from "../../../util/json";
import { isGlob, type Mismatch, mismatchFor, type PlanEntry, type SandboxPlan } from "./target";

/** It takes a name with a dot, `localhost`, an address, or `*.` and two labels, each with an optional port. */
const HOST = /^(?:localhost|\[[\da-f:]+\]|(?:\*\.)?[\w-]+(?:\.[\w-]+)+)(?::\d+)?$/;

const textsOf = (entries: readonly PlanEntry[], spell = (text: string): string => text): string[] => [
  ...new Set(entries.map(({ text }) => spell(text))),
];

/** `spell` writes a path as the settings' reader expects it. */
export function runtimeSettings(
  plan: SandboxPlan,
  spell?: (path: string) => string,
): { settings: JsonObject; mismatches: Mismatch[] } {
  const fits = ({ text }: PlanEntry): boolean => HOST.test(text);
  const unfit = (entries: readonly PlanEntry[]): PlanEntry[] => entries.filter((entry) => !fits(entry));
  const allowedDomains = textsOf(plan.allowHosts.filter(fits));
  const settings = {
    filesystem: {
      denyRead: textsOf(plan.denyRead, spell),
      allowRead: textsOf(plan.allowRead, spell),
      allowWrite: textsOf(plan.allowWrite, spell),
      denyWrite: textsOf(plan.denyWrite, spell),
    },
    network: {
      allowedDomains,
      deniedDomains: textsOf(plan.denyHosts.filter(fits)),
      // Without this, a test on macOS cannot start a server.
      allowLocalBinding: allowedDomains.includes("localhost"),
    },
  };
  const unread = new Set(plan.denyRead.map(({ rule }) => rule));
  const [hidden, others] = [true, false].map((is) =>
    plan.denyWrite.filter((one) => isGlob(one) && unread.has(one.rule) === is),
  );
  const mismatches = [
    ...mismatchFor("looser", "on Linux a pattern covers only the files that exist when a command starts", [
      ...plan.denyRead.filter(isGlob),
      ...(hidden ?? []),
    ]),
    ...mismatchFor("looser", "on Linux it takes no patterns for writes", others ?? []),
    ...mismatchFor(
      "looser",
      "it has no such pattern for hosts, so an allowed host that matches stays open",
      unfit(plan.denyHosts),
    ),
    ...mismatchFor("stricter", "it takes only named hosts and `*.example.com`", unfit(plan.allowHosts)),
  ];
  return { settings, mismatches };
}
