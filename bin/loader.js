// Loads the bundles in dist/, each with a V8 code cache. Node compiles this file afresh for every tool call that an
// agent makes, so it stays small and uses only built-in modules.
const fs = require("node:fs");
const { Script } = require("node:vm");

const DIST = `${__dirname.slice(0, -"bin".length)}dist`;

// V8 accepts only a cache that was made by the same version under the same flags, such as a heap size.
const v8Flags = `${process.execArgv.join("")}${process.env.NODE_OPTIONS ?? ""}`;
const flagsInName = v8Flags && (v8Flags.match(/--[\w-]+(?:=\d+)?/g) ?? []).join("").slice(0, 100);
const RUNTIME = `${process.versions.v8}-${process.platform}-${process.arch}${flagsInName}`;

// Every file is read into this one buffer, because touching fresh memory costs more than the reading does.
const buffer = Buffer.allocUnsafeSlow(32 * 1024 * 1024);

/** Reads a file into the buffer at `offset`. The result is good until the next read into that place. */
function readInto(offset, file) {
  const descriptor = fs.openSync(file, "r");
  try {
    return buffer.subarray(offset, offset + fs.readSync(descriptor, buffer, offset, buffer.length - offset, 0));
  } finally {
    fs.closeSync(descriptor);
  }
}

/**
 * V8 does not verify a cache: it crashes on a damaged one, and runs a stale one if the source has the same length. So
 * a cache file holds the source and then two copies of V8's data, all of which must match. Comparing bytes is much
 * cheaper than loading a module that can compute a checksum.
 */
function readCache(filename, source) {
  try {
    const saved = readInto(source.length, `${filename}.${RUNTIME}.cache`);
    const middle = (source.length + saved.length) >> 1;
    const data = saved.subarray(source.length, middle);
    const isIntact = source.equals(saved.subarray(0, source.length)) && data.equals(saved.subarray(middle));
    return isIntact && data.length > 0 ? data : undefined;
  } catch {
    return undefined;
  }
}

/** The cache holds the functions that have run so far. */
function saveCache({ filename, source, script }) {
  const file = `${filename}.${RUNTIME}.cache`;
  const draft = `${file}.${process.pid}`;
  try {
    const descriptor = fs.openSync(draft, "w", 0o644);
    try {
      const data = script.createCachedData();
      fs.writeFileSync(descriptor, Buffer.concat([Buffer.from(source, "latin1"), data, data]));
      fs.renameSync(draft, file);
    } finally {
      fs.closeSync(descriptor);
      fs.rmSync(draft, { force: true });
    }
  } catch {
    // On a read-only or full disk, pdp only starts more slowly.
  }
}

function compile(filename) {
  const bytes = readInto(0, filename);
  // The build writes only ASCII, and ends each bundle with this line.
  const source = bytes.toString("latin1");
  if (!source.endsWith("// end\n")) throw new Error(`${filename} is damaged`);
  const cachedData = readCache(filename, bytes);
  const script = new Script(`(function (module, exports, require, __dirname) {${source}})`, { filename, cachedData });
  return { filename, source, script, isCached: script.cachedDataRejected === false };
}

/** A `require` for the bundles in dist/. It also lists in `uncached` those that had no usable cache. */
function createLoader(requireBuiltIn = require) {
  const modules = new Map();
  const uncached = [];
  function load(name) {
    if (!name.startsWith("./")) return requireBuiltIn(name);
    if (!modules.has(name)) {
      const bundle = compile(DIST + name.slice(1));
      const module = { exports: {} };
      bundle.script.runInThisContext()(module, module.exports, load, DIST);
      modules.set(name, module.exports);
      if (!bundle.isCached) uncached.push(bundle);
    }
    return modules.get(name);
  }
  return { load, uncached };
}

module.exports = { createLoader, saveCache };
