import { readdirSync, readFileSync } from "node:fs";
import { basename, resolve } from "node:path";
import type { Plugin } from "esbuild";
import { pack } from "../../src/hook/packed-policy";
import { parsePolicyFile } from "../../src/policy/load/parse";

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

/** A module that exports `packedPreset(file)`, for every preset but the default one. */
export const OTHER_PRESETS = "other-presets";
const DEFAULT_PRESET = "balanced";

const packed = (name: string): string =>
  pack(parsePolicyFile(readFileSync(`presets/${name}.jsonc`, "utf8"), `preset:${name}`));

const PARSER_OF_PACKED_PRESETS = `
import { packedPreset } from "${OTHER_PRESETS}";
import { unpack } from "./hook/packed-policy";
import { parsePolicyFile as parse } from "./policy/load/parse";
export const parsePolicyFile = (text, file) =>
  file.startsWith("preset:") ? unpack(text || packedPreset(file)) : parse(text, file);`;

/** The default preset's text becomes its packed form, and the module that reads presets gets a parser that unpacks it. */
export const packedPresets: Plugin = {
  name: "packed-presets",
  setup(bundler) {
    bundler.onLoad({ filter: /\.jsonc$/, namespace: "raw" }, ({ path }) => ({
      contents: basename(path, ".jsonc") === DEFAULT_PRESET ? packed(DEFAULT_PRESET) : "",
      loader: "text",
    }));
    bundler.onResolve({ filter: /\/policy\/load\/parse$/ }, ({ importer }) =>
      basename(importer) === "policy-files.ts" ? { path: "parser", namespace: "packed" } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: "packed" }, () => ({
      contents: PARSER_OF_PACKED_PRESETS,
      resolveDir: resolve("src"),
    }));
  },
};

export const otherPresets: Plugin = {
  name: OTHER_PRESETS,
  setup(bundler) {
    bundler.onResolve({ filter: new RegExp(`^${OTHER_PRESETS}$`) }, ({ path }) => ({ path, namespace: path }));
    bundler.onLoad({ filter: /./, namespace: OTHER_PRESETS }, () => {
      const names = readdirSync("presets").map((file) => basename(file, ".jsonc"));
      const others = names.filter((name) => name !== DEFAULT_PRESET).map((name) => [`preset:${name}`, packed(name)]);
      return { contents: `export const packedPreset = (file) => new Map(${JSON.stringify(others)}).get(file);` };
    });
  },
};

/** jsonc-parser fills tables as it loads, for its formatter and of character codes, whether or not they are used. */
export const withoutUnusedTables: Plugin = {
  name: "without-unused-tables",
  setup(bundler) {
    bundler.onResolve({ filter: /^\.\/string-intern$/ }, ({ path, resolveDir }) => ({
      path: resolve(resolveDir, `${path}.js`),
      sideEffects: false,
    }));
    bundler.onLoad({ filter: /jsonc-parser.*scanner\.js$/ }, ({ path }) => ({
      contents: readFileSync(path, "utf8").replace(/^var CharacterCodes;.*^\}\)\(CharacterCodes .*?$/ms, ""),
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
