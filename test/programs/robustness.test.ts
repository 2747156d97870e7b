import fc from "fast-check";
import { expect, test } from "vitest";
import { LimitExceeded } from "../../src/model/limits";
import { ANY, DIGITS, value } from "../../src/model/value";
import { readCommand } from "../../src/programs";
import { BUILT_IN_PROGRAMS } from "../../src/programs/table";
import { allRows } from "../../src/programs/table/families";
import { read, wordsOf } from "./reading";

const ODD_WORDS = ["", "-", "--", "=", "@", ":", ";", "{}", "(", "!", "+", "\n", "__proto__", ANY, `-${ANY}`, DIGITS];

const vocabulary = (row) => [
  ...Object.values(row.options ?? {}).flatMap((list) => list.split(/[\s,]+/)),
  ...(row.commands ?? []).flatMap((command) => [...command.names, ...vocabulary(command)]),
];

test("every row reads any arrangement of its own words, and its plain spelling invents none", () => {
  for (const row of allRows()) {
    const texts = [
      ...ODD_WORDS,
      ...vocabulary(row),
      ...Object.keys(row.examples).flatMap((line) => wordsOf(line).map((word) => word.text)),
    ];
    const words = fc
      .tuple(fc.constantFrom(...texts), fc.boolean())
      .map(([text, splits]) => ({ ...value(text), splits }));
    const check = (args, stdin) => {
      const argv = [value(row.names[0]), ...args];
      const top = value("/app");
      const { plain } = readCommand(
        argv,
        {
          stdin,
          captured: true,
          piped: true,
          cwd: top,
          home: "/home",
          temp: "/tmp",
          repository: () => top,
          exists: () => false,
          namesIn: () => [],
          variable: () => undefined,
          resolved: () => top,
          possibleTexts: () => [value("\ufdd0")],
          nameFrom: () => value("\ufdd2"),
        },
        BUILT_IN_PROGRAMS,
      );
      return plain.every((word) => argv.includes(word));
    };
    fc.assert(fc.property(fc.array(words, { maxLength: 8 }), words, check), { numRuns: 100 });
  }
});

test("a command with too many options meets a limit", () => {
  expect(() => read(`rg ${"-g a ".repeat(2000)}`)).toThrow(LimitExceeded);
});
