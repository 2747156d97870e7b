import { PdpError } from "../../model/errors";
import { type Action, STRICTNESS } from "../../model/policy";
import { hasWildcard } from "../../policy/match/wildcard";
import { asString } from "../../util/json";
import { quoteWord } from "../../util/quote";
import { domainRules } from "../shared/rules/domains";
import {
  combinationCount,
  combinations,
  Draft,
  type DraftRule,
  MOST_PATTERNS,
  type NativeRule,
  rulesOn,
} from "../shared/rules/draft";
import type { RuleImporter, RuleSource } from "../shared/rules/importer";
import { readStarlark, type StarlarkCall, type StarlarkValue } from "./starlark";

const DECISIONS = new Map<StarlarkValue, Action>([
  ["allow", "allow"],
  ["prompt", "ask"],
  ["forbidden", "deny"],
  ["deny", "deny"],
]);

const FUNCTIONS = ["prefix_rule", "network_rule", "host_executable"];
const COMPUTED = "only literal, unconditional calls can be read";

/** A computed decision may be the strictest. */
function actionOf({ args, line }: StarlarkCall, position: string, file: string): Action {
  const key = ["decision", position, "*"].find((name) => args.has(name));
  const decision = key === undefined ? "allow" : args.get(key);
  const action = decision === undefined ? "deny" : DECISIONS.get(decision);
  if (!action) throw new PdpError('"decision" must be "allow", "prompt" or "forbidden"', { file, line, column: 1 });
  return action;
}

/** The alternatives for each leading word that is written out. */
function literalPrefix(pattern: StarlarkValue): string[][] {
  const prefix: string[][] = [];
  for (const element of Array.isArray(pattern) ? pattern : []) {
    const words = [element].flat();
    if (words.length === 0 || !words.every((word) => typeof word === "string")) break;
    if (combinationCount([...prefix, words]) > MOST_PATTERNS) break;
    prefix.push(words);
  }
  return prefix;
}

function patternOf(draft: Draft, argv: readonly string[], action: Action, native: NativeRule): string[] {
  const line = argv.join(" ");
  if (hasWildcard(line)) {
    const why = `the * or ? in "${line}" would be a wildcard in pdp`;
    return draft.widenOrDrop(action, native, why, "it is kept as one") ? [`${line} *`] : [];
  }
  if (action !== "allow" || !argv.some((word) => word === "" || /\s/.test(word))) return [`${line} *`];
  if (/sh$/.test(argv[0] ?? "") && /^-\w*c$/.test(argv[1] ?? "")) {
    draft.report("dropped", native, "pdp judges the commands inside a shell script: allow those instead");
    return [];
  }
  draft.report("narrowed", native, "a word with a space in it matches only when it is quoted in the same way");
  return [`${argv.map(quoteWord).join(" ")} *`];
}

/** Undefined for a restriction of which not even the program is known. */
function prefixRules(draft: Draft, call: StarlarkCall, file: string): DraftRule[] | undefined {
  const action = actionOf(call, "1", file);
  const pattern = call.args.get("pattern") ?? call.args.get("0");
  const prefix = literalPrefix(pattern);
  if (prefix.length === 0) {
    draft.report("dropped", call, `its pattern is empty or computed; ${COMPUTED}`);
    return action === "allow" ? [] : undefined;
  }
  const decided = !["decision", "1", "*"].some((key) => call.args.has(key) && call.args.get(key) === undefined);
  const exact = call.unconditional && decided && prefix.length === pattern?.length;
  if (!exact && !draft.widenOrDrop(action, call, COMPUTED, `its literal words are always a ${action}`)) return [];
  const patterns = combinations(prefix).flatMap((argv) => patternOf(draft, argv, action, call));
  return rulesOn(["bash"], patterns, { action, native: call, reason: asString(call.args.get("justification")) });
}

function networkRules(draft: Draft, call: StarlarkCall, file: string): DraftRule[] {
  const action = actionOf(call, "2", file);
  const host = asString(call.args.get("host") ?? call.args.get("0"));
  const why = "pdp does not see the connections that a command makes";
  if (host === undefined || action === "allow") {
    draft.report("dropped", call, why);
    return [];
  }
  draft.report("note", call, `${why}; it holds for web fetches only, so keep it in Codex too`);
  return domainRules(draft, host, action, call);
}

/** Codex's `.rules` files, in which the strictest match wins. */
function readRules({ text, file }: RuleSource): Draft {
  const draft = new Draft();
  const rules: DraftRule[] = [];
  let hasUnreadRestriction = false;
  for (const statement of readStarlark(text.replace(/\r\n?/g, "\n"), file, FUNCTIONS)) {
    if (statement.calls.length === 0) draft.report("dropped", statement, COMPUTED);
    for (const call of statement.calls) {
      if (call.name === "host_executable") {
        draft.report("dropped", call, "in pdp an allow holds for the bare name only, and a deny for any path to it");
        continue;
      }
      const made = call.name === "prefix_rule" ? prefixRules(draft, call, file) : networkRules(draft, call, file);
      hasUnreadRestriction ||= made === undefined;
      rules.push(...(made ?? []));
    }
  }
  for (const rule of rules.sort((a, b) => STRICTNESS[a.action] - STRICTNESS[b.action])) {
    if (rule.action === "allow" && hasUnreadRestriction) {
      draft.report("dropped", rule.native, "a restriction whose program is computed may apply to it");
    } else draft.rules.push(rule);
  }
  return draft;
}

export const ruleImporter: RuleImporter = {
  files: { user: ["rules/*.rules"], project: [".codex/rules/*.rules"] },
  recognises({ text, file, syntax }) {
    if (syntax !== "other") return undefined;
    return file.endsWith(".rules") || /\bprefix_rule\s*\(/.test(text) ? "likely" : undefined;
  },
  read: readRules,
};
