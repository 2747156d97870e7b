import { describe, expect, test } from "vitest";
import { repository } from "../../git-support";
import { bash, worldWith } from "../../support";

const BALANCED = { extends: "balanced" };
const verdicts = (check, lines, options?) => lines.map((line) => check(line, options).verdict);

test.each([
  ["find src -type f -exec cp {} ~/.ssh/ \\;", "deny"],
  ["find src -exec cat ~/.ssh/{} \\;", "deny"],
  ["find src -name nothing -exec touch ~/.ssh/key-{} \\;", "deny"],
  ["find src -maxdepth 0 -exec cat {}/../.env \\;", "deny"],
  ["find src -type f | xargs -I{} cp {} /etc/", "ask"],
  ["find src -type f -exec cp {} .git/hooks/ \\;", "ask"],
  ["find api -maxdepth 0 -exec cp -r {} docs \\;", "ask"],
  ["find . -maxdepth 0 -exec sh -c 'find src -name main.ts -execdir cat {}/a \\;' \\;", "ask"],
  ["cd src; echo notes.txt | git hash-object --stdin-paths", "ask"],
  ["find src -type f -exec cp {} docs/ \\;", "allow"],
  ["find api -type f | xargs ls -l", "allow"],
  ["cp .env.example docs/.env", "ask"],
  ["cp .env.example .env", "deny"],
  ["cp README.md docs/.env", "deny"],
])("%s: %s", (line, verdict) => expect(bash(line, BALANCED).verdict).toBe(verdict));

test("a loop over unquoted names also gets the words that they are split into", () => {
  const world = worldWith({ files: ["app/docs/old notes.txt"] });
  expect(bash('for f in $(find docs -name "old*"); do cat "$f"; done', BALANCED, world).verdict).toBe("ask");
  expect(bash('find docs -name "old*" -exec cat {} +', BALANCED, world).verdict).toBe("allow");
});

describe("git", () => {
  test("does not stage or stash an ignored secret", () => {
    const { check } = repository({ unsaved: { ".env": "A=1" } });
    const stopped = ["git add -f .", "git add -f '.en*'", "git stash --all", "echo > .gitignore; git add -A"];
    expect(verdicts(check, stopped)).toEqual(stopped.map(() => "ask"));
    const passing = ["git add -A", "git add -f src", "git stash -u", "git add -f . ':!*.env'"];
    expect(verdicts(check, passing)).toEqual(passing.map(() => "allow"));
  }, 60_000);

  test("does not take away an untracked policy or hook", () => {
    const policy = { permission: { "*": "allow" } };
    for (const file of [".pdp/policy.json", ".claude/settings.json"]) {
      const { check } = repository({ unsaved: { [file]: "{}" } });
      for (const line of ["git stash -u", "git clean -fd"])
        expect(check(line, { policy }).message).toContain("self-protection");
      expect(check("git stash -u -- src", { policy }).verdict).toBe("allow");
    }
    expect(repository({ files: { ".pdp/policy.json": "{}" } }).check("git stash -u", { policy }).verdict).toBe("allow");
  }, 60_000);

  test("has files whose names count once they are joined to a path that is written", () => {
    const copy = (filter) => `find . ${filter} | xargs -I{} cp README.md /tmp/other/{}`;
    const trimmed = 'for f in $(find . -name HEAD); do touch "/tmp/other/${f#./}"; done';
    const lines = [copy("-name HEAD"), trimmed, copy("-name '*.md'"), "find . -name HEAD | xargs wc -l"];
    expect(verdicts(repository().check, lines)).toEqual(["ask", "ask", "allow", "allow"]);
  }, 60_000);

  test("does not start a project below the root unasked", () => {
    const lines = ["git init src", "cd src && git init", "mkdir src/.git", "git init", "git init /tmp/new"];
    expect(verdicts(repository().check, lines, { policy: "guard" })).toEqual(["ask", "ask", "ask", "allow", "allow"]);
  });
});

describe("a search", () => {
  const FIXTURES = { "test/prod.env": "x", "test/server.key": "x", "secrets/sample.txt": "x" };
  const GREP = { tool: "Grep", input: { pattern: "x" } };

  test("passes tracked fixtures under the presets, but not under a user's own rule", () => {
    const { check } = repository({ files: FIXTURES });
    expect(verdicts(check, ["grep -rn x .", GREP, "git ls-files | xargs wc -l", "cat test/prod.env"])).toEqual([
      "allow",
      "allow",
      "allow",
      "deny",
    ]);
    const policy = { extends: "balanced", permission: { path: { "*.key": "deny" } } };
    expect(check(GREP, { policy }).message).toContain("would reach ./test/server.key (");
    expect(check(GREP, { policy: "balanced@1" }).verdict).toBe("ask");
  }, 60_000);

  test("is told everything to leave out, and passes when it does", () => {
    const { check } = repository({ files: FIXTURES, unsaved: { ".env": "x", "api/.env.local": "x", "tls.pem": "x" } });
    const [, advice] = /leave them out with (.*)/.exec(check("grep -rn x .").message);
    expect(advice).toBe("--exclude=.env --exclude=.env.local --exclude=tls.pem");
    expect(check(`grep -rn x . ${advice}`).verdict).toBe("allow");
    const [, glob] = /with the glob (.*)/.exec(check(GREP).message);
    expect(check({ tool: "Grep", input: { pattern: "x", glob } }).verdict).toBe("allow");
  }, 60_000);

  test.each([
    ["the repository's own", "mkdir -p .git/info; echo tls.pem > .git/info/exclude"],
    ["the user's", "mkdir -p ~/.config/git; echo tls.pem > ~/.config/git/ignore"],
    ["the one in the user's settings", "echo tls.pem > ~/mine; git config --global core.excludesFile '~/mine'"],
  ])(
    "honours %s ignore file",
    (_, script) => {
      const { check, sh } = repository({ unsaved: { "tls.pem": "x" } });
      expect(check("rg x .").verdict).toBe("ask");
      sh(script);
      expect(verdicts(check, ["rg x .", "rg --no-ignore-vcs x ."])).toEqual(["allow", "ask"]);
    },
    30_000,
  );

  test("finds one secret among more files than a glob may list", () => {
    const files = Array.from({ length: 60_000 }, (_, index) => `app/huge/${index % 50}/${index}.ts`);
    expect(bash("grep -r x huge", BALANCED, worldWith({ files })).verdict).toBe("allow");
    const { deciding } = bash("grep -r x huge", BALANCED, worldWith({ files: [...files, "app/huge/7/id_rsa"] }));
    expect(deciding.subject).toBe("huge/7/id_rsa");
  }, 30_000);

  test.each(["src/a", "*/a", "s?c/*", "*a", "~/app/src/a", "./src/a", "*c/a*", "*/*"])(
    "meets the rule %s",
    (pattern) => {
      const policy = { permission: { "*": "allow", path: { [pattern]: "deny", ".": "allow", "./": "allow" } } };
      expect(bash("grep -r x .", policy, worldWith({ files: ["app/src/a"] })).verdict).toBe("ask");
    },
  );

  test("meets the catch-all in a folder that only itself is allowed", () => {
    const policy = { permission: { "*": "allow", path: { "*": "deny", src: "allow" } } };
    expect(bash("grep -r x src", policy).verdict).toBe("ask");
  });
});

describe("installed packages and build output", () => {
  const PACKAGE = ["test/key.pem", "test/.env", ".github/workflows/ci.yml"].map((file) => `node_modules/a/${file}`);
  const FILES = [...PACKAGE, "node_modules/.bin/a", "dist/.env"];
  const project = () => {
    const unsaved = Object.fromEntries(FILES.map((file) => [file, "x"]));
    return repository({ files: { ".gitignore": "node_modules\ndist\n", ".husky/pre-commit": "x" }, unsaved });
  };

  test("can be removed under the presets, whatever kinds of file they hold", () => {
    const lines = ["rm -rf node_modules dist", "find . -name node_modules -prune -exec rm -rf {} +"];
    const { check } = project();
    for (const policy of ["balanced", "guard"]) expect(verdicts(check, lines, { policy })).toEqual(["allow", "allow"]);
    const clone = worldWith({ files: ["/tmp/clone/.git/HEAD", "/tmp/clone/.env"] });
    expect(bash("rm -rf /tmp/clone", BALANCED, clone).verdict).toBe("allow");
  }, 60_000);

  test("are still held to a user's rules and a frozen preset's, and for anything but a removal", () => {
    const { check } = project();
    const own = { extends: "balanced", permission: { path: { "*.pem": "deny" } } };
    expect(check("rm -rf node_modules", { policy: own }).verdict).toBe("ask");
    expect(check("rm -rf dist", { policy: "guard@1" }).verdict).toBe("ask");
    const others = ["mv dist /tmp/moved", "grep -r x dist", "chmod -R +x node_modules", "rm -r .husky"];
    expect(verdicts(check, others)).toEqual(others.map(() => "ask"));
  }, 60_000);

  test("a package's test keys do not stop a search", () => {
    expect(verdicts(project().check, ["grep -r x node_modules/a", "cat node_modules/a/test/.env"])).toEqual([
      "allow",
      "deny",
    ]);
  }, 60_000);
});

test.each([
  ["find src -type f -exec touch {} +", "allow"],
  ["find . -name docs -exec touch {} +", "ask"],
  ["find . -name docs | xargs touch", "ask"],
  ["touch docs$(find src -name nothing)", "ask"],
  ['find src -type f -exec touch {} "$OTHER" \\;', "ask"],
])("a rule for a command is tried with each name from a walk: %s", (line, verdict) =>
  expect(bash(line, { permission: { "*": "allow", bash: { "touch docs": "deny" } } }).verdict).toBe(verdict),
);
