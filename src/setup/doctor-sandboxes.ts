import { join } from "node:path";
import type { Host } from "../hosts/host";
import type { SandboxTarget } from "../hosts/shared/sandbox/target";
import { PdpError } from "../model/errors";
import type { Policy } from "../model/policy";
import { filesOf } from "../policy/load/compose";
import type { Caller } from "../system/caller";
import { findPolicy, loadPolicy } from "../system/discovery";
import { systemFolders } from "../system/host-folders";
import { policyLocations, userFolder } from "../system/locations";
import { readSaved } from "../system/saved-files";
import { counted } from "../util/counted";
import type { JsonObject } from "../util/json";
import { compileSandbox, SANDBOX_HOSTS, SANDBOX_NAMES, sandboxNamed } from "../workflows/sandbox";
import { type Diagnosis, note, ok, problem, type Remark } from "./diagnosis";
import { SandboxSettings } from "./sandbox-settings";

const SANDBOXED = "preset:sandboxed";

interface Examined {
  readonly root: string;
  readonly caller: Caller;
  readonly policy: Policy;
}

/** Each of the host's files that bears on its sandbox, the one that wins last. */
function switchFiles(
  host: Host,
  target: SandboxTarget,
  { root, caller }: Examined,
): { file: string; settings: JsonObject }[] {
  const folders = [userFolder(host.folders, caller), join(root, host.folders.project), ...systemFolders(host.folders)];
  return folders
    .flatMap((folder) => target.switches.map((name) => join(folder, name)))
    .map((file) => ({ file, settings: target.parse(readSaved(file) ?? "", file) }));
}

function driftRemark(name: string, target: SandboxTarget, { root, caller, policy }: Examined): Remark {
  const saved = new SandboxSettings(name, target, root);
  const driftFrom = (one: Policy): string[] =>
    saved.drift(compileSandbox(target, one, { root, home: caller.home }).settings);
  const drift = driftFrom(policy);
  if (drift.length === 0) return ok("matches the policy");
  // A file that a team shares is written from the project's policy alone.
  const shared = findPolicy(policyLocations(root, caller).project);
  if (shared && driftFrom(loadPolicy({ files: [shared], cwd: root, root, caller })).length === 0)
    return note("matches the project's policy, without the rules of the other scopes");
  return problem(
    `has drifted from the policy in ${counted(drift.length, "setting")} (${drift[0]}): run \`pdp sandbox ${name} --write\``,
  );
}

async function remarksOn(name: string, examined: Examined, isNeeded: boolean): Promise<Remark[]> {
  const target = await sandboxNamed(name);
  const host = SANDBOX_HOSTS.find((each) => each.name === name);
  try {
    const isWritten = SandboxSettings.isWritten(name, target, examined.root);
    if (!isWritten && !isNeeded) return [];
    const files = host ? switchFiles(host, target, examined) : [];
    const deciding = files.findLast(({ settings }) => target.isOn(settings) !== undefined);
    if (deciding && !target.isOn(deciding.settings)) return [problem(`is switched off in ${deciding.file}`)];
    if (!isWritten && deciding)
      return [note(`is on, but does not follow the policy: run \`pdp sandbox ${name} --write\``)];
    if (!isWritten)
      return [problem(`is not on, and the sandboxed preset lets any code run: run \`pdp sandbox ${name} --write\``)];
    const overrides = files.flatMap(({ file, settings }) => {
      const key = target.overriddenBy?.(settings);
      return key ? problem(`is overridden by ${key} in ${file}`) : [];
    });
    return [driftRemark(name, target, examined), ...overrides];
  } catch (error) {
    if (error instanceof PdpError) return [problem(error.message)];
    throw error;
  }
}

/** The sandboxes that pdp has written for this project, and those that the `sandboxed` preset needs for the guarded hosts. */
export async function diagnoseSandboxes(
  root: string,
  caller: Caller,
  guarded: readonly string[],
): Promise<Diagnosis[]> {
  let policy: Policy;
  try {
    policy = loadPolicy({ cwd: root, root, caller });
  } catch {
    // The policy's own diagnosis reports it.
    return [];
  }
  const isSandboxed = filesOf(policy).some(({ file }) => file === SANDBOXED);
  const diagnose = async (name: string, isNeeded: boolean): Promise<Diagnosis[]> => {
    const remarks = await remarksOn(name, { root, caller, policy }, isSandboxed && isNeeded);
    return remarks.length > 0 ? [{ name, file: join(root, (await sandboxNamed(name)).file), remarks }] : [];
  };
  const builtIn = (await Promise.all(SANDBOX_HOSTS.map(({ name }) => diagnose(name, guarded.includes(name))))).flat();
  // A host without a sandbox of its own has to be started inside srt, which only its user can see to.
  const others = [...new Set(guarded)].filter((name) => !SANDBOX_NAMES.includes(name));
  const wrapper = await diagnose("srt", others.length > 0 || builtIn.length === 0);
  const reminder =
    isSandboxed && others.length > 0 ? [note(`holds only when ${others.join(" or ")} is started inside srt`)] : [];
  return [...builtIn, ...wrapper.map((one) => ({ ...one, remarks: [...one.remarks, ...reminder] }))];
}
