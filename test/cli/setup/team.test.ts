import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { describe, expect, test } from "vitest";
import { BIN, hasBubblewrap, withPrivateEtc } from "../../support";
import { machine, PROJECT, rules, USER } from "./machine";

const saying = (text) => expect.stringContaining(text);
const linesIn = (text) => [...text.matchAll(/"(?:command|bash)": (".*")/g)].map(([, line]) => JSON.parse(line));
const SHARED_FILES = {
  claude: "app/.claude/settings.json",
  codex: "app/.codex/hooks.json",
  gemini: "app/.gemini/settings.json",
  copilot: "app/.github/hooks/pdp.json",
  cursor: "app/.cursor/hooks.json",
};

describe("install --project", () => {
  const runLine = (line, box, PATH, command = "cat .env") =>
    spawnSync("/bin/sh", ["-c", line], {
      cwd: box.app,
      env: { HOME: box.home, PATH },
      input: JSON.stringify({
        hook_event_name: "PreToolUse",
        cwd: box.app,
        tool_name: "Bash",
        tool_input: { command },
      }),
      encoding: "utf8",
    });

  test.each(Object.entries(SHARED_FILES))("%s: works for a teammate, and blocks where pdp is missing", (host, file) => {
    const author = machine();
    author.run("install", host, "--project");
    expect(author.run("install", host, "--project").stdout).toContain("already installed");
    const text = author.read(file);
    for (const path of [author.home, dirname(BIN), process.execPath]) expect(text).not.toContain(path);

    const teammate = machine({ [file]: text });
    const [line] = linesIn(text);
    expect(runLine(line, teammate, teammate.pathWithPdp)).toMatchObject({ status: 0, stdout: saying('"deny"') });
    expect(runLine(line, teammate, "/usr/bin:/bin")).toMatchObject({ status: 2, stderr: saying("to install pdp") });
    teammate.run("uninstall", host, "--project");
    expect(existsSync(teammate.path(file)) ? teammate.read(file) : "").not.toContain("pdp");
  });

  test("with --observe, a missing pdp blocks nothing", () => {
    const box = machine();
    box.run("install", "gemini", "--project", "--observe");
    const [line] = linesIn(box.read(SHARED_FILES.gemini));
    expect(runLine(line, box, "/usr/bin:/bin")).toMatchObject({ status: 0, stdout: "{}\n" });
  });

  test.each(["opencode", "pi"])("the %s plugin blocks where pdp is missing", (host) => {
    const box = machine();
    expect(box.run("install", host, "--project").stderr).toContain("there is none here");
    expect(box.run("doctor")).toMatchObject({ status: 2, stdout: saying("not on the PATH") });
  });
});

describe("extends from an npm package", () => {
  const PACKAGE = "app/node_modules/@acme/rules";
  const allowsDeploy = { extends: "balanced", ...rules({ "deploy *": "allow" }) };

  test.each([
    ["@acme/rules", {}, "policy.json"],
    ["@acme/rules", { main: "index.js" }, "policy.json"],
    ["@acme/rules", { main: "team.jsonc" }, "team.jsonc"],
    ["@acme/rules/web", { exports: { "./web": "./lib/web.json" } }, "lib/web.json"],
    ["@acme/rules/web.json", {}, "web.json"],
  ])("finds %s with the manifest %j, and trust covers it", (reference, manifest, file) => {
    const box = machine({
      [PROJECT]: { extends: reference },
      [`${PACKAGE}/package.json`]: manifest,
      [`${PACKAGE}/${file}`]: allowsDeploy,
    });
    expect(box.answer("deploy now")).toBe("ask");
    box.run("trust");
    expect(box.answer("deploy now")).toBe("allow");
    expect(box.judge(`echo > ${box.path(`${PACKAGE}/${file}`)}`).deciding.cause).toBe("protection");
    box.write(`${PACKAGE}/${file}`, { ...allowsDeploy, yoloMode: true });
    expect(box.answer("deploy now")).toBe("ask");
  });

  test.each([
    [{}, "nor an installed npm package"],
    [{ [`${PACKAGE}/package.json`]: {} }, "has no policy.json"],
  ])("names what is missing (%#)", (files, cause) => {
    const box = machine({ [PROJECT]: { extends: "@acme/rules" }, ...files });
    expect(box.run("check", "ls")).toMatchObject({ status: 1, stderr: saying(cause) });
  });
});

describe("defaults", () => {
  const floor = rules({ "terraform destroy *": "deny", "git push *": "ask", "tickets *": "allow" });
  const LINES = ["ls", "tickets list", "npm install", "cat .env", "git push", "terraform destroy"];
  const answers = (system, user = {}) => {
    const box = machine({ "system.json": system, "user.json": user });
    return LINES.map((line) => box.answer(line, { files: [box.path("system.json"), box.path("user.json")] })).join(" ");
  };

  test("serve everyone, under the system policy's own rules", () => {
    expect(answers({ defaults: "balanced", ...floor })).toBe("allow allow ask deny ask deny");
  });

  test("can be loosened, while the other rules hold", () => {
    const loose = { permission: { bash: "allow", path: "allow" } };
    expect(answers({ defaults: "balanced", ...floor }, loose)).toBe("allow allow allow allow ask deny");
    expect(answers({ defaults: "balanced", extends: "guard", ...floor }, loose)).toBe(
      "allow allow allow deny ask deny",
    );
  });

  test("are not loosened by the floor's own preset", () => {
    expect(answers({ defaults: "balanced", extends: "guard", ...floor })).toBe("allow allow ask deny ask deny");
  });

  test("count in no other scope", () => {
    const { stdout, stderr } = machine({ [USER]: { defaults: "guard" } }).run("check", "deploy");
    expect([stdout, stderr]).toEqual([expect.stringMatching(/^ask/), saying("only in the system policy")]);
  });
});

describe.runIf(hasBubblewrap)("as an administrator", () => {
  function managedMachine(files = {}) {
    const box = machine(files);
    mkdirSync(box.path("etc"), { recursive: true });
    const run = (...args) => {
      const [program, ...words] = withPrivateEtc(box.path("etc"), [process.execPath, BIN, ...args]);
      return spawnSync(program, words, {
        cwd: box.app,
        env: { HOME: box.home, PATH: process.env.PATH },
        encoding: "utf8",
      });
    };
    return { ...box, run };
  }

  test.each([
    ["claude", "claude-code/managed-settings.json"],
    ["codex", "codex/hooks.json"],
    ["gemini", "gemini-cli/settings.json"],
    ["cursor", "cursor/hooks.json"],
    ["copilot", "github-copilot/policy.d/pdp.json"],
  ])("install %s --managed is proved by doctor --json, and removed", (host, file) => {
    const box = managedMachine();
    box.run("install", host, "--managed");
    expect(statSync(box.path(`etc/${file}`)).mode & 0o777).toBe(0o644);
    const report = JSON.parse(box.run("doctor", "--json").stdout);
    expect(report).toMatchObject({ ok: true, problems: 0, hooks: [{ name: host, file: `/etc/${file}` }] });
    box.run("uninstall", host, "--managed");
    expect(JSON.parse(box.run("doctor", "--json").stdout)).toMatchObject({ ok: false, hooks: [] });
  });

  test("a host without managed settings is refused", () => {
    expect(managedMachine().run("install", "pi", "--managed")).toMatchObject({
      status: 1,
      stderr: saying("no managed"),
    });
  });

  test("a trusted project loosens the system policy's defaults, and an untrusted one does not", () => {
    const box = managedMachine({
      "etc/pdp/policy.json": { defaults: "./base.json", ...rules({ "git push *": "ask" }) },
      "etc/pdp/base.json": { extends: "balanced" },
      [PROJECT]: rules({ "npm install *": "allow", "git push *": "allow" }),
    });
    const answers = () => ["npm install", "git push"].map((line) => box.run("check", line).stdout.split(" ")[0]);
    expect(answers()).toEqual(["ask", "ask"]);
    box.run("trust");
    expect(answers()).toEqual(["allow", "ask"]);
  });
});
