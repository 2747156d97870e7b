import { symlinkSync } from "node:fs";
import { resolve } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { machine, PROJECT, USER } from "../cli/setup/machine";

const OPEN = { permission: "allow", yoloMode: true, extends: "../../team.json" };
const open = () =>
  machine({ [USER]: OPEN, "team.json": {}, [PROJECT]: {}, "app/.claude/settings.json": {}, "app/src/a": "" });

const GUARDED = `
  .pdp/policy.json .pdp/new src/.pdp/policy.json .pi/extensions/pi-permission-system/config.json
  /etc/pdp/policy.json ~/.config/pdp/policy.json ~/team.json ~/.pi/agent/extensions/pi-permission-system/config.json
  ~/.local/state/pdp/trust/x.json ~/.local/state/pdp/approvals/session-x.jsonl
  ~/.claude/settings.json .claude/settings.local.json /etc/claude-code/managed-settings.json
  ~/.codex/hooks.json ~/.codex/config.toml .codex/config.toml /etc/codex/requirements.toml
  ~/.gemini/settings.json .gemini/settings.json /etc/gemini-cli/settings.json
  ~/.copilot/hooks/pdp.json .github/hooks/x.json .github/copilot/settings.json ~/.cursor/hooks.json .cursor/hooks.json
  ~/.config/opencode/plugins/pdp.js .opencode/plugin/x.ts opencode.json ~/.pi/agent/extensions/pdp.ts .pi/settings.json
  ${resolve("bin/pdp.js")} ${resolve("dist/hook.js")} ${resolve("package.json")}`
  .trim()
  .split(/\s+/);

describe.each([
  ["the scopes", () => ({})],
  ["--policy", (box) => ({ files: [box.path(USER)] })],
])("under %s, with everything allowed", (_name, optionsFor) => {
  test("a write to a guarded place asks, and a read does not", () => {
    const box = open();
    const answers = (line) => GUARDED.map((file) => [file, box.answer(`${line} ${file}`, optionsFor(box))]);
    expect(answers("echo x >")).toEqual(GUARDED.map((file) => [file, "ask"]));
    expect(answers("cat")).toEqual(GUARDED.map((file) => [file, "allow"]));
  });
});

test.each([
  "rm -rf .pdp",
  "rm -rf .claude",
  "mv .claude elsewhere",
  "mv ~/.config ~/old",
  "cp src/a .claude/settings.json",
  "cd .pdp && sed -i s/a/b/ policy.json",
  "echo x | tee -a ~/.codex/hooks.json",
  "ln -s /tmp/mine .codex",
  "chmod 0 .pdp/policy.json",
  "pdp trust",
  "pdp review",
  "pdp allow bash '*'",
  "env pdp uninstall claude",
  "bash -c 'pdp init --force'",
  `node ${resolve("bin/pdp.js")} trust`,
])("%s asks", (line) => {
  expect(open().judge(line).deciding).toMatchObject({ verdict: "ask", cause: "protection" });
});

test.each([
  "echo x > .claude/commands/review.md",
  "echo x > .github/workflows/ci.yml",
  `echo x > ${resolve("src/new.ts")}`,
  "rm -rf src",
  "pdp check 'pdp trust'",
  "pdp doctor",
  "echo pdp trust",
])("%s is left alone", (line) => expect(open().answer(line)).toBe("allow"));

test("the target of a linked settings file is guarded", () => {
  const box = open();
  box.write("dotfiles/codex/config.toml", "");
  symlinkSync(box.path("dotfiles/codex"), box.path(".codex"));
  expect(box.answer("echo x > ~/dotfiles/codex/config.toml")).toBe("ask");
});

test.each([
  ["CODEX_HOME", "config.toml"],
  ["CLAUDE_CONFIG_DIR", "settings.json"],
  ["COPILOT_HOME", "hooks/pdp.json"],
  ["XDG_STATE_HOME", "pdp/trust/x.json"],
])("%s moves what is guarded", (variable, file) => {
  const box = open();
  expect(box.answer(`echo x > ~/moved/${file}`)).toBe("allow");
  vi.stubEnv(variable, box.path("moved"));
  expect(box.answer(`echo x > ~/moved/${file}`)).toBe("ask");
});
