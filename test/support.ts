import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import layout from "../fixtures/conformance/world.json";
import { decide } from "../src/engine";
import { virtualWorld } from "../src/paths/virtual-world";
import { policyOf } from "../src/policy/load/compose";
import { parsePolicyFile } from "../src/policy/load/parse";
import { diskStore, withInherited } from "../src/system/policy-files";

export const HOME = "/home/dev";
export const CWD = `${HOME}/app`;
export const BIN = join(__dirname, "../bin/pdp.js");

/** The sample home, with more files (a list, or a map to their text) and links, named from the home. */
export const worldWith = ({ files = [], links = {}, platform } = {}) =>
  virtualWorld({
    home: HOME,
    platform,
    files: Object.fromEntries([
      ["/tmp/", ""],
      ["/bin/rm", ""],
      ...[
        ...layout.files.map((file) => [file, ""]),
        ...(Array.isArray(files) ? files.map((file) => [file, ""]) : Object.entries(files)),
      ].map(([file, text]) => [file.startsWith("/") ? file : `${HOME}/${file}`, text]),
    ]),
    links: Object.fromEntries(
      Object.entries({ ...layout.links, ...links }).map(([link, target]) => [
        link.startsWith("/") ? link : `${HOME}/${link}`,
        target.replace("{HOME}", HOME),
      ]),
    ),
  });

export const world = worldWith();

export const policyFrom = (source) =>
  policyOf(
    withInherited(
      parsePolicyFile(typeof source === "string" ? source : JSON.stringify(source, null, 2), `${CWD}/policy.json`),
      diskStore({ cwd: CWD, env: {}, home: HOME }),
    ),
  );

/** Allows all but `.env` files, keys, `secrets/`, `rm -rf`, `git push` and `npm publish`, and asks outside the project. */
export const samplePolicy = policyFrom(readFileSync(join(__dirname, "../fixtures/conformance/policy.json"), "utf8"));

const asPolicy = (policy) => (policy.layers ? policy : policyFrom(policy));

export const tool = (name, input, policy = samplePolicy, where = world) =>
  decide({ tool: name, input, cwd: CWD }, asPolicy(policy), where);
export const bash = (command, policy = samplePolicy, where = world, shells = undefined) =>
  decide({ tool: "bash", input: { command }, cwd: CWD, shells }, asPolicy(policy), where);

export { layOut } from "../bench/sample-home";

/** A real, empty home with an `app` folder, removed when the test ends. */
export function scratch() {
  const home = realpathSync(mkdtempSync(join(tmpdir(), "pdp-test-")));
  onTestFinished(() => rmSync(home, { recursive: true, force: true }));
  const cwd = join(home, "app");
  mkdirSync(cwd);
  return { home, cwd };
}

export const pdp = (args, { cwd, home = cwd, input = "", env = {} } = {}) =>
  spawnSync(process.execPath, [BIN, ...args], {
    cwd,
    input,
    env: { PATH: process.env.PATH, HOME: home ?? "/nonexistent", ...env },
    encoding: "utf8",
    maxBuffer: 2 ** 28,
  });

export const hasBubblewrap = spawnSync("bwrap", ["--dev-bind", "/", "/", "true"]).status === 0;

/** A command that sees `folder` as `/etc`, so that it can act as an administrator without touching this machine. */
export const withPrivateEtc = (folder, argv) => ["bwrap", "--dev-bind", "/", "/", "--bind", folder, "/etc", ...argv];
