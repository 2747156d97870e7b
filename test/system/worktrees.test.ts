import { join } from "node:path";
import { expect, test } from "vitest";
import { repository } from "../git-support";
import { pdp } from "../support";

/** The scratch home lies in a temp folder, so the presets' allow for those is taken back. */
const STRICT = { permission: { "*": "allow", path: { "private/*": "deny" }, external_directory: "ask" } };
const WORKTREES = "git worktree add -q ../second; git worktree add -q .claude/worktrees/w";
const verdicts = (check, lines, options?) => lines.map((line) => check(line, options).verdict);

test("worktrees are inside for each other, with root-relative rules in each", () => {
  const { check, home, cwd } = repository({ setUp: WORKTREES });
  const [second, nested] = [join(home, "second"), join(cwd, ".claude/worktrees/w")];
  for (const from of [cwd, second, nested]) {
    for (const top of [cwd, second, nested]) {
      const lines = [`cd ${top} && touch src/a.ts`, `cat ${top}/private/x`, `echo > ${top}/.codex/hooks.json`];
      expect(verdicts(check, lines, { policy: STRICT, from }), `${from} to ${top}`).toEqual(["allow", "deny", "ask"]);
    }
  }
  const named = { permission: { "*": "allow", external_directory: { "~/second/*": "deny" } } };
  expect(check("cat ../second/README.md", { policy: named }).verdict).toBe("deny");
}, 30_000);

test("git's record and the worktree must point at each other", () => {
  const forged = `mkdir ../claims ../claimed .git/worktrees/c; cp ../second/.git ../claims; echo ~/claimed/.git > .git/worktrees/c/gitdir`;
  const { check, home } = repository({ setUp: `${WORKTREES}; ${forged}` });
  expect(verdicts(check, ["cat ../claims/a", "cat ../claimed/a"], { policy: STRICT })).toEqual(["ask", "ask"]);
  expect(check("cat ../app/README.md", { policy: STRICT, from: join(home, "claims") }).verdict).toBe("ask");
});

test("a worktree that the line adds is part of the project", () => {
  const { check } = repository();
  const boundary = (line, policy) =>
    check(line, { policy })
      .findings.filter(({ surface }) => surface.startsWith("external"))
      .map(({ verdict }) => verdict);
  const line = "git worktree add ../x -b x && cd ../x && touch a && npm test";
  expect(check(line).verdict).toBe("allow");
  expect(boundary(line, STRICT)).toEqual(["ask"]);
  expect(check("git worktree add ../x && cd ../x && cat private/a", { policy: STRICT }).verdict).toBe("deny");
});

test("one trust holds in every worktree, until it is revoked in any", () => {
  const policy = { extends: "balanced", permission: { bash: { "deploy *": "allow" } } };
  const { check, home, cwd, write } = repository({ files: { ".pdp/policy.json": policy }, setUp: WORKTREES });
  const from = join(home, "second");
  const both = () => [check("deploy").verdict, check("deploy", { from }).verdict];
  expect(both()).toEqual(["ask", "ask"]);
  expect(pdp(["trust"], { cwd, home }).status).toBe(0);
  expect(both()).toEqual(["allow", "allow"]);
  write({ ".pdp/policy.json": { permission: { "*": "allow" } } }, from);
  expect(both()).toEqual(["allow", "ask"]);
  pdp(["trust", "--revoke"], { cwd: from, home });
  expect(both()).toEqual(["ask", "ask"]);
}, 30_000);

test.each(["policy.json", "policy.local.json"])(
  "a worktree without its own has the main checkout's %s",
  (name) => {
    const policy = { permission: { path: { "private/*": "deny" } } };
    const { check, home } = repository({ unsaved: { [`.pdp/${name}`]: policy }, setUp: WORKTREES });
    const from = join(home, "second");
    expect(check("cat private/a", { from }).verdict).toBe("deny");
    pdp(["trust"], { cwd: from, home });
    expect(pdp(["allow", "bash", "deploy *"], { cwd: from, home }).status).toBe(0);
    expect([...verdicts(check, ["deploy", "cat private/a"], { from }), check("deploy").verdict]).toEqual([
      "allow",
      "deny",
      "allow",
    ]);
  },
  30_000,
);

test("folders that the user added to the host's workspace are inside, unless they have a policy", () => {
  const settings = { permissions: { additionalDirectories: ["../lib", "~/guarded"] } };
  const { check, home, cwd, write } = repository({ unsaved: { ".claude/settings.local.json": settings } });
  write({ "lib/a": "", "other/a": "", "guarded/.pdp/policy.json": "{}", "strict.json": STRICT }, home);
  const hook = (command) => {
    const input = JSON.stringify({
      hook_event_name: "PreToolUse",
      session_id: "s",
      cwd,
      tool_name: "Bash",
      tool_input: { command },
    });
    const { stdout } = pdp(["hook", "--policy", join(home, "strict.json")], { cwd, home, input });
    return JSON.parse(stdout || "{}").hookSpecificOutput?.permissionDecision ?? "allow";
  };
  const lines = ["cat ../lib/a", "cat ../lib/private/a", "cat ../other/a", "cat ../guarded/a"];
  expect(lines.map(hook)).toEqual(["allow", "deny", "ask", "ask"]);

  const cursor = {
    hook_event_name: "beforeShellExecution",
    command: "cat ../other/a",
    workspace_roots: [cwd, join(home, "other")],
  };
  expect(check(cursor, { policy: STRICT }).verdict).toBe("allow");
}, 30_000);

test("git may remove another worktree with its settings, and nothing else may", () => {
  const { check, home } = repository({ files: { ".codex/hooks.json": "{}" }, setUp: WORKTREES });
  expect(check("git worktree remove ../second").verdict).toBe("allow");
  for (const line of ["mv ../second /tmp/moved", "git -C ../second rm -r .", "git worktree remove ."])
    expect(check(line).message, line).toContain("self-protection");
  expect(check("git worktree remove .", { from: join(home, "second") }).message).toContain("self-protection");
}, 30_000);
