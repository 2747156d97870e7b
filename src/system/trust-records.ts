import { createHash } from "node:crypto";
import { existsSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import type { Caller } from "./caller";
import { writeAtomically } from "./files";
import { makePrivateFolder } from "./private-folder";
import { type ProjectPolicy, recordFile, TRUST_VERSION, trustedPath, trustedTexts } from "./trust";

export const hashOf = (policy: ProjectPolicy): string =>
  `sha256:${createHash("sha256")
    .update(JSON.stringify(trustedTexts(policy)))
    .digest("hex")}`;

/** Trusts the text that was loaded, not whatever is on the disk by now. */
export function recordTrust(policy: ProjectPolicy, caller: Caller): void {
  const path = trustedPath(policy);
  const file = recordFile(path, caller);
  const record = { version: TRUST_VERSION, policy: path, hash: hashOf(policy), texts: trustedTexts(policy) };
  makePrivateFolder(dirname(file));
  writeAtomically(file, `${JSON.stringify(record, null, 2)}\n`, 0o600);
}

/** Whether there was a record to remove. */
export function revokeTrust(policy: Omit<ProjectPolicy, "files">, caller: Caller): boolean {
  const file = recordFile(trustedPath(policy), caller);
  const existed = existsSync(file);
  rmSync(file, { force: true });
  return existed;
}
