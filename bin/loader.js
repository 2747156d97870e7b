// Loads the bundles in dist/, each with a V8 code cache. Node compiles this file afresh for every tool call that an
// agent makes, so it stays small and uses only built-in modules.
const fs = require("node:fs");
const { Script } = require("node:vm");

const DIST = `${__dirname.slice(0, -"bin".length)}dist`;

// V8 accepts only a cache that was made by the same version under the same flags, such as a heap size.
const v8Flags = `${process.execArgv.join("")}${process.env.NODE_OPTIONS ?? ""}`;
const flagsInName = v8Flags && (v8Flags.match(/--[\w-]+(?:=\d+)?/g) ?? []).join("").slice(0, 100);
const RUNTIME = `${process.versions.v8}-${process.platform}-${process.arch}${flagsInName}`;

/** A bundle is a function expression, followed by a line of this length that holds a hash of it. */
const HASH_LINE_BYTES = "// 0123456789abcdef\n".length;

// Every file is read into the same memory, because touching fresh pages costs more than the reading does.
const buffer = Buffer.allocUnsafeSlow(32 * 1024 * 1024);
const chunk = Buffer.allocUnsafeSlow(64 * 1024);

function withFile(file, flags, use) {
  const descriptor = fs.openSync(file, flags, 0o644);
  try {
    return use(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}

/**
 * V8 does not verify a cache: it crashes on a damaged one, and runs a stale one if the source has the same length. So
 * a cache file holds the bundle's hash, the length of V8's data, and two copies of that data, which must match.
 * Comparing bytes is much cheaper than loading a module that can compute a checksum.
 */
function readCache(descriptor, hashLine) {
  const start = HASH_LINE_BYTES + 4;
  if (fs.readSync(descriptor, chunk, 0, start, 0) < start || chunk.toString("latin1", 0, HASH_LINE_BYTES) !== hashLine)
    return;
  const length = fs.readSync(descriptor, buffer, 0, chunk.readUInt32LE(HASH_LINE_BYTES), start);
  for (let done = 0; done < length; ) {
    const count = fs.readSync(descriptor, chunk, 0, Math.min(chunk.length, length - done), start + length + done);
    if (count === 0 || chunk.compare(buffer, done, done + count, 0, count) !== 0) return;
    done += count;
  }
  return length > 0 ? buffer.subarray(0, length) : undefined;
}

/** The cache holds the functions that have run so far. */
function saveCache({ cacheFile, hashLine, script }) {
  const draft = `${cacheFile}.${process.pid}`;
  try {
    withFile(draft, "w", (descriptor) => {
      try {
        const data = script.createCachedData();
        const header = Buffer.from(`${hashLine}    `);
        header.writeUInt32LE(data.length, HASH_LINE_BYTES);
        fs.writeFileSync(descriptor, Buffer.concat([header, data, data]));
        fs.renameSync(draft, cacheFile);
      } finally {
        fs.rmSync(draft, { force: true });
      }
    });
  } catch {
    // On a read-only or full disk, pdp only starts more slowly.
  }
}

function compile(filename) {
  // The build writes only ASCII.
  const length = withFile(filename, "r", (descriptor) => fs.readSync(descriptor, buffer, 0, buffer.length, 0));
  const source = buffer.toString("latin1", 0, length);
  const hashLine = source.slice(-HASH_LINE_BYTES);
  if (!hashLine.startsWith("// ")) throw new Error(`${filename} is damaged`);
  const cacheFile = `${filename}.${RUNTIME}.cache`;
  let cachedData;
  try {
    cachedData = withFile(cacheFile, "r", (descriptor) => readCache(descriptor, hashLine));
  } catch {
    // This run makes one.
  }
  return { cacheFile, hashLine, script: new Script(source, { filename, cachedData }) };
}

/** A `require` for the bundles in dist/. It also lists in `uncached` those that had no usable cache. */
function createLoader(requireBuiltIn = require) {
  const modules = new Map();
  const uncached = [];
  function load(name) {
    if (!modules.has(name))
      modules.set(name, name.startsWith("./") ? run(compile(DIST + name.slice(1))) : requireBuiltIn(name));
    return modules.get(name);
  }
  function run(bundle) {
    const module = { exports: {} };
    bundle.script.runInThisContext()(module, module.exports, load, DIST);
    if (bundle.script.cachedDataRejected !== false) uncached.push(bundle);
    return module.exports;
  }
  return { load, uncached };
}

module.exports = { createLoader, saveCache };
