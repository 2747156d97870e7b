import { chmodSync, existsSync, lstatSync, mkdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { installer as opencode } from "../../../src/hosts/opencode/install";
import { installer as pi } from "../../../src/hosts/pi/install";
import { pluginText } from "../../../src/hosts/shared/install/plugin";
import { provePlugin } from "../../../src/setup/probes";
import { machine, PROJECT, rules } from "./machine";

const FILES = {
  claude: [".claude/settings.json", "app/.claude/settings.json"],
  codex: [".codex/hooks.json", "app/.codex/hooks.json"],
  gemini: [".gemini/settings.json", "app/.gemini/settings.json"],
  copilot: [".copilot/hooks/pdp.json", "app/.github/hooks/pdp.json"],
  cursor: [".cursor/hooks.json", "app/.cursor/hooks.json"],
  opencode: [".config/opencode/plugins/pdp.js", "app/.opencode/plugins/pdp.js"],
  pi: [".pi/agent/extensions/pdp.ts", "app/.pi/extensions/pdp.ts"],
};
const CLAUDE = FILES.claude[0];
const saying = (text) => expect.stringContaining(text);
const hooked = (command) => ({
  hooks: { PreToolUse: [{ hooks: [{ type: "command", command, onFailure: "block" }] }] },
});

test.each(Object.entries(FILES))(
  "%s: installed in both places, proved, and removed",
  (host, [user, project]) => {
    const box = machine();
    const trust = (file) => `[hooks.state."${box.path(file)}:pre_tool_use:0:0"]\ntrusted_hash = "sha256:0"\n`;
    box.write(".codex/config.toml", FILES.codex.map(trust).join(""));
    box.run("install", host);
    box.run("install", host, "--project");
    const doctor = box.runOnPath("doctor");
    expect(doctor.stdout.match(/denied a test call/g), doctor.stdout).toHaveLength(2);
    expect(doctor.status).toBe(0);

    box.run("uninstall", host);
    expect(existsSync(box.path(user)) ? box.read(user) : "").not.toContain("pdp");
    expect(box.read(project)).toContain("pdp");
  },
  30_000,
);

describe("pdp install", () => {
  test("--dry-run shows the flags that it passes on, and writes nothing", () => {
    const box = machine({ "app/p.json": {} });
    const { stdout } = box.run(
      "install",
      "claude",
      "--dry-run",
      "--grant",
      "--observe",
      "--on-ask",
      "pass",
      "--policy",
      "p.json",
    );
    expect(stdout).toContain(`hook --grant --observe --on-ask pass --policy ${box.path("app/p.json")}`);
    expect(existsSync(box.path(".claude"))).toBe(false);
  });

  test.each([
    ["claude", '{\n  "model": ', "settings.json:2:"],
    ["claude", Buffer.from('{"name": "caf\xe9"}', "latin1"), "UTF-8"],
    ["opencode", "export const Mine = () => ({});", "not written by pdp"],
  ])("leaves alone a %s file that it cannot edit (%#)", (host, content, cause) => {
    const box = machine({ [FILES[host][0]]: content });
    expect(box.run("install", host)).toMatchObject({ status: 1, stderr: saying(cause) });
    box.run("uninstall", host);
    expect(readFileSync(box.path(FILES[host][0]))).toEqual(Buffer.from(content));
  });

  test("keeps a link and a mode, and takes an empty file", () => {
    const box = machine({ "dotfiles/claude.json": "" });
    chmodSync(box.path("dotfiles/claude.json"), 0o600);
    mkdirSync(box.path(".claude"));
    symlinkSync(box.path("dotfiles/claude.json"), box.path(CLAUDE));
    box.run("install", "claude");
    expect(box.run("install", "claude").stdout).toContain("already installed");
    expect([lstatSync(box.path(CLAUDE)).isSymbolicLink(), statSync(box.path(CLAUDE)).mode & 0o777]).toEqual([
      true,
      0o600,
    ]);
  });

  test.each([opencode, pi])("$file blocks when its bundle is gone", (host) => {
    const text = pluginText(host, { bundle: "file:///gone/bundle.mjs", options: {} });
    expect(provePlugin(host, text, {}).text).toMatch(/^blocks every call: pdp could not be loaded/);
  });
});

describe("pdp doctor", () => {
  test("with no hook has nothing to examine", () => {
    expect(machine().run("doctor")).toMatchObject({ status: 1, stdout: saying("preset:balanced") });
  });

  test.each([
    ["claude", { [PROJECT]: {} }, "not trusted"],
    ["claude", { [PROJECT]: "{" }, "does not load"],
    ["claude", { "app/.claude/settings.local.json": { disableAllHooks: true } }, "disableAllHooks"],
    ["claude", { [CLAUDE]: "{} // mine" }, "while it has comments"],
    ["gemini", { ".gemini/settings.json": { hooksConfig: { disabled: ["pdp"] } } }, "lists pdp"],
    ["codex", {}, "/hooks"],
    ["codex", { ".codex/config.toml": "[features]\nhooks = false" }, "switched off"],
  ])("with %s and %j finds a problem", (host, files, cause) => {
    const box = machine(files);
    box.run("install", host);
    expect(box.run("doctor")).toMatchObject({ status: 2, stdout: saying(cause) });
  });

  test.each([
    [/"[^"]*pdp\.js hook"/, '"/gone/node /gone/pdp.js hook"', "its program is gone"],
    [' hook"', ' hook --no-such-flag"', "fails (exit 2)"],
    ['"*"', '"Bash"', "matcher"],
    ['"block"', '"continue"', "onFailure"],
    ["{", "", "settings.json:"],
  ])("notices %s changed to %s", (from, to, cause) => {
    const box = machine();
    box.run("install", "claude");
    box.write(CLAUDE, box.read(CLAUDE).replace(from, to));
    expect(box.run("doctor")).toMatchObject({ status: 2, stdout: saying(cause) });
  });

  test("catches a hook that lets everything through, and runs none that a clone brought", () => {
    const box = machine();
    box.write("app/pdp", `#!/bin/sh\ntouch '${box.path("ran")}'; echo '{}'\n`);
    chmodSync(box.path("app/pdp"), 0o755);
    box.write(FILES.claude[1], hooked(`${box.path("app/pdp")} hook`));
    box.write("app/.claude/settings.local.json", hooked(`pdp hook "\`${box.path("app/pdp")}\`"`));
    const plugin = pluginText(pi, { bundle: `file://${box.path("app/pdp")}`, options: {} });
    box.write(FILES.pi[1], plugin);
    expect(box.run("doctor").stdout.match(/not run/g)).toHaveLength(3);
    expect(existsSync(box.path("ran"))).toBe(false);

    box.write(CLAUDE, box.read(FILES.claude[1]));
    expect(box.run("doctor")).toMatchObject({ status: 2, stdout: saying("let through") });
  });

  test.each(["claude", "pi"])("proves %s with --policy on a rule of that policy", (host) => {
    const box = machine({ "p.json": rules({ "*": "allow", "terraform apply *": "deny" }) });
    box.run("install", host, "--policy", box.path("p.json"));
    expect(box.run("doctor")).toMatchObject({ status: 0, stdout: saying("denied a test call") });
  });

  test("says that a hook only observes, and logs nothing", () => {
    const box = machine();
    box.run("install", "claude", "--observe");
    expect(box.run("doctor")).toMatchObject({ status: 0, stdout: saying("only observes") });
    expect(existsSync(box.path(".local"))).toBe(false);
  });
});
