import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { PdpError } from "../model/errors";
import { causeOf } from "./files";

/** A lock this old was left by a process that was killed, and is taken over. */
const STALE_MILLISECONDS = 5000;
const LONGEST_WAIT_MILLISECONDS = 20_000;
const RETRY_MILLISECONDS = 20;

type Release = () => void;

/** Takes the lock `FILE.lock`, unless another process holds it. */
export function tryLock(file: string): Release | undefined {
  // Loaded here because the hook needs it only once in thousands of calls, to rotate its log.
  const { lockSync }: typeof import("proper-lockfile") = require("proper-lockfile");
  try {
    return lockSync(file, { stale: STALE_MILLISECONDS, realpath: false });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ELOCKED") return undefined;
    throw error;
  }
}

function waitForLock(file: string): Release {
  try {
    mkdirSync(dirname(file), { recursive: true });
    for (const deadline = Date.now() + LONGEST_WAIT_MILLISECONDS; Date.now() < deadline; ) {
      const release = tryLock(file);
      if (release) return release;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, RETRY_MILLISECONDS);
    }
    throw new Error(`another pdp is changing it; if none is, remove ${file}.lock`);
  } catch (error) {
    throw new PdpError(`cannot write ${file}: ${causeOf(error)}`);
  }
}

/** Runs `work` while no other pdp changes `file`, so that neither loses the other's edit. */
export function exclusively<Result>(file: string, work: () => Result): Result {
  const release = waitForLock(file);
  try {
    return work();
  } finally {
    release();
  }
}
