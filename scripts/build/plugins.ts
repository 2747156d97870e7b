import { relative, resolve } from "node:path";
import type { Plugin } from "esbuild";

/** A module named `*.data.ts` exports only plain data. The build runs it, and bundles the values in place of its code. */
export const dataModules: Plugin = {
  name: "data-modules",
  setup(bundler) {
    bundler.onLoad({ filter: /\.data\.ts$/ }, ({ path }) => ({
      contents: Object.entries(require(path))
        .map(([name, value]) => `export const ${name} = ${JSON.stringify(value)};`)
        .join("\n"),
    }));
  },
};

/** esbuild puts two modules in one file when the same entries reach both, so this makes every entry reach `core`. */
export const entriesWith = (core: string): Plugin => ({
  name: "entries-with-core",
  setup(bundler) {
    bundler.onResolve({ filter: /./ }, ({ path, kind }) =>
      kind === "entry-point" ? { path, namespace: "entry" } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: "entry" }, ({ path }) => ({
      contents: `import ${JSON.stringify(resolve(core))}; export * from ${JSON.stringify(resolve(path))};`,
      resolveDir: resolve("."),
    }));
  },
});

/** Leaves each `require` of a lazy module in place, and points it at that module's bundle. */
export const requiresOfBundles = (bundleNames: ReadonlyMap<string, string>): Plugin => ({
  name: "requires-of-bundles",
  setup(bundler) {
    bundler.onResolve({ filter: /./ }, async ({ path, kind, resolveDir, importer }) => {
      if (kind !== "require-call" || importer.includes("node_modules")) return undefined;
      const resolved = path.startsWith(".") && (await bundler.resolve(path, { kind: "import-statement", resolveDir }));
      const name = bundleNames.get(resolved ? relative(".", resolved.path) : path);
      return name === undefined ? undefined : { path: `./${name}.js`, external: true };
    });
  },
});
