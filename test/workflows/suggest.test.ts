import { expect, test } from "vitest";
import { toCall } from "../../src/hosts/tools";
import { maskSecrets } from "../../src/report/secrets";
import { Suggester } from "../../src/workflows/suggest";
import { CWD, policyFrom, world } from "../support";

function suggest(calls, permission = {}, { most = 20, least = 2, ...rest } = {}) {
  const suggester = new Suggester(policyFrom({ permission, ...rest }), maskSecrets);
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
  const result = suggest([...twice("make lint"), "go test ./a", "go test ./b", "go test -v ./c", "once only", "ls"], {
    bash: { ls: "allow" },
  });
  expect(result).toMatchObject({ calls: 7, prompts: 6, saved: 5, left: { rare: 1 } });
  expect(result.rules).toMatchObject([
    { surface: "bash", pattern: "go test *", saves: 3 },
    { surface: "bash", pattern: "make lint", saves: 2 },
  ]);
});

test.each([
  [twice("go test ./..."), ["go test ./..."]],
  [["gh pr view 1", "gh pr view 2", "gh pr list", "gh issue list"], ["gh pr view *"]],
  [["npm run build", "npm run lint", "npm run test"], []],
  [["jq .a x.json", "jq .b x.json"], ["jq *"]],
  [["python3 tools/gen.py 1", "python3 tools/gen.py 2"], ["python3 tools/gen.py *"]],
  [["python3 -m pytest a.py", "python3 -m pytest b.py"], ["python3 -m pytest *"]],
  [["timeout 5 go vet ./a", "timeout 9 go vet ./b"], ["go vet *"]],
  [["git add README", "git add a.ts", "git add b.ts"], ["git add *"]],
  [["cd src", "cd docs"], ["cd *"]],
  [twice("mytool 'a*'"), []],
])("%j generalises only on evidence", (commands, expected) => expect(patterns(commands)).toEqual(expected));

test("a call is saved only when all its asks are lifted", () => {
  expect(suggest(twice("make lint && rm -rf build"))).toMatchObject({ rules: [], saved: 0, left: { unsafe: 2 } });
  expect(suggest(twice("make lint && make docs"))).toMatchObject({ rules: [{ saves: 2 }, { saves: 2 }], saved: 2 });
  expect(suggest(twice("make lint && make docs"), {}, { most: 1 })).toMatchObject({ rules: [], saved: 0 });
});

test.each([
  "python -c 'print(N)'",
  "python aN.py",
  "node -e N",
  "bash /tmp/N.sh",
  "npx toolN",
  "npx tsx N.ts",
  "npx rimraf N",
  "mytool run box -- N",
  "gh pr comment N",
  "gh pr edit N --body-file a",
  "docker compose -f N.yml down",
  "go run ./N",
  "ssh hostN",
  "sudo make N",
  "rm fileN",
  "dd if=N of=b",
  "kill N",
  "chmod N a",
  "sed -i s/a/N/ a",
  "find dirN -name a",
  "git push origin bN",
  "git reset --hard HEAD~N",
  "git clean -fd aN/",
  "git branch -D bN/",
  "git checkout -- N.ts",
  "gh pr merge N",
  "gh api repos/N",
  "kubectl delete pod/N",
  "terraform destroy -target=N",
  "docker run -it image:N",
  "npm install @a/N",
  "curl https://x.com/N",
  "PATH=/tmp/N go test",
  "git -c core.pager=N log",
  "unknown-tool --N",
  "pdp allow bash N",
])("%s is never allowed wholesale", (line) => {
  expect(patterns(["1", "2", "3"].map((number) => line.replace("N", number)))).toEqual([]);
});

test.each([
  "rm -rf build",
  "python -c 'print(1)'",
  "git push",
  "sudo make",
  "echo a > .pdp/policy.json",
  'make "$X"',
  "mytool --token abc123 x",
  "mytool ghp_0123456789abcdefghij",
])("%s gets no rule, however often it is seen", (line) => expect(patterns(twice(line, line))).toEqual([]));

test("a secret reaches neither a pattern nor an example", () => {
  const { rules } = suggest(["mytool login --password hunter2", "mytool login --password hunter3"]);
  expect(rules).toMatchObject([{ pattern: "mytool login *" }]);
  expect(JSON.stringify(rules)).not.toContain("hunter");
});

test.each([
  ["git commit --no-verify *", "deny"],
  ["git commit --amend *", "ask"],
  ["*--no-verify*", "deny"],
  ["git * -n *", "deny"],
  ["git --no-verify commit", "deny"],
])("no rule overrides %s, though no call met it", (pattern, action) => {
  const calls = ["git commit -m a", "git commit -m b"];
  expect(patterns(calls, { bash: { "git push *": "deny" } })).toEqual(["git commit *"]);
  expect(patterns(calls, { bash: { [pattern]: action } })).toEqual([]);
});

test("no rule overrides a deny that holds for options in any order, or for one agent", () => {
  const calls = ["git fetch origin -q", "git fetch origin -v"];
  expect(patterns(calls, { bash: { "git fetch --prune *": "deny" } })).toEqual([]);
  expect(patterns(calls, {}, { agents: { a: { permission: { bash: { "*": "deny", ls: "allow" } } } } })).toEqual([]);
});

test("no rule covers a call that was denied", () => {
  const permission = { path: { "*.env": "deny" } };
  expect(patterns(["cat a", "cat b"], permission)).toEqual(["cat *"]);
  expect(patterns(["cat a", "cat b", "cat .env"], permission)).toEqual([]);
});

test("what an ask rule names keeps asking", () => {
  expect(suggest(twice("make lint"), { bash: { "make *": "ask" } })).toMatchObject({ rules: [], left: { askRule: 2 } });
});

test("a folder is allowed once three of its entries are needed", () => {
  const permission = { read: "allow" };
  expect(suggest(reads("~/lib/x/a", "~/lib/x/b", "~/lib/x/c"), permission).rules).toMatchObject([
    { surface: "external_directory_read", pattern: "~/lib/x/*", saves: 3 },
  ]);
  expect(patterns(reads("~/lib/a", "~/lib/a", "~/lib/b"), permission)).toEqual(["~/lib/a"]);
  for (const folder of ["~", "/etc", "~/.ssh", "~/.config", "~/.claude"]) {
    expect(patterns(reads(`${folder}/a`, `${folder}/b`, `${folder}/c`), permission), folder).toEqual([]);
  }
  const edits = ["src/a", "src/b", "src/c"].map((path) => ["edit", { path }]);
  expect(patterns(edits)).toEqual(["src/*"]);
  expect(patterns(edits, { edit: { "*.lock": "deny" } })).toEqual([]);
  expect(patterns(edits, { edit: { [`${CWD}/src/gen/*`]: "deny" } })).toEqual([]);
  expect(patterns(twice(["write", { path: "~/.bashrc" }]))).toEqual([]);
});

test("sites and tools", () => {
  const calls = [
    ["WebFetch", { url: "https://docs.rs/a" }],
    ["WebFetch", { url: "https://docs.rs/b?c" }],
    ...twice(["mcp__docs__find", {}], ["mcp__db__drop_table", {}], ["TodoWrite", {}], ["WebSearch", { query: "a" }]),
  ];
  expect(
    suggest(calls)
      .rules.map(({ surface, pattern }) => `${surface} ${pattern}`)
      .sort(),
  ).toEqual(["TodoWrite *", "mcp docs:find", "webfetch https://docs.rs/*", "websearch *"]);
});
