import { expect, test } from "vitest";
import { allCmdletRows } from "../../../src/languages/powershell/cmdlets";
import { entriesIn } from "../../../src/languages/powershell/cmdlets/row";
import { effectsOf } from "./support";

const rows = allCmdletRows();

test.each(rows.flatMap((row) => Object.entries(row.examples)))("%s", (line, effects) => {
  expect(effectsOf(line)).toEqual(effects);
});

test("every name has one row, and every row that runs here has an example", () => {
  const names = rows.flatMap((row) => entriesIn(`${row.names} ${row.windowsAliases ?? ""}`.toLowerCase()).flat());
  expect(names.filter((name, index) => names.indexOf(name) !== index)).toEqual([]);
  expect(rows.filter((row) => !row.isWindowsOnly && Object.keys(row.examples).length === 0)).toEqual([]);
});

test("a row's operands and piped objects are for parameters that it has", () => {
  for (const row of rows) {
    const own = entriesIn(row.parameters).map(([name]) => name);
    const used = `${row.positional ?? ""} ${row.piped ?? ""}`.match(/\w+/g) ?? [];
    expect([row.names, ...used.filter((name) => !own.includes(name))]).toEqual([row.names]);
  }
});
