import type { Policy } from "../model/policy";
import { remember } from "../util/remember";

/** The policy as it would act where a call was recorded, given what self-protection covered there. */
export type RecordedPolicy = (protectedPaths: readonly string[]) => Policy;

/** Calls from one machine share one policy, and with it the engine's caches. `everywhere` is protected on all. */
export function recordedPolicy({ layers }: Policy, everywhere: readonly string[] = []): RecordedPolicy {
  const policies = new WeakMap<readonly string[], Policy>();
  return (paths) => remember(policies, paths, () => ({ layers, protectedPaths: [...paths, ...everywhere] }));
}
