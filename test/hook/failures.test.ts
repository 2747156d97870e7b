import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { guard } from "../../src/hook/guard";
import { LIMITS } from "../../src/model/limits";
import { thisProcess } from "../../src/system/this-process";
import { CHECKOUT, copyInstallation, project } from "./project";

const blocked = (cause) => ({ status: 2, stdout: "", stderr: expect.stringMatching(cause) });
const observed = (cause) => ({ status: 0, stdout: "{}\n", stderr: expect.stringMatching(cause) });
const LS = { hook_event_name: "PreToolUse", tool_name: "Bash", tool_input: { command: "ls" } };

test.each([
  ["no input", "", [], /stdin is empty/],
  ["broken JSON", '{"tool_name":', [], /not a JSON object/],
  ["a list", "[]", [], /not a JSON object/],
  ["no host", "{}", [], /not from a host/],
  ["no tool", { hook_event_name: "PreToolUse" }, [], /names no tool/],
  ["no command", { ...LS, tool_input: {} }, [], /needs a string/],
  ["an unknown flag", LS, ["--grnat"], /--grnat/],
  ["an operand", LS, ["claude"], /claude/],
  ["an unknown host", LS, ["--host", "vim"], /--host takes one of claude/],
  ["an unknown reply", LS, ["--on-ask", "allow"], /--on-ask takes one of/],
  ["a missing policy", LS, ["--policy", "gone.json"], /cannot read .*gone\.json/],
])("%s blocks with its cause, except under --observe", async (_, payload, flags, cause) => {
  const { hook } = project();
  const result = await hook(payload, ...flags);
  expect(result).toEqual(blocked(cause));
  expect(result.stderr).toMatch(/^pdp [^\n]*\n$/);
  expect(await hook(payload, "--observe", ...flags)).toEqual(observed(cause));
});

test("a broken policy blocks, and says where it is broken", async () => {
  expect(await project('{"permission": {"*": "alow"}}').hook(LS)).toEqual(blocked(/policy\.json:1:22/));
});

test("Copilot, which drops stderr, is also given the cause as a deny", async () => {
  const { status, stdout } = await project("{").hook({ toolName: "bash", toolArgs: { command: "ls" } });
  expect([status, JSON.parse(stdout)]).toEqual([
    2,
    { permissionDecision: "deny", permissionDecisionReason: expect.stringMatching(/policy\.json:1/) },
  ]);
});

test("a payload over the limit blocks", async () => {
  expect(await project().hook({ ...LS, filler: "x".repeat(LIMITS.inputBytes) })).toEqual(
    blocked(/over the limit of 32 MiB/),
  );
});

test("a stdin that never closes blocks at the deadline", async () => {
  expect(await project().hook(undefined)).toEqual(blocked(/deadline/));
});

test("a reply that cannot be written blocks", async () => {
  const running = project().hook(undefined);
  running.child.stdout.destroy().on("close", () => running.child.stdin.end(JSON.stringify(LS)));
  expect(await running).toEqual(blocked(/cannot write the reply/));
});

test("the deadline interrupts work that never ends, and a crash is a deny", () => {
  const spin = () => {
    for (;;);
  };
  expect(guard(spin, {}, thisProcess(), Date.now() + 20)).toEqual({
    action: "deny",
    failed: true,
    message: expect.stringMatching(/deadline/),
  });
  const recurse = () => recurse();
  expect(guard(recurse, {}, thisProcess())).toEqual({
    action: "deny",
    failed: true,
    message: expect.stringMatching(/internal error/),
  });
});

/** The bundle that holds all that the hook always loads. */
const CORE = /require\("\.\/(.*?)"\)/.exec(readFileSync(join(CHECKOUT, "dist/hook.js"), "utf8"))[1];

describe("an installation", () => {
  function installed() {
    const { home, run, bash } = project();
    const bin = copyInstallation(join(home, "pdp"));
    const dist = join(home, "pdp/dist");
    return {
      bundle: join(dist, CORE),
      caches: () =>
        readdirSync(dist)
          .filter((name) => name.startsWith(`${CORE}.`))
          .map((name) => join(dist, name)),
      run: (env) => run(["hook"], bash("cat .env"), { bin, env }),
      hook: (...flags) => run(["hook", ...flags], bash("cat .env"), { bin }),
    };
  }
  const denied = { status: 0, stderr: "", stdout: expect.stringContaining('"deny"') };
  const halve = (file) => writeFileSync(file, readFileSync(file).subarray(0, readFileSync(file).length >> 1));
  const empty = (file) => writeFileSync(file, "");
  const damages = [
    ["missing", rmSync],
    ["empty", empty],
    ["cut short", halve],
  ];

  test.each(damages)("whose bundle is %s blocks", async (_, damage) => {
    const { bundle, hook } = installed();
    damage(bundle);
    expect(await hook()).toEqual(blocked(/cannot start/));
    expect(await hook("--observe")).toEqual(observed(/cannot start/));
  });

  test("keeps a cache of its own for each set of V8 flags", async () => {
    const { caches, run } = installed();
    const before = caches().length;
    expect(await run({ NODE_OPTIONS: "--max-old-space-size=517" })).toEqual(denied);
    expect(caches()).toHaveLength(before + 1);
  });

  /** As a crash leaves a file whose size was saved before its content. */
  const zeroBlockAt = (fraction) => (file) => {
    const bytes = readFileSync(file);
    const start = Math.floor((bytes.length * fraction) / 4096) * 4096;
    writeFileSync(file, bytes.fill(0, start, Math.min(start + 4096, bytes.length)));
  };
  const zeroedBlocks = [0, 0.2, 0.4, 0.5, 0.6, 0.8, 0.999].map((at) => [`zeroed at ${at}`, zeroBlockAt(at)]);
  const zeroed = (file) => writeFileSync(file, readFileSync(file).fill(0));

  test.each([...damages, ...zeroedBlocks, ["all zeroes", zeroed]])(
    "whose cache is %s decides, and saves a new one",
    async (_, damage) => {
      const { caches, hook } = installed();
      const cache = caches().find((file) => file.endsWith(`-${process.arch}.cache`));
      damage(cache);
      const damaged = existsSync(cache) && statSync(cache).ino;
      expect(await hook()).toEqual(denied);
      const saved = statSync(cache).ino;
      expect(saved).not.toBe(damaged);
      expect(await hook()).toEqual(denied);
      expect(statSync(cache).ino).toBe(saved);
    },
  );

  test("runs a new bundle, though it has the length of the old one, rather than the old cache", async () => {
    const { bundle, hook } = installed();
    writeFileSync(
      bundle,
      readFileSync(bundle, "utf8")
        .replaceAll('"denied"', '"DENIED"')
        .replace(/\w{16}\n$/, `${"0".repeat(16)}\n`),
    );
    expect((await hook()).stdout).toContain("pdp DENIED");
  });

  test("that lacks the bundle of a program's family denies that program", async () => {
    const { bundle, hook } = installed();
    const dist = dirname(bundle);
    for (const name of readdirSync(dist)) if (name.startsWith("programs-table-")) rmSync(join(dist, name));
    expect((await hook()).stdout).toMatch(/"deny".*could not be analysed/);
  });
});

test("the hook's core loads no costly module", () => {
  const loaded = readFileSync(join(CHECKOUT, "dist", CORE), "utf8").matchAll(/require\("(?:node:)?([^".]+)"\)/g);
  expect(["buffer", "fs", "os", "path", "querystring", "util", "vm"]).toEqual(
    expect.arrayContaining([...loaded].map((match) => match[1])),
  );
});
