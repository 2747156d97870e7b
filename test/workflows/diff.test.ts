import fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { intersection } from "../../src/policy/match/intersection";
import { matches } from "../../src/policy/match/wildcard";
import { diffPolicies, isProven } from "../../src/workflows/diff";
import { MOST_RULES } from "../../src/workflows/diff/suspects";
import { CWD, policyFrom, world } from "../support";

vi.setConfig({ testTimeout: 120_000 });

const compare = (before, after) => diffPolicies(policyFrom(before), policyFrom(after), world, CWD);
const over = (preset, permission = {}, more = {}) => ({ extends: preset, permission, ...more });
const open = (permission, more = {}) => ({ permission: { "*": "allow", ...permission }, ...more });
const closed = (permission) => ({ permission: { "*": "ask", ...permission } });
const shown = ({ call, before, after }) =>
  `${before.verdict}>${after.verdict} ${call.input.command ?? `${call.tool} ${Object.values(call.input)}`.trim()}`;

describe("is proven", () => {
  test.each([
    ["a deny is added", over("balanced"), over("balanced", { path: { "data/*": "deny" }, bash: { "make *": "deny" } })],
    ["a host is denied", over("guard"), over("guard", { network: { "*.example.com": "deny" } })],
    [
      "an allow is removed",
      over("balanced", { bash: { "deploy *": "allow" }, mcp: { "db:*": "allow" } }),
      over("balanced"),
    ],
    ["an ask is added for a command", over("balanced"), over("balanced", { bash: { "git commit *": "ask" } })],
    ["a class asks", over("guard"), over("guard", { bash: { "@change": "ask", "@build": "ask" } })],
    ["a class is denied", over("balanced"), over("balanced", { bash: { "@install": "deny" } })],
    ["comments and layout change", '{"extends":"balanced"}', '// ours\n{ "extends": ["balanced"], "$comment": "x", }'],
    ["a deny grows", open({ path: { "secrets/prod/*": "deny" } }), open({ path: { "secrets/*": "deny" } })],
    [
      "a command's deny grows",
      open({ bash: { "git push --force *": "deny" } }),
      open({ bash: { "git push *": "deny" } }),
    ],
    [
      "an allow shrinks",
      closed({ network: { "*": "ask", "*.dev": "allow" } }),
      closed({ network: { "*": "ask", "*.a.dev:443": "allow" } }),
    ],
    [
      "a rule is split by direction",
      open({ path: { "*.env": "deny" } }),
      open({ path_read: { "*.env": "deny" }, path_write: { "*.env": "deny" } }),
    ],
    ["a setting tightens", over("balanced", {}, { unresolved: "allow" }), over("balanced", {}, { recursive: "deny" })],
    ["sandboxed becomes balanced", over("sandboxed"), over("balanced")],
  ])("when %s", (_, before, after) => {
    const diff = compare(before, after);
    expect([...diff.loosened.map(shown), ...diff.unproven]).toEqual([]);
  });

  test.each([
    ["bash", "git reset *", "git status *"],
    ["bash", "terraform destroy *", "ls *"],
    ["bash", "npm run deploy *", "npm run lint *"],
    ["network", "*.a.dev", "*.b.dev"],
    ["webfetch", "https://a.dev/*", "https://*.b.dev/*"],
    ["skill", "a-*", "b-*"],
  ])("when the %s rules %s and %s, which share nothing, change places", (surface, deny, allow) => {
    const diff = compare(
      closed({ [surface]: { [allow]: "allow", [deny]: "deny" } }),
      closed({ [surface]: { [deny]: "deny", [allow]: "allow" } }),
    );
    expect([isProven(diff), diff.assumed]).toEqual([true, []]);
  });

  test("with an assumption, when two path rules can meet only on a link", () => {
    const diff = compare(
      open({ path: { "*.md": "allow", "*.env": "deny" } }),
      open({ path: { "*.env": "deny", "*.md": "allow" } }),
    );
    expect([isProven(diff), diff.assumed.map(({ rules }) => rules.before.pattern)]).toEqual([true, ["*.env"]]);
  });
});

test.each([
  [over("balanced"), over("balanced", { path: { "~/.aws/*": "allow" } }), "deny>ask read ~/.aws/x"],
  [over("balanced"), over("balanced", { bash: { "terraform destroy *": "allow" } }), "ask>allow terraform destroy"],
  [over("balanced"), over("balanced", { bash: { "terraform *": "allow" } }), "ask>allow terraform destroy"],
  [over("balanced"), over("balanced", { bash: { "@publish": "allow" } }), "ask>allow npm publish"],
  [
    over("balanced"),
    over("balanced", { webfetch: { "https://a.dev/*": "allow" } }),
    "ask>allow webfetch https://a.dev/x",
  ],
  [over("balanced"), over("balanced", { env: { GH_TOKEN: "allow" } }), "ask>allow printenv GH_TOKEN"],
  [over("balanced"), over("balanced", {}, { yoloMode: true }), "ask>allow npm publish"],
  [over("balanced"), over("balanced", {}, { recursive: "allow" }), "ask>allow grep -r x ."],
  [
    over("balanced"),
    over("balanced", {}, { agents: { helper: { permission: { "Cron*": "allow" } } } }),
    "ask>allow Cronx",
  ],
  [
    open({ path: { "src/*": "allow", "*.env": "deny" } }),
    open({ path: { "*.env": "deny", "src/*": "allow" } }),
    "deny>allow read src/x.env",
  ],
  [
    open({ bash: { "git *": "allow", "git push *": "deny" } }),
    open({ bash: { "git push *": "deny", "git *": "allow" } }),
    "deny>allow git push --force origin x",
  ],
  [open({}), open({ bash: { "sudo *": "allow" } }), "ask>allow sudo"],
])("has an example for change %#", (before, after, example) => {
  const diff = compare(before, after);
  expect(diff.loosened.map(shown)).toContain(example);
  expect(diff.unproven).toEqual([]);
  expect(compare(after, before).tightened.length).toBeGreaterThan(0);
});

test.each([
  [{ "./ship.sh *": "deny" }, { "./ship.sh *": "deny", "bash *": "allow" }],
  [{ "bash src/*": "deny" }, { "bash *": "deny" }],
  [
    { "python3 src/probe *": "ask", "pro* *": "deny" },
    { "pro* *": "deny", "python3 src/probe *": "ask" },
  ],
])("a rule for a script holds under other programs, so %j to %j is not proven", (...versions) => {
  const [before, after] = versions.map((bash) => ({ permission: { "*": "allow", bash } }));
  expect(isProven(compare(before, after))).toBe(false);
});

test.each([
  ["balanced", "guard"],
  ["balanced", "readonly"],
  ["balanced@1", "balanced"],
])(
  "%s to %s is proven or has an example",
  (before, after) => {
    const diff = compare(over(before), over(after));
    expect(isProven(diff) || diff.loosened.length > 0).toBe(true);
  },
  60_000,
);

describe("is unproven", () => {
  test("for a key that it does not know", () => {
    expect(compare(open({}, { future: 1 }), open({}, { future: 2 })).unproven).toMatchObject([{ key: "future" }]);
  });

  test("past its limit", () => {
    const many = Object.fromEntries(Array.from({ length: MOST_RULES }, (_, index) => [`s${index}`, "deny"]));
    const { unproven } = compare(open({ skill: many }), open({ skill: { ...many, more: "deny" } }));
    expect(unproven).toMatchObject([{ key: "skill", reason: expect.stringContaining("2,000") }]);
  });
});

test("an intersection matches exactly what both patterns do", () => {
  const texts = (...units) => fc.string({ unit: fc.constantFrom(...units), maxLength: 5 });
  const pattern = texts("a", "b", " ", "*", "?");
  const property = fc.property(
    pattern,
    pattern,
    fc.array(texts("a", "b", " "), { minLength: 30, maxLength: 30 }),
    (one, other, subjects) => {
      const common = intersection(one, other);
      for (const text of subjects.filter(() => common && !common.some((each) => / \*$/.test(each))))
        expect(common.some((each) => matches(each, text))).toBe(matches(one, text) && matches(other, text));
      for (const text of subjects.filter((each) => common && matches(one, each) && matches(other, each)))
        expect(common.some((each) => matches(each, text))).toBe(true);
    },
  );
  fc.assert(property, { numRuns: 500 });
});
