import { spawn } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { BIN, scratch } from "../support";

export const CHECKOUT = join(__dirname, "../..");

/** Copies the built pdp. A code cache that another test's process is still writing may vanish, so it is left out. */
export function copyInstallation(folder) {
  const filter = (file) => !/\.cache\.\d+$/.test(file);
  for (const part of ["bin", "dist"]) cpSync(join(CHECKOUT, part), join(folder, part), { recursive: true, filter });
  return join(folder, "bin/pdp.js");
}

export const POLICY = {
  permission: {
    "*": "allow",
    path: { "*.env": { action: "deny", reason: "Use .env.example" }, "*CASE_deny*": "deny" },
    external_directory: "ask",
    bash: { "*": "allow", "touch *CASE_ask*": "ask", "deploy *": "ask" },
    webfetch: { "*CASE_deny*": "deny" },
  },
};

/** A scratch home whose user has `policy`, with a repository in it. */
export function project(policy = POLICY) {
  const { home, cwd } = scratch();
  const write = (file, text = "") => {
    mkdirSync(dirname(join(home, file)), { recursive: true });
    writeFileSync(join(home, file), typeof text === "string" ? text : JSON.stringify(text));
  };
  for (const file of [".git/HEAD", "README.md", "src/a.ts"]) write(`app/${file}`);
  write(".config/pdp/policy.json", policy);

  /** With `input` undefined, stdin stays open, and the test writes to `child` itself. */
  function run(args, input, { bin = BIN, env = {}, from = cwd } = {}) {
    const child = spawn(process.execPath, [bin, ...args], { cwd: from, env: { HOME: home, ...env } });
    const result = { stdout: "", stderr: "" };
    for (const stream of ["stdout", "stderr"]) child[stream].on("data", (data) => (result[stream] += data));
    child.stdin.on("error", () => {});
    if (input !== undefined) child.stdin.end(typeof input === "string" ? input : JSON.stringify(input));
    const ended = new Promise((resolve) => child.on("close", (status) => resolve({ ...result, status })));
    return Object.assign(ended, { child });
  }

  const logFile = join(home, ".local/state/pdp/decisions.jsonl");
  return {
    home,
    cwd,
    write,
    run,
    logFile,
    hook: (payload, ...flags) => run(["hook", ...flags], payload),
    logged: () =>
      readFileSync(logFile, "utf8")
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line)),
    bash: (command) => ({
      session_id: "s1",
      cwd,
      hook_event_name: "PreToolUse",
      tool_name: "Bash",
      tool_input: { command },
    }),
  };
}
