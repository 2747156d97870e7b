import { readFileSync, realpathSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import type { PolicyFile } from "../model/policy";
import { isPreset } from "../model/policy";
import { asObject, asStrings } from "../util/json";
import type { Caller } from "./caller";
import { below, stateFolder } from "./locations";

export const TRUST_VERSION = 1;

/** `changed`: trusted once, with other text. `damaged`: its record cannot be read. */
export type Trust = "trusted" | "untrusted" | "changed" | "damaged";

/** A project's policy file, and all that it extends. */
export interface ProjectPolicy {
  readonly root: string;
  readonly file: string;
  readonly files: readonly PolicyFile[];
}

/** Links are followed only as far as the root: a policy that links to a trusted one must not borrow its trust. */
export function trustedPath({ root, file }: Omit<ProjectPolicy, "files">): string {
  const real = realpathSync.native(root);
  return real === root ? resolve(file) : join(real, relative(root, file));
}

export const trustedTexts = ({ files }: ProjectPolicy): string[] =>
  files.filter((file) => !isPreset(file)).map(({ text }) => text.replace(/^\ufeff/, "").replaceAll("\r\n", "\n"));

/** One record a policy, so that writers never meet. The name only finds it; the path inside is what counts. */
export function recordFile(path: string, caller: Caller): string {
  let fnv = 0x811c9dc5;
  for (let at = 0; at < path.length; at++) fnv = Math.imul(fnv ^ path.charCodeAt(at), 0x01000193);
  return below(stateFolder(caller), `trust/${(fnv >>> 0).toString(16).padStart(8, "0")}.json`);
}

/** Compares the recorded text rather than its hash, since loading `node:crypto` would slow every start of the hook. */
export function trustOf(policy: ProjectPolicy, caller: Caller): Trust {
  try {
    const path = trustedPath(policy);
    const record = asObject(JSON.parse(readFileSync(recordFile(path, caller), "utf8")));
    if (record.version !== TRUST_VERSION) return "damaged";
    if (record.policy !== path) return "untrusted";
    const recorded = asStrings(record.texts);
    const texts = trustedTexts(policy);
    return texts.length === recorded.length && texts.every((text, at) => text === recorded[at]) ? "trusted" : "changed";
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "ENOENT" ? "untrusted" : "damaged";
  }
}
