#!/usr/bin/env node
// This file is compiled afresh for every tool call an agent makes, so it stays small and needs only built-in modules.
const fs = require("node:fs");
const { Script } = require("node:vm");

const args = process.argv.slice(2);
const isHook = args[0] === "hook" && !args.includes("--help") && !args.includes("-h");

// Every bundle and cache passes through the same pages, since fresh ones cost more than the reading does.
const pages = new ArrayBuffer(8 * 1024 * 1024);

// V8 takes only a cache that was made under the same flags, such as a heap size in NODE_OPTIONS.
const flags = process.execArgv.join("") + (process.env.NODE_OPTIONS ?? "");
const runtime = `${process.versions.v8}-${process.platform}-${process.arch}${flags && (flags.match(/--[\w-]+(?:=\d+)?/g) ?? []).join("").slice(0, 100)}`;

function read(file) {
  const descriptor = fs.openSync(file, "r");
  const length = fs.readSync(descriptor, new Uint8Array(pages), 0, pages.byteLength, 0);
  fs.closeSync(descriptor);
  return new Uint8Array(pages, 0, length);
}

function saveCache(script, file) {
  const draft = `${file}.${process.pid}`;
  try {
    const descriptor = fs.openSync(draft, "wx", 0o644);
    fs.writeFileSync(descriptor, script.createCachedData());
    fs.fsyncSync(descriptor);
    fs.closeSync(descriptor);
    fs.renameSync(draft, file);
  } catch {
    // A read-only installation only starts more slowly.
  }
}

/** A bundle is a function expression under a line that holds its hash: see scripts/build/bundles.ts. */
function load(name) {
  const folder = `${__dirname.slice(0, -"bin".length)}dist`;
  const filename = `${folder}/${name}.js`;
  const source = new TextDecoder().decode(read(filename));
  const hash = source.slice("// ".length, source.indexOf("\n"));
  if (!source.startsWith("// ")) throw new Error(`${filename} is damaged`);
  // V8 would take a stale cache for any source of the same length.
  const cache = `${folder}/${name}.${hash}.${runtime}.cache`;
  let cachedData;
  try {
    cachedData = read(cache);
  } catch {
    // This run makes one.
  }
  const script = new Script(source, { filename, cachedData });
  if (!cachedData) process.on("exit", () => saveCache(script, cache));
  const module = { exports: {} };
  script.runInThisContext()(module, require, folder);
  return module.exports;
}

try {
  if (isHook) process.exit(load("hook").main(args.slice(1)));
  else load("cli");
} catch (error) {
  // Only exit 2 with a message blocks the call on every host.
  const observing = isHook && args.includes("--observe");
  process.exitCode = observing ? 0 : isHook ? 2 : 1;
  process.stderr.on("error", () => {}).write(`pdp: cannot start: ${error.message}. Build or install pdp again.\n`);
  if (observing) process.stdout.write("{}\n");
}
