// What the rules say of a task's or a script's own commands, given that the command which starts it is judged too.
import { isWorseClass } from "../../model/classes";
import type { Enclosure } from "../../model/effect";
import type { Finding } from "../../model/verdict";
import { spelledOutAllow } from "./commands";
import { isSpecific, type LayerRules } from "./rules";

/**
 * How much of a task or a script is allowed by the permission to start it, from the least to the most.
 * - `none`: a script that no rule names, whose commands are judged as if typed.
 * - `build`: a task, which may do what builds do.
 * - `listed`: a task that a rule allows by its words (`npm run *`), so that no catch-all asks about its commands.
 * - `named`: a rule allows this very task, or the script, so that only denies apply inside it.
 */
const PERMISSIONS = ["none", "build", "listed", "named"] as const;
type Permission = (typeof PERMISSIONS)[number];

function ownPermission({ kind, name, by }: Enclosure, rules: LayerRules): Permission {
  const rule = spelledOutAllow(by, rules);
  if (kind === "script") return rule ? "named" : "none";
  if (!rule) return "build";
  return rule.pattern.split(" ").includes(name) ? "named" : "listed";
}

function permissionFor(enclosure: Enclosure | undefined, rules: LayerRules): Permission {
  if (!enclosure) return "none";
  const permissions = [ownPermission(enclosure, rules), permissionFor(enclosure.outer, rules)];
  return PERMISSIONS.findLast((permission) => permissions.includes(permission)) ?? "none";
}

const isDoubt = ({ cause, effect, consequence }: Finding): boolean =>
  cause === "unresolved" ||
  cause === "limit" ||
  effect.kind === "unresolved" ||
  consequence?.uncertain === true ||
  (effect.kind === "file" && effect.guess === "mention");

/** A program takes the file as its settings. Only a rule that was written for such uses has a say. */
const isUseOfSettings = ({ effect, rule }: Finding): boolean =>
  effect.kind === "file" &&
  (effect.purpose === "use" || effect.actor === "source" || effect.actor === ".") &&
  !(rule?.surface === "path_use" && rule.action === "deny");

function asksInTask(finding: Finding): boolean {
  const { effect, consequence, cause } = finding;
  switch (effect.kind) {
    case "run":
      return cause === "suspected" || cause === "privilege" || isWorseClass(consequence?.class ?? "build", "build");
    case "file":
      return !effect.guess && (effect.access === "write" || isSpecific(finding));
    case "tree":
      return effect.access === "write" || isSpecific(finding);
    case "variable":
      return effect.by?.role !== "unlisted";
    default:
      return true;
  }
}

/** Whether a finding counts, given the task or the script that its effect was found in. */
export function countsInEnclosure(finding: Finding, rules: LayerRules): boolean {
  const { effect, verdict, cause } = finding;
  const permission = permissionFor(effect.enclosure, rules);
  if (permission === "none") return true;
  if (verdict === "allow" || isDoubt(finding) || isUseOfSettings(finding)) return false;
  // A catch-all for commands says which may be typed. It does not list what a build may run.
  const isDeny = verdict === "deny" && cause !== "fallback" && (effect.kind !== "run" || isSpecific(finding));
  if (isDeny || permission === "named") return isDeny;
  return asksInTask(finding) && (permission === "build" || isSpecific(finding));
}
