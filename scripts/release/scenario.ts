// What the release is asked to do when its fixtures are recorded, and what later versions are asked again.
import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import type { Installation } from "./installation";
import type { Invocation } from "./observe";

export const FIXTURES: string = join(__dirname, "../../fixtures/release");

export const HOSTS = ["claude", "codex", "gemini", "copilot", "cursor", "opencode", "pi"] as const;
export const PRESETS = ["balanced", "readonly", "guard"] as const;
export const POLICIES = ["everything.jsonc", "settings.json", "yolo.json"] as const;
export const SESSION = "4f1c9a";

export const CALLS: string = readFileSync(join(FIXTURES, "calls.jsonl"), "utf8");

/** A Claude Code payload for a bash line. */
export const hookPayload = (command: string, session = SESSION): string =>
  JSON.stringify({
    session_id: session,
    cwd: "/home/dev/app",
    hook_event_name: "PreToolUse",
    tool_name: "Bash",
    tool_input: { command },
  });

const withPolicy = (...args: string[]): string[] => [...args, "--policy", "everything.jsonc"];
const REPEATED_ASK = '{"tool":"bash","input":{"command":"cargo metadata"},"cwd":"/home/dev/app"}\n'.repeat(3);

export const INVOCATIONS: Readonly<Record<string, Invocation>> = {
  "check allows": { args: withPolicy("check", "--json", "ls") },
  "check asks": { args: withPolicy("check", "--json", "deploy web") },
  "check denies": { args: withPolicy("check", "--json", "cat .env") },
  "check fails": { args: ["check", "--json", "--policy", "missing.json", "ls"] },
  "check answers a batch": { args: withPolicy("check", "--batch"), input: CALLS },
  "explain asks": { args: withPolicy("explain", "--json", "cargo metadata") },
  "explain denies": { args: withPolicy("explain", "--json", "cd src && bash -c 'cat ../.env'") },
  "audit finds a deny": { args: withPolicy("audit", "--format", "json"), input: CALLS },
  "audit compares policies": {
    args: [
      "audit",
      "--format",
      "json",
      "--policy",
      "yolo.json",
      "--baseline",
      "settings.json",
      "--fail-on",
      "loosened",
    ],
    input: CALLS,
  },
  "audit finds nothing": { args: withPolicy("audit"), input: REPEATED_ASK },
  "audit has no calls": { args: withPolicy("audit") },
  "audit reads the decision log": { args: withPolicy("audit", "../.local/state/pdp/decisions.jsonl") },
  "test passes": { args: withPolicy("test", "--json", "passing-cases.json") },
  "test fails": { args: withPolicy("test", "--json", "failing-cases.json") },
  "test finds the cases beside the policy": { args: ["test"] },
  "test cannot run": { args: withPolicy("test", "missing.json") },
  "lint finds a problem": { args: ["lint", "--json", "shadowed.json"] },
  "lint finds nothing": { args: ["lint", ".pdp/team.json"] },
  "lint cannot load": { args: ["lint", "missing.json"] },
  "suggest proposes a rule": { args: withPolicy("suggest", "--json"), input: REPEATED_ASK },
  "import converts": { args: ["import", "--json", "claude-settings.json"] },
  "import cannot read": { args: ["import", "missing.json"] },
  "log prints entries": { args: ["log", "--json"] },
  "hook blocks a bad payload": { args: ["hook"], input: "not JSON" },
  "hook lets a bad payload pass when observing": { args: ["hook", "--observe"], input: "not JSON" },
  "an unknown flag is refused": { args: ["check", "--no-such-flag"] },
};

/** Makes the checkout the project's `pdp` package, as `npm link` would. */
export function linkPackage({ checkout, project }: Installation): void {
  mkdirSync(join(project, "node_modules"));
  symlinkSync(checkout, join(project, "node_modules/pdp"));
}

/** Compiles `consumer.ts` against the package's declarations and runs it. Returns the output of the last step reached. */
export function runConsumer(installation: Installation): string {
  const compiler = join(__dirname, "../../node_modules/.bin/tsc");
  const options = ["--strict", "--module", "node16", "--target", "es2023", "--outDir", "compiled"];
  const compiled = installation.run(compiler, [...options, "consumer.ts"]);
  const { stdout, stderr } =
    compiled.status === 0 ? installation.run(process.execPath, ["compiled/consumer.js"]) : compiled;
  return stdout + stderr;
}
