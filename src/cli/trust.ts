import type { Command } from "commander";
import { PdpError } from "../model/errors";
import type { PolicyFile } from "../model/policy";
import { isPreset } from "../model/policy";
import { diffText } from "../report/diff";
import { colorsFor } from "../report/terminal";
import { ignoreInGit } from "../setup/git-files";
import type { Caller } from "../system/caller";
import { asTrusted, discoverScopes, findPolicy } from "../system/discovery";
import { policyLocations } from "../system/locations";
import { diskStore, readPolicyFiles } from "../system/policy-files";
import { lastTrustedFiles, type ProjectPolicy, trustOf } from "../system/trust";
import { hashOf, recordTrust, revokeTrust } from "../system/trust-records";
import { worldOf } from "../system/world";
import { counted } from "../util/counted";
import { diffPolicies } from "../workflows/diff";
import { rulesOf } from "../workflows/own-rules";
import { displayFile, fileName, say } from "./shared/output";
import { rootOption, workspaceOf } from "./shared/workspace";

interface Options {
  readonly root?: string;
  readonly revoke?: boolean;
}

/** What trust switches on in one file, so that nothing is trusted unseen. */
function loosenings(file: PolicyFile): string {
  const { settings, shellTools, programs = [] } = file;
  const allows = rulesOf(file).filter((rule) => rule.action === "allow").length;
  return [
    counted(allows, "allow rule"),
    ...(settings.yoloMode ? ["yoloMode"] : []),
    ...(["unresolved", "recursive"] as const).filter((key) => settings[key] === "allow").map((key) => `${key}: allow`),
    ...(shellTools.size > 0 ? ["shellTools"] : []),
    ...(programs.length > 0 ? [counted(programs.length, "described program")] : []),
  ].join(", ");
}

/** Compares the policy with what was last trusted, both under the other scopes as they are now. */
function showChanges(policy: ProjectPolicy, caller: Caller): void {
  const last = lastTrustedFiles(policy, caller);
  if (!last || trustOf(policy, caller) === "trusted") return;
  const { root, file } = policy;
  const scopes = discoverScopes(root, caller);
  const scope = scopes.local?.file === file ? "local" : "project";
  const before = asTrusted({ ...scopes, [scope]: { ...scopes[scope], files: last } });
  const diff = diffPolicies(before, asTrusted(scopes), worldOf(caller), root);
  const names = {
    old: "last trusted",
    new: displayFile(file),
    oldFile: fileName,
    newFile: fileName,
    root,
    home: caller.home,
  };
  say(`Since ${displayFile(file)} was last trusted:`);
  process.stdout.write(`${diffText(diff, names, colorsFor(process.stdout))}\n`);
}

function trustPolicy(policy: ProjectPolicy, caller: Caller): void {
  showChanges(policy, caller);
  recordTrust(policy, caller);
  say(`Trusted ${displayFile(policy.file)} (${hashOf(policy).slice(0, 19)}) until it changes.`);
  for (const one of policy.files) say(`  ${isPreset(one) ? one.file : `${displayFile(one.file)}: ${loosenings(one)}`}`);
}

function trust(options: Options): void {
  const { root, caller } = workspaceOf(options.root);
  const { project, local } = policyLocations(root, caller);
  if (options.revoke) {
    const revoked = [...project, ...local].filter((file) => revokeTrust({ root, file }, caller));
    for (const file of revoked) say(`${displayFile(file)} is no longer trusted: it can only tighten.`);
    if (revoked.length === 0) say("This project's policy was not trusted.");
    return;
  }

  const policies = [project, local]
    .flatMap((places) => findPolicy(places) ?? [])
    .map((file) => ({ root, file, files: readPolicyFiles(file, diskStore(caller)) }));
  if (policies.length === 0) throw new PdpError(`there is no project policy in ${root}; \`pdp init\` writes one`);
  for (const policy of policies) trustPolicy(policy, caller);
  if (findPolicy(local)) ignoreInGit(local[0], root);
}

export function register(program: Command): void {
  program
    .command("trust")
    .description("let this project's policy, as it is now, loosen as well as tighten")
    .addOption(rootOption())
    .option("--revoke", "take the trust back")
    .addHelpText("after", "\nExamples:\n  less .pdp/policy.json && pdp trust\n  pdp trust --revoke")
    .action(trust);
}
