import type { Rule } from "../../../model/policy";
import type { JsonObject } from "../../../util/json";

/** A path or a host in a sandbox's settings, and the rule that it comes from, if any. */
export interface PlanEntry {
  /** A path starts with `./` for the project, `~/` or `/`. In a glob, `*` stays within one name and `**` does not. */
  readonly text: string;
  readonly rule?: Rule;
}

/** Rules that a sandbox does not apply as the hook does. */
export interface Mismatch {
  /** `looser`: a program in the sandbox can do what the rules stop. `stricter`: it cannot do what they allow. */
  readonly effect: "looser" | "stricter";
  readonly why: string;
  readonly rules: readonly Rule[];
}

/** A policy in the terms that sandboxes share. Everything may be read, and nothing written or contacted, unless listed. */
export interface SandboxPlan {
  readonly root: string;
  readonly home: string;
  readonly denyRead: readonly PlanEntry[];
  /** Exceptions to `denyRead`. */
  readonly allowRead: readonly PlanEntry[];
  readonly allowWrite: readonly PlanEntry[];
  /** Exceptions to `allowWrite`. */
  readonly denyWrite: readonly PlanEntry[];
  /** `*` stands for every host. */
  readonly allowHosts: readonly PlanEntry[];
  /** Exceptions to `allowHosts`. */
  readonly denyHosts: readonly PlanEntry[];
}

/** One sandbox's own settings. A host that has a sandbox exports this from its folder's `sandbox.ts`. */
export interface SandboxTarget {
  readonly title: string;
  /** The file that holds the settings, from the project's root. */
  readonly file: string;
  /** The file names paths of this machine, so it is not for git. */
  readonly isLocal?: boolean;
  compile(plan: SandboxPlan): { readonly settings: JsonObject; readonly mismatches: readonly Mismatch[] };
  print(settings: JsonObject): string;
  parse(text: string, file: string): JsonObject;
  /** The file's text with these settings in it, and all else as it was. */
  edit(text: string, settings: JsonObject, file: string): string;
  /** The lists to which users add entries of their own, by their dotted keys. */
  readonly sharedLists?: readonly string[];
  /** The host's files that can switch the sandbox on or off, in a settings folder. Later ones win. */
  readonly switches: readonly string[];
  /** Whether these settings switch the sandbox on. Undefined when they do not say. */
  isOn(settings: JsonObject): boolean | undefined;
  /** The key, if any, by which these settings take the place of pdp's. */
  overriddenBy?(settings: JsonObject): string | undefined;
  readonly nextSteps: string;
}

export const isGlob = ({ text }: PlanEntry): boolean => /[*?]/.test(text);

/** A mismatch for the rules behind these entries, if there are any. */
export function mismatchFor(
  effect: Mismatch["effect"],
  why: string,
  entries: readonly Pick<PlanEntry, "rule">[],
): Mismatch[] {
  const rules = [...new Set(entries.flatMap(({ rule }) => rule ?? []))];
  return rules.length > 0 ? [{ effect, why, rules }] : [];
}
