import { statSync } from "node:fs";
import { join } from "node:path";
import { installationFolder } from "../../system/locations";
import type { ClientCall } from "./call-file";

/** Every build and every install writes these anew. */
const filesOf = ([node, script]: ClientCall["program"]): string[] => [
  node,
  script,
  ...["hook.js", "cli.js"].map((bundle) => join(script, "../../dist", bundle)),
];

function stampOf(file: string): string | undefined {
  const stats = statSync(file, { throwIfNoEntry: false });
  // A file that changed after this process started may not be the one that it loaded.
  return stats && stats.ctimeMs <= performance.timeOrigin ? `${stats.dev} ${stats.ino} ${stats.ctimeMs}` : undefined;
}

/** Makes a test of whether a client's one-shot hook would run the very code that this process is running. */
export function ownBuildTest(): (program: ClientCall["program"]) => boolean {
  const own = filesOf([process.execPath, join(installationFolder(), "bin/pdp.js")]).map(stampOf);
  return (program) => filesOf(program).every((file, at) => own[at] !== undefined && stampOf(file) === own[at]);
}
