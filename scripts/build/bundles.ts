import { createHash } from "node:crypto";
import { type BuildOptions, build } from "esbuild";
import { rawText } from "./plugins";

export interface Bundle {
  readonly name: string;
  readonly text: string;
  /** The source files that went into it. */
  readonly inputs: readonly string[];
}

const COMMON: BuildOptions = {
  bundle: true,
  platform: "node",
  target: "node20",
  mainFields: ["module", "main"],
  minify: true,
  legalComments: "none",
  plugins: [rawText],
  logLevel: "warning",
};

async function bundle(entry: string, name: string, options: BuildOptions): Promise<Bundle> {
  const built = await build({
    ...COMMON,
    ...options,
    entryPoints: [entry],
    outfile: name,
    write: false,
    metafile: true,
  });
  const inputs = Object.values(built.metafile.outputs).flatMap((output) => Object.keys(output.inputs));
  return { name, text: built.outputFiles.map((file) => file.text).join(""), inputs };
}

export const commonJs = (entry: string, name: string): Promise<Bundle> => bundle(entry, name, { format: "cjs" });

const COMMON_JS_NAMES = `import { createRequire as __createRequire } from "node:module";
import { dirname as __folderOf } from "node:path";
import { fileURLToPath as __pathOf } from "node:url";
const require = __createRequire(import.meta.url), __pdpFolder = __folderOf(__pathOf(import.meta.url));`;

export const esModule = (entry: string, name: string): Promise<Bundle> =>
  bundle(entry, name, { format: "esm", banner: { js: COMMON_JS_NAMES }, define: { __dirname: "__pdpFolder" } });

/** What bin/pdp.js loads: a function expression, under a line with the hash that names its code cache. */
export async function script(entry: string, name: string): Promise<Bundle> {
  const built = await bundle(entry, name, {
    format: "cjs",
    // A script compiled through node:vm has no `import()`.
    supported: { "dynamic-import": false },
    banner: { js: '(function (module, require, __dirname) {"use strict";' },
    footer: { js: "})" },
  });
  if (Buffer.byteLength(built.text) !== built.text.length)
    throw new Error(`${name} holds characters outside ASCII, which double its size in memory`);
  const hash = createHash("sha256").update(built.text).digest("hex").slice(0, 16);
  return { ...built, text: `// ${hash}\n${built.text}` };
}
