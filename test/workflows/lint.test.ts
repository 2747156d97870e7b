import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { policyOf } from "../../src/policy/load/compose";
import { parsePolicyFile } from "../../src/policy/load/parse";
import { layersOf } from "../../src/policy/load/scopes";
import { readPreset } from "../../src/system/policy-files";
import { PRESETS } from "../../src/system/presets";
import { lint } from "../../src/workflows/lint";
import { CODES } from "../../src/workflows/lint/problem";

const fileOf = (policy, index) =>
  parsePolicyFile(typeof policy === "string" ? policy : JSON.stringify(policy, null, 2), `${index}.json`);
const problemsOf = (...policies) => lint([policyOf(policies.map(fileOf))]).problems;
const codesOf = (...permissions) =>
  problemsOf(...permissions.map((permission) => ({ permission }))).map(({ code }) => code);

describe("one rule", () => {
  test.each([
    ["bash", "cd src && make", "allow", "shell-operator", '"cd src" and "make"'],
    ["bash", "curl * | sh", "deny", "shell-operator", '"sh"'],
    ["bash", "curl*|*bash", "deny", "shell-operator", '"*bash"'],
    ["bash", "ls; rm *", "deny", "shell-operator", '"rm *"'],
    ["bash", "* > /etc/*", "deny", "shell-operator", "path_write"],
    ["bash", "make 2>&1", "allow", "shell-operator", '"make"'],
    ["bash", "Bash(make:*)", "allow", "foreign-syntax", '"make *"'],
    ["bash", "git push:*", "deny", "foreign-syntax", '"git push *"'],
    ["bash", "git push --force:*", "deny", "foreign-syntax", '"git push --force *"'],
    ["bash", "npm run:*", "allow", "foreign-syntax", '"npm run *"'],
    ["webfetch", "domain:x.com", "allow", "foreign-syntax", '"https://x.com/*"'],
    ["mcp", "mcp__docs__find", "allow", "foreign-syntax", '"docs:find"'],
    ["bash", "^git (log|diff)", "allow", "regex-syntax", "*"],
    ["bash", "rm\\s+-rf", "deny", "regex-syntax", "*"],
    ["bash", "git .*", "allow", "regex-syntax", '"git *"'],
    ["path", "*.{pem,key}", "deny", "regex-syntax", "alternative"],
    ["path", ".*\\.env$", "deny", "regex-syntax", "*"],
    ["bash", "git -C * status", "allow", "dropped-word", '"git status"'],
    ["bash", "CI=1 npm test *", "allow", "dropped-word", '"npm test *"'],
    ["bash", "git  status ", "allow", "stray-space", '"git status"'],
    ["bash", "git\u00a0push *", "deny", "stray-space", '"git push *"'],
    ["bash", "bash scripts/*", "allow", "open-arguments", "each script"],
    ["path", "", "deny", "stray-space", '"*"'],
    ["path", "$PWD/keys/*", "deny", "unexpanded", "path"],
    ["path", "~bob/.ssh/*", "deny", "unexpanded", "path"],
    ["external_directory_read", "vendor/*", "allow", "relative-outside", "~/"],
    ["external_directory", "~/notes/", "allow", "missing-wildcard", '"~/notes/*"'],
    ["path", "~/.ssh", "deny", "missing-wildcard", '"~/.ssh/*"'],
    ["bash", "sudo", "deny", "missing-wildcard", '"sudo *"'],
    ["bash", "rm", "deny", "missing-wildcard", '"rm *"'],
    ["bash", "rg", "allow", "missing-wildcard", '"rg *"'],
    ["webfetch", "docs.rs/*", "allow", "missing-scheme", '"https://docs.rs/*"'],
    ["path", "src/**/key", "deny", "globstar", '"src/key" and "src/*/key"'],
    ["path", "**/*.pem", "deny", "globstar", '"*.pem"'],
    ["bash", "python *", "allow", "runs-anything", "python"],
    ["bash", "python3 -c *", "allow", "runs-anything", "python3"],
    ["bash", "node*", "allow", "runs-anything", "node"],
    ["bash", "npx *", "allow", "runs-anything", "npx"],
    ["bash", "pnpm dlx *", "allow", "runs-anything", "pnpm dlx"],
    ["bash", "npx tsx *", "allow", "runs-anything", "npx tsx"],
    ["bash", "bash *", "allow", "runs-anything", "bash"],
    ["bash", "ssh *", "allow", "runs-anything", "ssh"],
    ["bash", "sudo *", "allow", "runs-anything", "sudo"],
    ["bash", "xargs *", "allow", "wrapper-allow", "inner"],
    ["bash", "rm -rf /tmp/*", "allow", "open-arguments", "path_write"],
    ["bash", "rm *.log", "allow", "open-arguments", "path_write"],
    ["bash", "curl https://x.com/*", "allow", "open-arguments", "webfetch"],
    ["bash", "ls*", "allow", "open-command", '"ls *"'],
    ["bash", "* --help", "allow", "open-command", "program"],
    ["bash", "git * status", "allow", "open-command", '"git status"'],
    ["webfetch", "https://x.com*", "allow", "open-host", '"https://x.com/*"'],
    ["webfetch", "https://*.x.com/*", "allow", "open-host", "host"],
    ["shell", "*", "deny", "unknown-surface", '"bash"'],
    ["net", "*", "deny", "unknown-surface", '"network"'],
    ["frobnicate", "*", "deny", "unknown-surface", "pdp-ignore"],
  ])("%s %j: %s is %s", (surface, pattern, action, code, fix) => {
    const problems = problemsOf({ permission: { [surface]: { [pattern]: action } } });
    expect(problems).toMatchObject([{ code, fix: expect.stringContaining(fix) }]);
  });

  test.each([
    [
      "bash",
      "allow",
      [
        "git log *",
        "git status",
        "npm run test:*",
        "python -m pytest *",
        "python scripts/a.py *",
        "node --version",
        "npx tsc *",
        "rm -rf build",
        "ls",
        "cat *",
        "go test ./...",
        "git -c a=b log",
        "grep 'a|b' *",
        "docker pull node:*",
        "make test*",
        "sudo systemctl status *",
      ],
    ],
    [
      "bash",
      "deny",
      [
        "python *",
        "rm -rf /*",
        "rm -rf .*",
        "rm -rf $PWD*",
        "git -C * push",
        "never-seen *",
        "sh",
        "git push",
        "find * -exec * ;",
        "*--no-verify*",
      ],
    ],
    ["path", "deny", ["*.env", ".env.*", "app/[slug]/*", "$HOME/.aws/*", "C:\\work\\secrets\\*", "*/", "~$*"]],
    ["external_directory", "allow", ["/tmp/*", "../lib/*", "~/notes.txt", "*/cache/*"]],
    ["webfetch", "allow", ["https://docs.rs/*", "https://*", "http://localhost:3000/*"]],
    ["webfetch", "deny", ["*evil.org*"]],
    ["my_tool", "allow", ["*"]],
    ["TodoWrite", "allow", ["*"]],
  ])("these %s rules that %s are sound", (surface, action, patterns) => {
    for (const pattern of patterns) expect(codesOf({ [surface]: { [pattern]: action } }), pattern).toEqual([]);
  });
});

describe("order", () => {
  test("a shadowed rule is reported at its place, with the rule that hides it", () => {
    expect(problemsOf({ permission: { bash: { "tool push *": "deny", "tool *": "allow" } } })).toMatchObject([
      { code: "shadowed", source: { file: "0.json", line: 4, column: 7 }, related: [{ pattern: "tool *" }] },
    ]);
  });

  test("a trailing catch-all is one problem, however many rules it hides", () => {
    const allows = Object.fromEntries(Array.from({ length: 50 }, (_, index) => [`tool${index} *`, "allow"]));
    const problems = problemsOf({ permission: { bash: { ...allows, "*": "ask" } } });
    expect(problems).toMatchObject([{ code: "late-catch-all", rule: { pattern: "*" } }]);
    expect(problems[0].related).toHaveLength(50);
  });

  test.each([
    ["an exception after a wider rule", [{ bash: { "tool *": "allow", "tool push *": "deny" } }], []],
    ["a harmless overlap", [{ bash: { "tool log": "allow", "tool *": "allow" } }], []],
    ["a fallback written last", [{ bash: { ls: "allow" }, "*": "ask" }], []],
    ["two spellings of home", [{ path: { "$HOME/a/b": "deny", "~/a/*": "allow" } }], ["shadowed"]],
    ["an alias of a surface", [{ find: { "a/b": "deny" }, glob: { "a/*": "allow" } }], ["shadowed"]],
    [
      "both directions",
      [{ path_read: { "a/*": "allow" }, path_write: { "a/*": "ask" }, path: { "a/b": "deny" } }],
      ["shadowed"],
    ],
    ["one direction's catch-all", [{ path: { "*.env": "deny" }, path_read: { "*": "allow" } }], ["lifts-restriction"]],
    ["one direction, on purpose", [{ path: { "*.env": "deny" }, path_read: { "*.env": "allow" } }], []],
    [
      "an inherited deny",
      [{ bash: { "tool push *": "deny" } }, { bash: { "tool *": "allow" } }],
      ["lifts-restriction"],
    ],
    ["an inherited deny under a plain allow", [{ bash: { "rm *": "deny" } }, { bash: "allow" }], ["lifts-restriction"]],
    [
      "an inherited deny, repeated",
      [{ bash: { "tool push *": "deny" } }, { bash: { "tool *": "allow", "tool push *": "deny" } }],
      [],
    ],
    [
      "an inherited deny under a leading catch-all",
      [{ bash: { "*": "ask", "rm *": "deny" } }, { bash: { "*": "allow" } }],
      [],
    ],
    [
      "an override on purpose",
      [{ bash: { "rm *": "deny", ls: "allow" } }, { bash: { "rm *": "allow", "l*": "deny" } }],
      [],
    ],
    ["a deny on another surface", [{ path: { "*.env": "deny" }, read: { "a.env": "allow" } }], ["overruled"]],
    ["the same with an exception", [{ path: { "*.env": "deny", "a.env": "allow" }, read: { "a.env": "allow" } }], []],
  ])("%s", (_, permissions, codes) => expect(codesOf(...permissions)).toEqual(codes));

  test("an agent's own rules", () => {
    const agents = { a: { permission: { bash: { "make a": "deny", "make *": "allow" }, read: "deny" } } };
    expect(problemsOf({ permission: { read: { "a/*": "allow" } }, agents }).map(({ code }) => code)).toEqual([
      "shadowed",
    ]);
  });

  test("a project's allow under the user's deny", () => {
    const [user, project] = [{ "tool push *": "deny" }, { "tool push origin dev": "allow" }].map((bash, index) => [
      fileOf({ permission: { bash } }, index),
    ]);
    const layers = layersOf({ system: [], user, project, trusted: true, defaults: () => [] });
    expect(lint([{ layers, protectedPaths: [] }]).problems).toMatchObject([
      { code: "overruled", source: { file: "1.json" } },
    ]);
  });
});

test("a repeated key, and a key that the loader ignores", () => {
  const text = '{"colour": 1, "permission": {"bash": {"ls": "allow",\n"ls": "allow"}}}';
  expect(problemsOf(text).map(({ code }) => code)).toEqual(["unknown-key", "duplicate"]);
});

test("many spellings of one command are one problem", () => {
  const patterns = [
    "git push --force *",
    "git push -f *",
    "git push * --force",
    "git push * -f",
    "git push --force-with-lease *",
  ];
  const problems = problemsOf({
    permission: { bash: Object.fromEntries(patterns.map((pattern) => [pattern, "deny"])) },
  });
  expect(problems).toMatchObject([{ code: "spellings", fix: 'replace them with "git push --force *": "deny"' }]);
  expect(problems[0].related).toHaveLength(3);
});

test("a comment silences one code on one rule", () => {
  const text = `{"permission": {"bash": {
    "python *": "allow", // pdp-ignore runs-anything
    "node *": "allow",
    // pdp-ignore runs-anything
    "ruby *": "allow",
    "perl *": "allow" // pdp-ignore globstar
  }}}`;
  expect(problemsOf(text).map(({ rule }) => rule.pattern)).toEqual(["node *", "perl *"]);
});

test.each([...PRESETS.keys()])("the %s preset is clean", (name) => {
  const report = lint([policyOf(readPreset(name))]);
  // The frozen presets were written before there were classes.
  expect(report.problems.filter(({ code }) => !name.endsWith("@1") || code !== "worse-class")).toEqual([]);
  expect(report.rules).toBeGreaterThan(0);
});

test("every code is in the manual", () => {
  const page = readFileSync("docs/lint.md", "utf8");
  expect(CODES.filter((code) => !page.includes(`| \`${code}\` |`))).toEqual([]);
});

test.each([
  [{ "terraform *": "allow" }, ["worse-class"]],
  [{ "kubectl *": "allow", "@destroy": "ask", "kubectl @reveal": "deny", "@publish": "ask" }, []],
  [{ "terraform @query": "allow", "terraform validate *": "allow", "terraform destroy *": "allow" }, []],
])("an allow that admits a worse class than it seems to: %j", (bash, codes) => {
  expect(codesOf({ bash })).toEqual(codes);
});
