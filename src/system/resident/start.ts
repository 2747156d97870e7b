import { spawn } from "node:child_process";
import { existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { installationFolder } from "../locations";
import { isStarting, prepareFolder, readRecord, startMarker } from "./record";

/** Throws if another hook has the marker. One that a failed start left behind is taken over. */
function takeStartMarker(home: string): void {
  if (existsSync(startMarker(home)) && !isStarting(home)) rmSync(startMarker(home), { force: true });
  writeFileSync(startMarker(home), "", { flag: "wx" });
}

/** Launches a server in the place of the one with `failedPid`, unless another hook has done so. It never throws. */
export function replaceServer(failedPid: number, home: string): void {
  try {
    prepareFolder(home);
    takeStartMarker(home);
    // A new server writes its record before it removes the marker, so one that has just started is seen here.
    const recorded = readRecord(home);
    if (recorded && recorded.pid !== failedPid) {
      rmSync(startMarker(home), { force: true });
      return;
    }
    // It outlives this hook and answers for others, so it keeps neither this folder nor these variables.
    spawn(process.execPath, [join(installationFolder(), "bin/pdp.js"), "serve"], {
      cwd: "/",
      env: { HOME: home },
      detached: true,
      stdio: "ignore",
    })
      .on("error", () => {})
      .unref();
  } catch {
    // Without a server, each call is answered by the one-shot hook. `pdp doctor` reports that.
  }
}
