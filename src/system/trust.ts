// Reads trust records. Writing them needs `node:crypto`, which the hook avoids, so that is in trust-records.ts.
import { readFileSync, realpathSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { isPreset, type PolicyFile } from "../model/policy";
import type { World } from "../model/world";
import { rootsInOtherWorktrees } from "../paths/root";
import { haveSameMeaning, parsePolicyFile } from "../policy/load/parse";
import { asObject, asStrings } from "../util/json";
import type { Caller } from "./caller";
import { joinNative, stateFolder } from "./locations";
import { readPreset } from "./policy-files";
import { PRESETS } from "./presets";
import { worldOf } from "./world";

export const TRUST_VERSION = 1;

/** `changed`: it was trusted, but means something else now. `damaged`: its record cannot be read. */
export type Trust = "trusted" | "untrusted" | "changed" | "damaged";

/** Where a policy file of a project is. */
export interface PolicyLocation {
  readonly root: string;
  readonly file: string;
}

export interface ProjectPolicy extends PolicyLocation {
  /** The file after all that it extends. */
  readonly files: readonly PolicyFile[];
}

interface TrustRecord {
  /** The text of each file that is not a preset, inherited ones first. */
  readonly texts: readonly string[];
  /** The texts that an edit by pdp was about to produce. They are trusted too, in case it was interrupted. */
  readonly pending: readonly string[];
}

/** Links are followed only as far as the root, so that a link to a trusted policy is not trusted itself. */
export function trustedPath({ root, file }: PolicyLocation): string {
  const real = realpathSync.native(root);
  // A worktree may use a file of its main checkout, which is named by its real path.
  return real === root || relative(root, file).startsWith("..") ? resolve(file) : join(real, relative(root, file));
}

export const trustedTexts = (files: readonly PolicyFile[]): string[] =>
  files.filter((file) => !isPreset(file)).map(({ text }) => text.replace(/^\ufeff/, "").replaceAll("\r\n", "\n"));

/** Each policy has its own record, named by a 32-bit FNV-1a hash. Names may collide, so the record repeats the path. */
export function trustRecordFile(path: string, caller: Caller): string {
  let hash = 0x811c9dc5;
  for (let at = 0; at < path.length; at++) hash = Math.imul(hash ^ path.charCodeAt(at), 0x01000193);
  return joinNative(stateFolder(caller), `trust/${(hash >>> 0).toString(16).padStart(8, "0")}.json`);
}

function readRecord(location: PolicyLocation, caller: Caller): TrustRecord | "untrusted" | "damaged" {
  try {
    const path = trustedPath(location);
    const record = asObject(JSON.parse(readFileSync(trustRecordFile(path, caller), "utf8")));
    if (record.version !== TRUST_VERSION) return "damaged";
    return record.policy === path
      ? { texts: asStrings(record.texts), pending: asStrings(record.pending) }
      : "untrusted";
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "ENOENT" ? "untrusted" : "damaged";
  }
}

/** The same file in each of the repository's other worktrees. */
export function inOtherWorktrees({ root, file }: PolicyLocation, world: World): PolicyLocation[] {
  const name = relative(root, file);
  const roots = name.startsWith("..") ? [] : rootsInOtherWorktrees(root, world);
  return roots.map((other) => ({ root: resolve(other), file: join(other, name) }));
}

/** A policy that was trusted in one worktree is trusted in all, where it means the same. */
export function trustOf(policy: ProjectPolicy, caller: Caller, world: World = worldOf(caller)): Trust {
  const own = recordedTrust(policy, caller);
  if (own === "trusted") return own;
  const others = inOtherWorktrees(policy, world).map((other) => recordedTrust({ ...policy, ...other }, caller));
  if (others.includes("trusted")) return "trusted";
  return own === "untrusted" && others.includes("changed") ? "changed" : own;
}

/** Trust follows what the files mean, so a change of comments or layout does not end it. */
function recordedTrust(policy: ProjectPolicy, caller: Caller): Trust {
  const record = readRecord(policy, caller);
  if (typeof record === "string") return record;
  const current = trustedTexts(policy.files);
  const matches = (recorded: readonly string[]): boolean =>
    recorded.length === current.length && recorded.every((text, at) => haveSameMeaning(text, current[at] ?? ""));
  return matches(record.texts) || matches(record.pending) ? "trusted" : "changed";
}

/** The policy as it was last trusted, presets included, in the order its files combine. */
export function lastTrustedFiles(location: PolicyLocation, caller: Caller): PolicyFile[] | undefined {
  const record = [location, ...inOtherWorktrees(location, worldOf(caller))]
    .map((place) => readRecord(place, caller))
    .find((found) => typeof found !== "string");
  if (!record) return undefined;
  // A file's text follows the texts of all that it extends, so they are taken from the end.
  const texts = [...record.texts];
  const takeFile = (name: string): PolicyFile[] => {
    const file = parsePolicyFile(texts.pop() ?? "", name);
    const inherited = file.extends
      .toReversed()
      .map(({ reference }) => (PRESETS.has(reference) ? readPreset(reference) : takeFile(reference)));
    return [...inherited.reverse().flat(), file];
  };
  try {
    return takeFile(location.file);
  } catch {
    // The record was edited, or holds a policy that this version refuses.
    return undefined;
  }
}
