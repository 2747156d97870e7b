import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import layout from "../fixtures/conformance/world.json";

export const PDP = join(__dirname, "../bin/pdp.js");

/** A small project with secrets and links, in `home/app`. */
export function layOut(home: string): void {
  for (const file of layout.files) {
    mkdirSync(dirname(join(home, file)), { recursive: true });
    writeFileSync(join(home, file), "x\n");
  }
  for (const [link, target] of Object.entries(layout.links))
    symlinkSync(target.replace("{HOME}", home), join(home, link));
}

/** A laid-out home that is removed when the process ends. */
export function sampleHome(): { home: string; cwd: string } {
  const home = realpathSync(mkdtempSync(join(tmpdir(), "pdp-bench-")));
  process.on("exit", () => rmSync(home, { recursive: true, force: true }));
  layOut(home);
  return { home, cwd: join(home, "app") };
}
