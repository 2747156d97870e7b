import { expect, test } from "vitest";
import { toCall } from "../../src/hosts/tools";
import { maskSecrets } from "../../src/report/secrets";
import { Suggester } from "../../src/workflows/suggest";
import { CWD, policyFrom, world } from "../support";

function suggest(calls, permission = {}, { most = 20, least = 2, ...rest } = {}) {
  const suggester = new Suggester(policyFrom({ extends: "balanced", permission, ...rest }), maskSecrets);
  for (const call of calls) {
    const [tool, input] = typeof call === "string" ? ["bash", { command: call }] : call;
    suggester.add(toCall(tool, input, { cwd: CWD }), world);
  }
  return suggester.finish({ most, least });
}

const patterns = (...args) => suggest(...args).rules.map(({ pattern }) => pattern);
const twice = (...calls) => [...calls, ...calls];
const reads = (...paths) => paths.map((path) => ["read", { path }]);

test("rules are ranked by the prompts they save", () => {
  const calls = [...twice("npm ci"), "tickets sync a", "tickets sync b", "tickets sync -v c", "once only", "ls"];
  const result = suggest(calls);
  expect(result).toMatchObject({ calls: 7, prompts: 6, saved: 5, left: { rare: 1 } });
  expect(result.rules).toMatchObject([
    {
      surface: "bash",
      pattern: "tickets sync @execute",
      saves: 3,
      examples: expect.arrayContaining(["tickets sync a"]),
    },
    { surface: "bash", pattern: "npm @install", saves: 2, examples: expect.arrayContaining(["npm ci"]) },
  ]);
});

test("a policy without classes gets the same kind of rule", () => {
  const calls = ["go test ./a", "timeout 9 go test ./b", "gh pr view 1", "gh pr list"];
  expect(patterns(calls, {}, { extends: [] })).toEqual(["go test @build", "gh pr @query"]);
});

test("a call is saved only when all its asks are lifted", () => {
  expect(suggest(twice("npm ci && terraform destroy"))).toMatchObject({ rules: [], saved: 0, left: { unsafe: 2 } });
  expect(suggest(twice("npm ci && tickets sync"))).toMatchObject({ rules: [{ saves: 2 }, { saves: 2 }], saved: 2 });
  expect(suggest(twice("npm ci && tickets sync"), {}, { most: 1 })).toMatchObject({ rules: [], saved: 0 });
});

test.each([
  "ruby -e 'puts(N)'",
  "ruby aN.rb",
  "npx toolN",
  "npx tsx N.ts",
  "ssh hostN",
  "sudo make N",
  "kubectl delete pod/N",
  "terraform destroy -target=N",
  "npm install @a/N",
  "PATH=/tmp/N go test",
  "pdp allow bash N",
])("%s is never allowed wholesale", (line) => {
  expect(patterns(["1", "2", "3"].map((number) => line.replace("N", number)))).toEqual([]);
});

test.each([
  "kubectl delete namespace web",
  "gh auth token",
  "ruby -e 'puts(1)'",
  "sudo make",
  "echo a > .pdp/policy.json",
  'mytool "$X"',
  "npm install ghp_0123456789abcdefghij",
])("%s gets no rule, however often it is seen", (line) => expect(patterns(twice(line, line))).toEqual([]));

test("a secret reaches neither a pattern nor an example", () => {
  const { rules } = suggest(["mytool login --password hunter2", "mytool login --password hunter3"]);
  expect(rules).toMatchObject([{ pattern: "mytool login @execute" }]);
  expect(JSON.stringify(rules)).not.toContain("hunter");
});

test.each([
  ["gh pr comment --editor *", "deny"],
  ["gh pr create *", "ask"],
  ["*--editor*", "deny"],
  ["gh * -e *", "deny"],
  ["gh --editor pr", "deny"],
  ["gh pr merge @change", "deny"],
])("no rule overrides %s, though no call met it", (pattern, action) => {
  const calls = ["gh pr comment 1 -b a", "gh pr comment 2 -b b"];
  expect(patterns(calls, { bash: { "gh issue *": "deny" } })).toEqual(["gh pr @change"]);
  expect(patterns(calls, { bash: { [pattern]: action } })).toEqual([]);
});

test("no rule overrides a deny for one agent", () => {
  const agents = { a: { permission: { bash: { "*": "deny", ls: "allow" } } } };
  expect(patterns(["tickets sync a", "tickets sync b"], {}, { agents })).toEqual([]);
});

test("what an ask rule names keeps asking", () => {
  expect(suggest(twice("make lint"), { bash: { "make *": "ask" } })).toMatchObject({ rules: [], left: { askRule: 2 } });
});

test("a neighbouring project is allowed whole, and a folder of unrelated things never", () => {
  expect(suggest(reads("~/lib/x/a", "~/lib/y/b")).rules).toMatchObject([
    { surface: "external_directory_read", pattern: "~/lib/*", saves: 2 },
  ]);
  for (const folder of ["/etc", "~/Documents", "~/.config", "~/.claude"])
    expect(patterns(reads(`${folder}/a`, `${folder}/b`, `${folder}/c`)), folder).toEqual([]);
  expect(patterns(reads("~/a.txt", "~/b.txt"))).toEqual([]);
  const edits = ["src/a", "src/b", "src/c"].map((path) => ["edit", { path }]);
  expect(patterns(edits, { edit: "ask" })).toEqual(["src/*"]);
  expect(patterns(edits, { edit: { "*": "ask", "*.lock": "deny" } })).toEqual([]);
  expect(patterns(edits, { edit: { "*": "ask", [`${CWD}/src/gen/*`]: "deny" } })).toEqual([]);
  expect(patterns(twice(["write", { path: "~/.bashrc" }]))).toEqual([]);
});

test("sites and tools", () => {
  const calls = [
    ["WebFetch", { url: "https://docs.rs/a" }],
    ["WebFetch", { url: "https://docs.rs/b?c" }],
    ...twice(["mcp__docs__find", {}], ["mcp__db__drop_table", {}], ["WebSearch", { query: "a" }]),
  ];
  const rulesUnder = (base) =>
    suggest(calls, {}, { extends: base })
      .rules.map(({ surface, pattern }) => `${surface} ${pattern}`)
      .sort();
  expect(rulesUnder("balanced")).toEqual(["mcp docs:find", "network_read docs.rs", "websearch *"]);
  expect(rulesUnder("balanced@1")).toEqual(["mcp docs:find", "webfetch https://docs.rs/*", "websearch *"]);
});
