// Turns the source into the files of dist/. docs/architecture.md describes the result.
import { createHash } from "node:crypto";
import { basename } from "node:path";
import { type BuildOptions, build, type Metafile, transform } from "esbuild";
import { dataModules, entriesWith, requiresOfBundles } from "./plugins";

export interface OutputFile {
  readonly name: string;
  readonly text: string;
}

export interface Built {
  readonly files: readonly OutputFile[];
  /** The source files that went into them. */
  readonly inputs: readonly string[];
}

const COMMON: BuildOptions = {
  bundle: true,
  platform: "node",
  target: "node20",
  mainFields: ["module", "main"],
  minify: true,
  legalComments: "none",
  plugins: [dataModules],
  logLevel: "warning",
};

/** bin/loader.js compiles its bundles through node:vm, where there is no `import()`. */
const FOR_LOADER: BuildOptions = { supported: { "dynamic-import": false } };

const hashOf = (text: string): string => createHash("sha256").update(text).digest("hex");

async function bundle(options: BuildOptions): Promise<Built & { readonly metafile: Metafile }> {
  const { metafile, outputFiles } = await build({ ...COMMON, ...options, write: false, metafile: true });
  const files = outputFiles.map(({ path, text }) => ({ name: basename(path), text }));
  return { files, inputs: Object.values(metafile.outputs).flatMap((output) => Object.keys(output.inputs)), metafile };
}

/** What bin/loader.js reads: a function expression in ASCII, and a last line with the hash that its cache must have. */
function forLoader({ name, text }: OutputFile): OutputFile {
  if (Buffer.byteLength(text) !== text.length)
    throw new Error(`${name} holds characters outside ASCII. Write them as \\u escapes in regular expressions.`);
  const wrapped = `(function (module, exports, require, __dirname) {"use strict";${text}})\n`;
  return { name, text: `${wrapped}// ${hashOf(wrapped).slice(0, 16)}\n` };
}

export const commonJs = (entry: string, outfile: string): Promise<Built> =>
  bundle({ entryPoints: [entry], outfile, format: "cjs" });

const COMMON_JS_NAMES = `import { createRequire as __createRequire } from "node:module";
import { dirname as __folderOf } from "node:path";
import { fileURLToPath as __pathOf } from "node:url";
const require = __createRequire(import.meta.url), __pdpFolder = __folderOf(__pathOf(import.meta.url));`;

export const esModule = (entry: string, outfile: string): Promise<Built> =>
  bundle({
    entryPoints: [entry],
    outfile,
    format: "esm",
    banner: { js: COMMON_JS_NAMES },
    define: { __dirname: "__pdpFolder" },
  });

/** One file for bin/loader.js to load. */
export async function script(entry: string, outfile: string): Promise<Built> {
  const { files, inputs } = await bundle({ ...FOR_LOADER, entryPoints: [entry], outfile, format: "cjs" });
  return { files: files.map(forLoader), inputs };
}

const isSource = (path: string): boolean => path.startsWith("src/");

/**
 * Names a bundle for each source file and package that the source loads with `require`. The names hold a hash of the
 * whole program, so a process that outlives an upgrade fails to find a bundle rather than load one from another build.
 */
async function nameLazyBundles(entry: string): Promise<Map<string, string>> {
  const { metafile, files } = await bundle({ entryPoints: [entry] });
  const hash = hashOf(JSON.stringify(files)).slice(0, 8);
  const required = Object.entries(metafile.inputs)
    .flatMap(([file, { imports }]) => (isSource(file) ? imports : []))
    .filter(({ kind, external }) => kind === "require-call" && !external)
    .map(({ path, original = path }) => (isSource(path) ? path : original));
  const nameOf = (path: string): string => path.replace(/^src\/|^@|(?:\/index)?\.ts$/g, "").replaceAll("/", "-");
  return new Map(required.map((path) => [path, `${nameOf(path)}-${hash}`]));
}

/**
 * The hook starts for every tool call, so it is split: one file for all that `entry` imports, one for each module that
 * is loaded with `require`, and one for each set of modules that only some of those share.
 */
export async function hookBundles(entry: string, name: string): Promise<Built[]> {
  const lazyBundles = await nameLazyBundles(entry);
  const lazyEntries = [...lazyBundles].flatMap(([path, out]) => (isSource(path) ? { in: path, out } : []));
  const packages = await Promise.all(
    [...lazyBundles].flatMap(([path, out]) => (isSource(path) ? [] : script(path, `${out}.js`))),
  );
  const { files, inputs } = await bundle({
    ...FOR_LOADER,
    entryPoints: [{ in: entry, out: name }, ...lazyEntries],
    outdir: "dist",
    format: "esm",
    splitting: true,
    chunkNames: "shared-[hash]",
    plugins: [entriesWith(entry), dataModules, requiresOfBundles(lazyBundles)],
  });
  // esbuild splits only ES modules, and Node 20 loads only CommonJS synchronously.
  const converted = files.map(async (file) => {
    const { code } = await transform(file.text, { format: "cjs", target: "node20", minify: true });
    return forLoader({ name: file.name, text: code });
  });
  return [{ files: await Promise.all(converted), inputs }, ...packages];
}
