import { HOSTS } from "../../hosts/registry";
import { surfaceOf } from "../../hosts/tools";
import type { Block } from "../../model/policy";
import { nearMiss } from "../../policy/load/near-miss";
import { hasWildcard, isCatchAll } from "../../policy/match/wildcard";
import { KNOWN_SURFACES } from "../../policy/surfaces";
import type { LintProblem } from "./problem";

/** Hosts' tools with plain one-word names, which pdp judges under those names. */
const OTHER_TOOLS =
  /^(?:websearch|codesearch|lsp|question|todo(?:read|write)?|toolsearch|codemode|subagent|workflow|artifact|batch|exec|wait|sleep|task\w+|cron\w+|(?:enter|exit)\w+|askuserquestion|sendmessage)$/;
const MEANINGS: readonly (readonly [RegExp, string])[] = [
  [/^(?:sh|zsh|shells?|cmd|commands?|run|terminal)$/, "bash"],
  [/^(?:files?|fs|filesystem|folders?|dirs?|director(?:y|ies))$/, "path"],
  [/^(?:net|hosts?|domains?)$/, "network"],
  [/^(?:web|https?|urls?|fetch)$/, "webfetch"],
  [/^(?:environment|var(?:iable)?s?)$/, "env"],
  [/^(?:external|outside)$/, "external_directory"],
];

/** A key that is no surface is a tool's name, and any name could be a plugin's. These are the ones that hardly are. */
export function surfaceProblem({ surface, source, rules }: Block): LintProblem | undefined {
  const key = surface.toLowerCase();
  if (hasWildcard(key) || KNOWN_SURFACES.includes(key) || OTHER_TOOLS.test(key)) return undefined;
  const problem = (message: string, fix: string): LintProblem => ({ code: "unknown-surface", source, message, fix });
  const host = HOSTS.find(({ ruleSyntax }) => ruleSyntax?.isOwnKey(key));
  if (host) {
    return problem(
      `"${surface}" is in ${host.title}'s syntax, and names no surface`,
      "convert the file with pdp import",
    );
  }
  const meant = MEANINGS.find(([names]) => names.test(key))?.[1] ?? nearMiss(key, KNOWN_SURFACES);
  if (meant)
    return problem(`"${surface}" is not a surface, so it holds only for a tool of that name`, `write "${meant}"`);
  if (surfaceOf(surface) !== surface) return undefined;
  if (key === "doom_loop") return problem('"doom_loop" is not a tool: pdp judges each call by itself', "remove it");
  const looksLikeTool = /[_.:-]|[a-z][A-Z]/.test(surface) && rules.every(({ pattern }) => isCatchAll(pattern));
  if (looksLikeTool) return undefined;
  return problem(
    `"${surface}" is neither a surface nor a tool that pdp knows`,
    "use a surface such as bash, path or mcp; if it is a tool's name, add // pdp-ignore unknown-surface",
  );
}
