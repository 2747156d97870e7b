import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { vi } from "vitest";
import { decide } from "../../../src/engine";
import { loadPolicy } from "../../../src/system/discovery";
import { realWorld, thisProcess } from "../../../src/system/this-process";
import { BIN, pdp, scratch } from "../../support";

export const PROJECT = "app/.pdp/policy.json";
export const USER = ".config/pdp/policy.json";
export const rules = (bash, more = {}) => ({ permission: { bash }, ...more });

/** A scratch home with a project in `app`. Files are named from the home folder. */
export function machine(files = {}) {
  for (const name of Object.keys(process.env)) if (/^XDG_|_HOME$|_DIR$/.test(name)) vi.stubEnv(name, undefined);
  const { home } = scratch();
  const app = join(home, "app");
  const path = (file) => join(home, file);
  const write = (file, content) => {
    mkdirSync(dirname(path(file)), { recursive: true });
    writeFileSync(
      path(file),
      typeof content === "string" || Buffer.isBuffer(content) ? content : JSON.stringify(content),
    );
  };
  mkdirSync(join(app, ".git"), { recursive: true });
  for (const [file, content] of Object.entries(files)) write(file, content);
  const judge = (command, { cwd = app, ...options } = {}) =>
    decide(
      { tool: "bash", input: { command }, cwd },
      loadPolicy({ cwd, caller: thisProcess(home), ...options }),
      realWorld(home),
    );
  mkdirSync(path("bin"));
  symlinkSync(BIN, path("bin/pdp"));
  const pathWithPdp = `${path("bin")}:${process.env.PATH}`;
  return {
    pathWithPdp,
    /** Runs pdp as one who installed it globally does. */
    runOnPath: (...args) => pdp(args, { cwd: app, home, env: { PATH: pathWithPdp } }),
    home,
    caller: thisProcess(home),
    app,
    path,
    write,
    judge,
    read: (file) => readFileSync(path(file), "utf8"),
    run: (...args) => pdp(args, { cwd: app, home }),
    answer: (command, options = {}) => judge(command, options).verdict,
  };
}
