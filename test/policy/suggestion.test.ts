import { expect, test } from "vitest";
import { suggestionsFor } from "../../src/policy/judge/suggestion";
import { withRules } from "../../src/policy/load/compose";
import { bash, CWD, policyFrom, world } from "../support";

const policy = policyFrom({
  permission: { path: { "*.local": "deny" }, bash: { "*": "ask", "cat *": "allow", "grep *": "allow" } },
});
const suggested = (command) =>
  suggestionsFor(bash(command, policy), { tool: "bash", input: { command }, cwd: CWD }, policy, world);

test.each([
  ["git -C src status", ["bash git status"]],
  ['deploy --tag "v $(date +%s)"', ["bash date +%s", "bash deploy --tag v *"]],
  ["echo '*'", ["bash echo ?"]],
  ["cat ../notes/todo.md", ["external_directory_read ~/notes/todo.md"]],
  ["cat ~/scratch/out", ["external_directory_read ~/scratch/out", "external_directory_read ~/notes/todo.md"]],
  ["grep -r x ~/notes", ["external_directory_read ~/notes/*"]],
  ["sudo cat README.md", ["bash sudo cat README.md"]],
])("following the suggestion for %s allows it", (command, expected) => {
  const rules = suggested(command);
  expect(rules.map(({ surface, pattern }) => `${surface} ${pattern}`)).toEqual(expected);
  expect(bash(command, withRules(policy, rules)).verdict).toBe("allow");
});

test.each(['cat "$X"', "pdp trust", "echo {0..10000}", "cat README.md"])("nothing is suggested for %s", (command) => {
  expect(suggested(command)).toEqual([]);
});

test("a walk that only nears a denied file gets no rule, which would lift the deny", () => {
  expect(bash("grep -r x api", policy).verdict).toBe("ask");
  expect(suggested("grep -r x api")).toEqual([]);
});
