import { readFileSync } from "node:fs";
import { basename, resolve } from "node:path";
import type { Plugin } from "esbuild";
import { pack } from "../../src/hook/packed-policy";
import { parsePolicyFile } from "../../src/policy/parse";

/** `import text from "./file?raw"`, as the test runner reads it. */
export const rawText: Plugin = {
  name: "raw-text",
  setup(bundler) {
    bundler.onResolve({ filter: /\?raw$/ }, ({ path, resolveDir }) => ({
      path: resolve(resolveDir, path.replace(/\?raw$/, "")),
      namespace: "raw",
    }));
    bundler.onLoad({ filter: /./, namespace: "raw" }, ({ path }) => ({ contents: readFileSync(path), loader: "text" }));
  },
};

/** The program table's examples are its tests. Behind `0 &&`, the minifier drops them. */
export const dropExamples = (source: string): string => source.replace(/\bexamples: \{/g, "examples: 0 && {");

export const withoutExamples: Plugin = {
  name: "without-examples",
  setup(bundler) {
    bundler.onLoad({ filter: /src[\\/]programs[\\/]table[\\/]/, namespace: "file" }, ({ path }) => ({
      contents: dropExamples(readFileSync(path, "utf8")),
      loader: "ts",
    }));
  },
};

const PARSER_OF_PACKED_PRESETS = `
import { unpack } from "./hook/packed-policy";
import { parsePolicyFile as parse } from "./policy/parse";
export const parsePolicyFile = (text, file) => (file.startsWith("preset:") ? unpack(text) : parse(text, file));`;

/** Each preset's text becomes its packed form, and the module that reads presets gets a parser that unpacks it. */
export const packedPresets: Plugin = {
  name: "packed-presets",
  setup(bundler) {
    bundler.onLoad({ filter: /\.jsonc$/, namespace: "raw" }, ({ path }) => ({
      contents: pack(parsePolicyFile(readFileSync(path, "utf8"), `preset:${basename(path, ".jsonc")}`)),
      loader: "text",
    }));
    bundler.onResolve({ filter: /\/policy\/parse$/ }, ({ importer }) =>
      basename(importer) === "policy-files.ts" ? { path: "parser", namespace: "packed" } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: "packed" }, () => ({
      contents: PARSER_OF_PACKED_PRESETS,
      resolveDir: resolve("src"),
    }));
  },
};

/** jsonc-parser fills tables for its formatter as it loads, whether or not the formatter is used. */
export const withoutFormatterTables: Plugin = {
  name: "without-formatter-tables",
  setup(bundler) {
    bundler.onResolve({ filter: /^\.\/string-intern$/ }, ({ path, resolveDir }) => ({
      path: resolve(resolveDir, `${path}.js`),
      sideEffects: false,
    }));
  },
};

/** The hook wants only the home folder from `node:os`, and that is nearly always in HOME. */
export const lazyOs: Plugin = {
  name: "lazy-os",
  setup(bundler) {
    bundler.onResolve({ filter: /^node:os$/, namespace: "file" }, ({ path }) => ({ path, namespace: "lazy" }));
    bundler.onLoad({ filter: /./, namespace: "lazy" }, () => ({
      contents: `export const homedir = () =>
        (process.platform !== "win32" && process.env.HOME) || require("node:os").homedir();`,
    }));
  },
};
