// Installs pdp outside the checkout in each documented way, and uses what was installed. A git URL installs HEAD.
import assert from "node:assert/strict";
import { type SpawnSyncReturns, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";

const CHECKOUT = resolve(__dirname, "..");
const TSC = join(dirname(require.resolve("typescript/package.json")), "bin/tsc");
const scratch = realpathSync(mkdtempSync(join(tmpdir(), "pdp-package-")));

/** `npm run` exports the checkout's own prefix and tools, which an install elsewhere must not depend on. */
const outside = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) => !/^npm_(?:config_(?:local_|global_)?prefix|package|lifecycle)/.test(name),
    ),
  ),
  PATH: process.env.PATH?.split(":")
    .filter((folder) => !folder.includes("node_modules/.bin"))
    .join(":"),
};

function folder(name: string): string {
  mkdirSync(join(scratch, name), { recursive: true });
  return join(scratch, name);
}

function succeed(program: string, args: string[], cwd: string): string {
  const { status, stdout, stderr } = spawnSync(program, args, { cwd, env: outside, encoding: "utf8" });
  assert.equal(status, 0, `${program} ${args.join(" ")} failed:\n${stdout}${stderr}`);
  return stdout;
}

const npm = (args: string[], cwd = scratch): string =>
  succeed("npm", [...args, "--no-audit", "--no-fund", "--prefer-offline", "--allow-git=all"], cwd);

function checkProgram(program: string): void {
  const cwd = folder("home/app");
  const env = { HOME: folder("home"), PATH: outside.PATH };
  const pdp = (args: string[], input = ""): SpawnSyncReturns<string> =>
    spawnSync(program, args, { cwd, env, input, encoding: "utf8" });
  const hook = (command: string) =>
    pdp(["hook"], JSON.stringify({ hook_event_name: "PreToolUse", cwd, tool_name: "Bash", tool_input: { command } }));
  assert.equal(pdp(["check", "git status"]).status, 0);
  assert.equal(pdp(["check", "cat .env"]).status, 2);
  assert.equal(hook("git status").stdout, "{}\n");
  assert.equal(JSON.parse(hook("cat .env").stdout).hookSpecificOutput.permissionDecision, "deny");
  assert.equal(pdp(["hook"], "{").status, 2);
}

function checkContents(installed: string): void {
  assert.match(readFileSync(join(installed, "dist/THIRD-PARTY-NOTICES.txt"), "utf8"), /^unbash \d/m);
  for (const [file, name] of [
    ["opencode.mjs", "createPlugin"],
    ["pi.mjs", "createExtension"],
  ] as const) {
    const code = `import { ${name} } from ${JSON.stringify(pathToFileURL(join(installed, "dist", file)))}; ${name}();`;
    succeed(process.execPath, ["--input-type=module", "--eval", code], scratch);
  }
}

const USE_OF_LIBRARY = `
const call: pdp.ToolCall = { tool: "bash", input: { command: "cat .env" }, cwd: "/home/dev/app" };
const policy = pdp.loadPolicy({ files: ["balanced"], cwd: call.cwd });
const verdict: pdp.Answer = pdp.decide(call, policy, pdp.virtualWorld({ home: "/home/dev" }));
// @ts-expect-error This compiles only if the types have been lost.
const wrong: number = verdict.verdict;
console.log(wrong);
`;

/** Compiles one program as an ES module and as CommonJS, without Node's own types, and runs both. */
function checkLibrary(consumer: string): void {
  writeFileSync(join(consumer, "use.mts"), `import * as pdp from "pdp";${USE_OF_LIBRARY}`);
  writeFileSync(join(consumer, "use.cts"), `import pdp = require("pdp");${USE_OF_LIBRARY}`);
  succeed(process.execPath, [TSC, "--strict", "--module", "nodenext", "use.mts", "use.cts"], consumer);
  for (const file of ["use.mjs", "use.cjs"]) assert.equal(succeed(process.execPath, [file], consumer), "deny\n");
}

function checkInstalls(name: string, source: string): void {
  const prefix = folder(`${name}-global`);
  npm(["install", "--global", "--prefix", prefix, source]);
  checkProgram(join(prefix, "bin/pdp"));
  checkContents(join(prefix, "lib/node_modules/pdp"));
  console.log(`ok  ${name}: installed globally, pdp decides`);

  const consumer = folder(`${name}-consumer`);
  writeFileSync(join(consumer, "package.json"), "{}");
  npm(["install", source], consumer);
  checkProgram(join(consumer, "node_modules/.bin/pdp"));
  checkLibrary(consumer);
  console.log(`ok  ${name}: installed in a project, the library imports with its types`);
}

try {
  const packed = folder("packed");
  npm(["pack", "--pack-destination", packed], CHECKOUT);
  checkInstalls("tarball", join(packed, readdirSync(packed)[0] ?? ""));
  checkInstalls("git", `git+${pathToFileURL(CHECKOUT)}`);
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
