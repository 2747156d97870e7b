import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { type BuildOptions, build, type Plugin } from "esbuild";

/** `import text from "./file?raw"`, as the test runner reads it. */
const rawText: Plugin = {
  name: "raw-text",
  setup(bundler) {
    bundler.onResolve({ filter: /\?raw$/ }, ({ path, resolveDir }) => ({
      path: resolve(resolveDir, path.replace(/\?raw$/, "")),
      namespace: "raw",
    }));
    bundler.onLoad({ filter: /./, namespace: "raw" }, ({ path }) => ({ contents: readFileSync(path), loader: "text" }));
  },
};

const common: BuildOptions = {
  bundle: true,
  platform: "node",
  target: "node20",
  mainFields: ["module", "main"],
  minify: true,
  plugins: [rawText],
};

build({ ...common, entryPoints: ["src/cli/main.ts"], outfile: "dist/cli.cjs" }).catch(() => process.exit(1));
