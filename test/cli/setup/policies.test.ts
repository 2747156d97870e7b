import { execFile } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { resolve } from "node:path";
import { promisify } from "node:util";
import { describe, expect, test } from "vitest";
import { machine, PROJECT, rules, USER } from "./machine";

const saying = (text) => expect.stringContaining(text);

describe("pdp init", () => {
  test("writes a trusted policy on the chosen preset", () => {
    const box = machine();
    expect(box.run("init", "--preset", "guard").status).toBe(0);
    expect([box.answer("sometool"), box.answer("cat .env")]).toEqual(["allow", "deny"]);
  });

  test("does not put a preset over the user's rules unasked", () => {
    const box = machine({ [USER]: rules({ ls: "ask" }) });
    box.run("init");
    expect([existsSync(box.path(PROJECT)), box.answer("ls")]).toEqual([true, "ask"]);
  });

  test.each([PROJECT, "app/.pi/extensions/pi-permission-system/config.json"])(
    "displaces %s only with --force",
    (file) => {
      const box = machine({ [file]: rules({ ls: "deny" }) });
      expect(box.run("init")).toMatchObject({ status: 1, stderr: saying("--force") });
      expect(box.answer("ls")).toBe("deny");
      box.run("init", "--force");
      expect(box.answer("ls")).toBe("allow");
    },
  );
});

describe("pdp trust", () => {
  test("says what it trusts, and can be revoked", () => {
    const box = machine({ [PROJECT]: rules({ deploy: "allow" }, { yoloMode: true }) });
    expect(box.run("trust").stdout).toContain("1 allow rule, yoloMode");
    expect(box.answer("deploy")).toBe("allow");
    box.run("trust", "--revoke");
    expect(box.answer("deploy")).toBe("ask");
  });

  test.each([
    [{}, "pdp init"],
    [{ [PROJECT]: "{" }, "policy.json:1:"],
  ])("refuses %j", (files, cause) =>
    expect(machine(files).run("trust")).toMatchObject({ status: 1, stderr: saying(cause) }),
  );
});

describe("pdp allow", () => {
  test("creates a policy that changes nothing else", () => {
    const box = machine();
    expect(box.run("allow", "bash", "deploy *")).toMatchObject({ status: 0, stderr: "" });
    expect(["deploy x", "ls", "cat .env", "other"].map((line) => box.answer(line))).toEqual([
      "allow",
      "allow",
      "deny",
      "ask",
    ]);
  });

  test("uses the user's policy when the project has none, unless told otherwise", () => {
    const box = machine({ [USER]: "{} // mine\n" });
    box.run("allow", "bash", "one");
    box.run("allow", "bash", "two", "--project");
    expect(box.read(USER)).toMatch(/"one".*\/\/ mine/s);
    expect(box.read(PROJECT)).toContain('"two"');
    expect([box.answer("one"), box.answer("two")]).toEqual(["allow", "allow"]);
  });

  test("keeps trust in a file saved with a byte order mark and CRLF, also through --policy", () => {
    const box = machine({ [PROJECT]: '\ufeff{\r\n  "extends": "../team.json"\r\n}\r\n', "app/team.json": {} });
    box.run("trust");
    box.run("allow", "bash", "one");
    box.run("allow", "bash", "two", "--policy", "team.json");
    expect([box.answer("one"), box.answer("two")]).toEqual(["allow", "allow"]);
    expect(box.read(PROJECT)).toMatch(/^\ufeff(?:[^\n]*\r\n)+$/);
  });

  test("never trusts a file by the way", () => {
    const box = machine({ [PROJECT]: { permission: "allow" } });
    expect(box.run("allow", "bash", "deploy").stderr).toContain("pdp trust");
    expect(box.answer("deploy")).toBe("ask");
  });

  test.each([
    [["bash", "deploy", "--project"], 'still deny: runs deploy (bash "deploy"'],
    [["bash", "cat .env"], "still deny: cat reads .env (path"],
    [["bash", "deploy", "--session", "s"], "never lifts a deny"],
    [["path", "/srv/*"], "overrides the deny path"],
    [["bash", "npm *"], "@publish (releases or deploys)"],
    [["path_write", "*/.github/*"], 'narrower ask path_write "*/.github/workflows/*"'],
    [["git", "status"], "name of a tool"],
  ])("%j warns", (words, warning) => {
    const box = machine({ [USER]: rules({ deploy: "deny" }, { extends: "balanced" }) });
    expect(box.run("allow", ...words).stderr).toContain(warning);
    expect(box.answer("deploy", { session: "s" })).toBe("deny");
  });

  test("--session changes no policy", () => {
    const box = machine();
    expect(box.run("allow", "--session", "s", "--", "bash", "deploy *")).toMatchObject({ status: 0, stderr: "" });
    expect([box.answer("deploy", { session: "s" }), box.answer("deploy")]).toEqual(["allow", "ask"]);
    expect(readdirSync(box.app)).toEqual([".git"]);
  });

  test.each([
    [["path_wrote", "x"], "path_write"],
    [["bash", ""], "empty"],
    [["bash", "x", "--root", "absent"], "no folder"],
    [["bash", "x", "--session", ""], "empty"],
    [["bash", "x", "--policy", "balanced"], "preset"],
    [["bash", "x", "--policy", "new/absent.json"], "absent.json"],
  ])("%j is refused, and nothing is written", (words, cause) => {
    const box = machine();
    expect(box.run("allow", ...words)).toMatchObject({ status: 1, stderr: saying(cause) });
    expect(readdirSync(box.app)).toEqual([".git"]);
  });

  test("several at once lose no rule and no trust", async () => {
    const box = machine();
    const names = ["one", "two", "three", "four"];
    const options = { cwd: box.app, env: { HOME: box.home } };
    await Promise.all(
      names.map((name) =>
        promisify(execFile)(process.execPath, [resolve("bin/pdp.js"), "allow", "bash", name], options),
      ),
    );
    expect(names.map((name) => box.answer(name))).toEqual(names.map(() => "allow"));
    expect(readdirSync(box.path("app/.pdp"))).toEqual(["policy.json"]);
  });
});
