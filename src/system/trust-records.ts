import { createHash } from "node:crypto";
import { existsSync, readdirSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { embeddedObject } from "../hosts/fields";
import type { PolicyFile } from "../model/policy";
import { asString } from "../util/json";
import type { Caller } from "./caller";
import { decodeText, readBytes } from "./files";
import { makePrivateFolder } from "./private-folder";
import { writeAtomically } from "./saved-files";
import {
  inOtherWorktrees,
  type PolicyLocation,
  type ProjectPolicy,
  TRUST_VERSION,
  trustedPath,
  trustedTexts,
  trustRecordFile,
} from "./trust";
import { worldOf } from "./world";

export const hashOf = ({ files }: ProjectPolicy): string =>
  `sha256:${createHash("sha256")
    .update(JSON.stringify(trustedTexts(files)))
    .digest("hex")}`;

/** Trusts the text that was loaded, not whatever is on the disk by now, and also `pending` if that is given. */
export function recordTrust(policy: ProjectPolicy, caller: Caller, pending?: readonly PolicyFile[]): void {
  const path = trustedPath(policy);
  const file = trustRecordFile(path, caller);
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

/** The root of each project with a file in `.pdp` that was trusted. */
export function trustedRoots(caller: Caller): string[] {
  const folder = dirname(trustRecordFile("", caller));
  const roots = (existsSync(folder) ? readdirSync(folder) : []).flatMap((name) => {
    const policy = asString(embeddedObject(decodeText(readBytes(join(folder, name))))?.policy);
    return policy && basename(dirname(policy)) === ".pdp" ? dirname(dirname(policy)) : [];
  });
  return [...new Set(roots)];
}

/** Ends the trust in every worktree, and says whether there was a record to remove. */
export function revokeTrust(location: PolicyLocation, caller: Caller): boolean {
  const places = [location, ...inOtherWorktrees(location, worldOf(caller)).filter(({ root }) => existsSync(root))];
  const records = places.map((place) => trustRecordFile(trustedPath(place), caller)).filter((file) => existsSync(file));
  for (const file of records) rmSync(file, { force: true });
  return records.length > 0;
}
