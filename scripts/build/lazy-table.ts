import { readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { Plugin } from "esbuild";
import type { ProgramRow } from "../../src/programs/row";
import { dropExamples } from "./plugins";

const INDEX = resolve("src/programs/table/index.ts");
/** These rely on the formatter, which puts each row at the start of a line, two spaces in. */
const FAMILY = /^export const (\w+_ROWS): .* = \[$.*?^\];$/ms;
const ROW = /^ {2}(\{[^\n]*\}|\{$.*?^ {2}\}),$/gms;

const FAMILIES = [...readFileSync(INDEX, "utf8").matchAll(/^import \{ (\w+_ROWS) \} from "(.+)";$/gm)].map(
  ([line, name = "", path = ""]) => ({ line, name, file: join(dirname(INDEX), `${path}.ts`) }),
);

export const FAMILY_FILES: readonly string[] = FAMILIES.map(({ file }) => file);

function lazyIndex(): string {
  const rows = FAMILIES.map(({ name, file }): readonly ProgramRow[] => require(file)[name]);
  if (rows.flat().length !== require(INDEX).ROWS.length)
    throw new Error(`${INDEX} has rows that are not imported as a family's *_ROWS`);
  const names = rows.map((family) => family.map((row) => ` ${row.names.join(" ")} `).join("|"));
  return `
    ${FAMILIES.map(({ line }) => line).join("\n")}
    const NAMES = ${JSON.stringify(names)};
    export const ROWS = undefined;
    export function rowNamed(name) {
      const word = " " + name + " ";
      const family = name.includes(" ") ? -1 : NAMES.findLastIndex((names) => names.includes(word));
      if (family < 0) return undefined;
      const place = NAMES[family].slice(0, NAMES[family].lastIndexOf(word)).split("|").length - 1;
      return [${FAMILIES.map(({ name }) => name)}][family](place);
    }`;
}

/** A family becomes a function that makes the row at a place. */
function lazyRows(file: string): string {
  return dropExamples(readFileSync(file, "utf8")).replace(FAMILY, (family, name: string) => {
    const rows = [...family.matchAll(ROW)].map(([, row], place) => `case ${place}: return ${row};`);
    if (rows.length !== require(file)[name].length) throw new Error(`${file}: cannot tell its rows apart`);
    return `export function ${name}(place) { switch (place) { ${rows.join("\n")} } }`;
  });
}

/** One call names a few programs, so the hook makes only their rows of the table. */
export const lazyTable: Plugin = {
  name: "lazy-table",
  setup(bundler) {
    bundler.onLoad({ filter: /src[\\/]programs[\\/]table[\\/]/, namespace: "file" }, ({ path }) => ({
      contents: path === INDEX ? lazyIndex() : lazyRows(path),
      loader: "ts",
    }));
  },
};
