import { createHash } from "node:crypto";
import { existsSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import type { PolicyFile } from "../model/policy";
import type { Caller } from "./caller";
import { makePrivateFolder } from "./private-folder";
import { writeAtomically } from "./saved-files";
import { type PolicyLocation, type ProjectPolicy, recordFile, TRUST_VERSION, trustedPath, trustedTexts } from "./trust";

export const hashOf = ({ files }: ProjectPolicy): string =>
  `sha256:${createHash("sha256")
    .update(JSON.stringify(trustedTexts(files)))
    .digest("hex")}`;

/** Trusts the text that was loaded, not whatever is on the disk by now, and also `pending` if that is given. */
export function recordTrust(policy: ProjectPolicy, caller: Caller, pending?: readonly PolicyFile[]): void {
  const path = trustedPath(policy);
  const file = recordFile(path, caller);
  const record = {
    version: TRUST_VERSION,
    policy: path,
    hash: hashOf(policy),
    texts: trustedTexts(policy.files),
    pending: pending && trustedTexts(pending),
  };
  makePrivateFolder(dirname(file));
  writeAtomically(file, `${JSON.stringify(record, null, 2)}\n`, 0o600);
}

/** Whether there was a record to remove. */
export function revokeTrust(location: PolicyLocation, caller: Caller): boolean {
  const file = recordFile(trustedPath(location), caller);
  const existed = existsSync(file);
  rmSync(file, { force: true });
  return existed;
}
