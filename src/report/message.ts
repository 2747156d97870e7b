import { CLASS_PHRASES, type Consequence } from "../model/classes";
import type { Effect, NetworkEffect, RunEffect } from "../model/effect";
import type { Path, Root } from "../model/path";
import type { Rule } from "../model/policy";
import { ANY, shown } from "../model/value";
import type { Finding, Verdict } from "../model/verdict";
import { inside, nameOf, withTilde } from "../paths/spelling";
import { classIn } from "../policy/match/command-pattern";
import { isCatchAll } from "../policy/match/wildcard";
import { withoutDirection } from "../policy/surfaces";
import { counted } from "../util/counted";
import { printable, shorten } from "../util/printable";

const LONGEST_SUBJECT = 160;
const LONGEST_COMMAND = 80;
const MOST_STEPS = 8;

/** An absolute path as people would write it here: from the root, or from `~`. */
export function displayPath(path: string, root: Root, home: string): string {
  return inside(root.lexical, path) ?? inside(root.canonical, path) ?? withTilde(path, home);
}

/** `path "*.env", .pdp/policy.json:5` */
export function ruleLabel({ surface, pattern, source }: Rule, root: Root, home: string): string {
  const name = surface === "*" && pattern === "*" ? "fallback" : surface;
  return `${name} "${pattern}", ${displayPath(source.file, root, home)}:${source.line}`;
}

const brief = (text: string): string => shown(shorten(text, LONGEST_SUBJECT));

function pathPhrase(path: Path, root: Root, home: string): string {
  const { literal, lexical, canonical } = path;
  const typed = literal.startsWith(home) ? displayPath(literal, root, home) : literal;
  if (lexical === undefined || canonical === undefined) return brief(typed);
  const real = displayPath(canonical, root, home);
  const isLink = canonical !== lexical && real !== displayPath(lexical, root, home);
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
      const action = effect.purpose === "init" ? "create" : (effect.purpose ?? effect.access);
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

/** What a command does by its class, as a sentence: `terraform destroy deletes infrastructure`. */
function consequencePhrase(run: RunEffect, { class: name, says, uncertain }: Consequence): string {
  const command = `${shown(shorten(run.written, LONGEST_COMMAND))}${run.remote ? ", run elsewhere," : ""}`;
  const does = says ?? CLASS_PHRASES[name];
  return uncertain ? `${command} has a word that pdp cannot work out, and at worst ${does}` : `${command} ${does}`;
}

/** The consequence in plain words, and then in brackets the rule or the setting that decided. */
function findingPhrase(finding: Finding, root: Root, home: string): string {
  const { cause, effect, path, reached = [], rule, surface, consequence } = finding;
  const spellsOutCommand = rule !== null && !isCatchAll(rule.pattern) && !classIn(rule.pattern);
  const byClass = effect.kind === "run" && consequence && !spellsOutCommand && cause !== "privilege";
  const what = byClass ? consequencePhrase(effect, consequence) : effectPhrase(effect, root, home);
  const label = rule ? ruleLabel(rule, root, home) : `no ${withoutDirection(surface)} rule`;
  const outside = surface.startsWith("external") ? ", outside the project" : "";
  switch (cause) {
    case "rule":
    case "fallback":
      return `${what}${outside} (${label})`;
    case "unresolved":
      if (effect.kind === "unresolved") return `${what}, so pdp cannot check it against the rules (unresolved)`;
      return byClass && consequence.uncertain
        ? `${what} (unresolved: ${label})`
        : `${what}, where the part that pdp cannot work out could match a rule (unresolved: ${label})`;
    case "suspected":
      return `${what}, which may be ${effect.kind === "run" ? "a wrapper around" : "a use of"} something restricted (${label})`;
    case "privilege":
      return `${what} (another user's rights)`;
    case "limit":
      return `${what} (limit)`;
    case "protection":
      return `${what}${effect.kind === "tree" && path ? `, among them ${brief(path.literal)}` : ""} (self-protection)`;
    case "recursive":
      return `${what}, and would reach ${listOfPaths(reached)} (recursive: ${label}); ${exclusionAdvice(effect, reached)}`;
  }
}

const MOST_LISTED = 5;
const MOST_EXCLUDED = 30;

function listOfPaths(paths: readonly Path[]): string {
  const listed = paths.slice(0, MOST_LISTED).map(({ literal }) => brief(literal));
  return (
    listed.join(", ") + (paths.length > MOST_LISTED ? ` and ${counted(paths.length - MOST_LISTED, "other file")}` : "")
  );
}

/** How to leave out every restricted file at once, so that the next try passes. */
function exclusionAdvice(effect: Effect, paths: readonly Path[]): string {
  const them = paths.length === 1 ? "it" : "them";
  const exclusion = effect.kind === "tree" ? effect.exclusion : undefined;
  const names = [...new Set(paths.map(({ literal }) => nameOf(literal)))];
  // A name that needs quoting is not put into advice that may be pasted into a shell.
  if (!exclusion || names.length > MOST_EXCLUDED || !names.every((name) => /^[\w.+-]+$/.test(name)))
    return `name narrower paths to leave ${them} out`;
  // A search tool takes one glob, whereas a program takes its option any number of times.
  const patterns = exclusion.startsWith("the glob") && names.length > 1 ? [`{${names.join(",")}}`] : names;
  return `leave ${them} out with ${patterns.map((name) => exclusion.replace("%s", name)).join(" ")}`;
}

/** One printable line: what the call would do, the rule, and the policy's reason. */
export function findingMessage(finding: Finding, root: Root, home: string): string {
  const reason = finding.rule?.reason ? `. ${finding.rule.reason}` : "";
  const via = finding.effect.enclosure ? finding.effect.via.slice(-MOST_STEPS) : [];
  const steps = via.map((step) => `${shown(shorten(step, LONGEST_COMMAND))} > `).join("");
  return printable(`${steps}${findingPhrase(finding, root, home)}${finding.waived ? " (yoloMode)" : ""}${reason}`);
}

export const verdictMessage = ({ deciding, root }: Verdict, home: string): string =>
  deciding ? findingMessage(deciding, root, home) : "nothing is run, read or written";
