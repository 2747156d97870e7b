import { spawnSync } from "node:child_process";
import { appendFileSync, existsSync, mkdirSync, readdirSync, utimesSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { callerOf } from "../../src/system/caller";
import { LOG_BYTES, readLog } from "../../src/system/decision-log";
import { discoverScopes } from "../../src/system/discovery";
import { lastTrustedFiles } from "../../src/system/trust";
import { machine, PROJECT, rules, USER } from "../cli/setup/machine";
import { POLICY, project } from "../hook/project";
import { BIN, pdp } from "../support";

function leaveStaleLock(file) {
  mkdirSync(`${file}.lock`);
  utimesSync(`${file}.lock`, new Date(0), new Date(0));
}

describe("rotating the log", () => {
  async function nearlyFull() {
    const box = project({ ...POLICY, log: true });
    await box.hook(box.bash("echo first"));
    appendFileSync(box.logFile, "\n".repeat(LOG_BYTES - 2000));
    return {
      ...box,
      commands: () => readLog(callerOf(box.cwd, { HOME: box.home })).entries.map(({ input }) => input.command),
    };
  }

  test("loses nothing among concurrent hooks", async () => {
    const { hook, bash, commands, logFile } = await nearlyFull();
    const lines = Array.from({ length: 16 }, (_, number) => `echo ${number}`);
    await Promise.all(lines.map((line) => hook(bash(line))));
    expect(commands().sort()).toEqual(["echo first", ...lines].sort());
    expect(existsSync(logFile.replace(".jsonl", ".1.jsonl"))).toBe(true);
  });

  test("is left to the hook that holds the lock, unless that one has died", async () => {
    const { hook, bash, commands, logFile } = await nearlyFull();
    appendFileSync(logFile, "\n".repeat(2000));
    mkdirSync(`${logFile}.lock`);
    utimesSync(`${logFile}.lock`, new Date(), new Date(Date.now() + 60_000));
    expect((await hook(bash("echo second"))).stderr).toBe("");
    expect(existsSync(logFile)).toBe(true);
    utimesSync(`${logFile}.lock`, new Date(0), new Date(0));
    await hook(bash("echo third"));
    expect([existsSync(logFile), existsSync(`${logFile}.lock`)]).toEqual([false, false]);
    expect(commands()).toEqual(["echo first", "echo second", "echo third"]);
  });
});

describe("an interrupted pdp allow", () => {
  function trusted() {
    const box = machine({ [PROJECT]: rules({ old: "allow" }) });
    box.run("trust");
    return box;
  }

  /** Runs `pdp allow` with the nth call of an `fs` function replaced by `fault`. */
  function allowWithFault(box, name, nth, fault) {
    box.write(
      "fault.cjs",
      `const fs = require("fs"), real = fs.${name}; let calls = 0;
       fs.${name} = (...args) => { if (++calls === ${nth}) { ${fault} } return real(...args); };`,
    );
    const env = { NODE_OPTIONS: `--require ${box.path("fault.cjs")}` };
    return pdp(["allow", "bash", "new"], { cwd: box.app, home: box.home, env });
  }

  // The three writes are the trust record, the policy, and the record again.
  test.each([
    [1, 1, "ask"],
    [2, 1, "ask"],
    [3, 0, "allow"],
  ])("keeps trust when the disk fills at write %i", (nth, status, verdict) => {
    const box = trusted();
    const result = allowWithFault(box, "fsyncSync", nth, 'throw new Error("ENOSPC: no space left on device, fsync");');
    expect([result.status, box.answer("old"), box.answer("new")]).toEqual([status, "allow", verdict]);
    expect(result.stderr).toMatch(status ? /^pdp: cannot write .*: no space left on device\n$/ : /^$/);
    expect(readdirSync(box.path("app/.pdp"))).toEqual(["policy.json"]);
  });

  test.each([1, 2, 3])("keeps trust when it is killed before rename %i", (nth) => {
    const box = trusted();
    expect(allowWithFault(box, "renameSync", nth, 'process.kill(process.pid, "SIGKILL");').signal).toBe("SIGKILL");
    expect(box.answer("old")).toBe("allow");
  });

  test("leaves no lasting lock", () => {
    const box = trusted();
    leaveStaleLock(box.path(PROJECT));
    expect(box.run("allow", "bash", "new").status).toBe(0);
    expect(readdirSync(box.path("app/.pdp"))).toEqual(["policy.json"]);
  });

  test("never installs half a file", () => {
    const text = `// ${"x".repeat(3000)}\n{}`;
    const box = machine({ [USER]: text });
    const limited = ["-c", 'ulimit -f 1; exec "$@"', "sh", process.execPath, BIN, "allow", "bash", "new"];
    expect(spawnSync("/bin/sh", limited, { cwd: box.app, env: { HOME: box.home } }).status).not.toBe(0);
    expect(box.read(USER)).toBe(text);
  });
});

describe("trust", () => {
  const TRUSTED = '{"log": false, "permission": {"bash": {"deploy *": "allow", "deploy prod": "deny"}}}';
  function trustAfter(text) {
    const box = machine({ [PROJECT]: TRUSTED });
    box.run("trust");
    box.write(PROJECT, text);
    return discoverScopes(box.app, box.caller).project.trust;
  }

  test("lasts through comments, layout, notes and the order of settings", () => {
    const rewritten = `/* ours */ {
      "$schema": "x", "permission": { "bash": { "_comment": "why",
        "deploy \\u002a": { "action": "allow" }, "deploy prod": "deny", }, }, "log": false }`;
    expect(trustAfter(rewritten)).toBe("trusted");
  });

  test.each([
    ['"deploy *": "allow", "deploy prod": "deny"', '"deploy prod": "deny", "deploy *": "allow"'],
    ['"deploy prod"', '"deploy  prod"'],
    ['"deny"', '{"action": "deny", "reason": "Run it with sudo"}'],
    ['"log": false', '"log": false, "agents": {"a": {"permission": "allow"}}'],
    ['"log": false', '"log": false, "shellTools": {"a": {"commandArgument": "b"}}'],
    ['"log": false', '"log": false, "extends": "guard"'],
    ['"bash": {', '"bash": {"_comment *": "allow", '],
  ])("ends when %s becomes %s", (from, to) => expect(trustAfter(TRUSTED.replace(from, to))).toBe("changed"));

  test("keeps the policy that was last trusted, with its files in order", () => {
    const box = machine({
      [PROJECT]: { extends: ["../a.json", "guard", "../b.json"] },
      "app/a.json": { extends: "./c.json" },
      "app/b.json": rules({ b: "allow" }),
      "app/c.json": rules({ c: "allow" }),
    });
    const { project: before } = discoverScopes(box.app, box.caller);
    expect(lastTrustedFiles(before, box.caller)).toBeUndefined();
    box.run("trust");
    box.write(PROJECT, {});
    expect(lastTrustedFiles(before, box.caller).map(({ text }) => text)).toEqual(before.files.map(({ text }) => text));
  });
});

test.each([
  ["Latin-1", Buffer.from('{\n"permission": {"path": {"caf\xe9/*": "deny"}}}', "latin1"), 2],
  ["UTF-16", Buffer.from("\ufeff{}", "utf16le"), 1],
])("a policy in %s is refused with the cause", (_, bytes, line) => {
  const { status, stderr } = machine({ [USER]: bytes }).run("check", "ls");
  expect([status, stderr]).toEqual([1, expect.stringContaining(`policy.json: line ${line} is not valid UTF-8`)]);
});
