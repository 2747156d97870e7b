import { expect, test } from "vitest";
import { imported } from "../../workflows/import/support";

const codex = (...lines) => imported(lines.join("\n"), "default.rules");

test("the strictest match wins, whatever the order", () => {
  const { bash, judge, notes } = codex(
    '# prefix_rule(pattern=["whoami"])',
    'prefix_rule(pattern=["git", "push"], decision="forbidden", justification="Use CI (always) # really")',
    "prefix_rule(\n  pattern = ['git', ['fetch', 'pull'],],  # both\n  decision = 'prompt',",
    '  match = ["git fetch"], not_match = [["git", "status"]],\n)',
    'prefix_rule(["git"])',
    'prefix_rule(pattern=["git", "push", "origin"], decision="allow")',
  );
  const verdicts = {
    "git status": "allow",
    git: "allow",
    "git pull -q": "ask",
    "git fetch": "ask",
    "git push origin": "deny",
    gitk: "ask",
    whoami: "ask",
  };
  for (const [line, verdict] of Object.entries(verdicts)) expect(bash(line), line).toBe(verdict);
  expect(judge("bash", { command: "git push" }).deciding.rule.reason).toBe("Use CI (always) # really");
  expect(notes).toEqual([]);
});

test("a literal * or ? is no wildcard in an allow", () => {
  const { bash, notes } = codex(
    'prefix_rule(pattern=["ls", "*"])',
    'prefix_rule(pattern=["rm", "*"], decision="forbidden")',
  );
  expect([bash("ls src"), bash("rm '*'")]).toEqual(["ask", "deny"]);
  expect(notes.map(({ change, line }) => [change, line])).toEqual([
    ["dropped", 1],
    ["widened", 2],
  ]);
});

test("a word with a space is not two words", () => {
  const { bash } = codex('prefix_rule(pattern=["make", "a b"])', 'prefix_rule(pattern=["bash", "-lc", "make c"])');
  expect([bash("make 'a b'"), bash("make a b"), bash("bash -lc 'make c; whoami'")]).toEqual(["allow", "ask", "ask"]);
});

test("what has to be computed is reported, and errs strict", () => {
  const { bash, notes } = codex(
    'TOOL = ["yarn"]',
    'prefix_rule(pattern=["git"])\nprefix_rule(pattern=["npm"])\nprefix_rule(pattern=["ls"])',
    'for verb in ["push"]:\n    prefix_rule(pattern=["git", verb], decision="forbidden")',
    'if False:\n    prefix_rule(pattern=["make"])',
    'prefix_rule(pattern=TOOL + ["publish"])',
    'prefix_rule(pattern=["cargo"], decision=CHOICE)',
    'prefix_rule(pattern=["go"] + MORE)',
  );
  const verdicts = {
    ls: "allow",
    "git push": "deny",
    make: "ask",
    "yarn publish": "ask",
    cargo: "deny",
    "go test": "ask",
  };
  for (const [line, verdict] of Object.entries(verdicts)) expect(bash(line), line).toBe(verdict);
  expect([...new Set(notes.map(({ line }) => line))]).toEqual([1, 2, 5, 6, 7, 8, 9, 10, 11]);
});

test.each([
  'for name in ["git"]:\n    prefix_rule(pattern=[name, "push"], decision="forbidden")',
  'for name in "npm git".split(" "):\n    prefix_rule(pattern=[name, "push"], decision="forbidden")',
  'prefix_rule(pattern=["g" + "it", "push"], decision="prompt")',
  'rule = prefix_rule\nrule(pattern=["git", "push"], decision="forbidden")',
])("no allow outlives the restriction of a computed program in %j", (restriction) => {
  const { bash, changes } = codex('prefix_rule(["git"])', 'prefix_rule(["rm"], "forbidden")', restriction);
  expect([bash("git push"), bash("rm a")]).toEqual(["ask", "deny"]);
  expect(changes).toContain('dropped prefix_rule(["git"])');
});

test("other calls are reported", () => {
  const { notes, fetch } = codex(
    'host_executable(name="git", paths=["/usr/bin/git"])',
    'network_rule(host="x.com", protocol="https", decision="deny")',
  );
  expect(notes).toHaveLength(2);
  expect(fetch("https://x.com/a")).toBe("deny");
});

test.each([
  ['prefix_rule(pattern=["rm"]', "default.rules:1:12: this ( is never closed"],
  ['\nprefix_rule(pattern=["rm])', "default.rules:2:22: this string is never closed"],
  ['prefix_rule(pattern=["rm"], decision="never")', '"decision" must be'],
])("%s is an error", (text, message) => expect(() => codex(text)).toThrow(message));
