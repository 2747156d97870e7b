import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { machine, PROJECT, rules, USER } from "./machine";

const LOCAL = "app/.pdp/policy.local.json";
const TEAM = rules({ shared: "allow", "release *": "deny", careful: "ask" }, { extends: "balanced" });

/** A repository that tracks a trusted policy. */
function teamProject(files = {}) {
  const box = machine({ [PROJECT]: TEAM, ...files });
  const git = (...args) =>
    execFileSync("git", args, { cwd: box.app, env: { HOME: box.home, PATH: process.env.PATH }, encoding: "utf8" });
  git("init", "--quiet");
  git("add", ".pdp/policy.json");
  box.run("trust");
  return { ...box, git };
}

test("pdp allow writes a trusted local file that git ignores, and leaves the team's alone", () => {
  const box = teamProject();
  expect(box.run("allow", "bash", "mine")).toMatchObject({ stdout: expect.stringContaining("local.json"), stderr: "" });
  box.run("allow", "bash", "careful");
  expect(["mine", "careful", "shared", "other"].map((line) => box.answer(line))).toEqual([
    "allow",
    "allow",
    "allow",
    "ask",
  ]);
  expect(box.git("status", "--porcelain", "--untracked-files=all")).toBe("A  .pdp/policy.json\n");
  expect(box.read("app/.git/info/exclude").match(/policy\.local\.json/g)).toHaveLength(1);
});

test("--project writes the team's file", () => {
  const box = teamProject();
  box.run("allow", "bash", "ours", "--project");
  expect([box.answer("ours"), existsSync(box.path(LOCAL))]).toEqual(["allow", false]);
});

test("it lifts no deny of the project or of the user", () => {
  const box = teamProject({ [USER]: rules({ wipe: "deny" }) });
  expect(box.run("allow", "bash", "release now").stderr).toContain("never lifts a deny");
  box.run("allow", "bash", "wipe");
  expect([box.answer("release now"), box.answer("wipe")]).toEqual(["deny", "deny"]);
});

test("one that pdp did not write only tightens until it is trusted", () => {
  const box = teamProject();
  box.write(LOCAL, rules({ mine: "allow", ls: "deny" }, { yoloMode: true }));
  expect(box.run("allow", "bash", "extra").stderr).toContain("pdp trust");
  expect(["mine", "extra", "ls", "shared"].map((line) => box.answer(line))).toEqual(["ask", "ask", "deny", "allow"]);
  expect(box.run("doctor").stdout).toMatch(/policy\.local\.json.*not trusted/s);
  box.run("trust");
  expect(box.answer("mine")).toBe("allow");
  box.run("trust", "--revoke");
  expect(box.answer("mine")).toBe("ask");
});

test("it stays trusted when the team's policy changes, and lends that one no trust", () => {
  const box = teamProject();
  box.run("allow", "bash", "mine");
  box.write(PROJECT, rules({ theirs: "allow" }));
  expect([box.answer("mine"), box.answer("theirs")]).toEqual(["allow", "ask"]);
});

test("it is self-protected, even before it exists", () => {
  const box = machine({ [USER]: { permission: "allow" } });
  expect(box.judge("echo {} > .pdp/policy.local.json").deciding.cause).toBe("protection");
});
