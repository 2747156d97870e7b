import { execFile } from "node:child_process";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { promisify } from "node:util";
import { commonJs, esModule, hookBundles, script } from "./build/bundles";
import { noticesFor } from "./build/notices";
import { warmCaches } from "./build/warm";

const DIST = resolve("dist");
const TSC = join(dirname(require.resolve("typescript/package.json")), "bin/tsc");

async function emitTypes(): Promise<void> {
  await promisify(execFile)(process.execPath, [TSC, "--project", "scripts/build/tsconfig.types.json"]);
}

async function main(): Promise<void> {
  const built = await Promise.all([
    hookBundles("src/hook/main.ts", "hook"),
    script("src/cli/main.ts", "cli.js"),
    commonJs("src/index.ts", "index.cjs"),
    esModule("src/index.ts", "index.mjs"),
    esModule("src/hook/opencode.ts", "opencode.mjs"),
    esModule("src/hook/pi.ts", "pi.mjs"),
  ]);
  const bundles = built.flat();
  rmSync(DIST, { recursive: true, force: true });
  mkdirSync(DIST);
  for (const { name, text } of bundles.flatMap(({ files }) => files)) writeFileSync(join(DIST, name), text);
  writeFileSync(join(DIST, "THIRD-PARTY-NOTICES.txt"), noticesFor(bundles.flatMap((bundle) => bundle.inputs)));
  const types = emitTypes();
  warmCaches(DIST);
  await types;
}

main().catch((error) => {
  console.error(error.stdout || error.message);
  process.exitCode = 1;
});
