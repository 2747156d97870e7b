import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { machine, PROJECT } from "./machine";
import { inTerminal } from "./terminal";

const AGENTS = {
  ".claude/settings.json": { model: "x", permissions: { allow: ["Bash(mine:*)"] } },
  "app/.claude/settings.json": { permissions: { allow: ["Bash(ours:*)"], deny: ["Bash(ls -R:*)"] } },
  ".codex/rules/my own.rules": 'prefix_rule(pattern=["codex-tool"], decision="allow")',
  ".gemini/settings.json": {},
};
const answers = (box) => ["mine", "ours", "codex-tool", "ls -R", "ls", "cat .env"].map((line) => box.answer(line));

describe.runIf(process.platform === "linux")("pdp init, in a terminal", () => {
  test("imports and installs what the user accepts, and keeps their own rules out of the team's file", async () => {
    const box = machine(AGENTS);
    box.run("install", "gemini", "--observe");
    const terminal = inTerminal(box, "init");
    await terminal.answer("Import ~/.claude/settings.json (1 allow, 0 ask, 0 deny)?", "y");
    await terminal.answer("Import .claude/settings.json (1 allow, 0 ask, 1 deny)?", "y");
    await terminal.answer("my own.rules", "n");
    await terminal.answer("Install pdp for Claude Code?", "y");
    await terminal.answer("Install pdp for Codex", "n");
    expect((await terminal.end()).status).toBe(0);
    expect(answers(box)).toEqual(["allow", "allow", "ask", "deny", "allow", "deny"]);
    expect(box.read(PROJECT)).not.toContain("mine");
    expect(JSON.parse(box.read(".claude/settings.json"))).toMatchObject({ model: "x", hooks: { PreToolUse: [{}] } });
    expect(existsSync(box.path(".codex/hooks.json"))).toBe(false);
    expect(box.read(".gemini/settings.json")).toContain("--observe");
  });

  test("changes nothing when it is interrupted", async () => {
    const box = machine(AGENTS);
    const terminal = inTerminal(box, "init");
    await terminal.answer("Import ~/.claude", "y");
    await terminal.answer("Import .claude", "\x03");
    expect((await terminal.end()).status).toBe(1);
    expect(existsSync(box.path("app/.pdp"))).toBe(false);
  });
});

test("without a terminal it imports and installs nothing, and prints commands that do", () => {
  const box = machine({ ...AGENTS, ".gemini/policies/broken.toml": "[[rule" });
  const { status, stdout, stderr } = box.run("init");
  expect([status, stderr]).toEqual([0, expect.stringContaining("broken.toml")]);
  expect([box.answer("ours"), existsSync(box.path(".codex/hooks.json"))]).toEqual(["ask", false]);
  const script = stdout.match(/(?<=^ {2})pdp .*/gm).join("\n");
  const env = { HOME: box.home, PATH: box.pathWithPdp };
  expect(spawnSync("sh", ["-ec", script], { cwd: box.app, env }).status).toBe(0);
  expect(answers(box)).toEqual(["allow", "allow", "allow", "deny", "allow", "deny"]);
  expect(existsSync(box.path(".codex/hooks.json"))).toBe(true);
});

test("init --user names the allow of a project that it cancels, and a command that keeps it", () => {
  const box = machine({ [PROJECT]: { permission: { path: { ".env.test": "allow" }, bash: { tickets: "allow" } } } });
  box.run("trust");
  expect(box.answer("cat .env.test")).toBe("allow");
  const { stderr } = box.run("init", "--user");
  expect(stderr).toMatch(
    /^pdp: warning: this cancels the allow path ".env.test" .*: pdp allow --user path .env.test\n$/,
  );
  expect(box.answer("cat .env.test")).toBe("deny");
  box.run("allow", "--user", "path", ".env.test");
  expect(box.answer("cat .env.test")).toBe("allow");
});
