import { type SpawnSyncReturns, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { decide } from "../engine";
import { embeddedObject } from "../hosts/fields";
import { HOSTS } from "../hosts/registry";
import { forShell, isPowerShellLine } from "../hosts/shared/install/command";
import type { PluginInstaller } from "../hosts/shared/install/plugin";
import type { Probe, SettingsInstaller } from "../hosts/shared/install/settings";
import { compose } from "../policy/load/compose";
import { sampleOf } from "../policy/match/pattern-syntax";
import { loadPolicy } from "../system/discovery";
import { realWorld, thisProcess } from "../system/this-process";
import { shorten } from "../util/printable";
import { note, ok, problem, type Remark } from "./diagnosis";
import type { HookEntry } from "./hook-entries";

const PROBE_COMMAND = "pdp-doctor-probe";
const TIMEOUT_MILLISECONDS = 20_000;
const PROVEN = ok("denied a test call");
const OBSERVES = note("runs, but only observes: nothing is blocked");

export interface InstalledFlags {
  readonly observe?: boolean;
  readonly policy?: readonly string[];
  readonly shell?: readonly string[];
}

/** A line that these policy files deny, made from their own rules. It is only ever judged, never run. */
function deniedUnder(files: readonly string[], cwd: string): string | undefined {
  const policy = loadPolicy({ files, cwd, caller: thisProcess() });
  const samples = (surface: string): string[] =>
    compose(policy.layers[0])
      .rulesFor(surface)
      .filter((rule) => rule.action === "deny")
      .map((rule) => sampleOf(rule.pattern));
  const lines = [PROBE_COMMAND, ...samples("bash"), ...samples("path_read").map((path) => forShell(["cat", path]))];
  return lines.find(
    (command) => decide({ tool: "bash", input: { command }, cwd }, policy, realWorld()).verdict === "deny",
  );
}

/** Runs `work` in a scratch project whose policy denies the probe: any project's policy may tighten. */
function withProbe(flags: InstalledFlags, work: (probe: Probe, denied: boolean) => Remark): Remark {
  const cwd = mkdtempSync(join(tmpdir(), "pdp-doctor-"));
  try {
    mkdirSync(join(cwd, ".pdp"));
    writeFileSync(join(cwd, ".pdp/policy.json"), JSON.stringify({ permission: { bash: { [PROBE_COMMAND]: "deny" } } }));
    const command = flags.policy?.length ? deniedUnder(flags.policy, cwd) : PROBE_COMMAND;
    return work({ command: command ?? PROBE_COMMAND, cwd }, command !== undefined);
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}

function run([program = "", ...words]: readonly string[], input: string, cwd: string): SpawnSyncReturns<string> {
  // A state folder of its own keeps the probe out of the user's log.
  const env = {
    ...process.env,
    XDG_STATE_HOME: cwd,
    ...Object.fromEntries(HOSTS.flatMap(({ projectVariable }) => (projectVariable ? [[projectVariable, cwd]] : []))),
  };
  return spawnSync(program, words, { input, cwd, env, encoding: "utf8", timeout: TIMEOUT_MILLISECONDS });
}

function failureOf({ error, status, signal, stderr }: SpawnSyncReturns<string>): Remark {
  const lines = (stderr ?? "").trim().split("\n");
  const cause = lines.find((line) => /^\w*Error/.test(line)) ?? (lines[0] || error?.message || "no message");
  return problem(`fails (${signal ?? `exit ${status}`}): ${shorten(cause, 300)}`);
}

function outcome(blocked: boolean, mustDeny: boolean, flags: InstalledFlags): Remark {
  if (flags.observe) return OBSERVES;
  if (!mustDeny) return note("runs, but its policy denies no command or file to prove it on");
  return blocked ? PROVEN : problem("let through a call that it had to deny");
}

function argvOf({ program, arguments: flags, line, isDirect }: HookEntry): string[] {
  if (isDirect) return [...program, ...flags];
  if (isPowerShellLine(line)) return ["powershell", "-NoProfile", "-Command", line];
  return [process.platform === "win32" ? "bash" : "/bin/sh", "-c", line];
}

/** Runs the hook's exact command, as its host does. */
export const proveHook = (installer: SettingsInstaller, entry: HookEntry, flags: InstalledFlags): Remark =>
  withProbe(flags, (probe, mustDeny) => {
    const result = run(argvOf(entry), JSON.stringify(installer.probePayload(probe)), probe.cwd);
    // With --observe a failure is only reported on stderr.
    if (result.status !== 0 || (flags.observe && result.stderr.trim())) return failureOf(result);
    return outcome(installer.decision(embeddedObject(result.stdout) ?? {}) === "deny", mustDeny, flags);
  });

/** Loads the plugin's exact text in a process of its own, and calls it as its host does. */
export const provePlugin = (installer: PluginInstaller, text: string, flags: InstalledFlags): Remark =>
  withProbe(flags, (probe, mustDeny) => {
    const script = `const probe = ${JSON.stringify(probe)};
const plugin = await import(${JSON.stringify(`data:text/javascript,${encodeURIComponent(text)}`)});
console.log(JSON.stringify({ reason: await (async () => { ${installer.probeScript} })() }));`;
    const result = run([process.execPath, "--input-type=module"], script, probe.cwd);
    if (result.status !== 0) return failureOf(result);
    const { reason } = embeddedObject(result.stdout) ?? {};
    // A plugin blocks when it is broken too; only a verdict names the call.
    const isVerdict = typeof reason === "string" && /"[^"]*", .*:\d+\)/.test(reason);
    if (reason !== undefined && !isVerdict && mustDeny)
      return problem(`blocks every call: ${shorten(String(reason), 300)}`);
    return outcome(isVerdict, mustDeny, flags);
  });
