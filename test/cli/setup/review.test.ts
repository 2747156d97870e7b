import { existsSync, readdirSync, utimesSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { claudeCall, jsonLines } from "../../audit-support";
import { pdp } from "../../support";
import { machine, PROJECT, rules, USER } from "./machine";
import { inTerminal } from "./terminal";

const LOCAL = "app/.pdp/policy.local.json";
const COMMANDS = ["gh pr create --fill", "npm ci", "gh pr ready", "tickets sync", "gh pr comment 7 -b x", "npm ci"];
const onLinux = describe.runIf(process.platform === "linux");

function withTranscript(commands, files = {}) {
  const box = machine(files);
  const callsIn = (cwd, lines) => jsonLines(...lines.map((line, at) => claudeCall(`${cwd}${at}`, line, { cwd })));
  box.write(".claude/projects/app/s.jsonl", callsIn(box.app, commands));
  box.write(".claude/projects/other/s.jsonl", callsIn(box.path("other"), ["elsewhere run", "elsewhere run"]));
  return box;
}

/** Gemini cannot ask, so the hook blocks what needs approval. */
function gemini(box, command, session_id = "s1") {
  const payload = { hook_event_name: "BeforeTool", session_id, cwd: box.app, tool_name: "run_shell_command" };
  const input = JSON.stringify({ ...payload, tool_input: { command } });
  return JSON.parse(pdp(["hook"], { cwd: box.app, home: box.home, input }).stdout);
}

onLinux("pdp review, in a terminal", () => {
  test("groups this project's asks by rule, most frequent first, and one key allows, denies or skips", async () => {
    const box = withTranscript(COMMANDS);
    const terminal = inTerminal(box, "review");
    await terminal.answer('1 of 3: 3 asks for bash "gh pr @change"', "a");
    await terminal.answer('2 asks for bash "npm @install"', "s");
    await terminal.answer('1 ask for bash "tickets sync @execute"', "d");
    const { status, screen } = await terminal.end();
    expect(status).toBe(0);
    expect(screen).toMatch(/gh pr create --fill.*Also admits: any gh pr command that changes.*such as .*edit/s);
    expect(screen).not.toContain("elsewhere");
    expect(["gh pr edit 1", "npm ci", "tickets sync"].map((line) => box.answer(line))).toEqual([
      "allow",
      "ask",
      "deny",
    ]);
  });

  test.each(["q", "\x03"])("stops at %j, and keeps the answers so far", async (key) => {
    const box = withTranscript(COMMANDS);
    const terminal = inTerminal(box, "review");
    await terminal.answer("gh pr @change", "a");
    await terminal.answer("npm @install", key);
    await terminal.end();
    expect([box.answer("gh pr ready"), box.answer("npm ci")]).toEqual(["allow", "ask"]);
  });

  test("approves a blocked call for one retry in its own session, and shows it as text", async () => {
    const box = machine();
    const command = "terraform destroy # \x1b[2J";
    expect(gemini(box, command).reason).toContain("once: pdp review");
    const terminal = inTerminal(box, "review");
    await terminal.answer("terraform destroy", "a");
    expect((await terminal.end()).output).not.toContain("\x1b[2J");
    const retries = [[command, "s2"], ["terraform destroy -auto-approve"], [command], [command]];
    expect(retries.map((retry) => gemini(box, ...retry).decision)).toEqual(["deny", "deny", undefined, "deny"]);
  });

  test.each([
    ["a deny", (box) => box.write(USER, rules({ "terraform *": "deny" }, { extends: "balanced" }))],
    [
      "time",
      (box) => {
        const folder = box.path(".local/state/pdp/blocked");
        for (const name of readdirSync(folder)) utimesSync(`${folder}/${name}`, new Date(0), new Date(0));
      },
    ],
  ])("an approval gives way to %s", async (_, change) => {
    const box = machine();
    gemini(box, "terraform destroy");
    const terminal = inTerminal(box, "review");
    await terminal.answer("terraform destroy", "a");
    await terminal.end();
    change(box);
    expect(gemini(box, "terraform destroy").decision).toBe("deny");
  });
});

test("pdp review needs a terminal, and an agent may not run it", () => {
  const box = machine({ [USER]: { permission: "allow" } });
  expect(box.run("review")).toMatchObject({ status: 1, stderr: expect.stringContaining("needs a terminal") });
  for (const line of ["pdp review", "echo a | script -c 'pdp review' /dev/null"])
    expect(box.judge(line).deciding.cause, line).toBe("protection");
});

describe("pdp suggest with no arguments", () => {
  const patterns = (box) => JSON.parse(box.run("suggest", "--json").stdout).rules.map(({ pattern }) => pattern);

  test("reads this project's transcripts, or the decision log once that has its calls", () => {
    const box = withTranscript(COMMANDS, { [USER]: { extends: "balanced", log: true } });
    expect(patterns(box)).toEqual(["gh pr @change", "npm @install"]);
    for (const line of ["pnpm install", "pnpm install"]) gemini(box, line);
    expect(patterns(box)).toEqual(["pnpm @install"]);
  });

  test("counts the calls made in the project's worktrees", () => {
    const box = machine();
    box.write("other/.git", `gitdir: ${box.app}/.git/worktrees/other`);
    box.write("app/.git/worktrees/other/gitdir", box.path("other/.git"));
    const calls = ["a", "b"].map((id) => claudeCall(id, "npm ci", { cwd: box.path("other") }));
    box.write(".claude/projects/other/s.jsonl", jsonLines(...calls));
    expect(patterns(box)).toEqual(["npm @install"]);
  });

  test("says where it looked when there is nothing", () => {
    expect(machine().run("suggest")).toMatchObject({ status: 1, stderr: expect.stringContaining("decision log") });
  });
});

describe("one person's paths", () => {
  const twice = (...lines) => [...lines, ...lines];

  test("go in the local file, and the other rules in the project's", () => {
    const box = withTranscript(twice("cat /home/ann/notes/a.md", "npm ci"));
    box.run("init");
    box.run("suggest", "--write");
    expect(box.read(PROJECT)).toContain("npm @install");
    expect(box.read(PROJECT)).not.toContain("notes");
    expect(box.read(LOCAL)).toContain("/home/ann/notes/*");
    expect(box.answer("cat /home/ann/notes/b.md")).toBe("allow");
  });

  test("stay out of a shared file that --policy names", () => {
    const box = withTranscript(twice("cat /home/ann/notes/a.md", "npm ci"), {
      "app/team.json": { extends: "balanced" },
    });
    expect(box.run("suggest", "--write", "--policy", "team.json").stderr).toContain("left out 1 rule");
    expect([box.read("app/team.json").includes("notes"), existsSync(box.path(LOCAL))]).toEqual([false, false]);
  });

  test("make no rule among a team's calls, unless several people use them", () => {
    const calls = [
      ...twice(
        { command: "cat ~/notes/a.md", cwd: "/home/ann/app" },
        { command: "cat /home/bob/x/a", cwd: "/home/ann/app" },
      ),
      ...["ann", "bob"].map((name) => ({ command: "cat ~/sdk/a.h", cwd: `/home/${name}/app` })),
    ];
    const { stdout } = machine({ "app/calls.jsonl": jsonLines(...calls) }).run("suggest", "calls.jsonl", "--json");
    expect(JSON.parse(stdout)).toMatchObject({
      rules: [{ pattern: "~/sdk/*", personal: false }],
      summary: { left: { personal: 4 } },
    });
  });
});
