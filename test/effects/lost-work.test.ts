import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { virtualWorld } from "../../src";
import { repository } from "../git-support";
import { bash, HOME, pdp } from "../support";

const GUARD = { policy: "guard" };
const DIRTY = { "src/a.ts": "changed", "notes/idea.md": "new", "dist/out.js": "x", "data/app.sqlite": "x" };

function expectVerdicts(check, expected) {
  const found = Object.keys(expected).map((line) => [line, check(line, GUARD).verdict]);
  expect(Object.fromEntries(found)).toEqual(expected);
}

test("a clean repository loses nothing", () => {
  expectVerdicts(repository({ unsaved: { "dist/out.js": "x" } }).check, {
    "git reset --hard": "allow",
    "git checkout -- . && git clean -fdx": "allow",
    "rm -rf src dist": "allow",
    "find . -name '*.ts' -delete": "allow",
    "git stash clear": "allow",
    "sed -i s/x/y/ src/a.ts; npm test; git checkout src/a.ts": "allow",
    "rm -rf .": "ask",
    "find . -type f -delete": "ask",
    "rm -rf ~/Documents": "ask",
    'rm -rf "$X"': "ask",
    "GIT_DIR=../other/.git git reset --hard": "ask",
    "git --work-tree=.. checkout -f": "ask",
    "ssh build git reset --hard": "ask",
  });
}, 60_000);

test("only what takes unsaved work stops, and the message names it", () => {
  const { check } = repository({ unsaved: DIRTY });
  expectVerdicts(check, {
    "git reset --hard": "ask",
    "git checkout :/": "ask",
    "git restore README.md": "allow",
    "git -C src checkout a.ts": "ask",
    "git diff | git apply -R": "ask",
    "git clean -fd": "ask",
    "git clean -fd src": "allow",
    "git clean -f": "allow",
    "cd notes && git clean -f": "ask",
    "git rm -r src": "allow",
    "rm -rf data": "ask",
    "rm -rf dist /tmp/scratch": "allow",
    "rm notes/idea.md": "allow",
    "rm notes/*.md": "ask",
    "trash notes": "allow",
    "rsync -a --delete dist/ notes": "ask",
    "rsync -a --delete dist notes": "allow",
  });
  expect(check("rm -r notes src", GUARD).message).toContain(
    "loses work that no commit keeps, in src/a.ts, notes/idea.md",
  );
}, 60_000);

test("earlier commands of the line count", () => {
  expectVerdicts(repository({ unsaved: DIRTY }).check, {
    "git add -A && git commit -m wip && git reset --hard && rm -r notes": "allow",
    "git add -A && git commit -m wip; git reset --hard": "ask",
    "git add -A && git commit --dry-run && git reset --hard": "ask",
    "git add -A && git commit -m wip && git reset --hard HEAD~1": "ask",
    "git commit -am wip || exit 1; git reset --hard": "allow",
    "git stash && git checkout .": "allow",
    "git stash && git clean -fd": "ask",
    "git stash && git stash drop": "ask",
    "git stash && git stash pop && git checkout .": "ask",
    "mkdir x && echo a > x/f && rm -r x": "allow",
    "mv notes /tmp/old && rm -rf /tmp/old": "ask",
    "mv dist /tmp/old && rm -rf /tmp/old": "allow",
    'W=$(mktemp -d); cd "$W" && rm -rf ./*': "ask",
    'W=$(mktemp -d) && cd "$W" && rm -rf ./*': "allow",
  });
}, 60_000);

test("commits count when no other ref keeps them", () => {
  const setUp = "git branch merged; git checkout -qb topic; git commit -qm more --allow-empty; git checkout -q main";
  const { check } = repository({ setUp });
  expectVerdicts(check, {
    "git branch -D merged": "allow",
    "git branch -D topic": "ask",
    "git checkout -B topic": "ask",
    "git checkout topic && git reset --hard main": "ask",
  });
  expect(check("git branch -D topic", GUARD).message).toContain("drops 1 commit that no other branch");
}, 60_000);

test("branches that one command deletes do not keep each other's commits", () => {
  const setUp = "git checkout -qb topic; git commit -qm more --allow-empty; git branch twin; git checkout -q main";
  expectVerdicts(repository({ setUp }).check, { "git branch -D topic": "allow", "git branch -D topic twin": "ask" });
}, 60_000);

test("a file that was only renamed is no loss, and one that was also changed is", () => {
  const files = { "src/a.ts": "one\ntwo\nthree\nfour\n" };
  const resetAfter = (more) =>
    repository({ files, setUp: `git mv src/a.ts src/c.ts; ${more}` }).check("git reset --hard");
  const changes = [":", "echo five >> src/c.ts", "echo five >> src/c.ts; git add -A", "echo y > src/b.ts"];
  expect(changes.map((more) => resetAfter(more).verdict)).toEqual(["allow", "ask", "ask", "ask"]);
}, 60_000);

test("changes that git was told not to look at are lost by a stash and by an unforced removal", () => {
  const setUp = "git update-index --assume-unchanged src/a.ts; echo y > src/a.ts";
  const lines = { "git stash": "ask", "git rm -r src": "ask", "git stash push README.md": "allow" };
  expectVerdicts(repository({ setUp }).check, lines);
  expect(repository({ setUp }).check("mkdir new && cd new && git rm ../src/a.ts").verdict).toBe("ask");
  const sparse = repository({ setUp: "git sparse-checkout set docs" });
  expectVerdicts(sparse.check, { "git stash": "allow", "git reset --hard": "allow" });
}, 60_000);

test("an ignored file is lost when a branch that tracks one of its name is checked out", () => {
  const setUp = `git branch plain; git checkout -qb tracks; mkdir data; echo x > data/db; git add -f data; git commit -qm db
    git checkout -q main; mkdir -p data; echo y > data/db`;
  const lines = { "git checkout tracks": "ask", "git switch -c new tracks": "ask", "git switch plain": "allow" };
  expectVerdicts(repository({ setUp }).check, lines);
}, 60_000);

test("a push with no refspec meets the rules for the current branch", () => {
  expectVerdicts(repository().check, {
    "git push --force": "deny",
    "git push -f origin HEAD": "deny",
    'git push -f origin "$(git branch --show-current)"': "deny",
    "git checkout -b topic && git push --force": "ask",
    "git push": "allow",
  });
});

describe("asking git", () => {
  test("runs nothing that the repository configures, and leaves the index alone", () => {
    const { cwd, home, check, sh } = repository({ files: { ".gitattributes": "*.ts filter=a\n*.md filter=b\n" } });
    sh(`
      printf '#!/bin/sh\\ntouch ${home}/ran\\ncat\\n' > ../probe; chmod +x ../probe
      for key in core.fsmonitor filter.a.clean filter.b.process core.pager diff.external; do git config $key ${home}/probe; done
      git config filter.a.required true
      mkdir -p .git/hooks; cp ../probe .git/hooks/post-index-change
      printf y > src/a.ts; printf y > README.md; touch src/b.ts`);
    const written = statSync(join(cwd, ".git/index")).mtimeMs;
    expect(check("git reset --hard", GUARD).message).toContain("in README.md, src/a.ts (");
    expect(existsSync(join(home, "ran"))).toBe(false);
    expect(statSync(join(cwd, ".git/index")).mtimeMs).toBe(written);
    sh("git config --unset filter.b.process; git status < /dev/null");
    expect(existsSync(join(home, "ran"))).toBe(true);
  });

  test("works while git holds its lock", () => {
    expect(repository({ setUp: "touch .git/index.lock" }).check("git reset --hard", GUARD).verdict).toBe("allow");
  });

  test.each([
    ["its index is damaged", "echo x > .git/index"],
    ["a filter cannot be switched off", "git config 'filter.a=b.clean' cat"],
    ["it keeps its files elsewhere", "git config core.worktree ../.."],
    ["git does not answer in time", "mkfifo ../pipe; git config include.path ../../pipe"],
  ])(
    "cannot tell when %s",
    (_, setUp) => {
      expect(repository({ setUp }).check("git reset --hard", GUARD).message).toContain("pdp cannot tell");
    },
    30_000,
  );

  test("happens only for a command that can lose work, and never through the project's own git", () => {
    const { cwd, home, sh } = repository();
    sh(
      `for bin in bin ../bin; do mkdir $bin; printf '#!/bin/sh\\necho '$bin' >> ${home}/ran\\nexit 1' > $bin/git; chmod +x $bin/git; done`,
    );
    const check = (line) => pdp(["check", line], { cwd, home, env: { PATH: `${cwd}/bin:${home}/bin` } });
    check("git status && git add src/a.ts && git commit -m x && git checkout -b topic && git push; rm src/b.ts");
    expect(existsSync(join(home, "ran"))).toBe(false);
    check("git reset --hard");
    expect(sh("sort -u ../ran")).toBe("../bin\n");
  }, 30_000);
});

test.each([
  ["git reset --hard", "ask"],
  ["rm -rf src", "ask"],
  ["rm -rf dist node_modules", "allow"],
])("with no disk, %s is %s and marked as needing one", (line, verdict) => {
  expect(bash(line, { extends: "guard" }, virtualWorld({ home: HOME }))).toMatchObject({ verdict, needsDisk: true });
});

test("with no repository, every tree is a loss", () => {
  expect(bash("rm -rf build", { extends: "guard" }).deciding.consequence.says).toContain("no repository keeps");
});
