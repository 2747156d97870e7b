import { expect, test } from "vitest";
import { decide } from "../../src/engine";
import { compose, policyOf } from "../../src/policy/load/compose";
import { parsePolicyFile } from "../../src/policy/load/parse";
import { bash, CWD, policyFrom, tool, world } from "../support";

const combined = (...permissions) =>
  policyOf(permissions.map((permission, index) => parsePolicyFile(JSON.stringify({ permission }), `${index}.json`)));
const listed = (policy, surface) =>
  compose(policy.layers[0])
    .rulesFor(surface)
    .map(({ pattern, action }) => `${pattern} ${action}`);

test("a later map's leading catch-all replaces the earlier one and cancels nothing", () => {
  const policy = combined({ bash: { "*": "ask", "rm *": "deny" } }, { bash: { "*": "allow", "git *": "ask" } });
  expect(listed(policy, "bash")).toEqual(["* allow", "rm * deny", "git * ask"]);
  expect(listed(combined({ bash: { "rm *": "deny" } }, { bash: { "*": "allow" } }), "bash")).toEqual([
    "* allow",
    "rm * deny",
  ]);
});

test("a plain action overrides inherited rules", () => {
  expect(tool("write", { path: "src/a" }, combined({ write: { "src/*": "allow" } }, { write: "deny" })).verdict).toBe(
    "deny",
  );
});

test("directional rules follow the bare ones within a file, but not across files", () => {
  expect(
    listed(combined({ path_read: { a: "allow" }, path: { b: "deny" } }, { path: { c: "ask" } }), "path_read"),
  ).toEqual(["b deny", "a allow", "c ask"]);
});

test("surface keys are wildcards, ignore case and have aliases", () => {
  const permission = { "*": "allow", "todo*": "deny", WebSearch: "ask", glob: "deny" };
  expect(["TodoWrite", "websearch", "find", "ls"].map((name) => tool(name, {}, { permission }).verdict)).toEqual([
    "deny",
    "ask",
    "deny",
    "allow",
  ]);
});

test("an agent's rules are appended for that agent only", () => {
  const policy = policyFrom({ permission: { "*": "allow" }, agents: { reviewer: { permission: { write: "deny" } } } });
  const verdictFor = (agent) => decide({ tool: "write", input: { path: "a" }, cwd: CWD, agent }, policy, world).verdict;
  expect([undefined, "builder", "reviewer"].map(verdictFor)).toEqual(["allow", "allow", "deny"]);
});

test("piInfrastructureReadPaths allows outside reads and no writes", () => {
  const policy = { permission: { bash: "allow" }, piInfrastructureReadPaths: ["~/notes"] };
  expect([bash("cat ~/notes/todo.md", policy).verdict, bash("touch ~/notes/todo.md", policy).verdict]).toEqual([
    "allow",
    "ask",
  ]);
});

test.each([
  ["make", "allow"],
  ['cat "$X"', "allow"],
  ["grep -r x docs", "allow"],
  ["grep -r x api", "ask"],
  ["echo > .pdp/policy.json", "ask"],
  ["rm policy.json", "ask"],
  ["node /opt/pdp/bin/pdp.js allow bash '*'", "ask"],
  ["pdp check ls", "allow"],
  ["cat api/.env.local", "deny"],
])("under yoloMode, %s is %s", (command, verdict) => {
  expect(bash(command, { permission: { path: { "*.local": "deny", "*.md": "ask" } }, yoloMode: true }).verdict).toBe(
    verdict,
  );
});

test("the settings give the verdict for doubt and for walks", () => {
  const policy = { permission: { "*": "allow", path: { "*.local": "deny" } }, unresolved: "deny", recursive: "allow" };
  expect([bash('cat "$X"', policy).verdict, bash("grep -r x api", policy).verdict]).toEqual(["deny", "allow"]);
});

test("a computed command still meets the catch-all when doubt is allowed", () => {
  expect(bash('eval "$X"', { permission: { bash: "deny" }, unresolved: "allow" }).verdict).toBe("deny");
});
