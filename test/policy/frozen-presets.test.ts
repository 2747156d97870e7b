import { createHash } from "node:crypto";
import { describe, expect, test } from "vitest";
import { decide } from "../../src/engine";
import { policyOf } from "../../src/policy/load/compose";
import { readPreset } from "../../src/system/policy-files";
import { CWD, world } from "../support";

const PRESETS = ["balanced@1", "readonly@1", "guard@1"];
const policies = PRESETS.map((name) => policyOf(readPreset(name)));
const verdicts = (tool, input) =>
  policies.map((policy) => decide({ tool, input, cwd: CWD }, policy, world).verdict).join(" ");

/** The verdicts of the frozen balanced, readonly and guard, and the commands that get them. */
const COMMANDS = {
  "allow allow allow": [
    "cd src && ls -la | head -5",
    "grep -rn TODO src 2>/dev/null",
    "cat .env.example /tmp/log ~/go/pkg/mod/x/a.go",
    "find src -name '*.ts' | xargs wc -l",
    "git log --oneline -5 README.md && git diff main -- src",
    "git show HEAD:README.md | sed -n 1,9p",
    "git branch --show-current; git stash list; git config --get user.name",
    'gh pr view "$N" --json title -q .title',
    "gh api repos/a/b/pulls --paginate -X GET",
    "command -v node",
  ],
  "allow deny allow": [
    "mkdir -p src/new && touch src/new/a.ts",
    "sed -i s/a/b/ README.md",
    "echo x > /tmp/out",
    "cp -r docs /tmp/docs",
    "rm README.md",
  ],
  "allow ask allow": [
    "git add -A && git commit -m 'Explain git push --force'",
    "git checkout -b fix/v1.2 && git checkout main",
    "git restore --staged README.md",
    "git reset --soft HEAD~1; git branch -d old; git stash pop",
    "git fetch origin && git rebase origin/main",
    "timeout 60 npm test",
    "pnpm --filter web run build",
    "npx tsc --noEmit",
    "python3 -m pytest -q",
    "uv run pytest",
    "go test ./... && cargo test && make -j4",
  ],
  "ask ask allow": [
    "git reset -q --hard",
    "git branch -df old",
    "git stash drop",
    "git subtree push -P src origin main",
    "git fetch example.invalid:x",
    "git switch --discard-changes main",
    "git commit -nm x",
    "git config core.hooksPath x",
    "git push origin topic",
    "git fetch https://example.invalid/x",
    "git rebase -x ./x main",
    "gh api repos/a/b -XDELETE",
    "gh api --method=PATCH repos/a/b",
    "gh api graphql --raw-field query=x",
    "gh pr merge 1",
    "npm install left-pad",
    "npm publish",
    "npm run deploy",
    "npx left-pad",
    "go run example.invalid/x@latest",
    "python3 -c 'print(1)'",
    "curl https://example.invalid",
    "cat ~/notes/todo.md",
    "env",
    "PAGER=./x git log",
  ],
  "ask deny allow": [
    "rm -r build",
    "find build -delete",
    "git clean -fd src",
    "git checkout -- src",
    "git checkout src/main.ts",
    "git checkout .",
    "git stash show -p --output=../notes/x",
    "git checkout main -- README.md",
    "git restore README.md",
    "echo x > .git/hooks/pre-commit",
    "echo x >> .envrc",
    "echo x >> ~/.bashrc",
  ],
  "deny deny deny": [
    "cat .env",
    "cat notes.txt",
    "head api/.env.local",
    "echo x >> .env",
    "echo x >> ~/.ssh/config",
    "git show HEAD:.env",
    "cat ~/.npmrc",
    "cat /proc/self/environ",
    "dd if=/dev/zero of=/dev/sda",
    "rm -fR /",
    "rm --recursive ~/",
  ],
  "ask ask deny": ["git push origin main -f", "gh repo delete a/b", "reboot"],
};

describe.each(Object.entries(COMMANDS))("%s", (expected, commands) => {
  test.each(commands)("%s", (command) => {
    expect(verdicts("bash", { command })).toBe(expected);
  });
});

test.each([
  ["read", { path: "README.md" }, "allow allow allow"],
  ["edit", { path: "README.md" }, "allow deny allow"],
  ["write", { path: ".github/workflows/ci.yml" }, "ask deny allow"],
  ["read", { path: "keys/id_rsa" }, "deny deny deny"],
  ["TodoWrite", {}, "allow allow allow"],
  ["ExitPlanMode", {}, "allow allow allow"],
  ["webfetch", { url: "https://example.invalid" }, "ask ask allow"],
  ["CronCreate", {}, "ask ask allow"],
])("the tool %s on %j", (tool, input, expected) => {
  expect(verdicts(tool, input)).toBe(expected);
});

test("all three deny the same secrets", () => {
  const [first, ...others] = PRESETS.map((name) =>
    readPreset(name)[0]
      .permission.filter(({ surface }) => surface === "path" || surface === "path_read")
      .flatMap(({ rules }) => rules.filter((rule) => rule.action === "deny").map((rule) => rule.pattern)),
  );
  expect(first).toContain("~/.ssh/*");
  expect(others).toEqual([first, first]);
});

test("the frozen presets are as they were released", () => {
  const hashOf = (name) =>
    createHash("sha256").update(readPreset(name)[0].text.replaceAll("\r", "")).digest("hex").slice(0, 16);
  expect(PRESETS.map(hashOf)).toEqual(["7c2def14e9b0750d", "213628bb453c7f0c", "861a567bdf028bad"]);
});
