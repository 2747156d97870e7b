import { spawn } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { serverStatus, stopServer } from "../../../src/system/resident/control";
import { BIN } from "../../support";
import { POLICY, project } from "../project";

/** A project whose user has installed the resident hook for Claude Code. */
export async function resident({ policy = POLICY, flags = [], install = () => BIN } = {}) {
  const made = project(policy);
  const { home, cwd } = made;
  const bin = install(home);
  onTestFinished(() => stopServer(home));
  const pdp = (...args) => made.run(args, "", { bin });
  expect(await pdp("install", "claude", "--resident", ...flags)).toMatchObject({ status: 0, stderr: "" });
  const { command } = JSON.parse(readFileSync(join(home, ".claude/settings.json"), "utf8")).hooks.PreToolUse[0]
    .hooks[0];

  /** Runs the installed line as the host does. With `input` undefined, stdin stays open. */
  function call(input, { env = {}, from = cwd, wrapper = [], more = "" } = {}) {
    const [program, ...args] = [...wrapper, "/bin/sh", "-c", `${command} ${more}`];
    const child = spawn(program, args, { cwd: from, env: { HOME: home, ...env } });
    const result = { stdout: "", stderr: "" };
    for (const stream of ["stdout", "stderr"])
      child[stream].setEncoding("utf8").on("data", (data) => (result[stream] += data));
    child.stdin.on("error", () => {});
    if (input !== undefined) child.stdin.end(typeof input === "string" ? input : JSON.stringify(input));
    return new Promise((resolve) => child.on("close", (status) => resolve({ ...result, status })));
  }

  const status = () => serverStatus(home);
  const oneShot = (input, options) => made.run(["hook", ...flags], input, { bin, ...options });

  /** Makes a call that starts a server, and waits for that. */
  async function start() {
    await call(made.bash("ls"));
    const server = await status();
    expect(server).toMatchObject({ calls: 0 });
    return server;
  }

  /** Expects the server itself to give the one-shot hook's answer, and returns it. */
  async function served(input, options) {
    const before = await status();
    const answer = await call(input, options);
    expect(await status()).toMatchObject({ pid: before.pid, calls: before.calls + 1 });
    expect(answer).toEqual(await oneShot(input, options));
    return answer;
  }

  return {
    ...made,
    folder: join(home, ".local/state/pdp/resident"),
    command,
    pdp,
    call,
    oneShot,
    status,
    start,
    served,
  };
}

export const decisionOf = ({ status, stdout }) =>
  status === 0 ? (JSON.parse(stdout).hookSpecificOutput?.permissionDecision ?? "pass") : `exit ${status}`;

/** A zombie, which a container without an init process keeps, has no command line. */
export function isAlive(pid) {
  try {
    return existsSync("/proc/self") ? readFileSync(`/proc/${pid}/cmdline`).length > 0 : process.kill(pid, 0);
  } catch {
    return false;
  }
}

export const eventually = (read) => expect.poll(read, { timeout: 30_000 });
