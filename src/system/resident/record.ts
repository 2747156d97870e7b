// The files by which clients find the user's server. bin/pdp-client.sh reads them too.
import { chmodSync, readFileSync, renameSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { PdpError } from "../../model/errors";
import { residentFolder } from "../locations";
import { makePrivateFolder } from "../private-folder";

export interface ServerRecord {
  readonly pid: number;
  readonly port: number;
}

/** A server that has not started after this long is taken to have failed, and another may be tried. */
const START_MILLISECONDS = 10_000;

export const serverRecordFile = (home: string): string => join(residentFolder(home), "server");

/** Exists from when a hook launches a server until that has written its record. */
export const startMarker = (home: string): string => join(residentFolder(home), "starting");

export function isStarting(home: string): boolean {
  try {
    return Math.abs(Date.now() - statSync(startMarker(home)).mtimeMs) < START_MILLISECONDS;
  } catch {
    return false;
  }
}

/** Clients trust what is in this folder, so nobody else may have access to it. */
export function prepareFolder(home: string): void {
  const folder = residentFolder(home);
  const expectOwn = (path: string): void => {
    if (statSync(path).uid !== process.geteuid?.()) throw new PdpError(`${path} belongs to another user`);
  };
  expectOwn(home);
  makePrivateFolder(folder);
  expectOwn(folder);
  chmodSync(folder, 0o700);
}

/** Undefined when there is no record, or a damaged one. The server that it names may be gone. */
export function readRecord(home: string): ServerRecord | undefined {
  try {
    const [, pid, port] = /^([1-9]\d*) (\d+)\n$/.exec(readFileSync(serverRecordFile(home), "utf8")) ?? [];
    return pid ? { pid: Number(pid), port: Number(port) } : undefined;
  } catch {
    return undefined;
  }
}

export function writeRecord({ pid, port }: ServerRecord, home: string): void {
  const draft = `${serverRecordFile(home)}.${pid}`;
  writeFileSync(draft, `${pid} ${port}\n`, { mode: 0o600 });
  renameSync(draft, serverRecordFile(home));
}
