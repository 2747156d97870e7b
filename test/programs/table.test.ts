import { describe, expect, test } from "vitest";
import { allRows } from "../../src/programs/table/families";
import { read } from "./reading";

const withSubcommands = (row) => [row, ...(row.commands ?? []).flatMap(withSubcommands)];
const repeated = (items) => items.filter((item, index) => items.indexOf(item) !== index);

describe.each(allRows().map((row) => [row.names[0], row]))("%s", (_, row) => {
  test.each(Object.entries(row.examples))("%s", (line, uses) => {
    expect(read(line).described).toEqual(uses);
  });
  test.each(Object.entries(row.classExamples ?? {}))("the class of %s", (line, classes) => {
    expect(read(line).classes).toBe(classes);
  });
});

test("every row has an example, and every name has one row", () => {
  expect(allRows().filter((row) => Object.keys({ ...row.examples, ...row.classExamples }).length === 0)).toEqual([]);
  expect(repeated(allRows().flatMap((row) => row.names))).toEqual([]);
  expect(allRows().length).toBeGreaterThan(200);
});

test("options are well formed, and no row gives one two meanings", () => {
  for (const row of allRows().flatMap(withSubcommands)) {
    const spellings = Object.values(row.options ?? {}).flatMap((list) => list.split(/[\s,]+/));
    expect([row.names[0], ...repeated(spellings), ...spellings.filter((s) => !/^--?[^-]/.test(s))]).toEqual([
      row.names[0],
    ]);
    expect(row.names.filter((name) => !/^\S+$/.test(name))).toEqual([]);
  }
});
