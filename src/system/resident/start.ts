import { spawn } from "node:child_process";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { installationFolder } from "../locations";
import { isStarting, prepareFolder, readRecord, startMarker } from "./record";

/** Launches a server in the place of the one with `failedPid`, unless another hook has done so. It never throws. */
export function replaceServer(failedPid: number, home: string): void {
  try {
    prepareFolder(home);
    // In this order, because a new server writes its record before it removes the marker.
    if (isStarting(home)) return;
    const recorded = readRecord(home);
    if (recorded && recorded.pid !== failedPid) return;
    rmSync(startMarker(home), { force: true });
    writeFileSync(startMarker(home), "", { flag: "wx" });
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
