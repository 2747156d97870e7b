import { describe, expect, test } from "vitest";
import { compose } from "../../src/policy/load/compose";
import { addRules } from "../../src/policy/load/edit";
import { parsePolicyFile } from "../../src/policy/load/parse";
import { matches } from "../../src/policy/match/wildcard";

const add = (text, pattern, surface = "bash", options = {}) => addRules(text, [{ surface, pattern }], options);
const policy = (permission) => JSON.stringify({ permission }, null, 2);
const answer = (texts, subject, surface = "bash") =>
  compose({ files: texts.map((text) => parsePolicyFile(text, "policy.json")), holds: "all" })
    .rulesFor(surface)
    .findLast((rule) => matches(rule.pattern, subject))?.action;

describe("the layout", () => {
  test.each([
    [
      "a comment stays with its line",
      '{"permission": {"bash": {\n  "a": "ask" // why\n}}}',
      '{"permission": {"bash": {\n  "a": "ask", // why\n  "x": "allow"\n}}}',
    ],
    [
      "trailing commas, tabs, CRLF and a byte order mark stay",
      '\ufeff{"permission": {"bash": {\r\n\t"a": "ask",\r\n}}}\r\n',
      '\ufeff{"permission": {"bash": {\r\n\t"a": "ask",\r\n\t"x": "allow",\r\n}}}\r\n',
    ],
    [
      "a map on one line stays on it",
      '{"permission": {"bash": { "a": "ask" }}}',
      '{"permission": {"bash": { "a": "ask", "x": "allow" }}}',
    ],
    [
      "a map that holds only comments keeps them",
      '{\n  "permission": {\n    "bash": {\n      // "a": "ask",\n    }\n  }\n}',
      '{\n  "permission": {\n    "bash": {\n      // "a": "ask",\n      "x": "allow"\n    }\n  }\n}',
    ],
    ["missing objects are made", "{}\n", `${policy({ bash: { x: "allow" } })}\n`],
  ])("%s", (_name, before, after) => expect(add(before, "x")).toBe(after));

  test("a rule that is there is not added again", () => {
    const once = add("{}", "make *");
    expect(add(once, "make *")).toBe(once);
  });

  test.each(['say "hi" \\ $& \n', "__proto__", "10", "_comment"])("%j stays text", (pattern) => {
    expect(answer([add(policy({ bash: { "*": "ask" } }), pattern)], pattern)).toBe("allow");
  });

  test("a broken file is an error with its place", () => {
    expect(() => add('{\n"permission": [] }', "x", "bash", { file: "p.json" })).toThrow("p.json:2:");
  });
});

describe("the place", () => {
  test("is after a rule that would hide it", () => {
    const text = add(policy({ bash: { "git push": "allow", "git *": "ask" } }), "git push");
    expect(answer([text], "git push")).toBe("allow");
    expect(text.match(/"git push"/g)).toHaveLength(1);
  });

  test("is before the exceptions to it", () => {
    const text = add(policy({ bash: { "*": "ask", "git push *": "ask", "* --force": "deny" } }), "git *");
    expect(["git log", "git push", "git gc --force"].map((line) => answer([text], line))).toEqual([
      "allow",
      "ask",
      "deny",
    ]);
  });

  test("is that of the same pattern, when nothing hides it", () => {
    expect(add(policy({ bash: { a: "ask", b: "deny" } }), "a")).toBe(policy({ bash: { a: "allow", b: "deny" } }));
  });

  test("is never under a wildcard key, which would allow it on other surfaces", () => {
    const text = add(policy({ "*": "ask", "ba*": { "make *": "ask" } }), "make test");
    expect([answer([text], "make test"), answer([text], "make test", "batch")]).toEqual(["allow", "ask"]);
  });

  test("is under an alias of the surface", () => {
    expect(add(policy({ glob: { a: "ask" } }), "b", "find")).toBe(policy({ glob: { a: "ask", b: "allow" } }));
  });

  test("a plain action still overrides what it inherits", () => {
    const base = policy({ write: { "src/*": "allow" } });
    const text = add(policy({ write: { action: "deny", reason: "Frozen" } }), "docs/*", "write");
    expect([answer([base, text], "src/a", "write"), answer([base, text], "docs/a", "write")]).toEqual([
      "deny",
      "allow",
    ]);
    expect(text).toContain("Frozen");
  });

  test("with nothing inherited, a plain action becomes the catch-all", () => {
    const text = add(policy({ bash: "ask" }), "x", "bash", { inherits: false });
    expect(text).toBe(policy({ bash: { "*": "ask", x: "allow" } }));
  });

  test("one action for everything becomes the fallback", () => {
    expect(JSON.parse(add(policy("deny"), "x"))).toEqual({ permission: { "*": "deny", bash: { x: "allow" } } });
  });
});
