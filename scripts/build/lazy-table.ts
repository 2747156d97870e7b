import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Plugin } from "esbuild";
import type { ProgramRow } from "../../src/programs/row";

const FAMILY_IMPORT = /^import \{ (\w+_ROWS) \} from "(.+)";$/gm;

/** esbuild runs a module that is only ever `require`d when it is first asked for. */
function lazyIndex(indexFile: string): string {
  const families = [...readFileSync(indexFile, "utf8").matchAll(FAMILY_IMPORT)].map(([, name = "", file = ""]) => {
    const rows: readonly ProgramRow[] = require(join(dirname(indexFile), file))[name];
    return { rows, loader: `() => require(${JSON.stringify(file)}).${name}` };
  });
  if (families.flatMap(({ rows }) => rows).length !== require(indexFile).ROWS.length)
    throw new Error(`${indexFile} has rows that are not imported as a family's *_ROWS`);
  const namesOf = (rows: readonly ProgramRow[]): string =>
    JSON.stringify(` ${rows.flatMap((row) => row.names).join(" ")} `);
  return `
    const FAMILIES = [${families.map(({ rows, loader }) => `{ names: ${namesOf(rows)}, load: ${loader} }`)}];
    export const ROWS = /* @__PURE__ */ FAMILIES.flatMap((family) => family.load());
    export const rowNamed = (name) =>
      FAMILIES.findLast((family) => family.names.includes(" " + name + " "))
        ?.load()
        .findLast((row) => row.names.includes(name));`;
}

/** One call names a few programs, so the hook loads only their families of the table. */
export const lazyTable: Plugin = {
  name: "lazy-table",
  setup(bundler) {
    bundler.onLoad({ filter: /src[\\/]programs[\\/]table[\\/]index\.ts$/ }, ({ path }) => ({
      contents: lazyIndex(path),
    }));
  },
};
