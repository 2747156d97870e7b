#!/usr/bin/env node
// Starts the hook or the command line. The hook has bundles of its own, so that it loads only what a call needs.
const args = process.argv.slice(2);
const isHook = args[0] === "hook" && !args.includes("--help") && !args.includes("-h");

try {
  const { createLoader, saveCache } = require("./loader.js");
  const { load, uncached } = createLoader();
  process.on("exit", () => uncached.forEach(saveCache));
  if (isHook) process.exit(load("./hook.js").main(args.slice(1)));
  else load("./cli.js");
} catch (error) {
  // Only exit 2 with a message blocks the call on every host.
  const observing = isHook && args.includes("--observe");
  process.exitCode = observing ? 0 : isHook ? 2 : 1;
  process.stderr.on("error", () => {}).write(`pdp: cannot start: ${error.message}. Build or install pdp again.\n`);
  if (observing) process.stdout.write("{}\n");
}
