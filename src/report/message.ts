import type { Effect, NetworkEffect } from "../model/effect";
import type { Path, Root } from "../model/path";
import type { Rule } from "../model/policy";
import { ANY, shown } from "../model/value";
import type { Finding, Verdict } from "../model/verdict";
import { inside, withTilde } from "../paths/spelling";
import { withoutDirection } from "../policy/surfaces";
import { printable, shorten } from "../util/printable";

const LONGEST_SUBJECT = 160;

/** An absolute path as people would write it here: from the root, or from `~`. */
export function nearby(path: string, root: Root, home: string): string {
  return inside(root.lexical, path) ?? inside(root.canonical, path) ?? withTilde(path, home);
}

/** `path "*.env" (.pdp/policy.json:5)` */
export function ruleLabel({ surface, pattern, source }: Rule, root: Root, home: string): string {
  const name = surface === "*" && pattern === "*" ? "fallback" : surface;
  return `${name} "${pattern}" (${nearby(source.file, root, home)}:${source.line})`;
}

const brief = (text: string): string => shown(shorten(text, LONGEST_SUBJECT));

function pathPhrase(path: Path, root: Root, home: string): string {
  const { literal, lexical, canonical } = path;
  const typed = literal.startsWith(home) ? nearby(literal, root, home) : literal;
  if (lexical === undefined || canonical === undefined) return brief(typed);
  const real = nearby(canonical, root, home);
  const isLink = canonical !== lexical && real !== nearby(lexical, root, home);
  return real === typed || `./${real}` === typed || `${real}/` === typed
    ? brief(typed)
    : `${brief(typed)}, ${isLink ? "a link to" : "which is"} ${brief(real)}`;
}

function hostPhrase({ host, redirected }: NetworkEffect): string {
  if (host === ANY) return "an address that is computed";
  return redirected ? `${brief(host)}, or wherever an option redirects it` : brief(host);
}

/** What an effect does, as a clause: `cat reads notes.txt, a link to .env`. */
export function effectPhrase(effect: Effect, root: Root, home: string): string {
  const actor = brief(effect.actor);
  switch (effect.kind) {
    case "run":
      return `runs ${brief(effect.plain)}${effect.remote ? " elsewhere" : ""}`;
    case "file": {
      const action = effect.purpose ?? effect.access;
      const verb = effect.guess === "mention" ? "code names" : effect.guess ? `may ${action}` : `${action}s`;
      return `${actor} ${verb} ${pathPhrase(effect.path, root, home)}`;
    }
    case "tree":
      return `${actor} ${effect.access}s files under ${brief(effect.folder.literal)}`;
    case "tool": {
      const subject = effect.path ? pathPhrase(effect.path, root, home) : brief(effect.subjects[0] ?? actor);
      return subject === actor ? `calls ${actor}` : `calls ${actor} on ${subject}`;
    }
    case "network":
      return `${actor} ${effect.access === "read" ? "reads from" : "sends to"} ${hostPhrase(effect)}`;
    case "variable":
      return `${actor} shows ${effect.name === ANY ? "the environment" : `the value of $${brief(effect.name)}`}`;
    case "unresolved":
      return `${actor} ${effect.why}${effect.subject ? `: ${brief(effect.subject)}` : ""}`;
    case "limit":
      return `the call ${effect.why}`;
  }
}

function findingPhrase({ cause, effect, path, rule, surface }: Finding, root: Root, home: string): string {
  const what = effectPhrase(effect, root, home);
  const label = rule ? ruleLabel(rule, root, home) : `${withoutDirection(surface)} (no rule)`;
  switch (cause) {
    case "rule":
      return `${label}: ${what}`;
    case "fallback":
      return `${label}: ${what}${surface.startsWith("external") ? ", outside the project" : ""}`;
    case "unresolved":
      return `unresolved: ${what}, which may meet ${effect.kind === "unresolved" ? "rules such as " : ""}${label}`;
    case "suspected":
      return `${label} may be met: ${what}`;
    case "privilege":
      return `another user's rights: ${what}`;
    case "limit":
      return `limit: ${what}`;
    case "protection":
      return `self-protection: ${what}${effect.kind === "tree" && path ? `, among them ${brief(path.literal)}` : ""}`;
    case "recursive":
      return `recursive: ${what}, and would reach ${brief(path?.literal ?? "")}, which meets ${label}; ${avoidance(effect, path)}`;
  }
}

function avoidance(effect: Effect, path: Path | undefined): string {
  const name = path?.literal.slice(path.literal.lastIndexOf("/") + 1) ?? "";
  // A name that needs quoting is not put into advice that may be pasted into a shell.
  if (effect.kind !== "tree" || !effect.exclusion || !/^[\w.+-]+$/.test(name))
    return "name narrower paths to leave it out";
  return `leave it out with ${effect.exclusion.replace("%s", name)}`;
}

/** One printable line: the rule, the part of the call, and the policy's reason. */
export function findingMessage(finding: Finding, root: Root, home: string): string {
  const reason = finding.rule?.reason ? `. ${finding.rule.reason}` : "";
  return printable(`${findingPhrase(finding, root, home)}${finding.waived ? " (yoloMode)" : ""}${reason}`);
}

export const verdictMessage = ({ deciding, root }: Verdict, home: string): string =>
  deciding ? findingMessage(deciding, root, home) : "nothing is run, read or written";
