import fc from "fast-check";
import { stringify } from "smol-toml";
import { expect, test } from "vitest";
import { translateRegex } from "../../../src/hosts/gemini/regex";
import { matches } from "../../../src/policy/match/wildcard";
import { imported } from "../../workflows/import/support";

const gemini = (...rule) => imported(stringify({ rule }), "policy.toml");
const shell = (fields, decision, priority) => ({ toolName: "run_shell_command", ...fields, decision, priority });

test("the highest priority wins, not the strictest, and a tie is strict", () => {
  const { bash, changes } = gemini(
    shell({ commandPrefix: ["git status", "git log"] }, "allow", 200),
    shell({ commandPrefix: "git" }, "deny", 100),
    shell({ commandPrefix: "make install" }, "ask_user", 5),
    shell({ commandPrefix: "make" }, "allow", 5),
  );
  const verdicts = {
    "git log -1": "allow",
    "git push": "deny",
    "git logs": "deny",
    gitk: "ask",
    make: "allow",
    "make install": "ask",
    "make > out": "ask",
  };
  for (const [line, verdict] of Object.entries(verdicts)) expect(bash(line), line).toBe(verdict);
  expect(changes).toEqual([]);
});

test("a rule for every tool takes its place among the others", () => {
  const { bash, read, write } = gemini(
    shell({ commandPrefix: "ls" }, "allow", 1),
    { toolName: "*", decision: "deny", priority: 2 },
    { toolName: ["write_file"], decision: "allow", priority: 3 },
  );
  expect([bash("ls"), read("a"), write("a")]).toEqual(["deny", "deny", "allow"]);
});

test("regular expressions", () => {
  const { bash, changes } = gemini(
    shell({ commandRegex: "npm (test|run\\s+lint)( .*)?$" }, "allow", 1),
    shell({ commandRegex: "git .*" }, "allow", 1),
    shell({ commandRegex: "git push \\S+ main" }, "deny", 2),
    shell({ commandRegex: "make \\w+" }, "allow", 1),
  );
  const verdicts = {
    "npm test": "allow",
    "npm run lint a": "allow",
    "npm tests": "ask",
    "git push a main": "deny",
    "git push a dev": "allow",
    "make a": "ask",
  };
  for (const [line, verdict] of Object.entries(verdicts)) expect(bash(line), line).toBe(verdict);
  expect(changes.map((change) => change.split(" ")[0])).toEqual(["widened", "dropped"]);
});

test("a translated regular expression matches no more for an allow, and no less for a deny", () => {
  const piece = fc.tuple(
    fc.constantFrom("a", "b", ".", "\\.", "[ab]", "[^a]", "\\w", "(a|bb)", "(?:a.|)", "\\?"),
    fc.constantFrom("", "", "*", "+", "?", "{2}"),
  );
  const regexes = fc
    .tuple(fc.array(piece, { minLength: 1, maxLength: 4 }), fc.constantFrom("", "$", "\\b", "|b"))
    .map(([pieces, end]) => pieces.flat().join("") + end);
  const texts = fc.array(fc.string({ unit: fc.constantFrom("a", "b", ".", "c", "?"), minLength: 1, maxLength: 5 }), {
    minLength: 20,
    maxLength: 20,
  });
  fc.assert(
    fc.property(regexes, texts, (regex, lines) => {
      const [less, more] = [translateRegex(regex, "allow"), translateRegex(regex, "deny")];
      for (const line of lines) {
        const native = new RegExp(`^${regex}`).test(line);
        const [allowed, denied] = [less, more].map(({ patterns }) =>
          patterns.some((pattern) => matches(pattern, line)),
        );
        expect(allowed, line).toBe(less.exact ? native : allowed && native);
        expect(denied, line).toBe(more.exact ? native : denied || native);
      }
    }),
    { numRuns: 300 },
  );
});

test("a condition that pdp cannot test drops an allow and widens the others", () => {
  const { write, edit, fetch, bash } = gemini(
    { toolName: "write_file", argsPattern: "docs/", decision: "allow", priority: 1 },
    { toolName: "replace", modes: ["autoEdit"], decision: "allow", priority: 1 },
    { toolName: "web_fetch", argsPattern: "x\\.com", decision: "deny", priority: 1 },
    shell({ commandPrefix: "rm" }, "deny", 1),
    shell({ interactive: true }, "ask_user", 9),
  );
  expect([write("docs/a"), edit("a"), fetch("https://x.com/"), bash("rm a")]).toEqual(["ask", "ask", "deny", "deny"]);
});

test("MCP names, messages and subagents", () => {
  const { call, judge, bash } = gemini(
    { mcpName: "docs", toolName: "*", decision: "allow", priority: 1 },
    { toolName: "mcp_*_wipe_all", decision: "deny", priority: 2, denyMessage: "No" },
    shell({ commandPrefix: "git", subagent: "helper" }, "allow", 1),
    shell({ commandPrefix: "git push" }, "deny", 2),
  );
  expect([call("mcp__docs__find", {}), call("mcp__db__find", {})]).toEqual(["allow", "ask"]);
  expect(judge("mcp__docs__wipe_all", {}).deciding.rule).toMatchObject({ action: "deny", reason: "No" });
  expect([bash("git log"), bash("git log", "helper"), bash("git push", "helper")]).toEqual(["ask", "allow", "deny"]);
});

test("a command that only a subagent may run still asks before it writes through >", () => {
  const { bash } = gemini(shell({ commandPrefix: "git", subagent: "docs" }, "allow", 1));
  expect([bash("git log", "docs"), bash("git log > a", "docs")]).toEqual(["allow", "ask"]);
});

test("a subagent's widened ask does not lift a shared deny", () => {
  const { bash } = gemini(
    shell({ commandPrefix: "rm" }, "deny", 1),
    shell({ interactive: true, subagent: "docs" }, "ask_user", 9),
  );
  expect([bash("rm a", "docs"), bash("ls", "docs")]).toEqual(["deny", "ask"]);
});

test("broken files are errors with their place", () => {
  expect(() => imported("[[rule]]\ntoolName = \n", "a.toml")).toThrow(/^a.toml:2:\d+: /);
  expect(() => imported('\n[[rule]]\ndecision = "ask"', "a.toml")).toThrow('a.toml:2:1: "decision" must be');
});
