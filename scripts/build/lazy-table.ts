import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Plugin } from "esbuild";
import type { ProgramRow } from "../../src/programs/row";
import { dropExamples } from "./plugins";

const FAMILY_IMPORT = /^import \{ (\w+_ROWS) \} from "(.+)";$/gm;
/** These rely on the formatter, which puts each row at the start of a line, two spaces in. */
const FAMILY = /^export const (\w+_ROWS): .* = \[$.*?^\];$/ms;
const ROW = /^ {2}(\{[^\n]*\}|\{$.*?^ {2}\}),$/gms;

/** esbuild runs a module that is only ever `require`d when it is first asked for. */
function lazyIndex(indexFile: string): string {
  const families = [...readFileSync(indexFile, "utf8").matchAll(FAMILY_IMPORT)].map(([, name = "", file = ""]) => {
    const rows: readonly ProgramRow[] = require(join(dirname(indexFile), file))[name];
    const names = rows.map((row) => ` ${row.names.join(" ")} `).join("|");
    return { rows, entry: `{ names: ${JSON.stringify(names)}, load: () => require(${JSON.stringify(file)}).${name} }` };
  });
  if (families.flatMap(({ rows }) => rows).length !== require(indexFile).ROWS.length)
    throw new Error(`${indexFile} has rows that are not imported as a family's *_ROWS`);
  return `
    const FAMILIES = [${families.map(({ entry }) => entry)}];
    const made = new Map();
    export const ROWS = /* @__PURE__ */ FAMILIES.flatMap((family) => family.load().map((make) => make()));
    export function rowNamed(name) {
      const word = " " + name + " ";
      const family = name.includes(" ") ? undefined : FAMILIES.findLast(({ names }) => names.includes(word));
      const make = family?.load()[family.names.slice(0, family.names.lastIndexOf(word)).split("|").length - 1];
      if (make && !made.has(make)) made.set(make, make());
      return made.get(make);
    }`;
}

/** Each row becomes a function that makes it. */
function lazyRows(file: string): string {
  return dropExamples(readFileSync(file, "utf8")).replace(FAMILY, (family, name: string) => {
    if (family.match(ROW)?.length !== require(file)[name].length)
      throw new Error(`${file}: cannot tell its rows apart`);
    return family.replace(ROW, "  () => ($1),");
  });
}

/** One call names a few programs, so the hook makes only their rows of the table. */
export const lazyTable: Plugin = {
  name: "lazy-table",
  setup(bundler) {
    bundler.onLoad({ filter: /src[\\/]programs[\\/]table[\\/]/ }, ({ path }) => ({
      contents: path.endsWith("index.ts") ? lazyIndex(path) : lazyRows(path),
      loader: "ts",
    }));
  },
};
