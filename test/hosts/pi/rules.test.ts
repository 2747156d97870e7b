import { expect, test } from "vitest";
import { imported } from "../../workflows/import/support";

const AGENT = `---
description: Reviews: never writes
permission:
  write: deny
  bash:
    *: deny
    git *: allow
    "git push *": { action: ask, reason: Look first }
    7: allow
  path:
    *.env: deny
---
permission: allow
`;

test.each([
  ["LF", AGENT],
  ["CRLF", AGENT.replaceAll("\n", "\r\n")],
])("an agent's frontmatter with %s becomes that agent's rules", (_, text) => {
  const { bash, write, read, judge } = imported(text, "agents/reviewer.md");
  expect([write("a", "reviewer"), read("a.env", "reviewer"), bash("make", "reviewer")]).toEqual([
    "deny",
    "deny",
    "deny",
  ]);
  expect([bash("git log", "reviewer"), bash("7", "reviewer"), bash("git log")]).toEqual(["allow", "allow", "ask"]);
  expect(judge("bash", { command: "git push" }, { agent: "reviewer" }).deciding.rule.reason).toBe("Look first");
});

test("the older grouping under tools, skills and special", () => {
  const text =
    "---\nname: a\npermission:\n  bash:\n    ls: allow\n  tools:\n    bash: deny\n    read: allow\n  special:\n    external_directory: deny\n---";
  const { bash, read } = imported(text, "a.md");
  expect([bash("ls", "a"), bash("pwd", "a"), read("a", "a"), read("/etc/hosts", "a")]).toEqual([
    "allow",
    "deny",
    "allow",
    "deny",
  ]);
});

test.each([
  ["---\npermission:\n  bash: nope\n---", 'a.md:3:3: "bash" must be'],
  ["---\npermission: [\n---", /^a.md:\d+:\d+: /],
  ["---\npermission: allow\n", "no frontmatter"],
])("%j is an error", (text, message) => expect(() => imported(text, "a.md")).toThrow(message));

test("a fallback written last, and a map's catch-all, keep their meaning", () => {
  const { text, bash } = imported(
    '---\npermission:\n  bash:\n    "rm *": deny\n  read:\n    "*": allow\n  "*": allow\n---',
    "a.md",
  );
  expect([bash("rm a", "a"), bash("ls", "a")]).toEqual(["deny", "allow"]);
  expect(text).toContain('"read": {');
});
