import fc from "fast-check";
import { parse } from "jsonc-parser";
import { expect, test } from "vitest";
import { insertChild, parseSaved, removeChild } from "../../src/policy/load/jsonc-edit";

const gap = fc
  .array(fc.constantFrom(" ", "\t", "\n", "\r\n", "// c, ]\n", "/* c, */", "/* c\n ] */"), { maxLength: 3 })
  .map((parts) => parts.join(""));
const list = fc.tuple(fc.array(fc.tuple(gap, gap), { maxLength: 3 }), fc.boolean(), gap).map(([items, comma, last]) => {
  const written = items.map(([before, after], at) => `${before}${at}${after}`).join(",");
  return { text: `[${written}${comma && items.length > 0 ? "," : ""}${last}]`, values: items.map((_, at) => at) };
});

function read(text) {
  const errors = [];
  const values = parse(text, errors, { allowTrailingComma: true });
  return { values, errors, comments: text.match(/\/\/ c, \]|\/\* c/g) };
}

test("an insertion adds one item and keeps every comment, in any layout", () => {
  fc.assert(
    fc.property(list, fc.nat(), ({ text, values }, seed) => {
      const at = seed % (values.length + 1);
      const edited = insertChild(text, parseSaved(text, "f"), { value: { a: [1] } }, at);
      expect(read(edited)).toEqual({ ...read(text), values: values.toSpliced(at, 0, { a: [1] }) });
    }),
    { numRuns: 2000 },
  );
});

test("a removal takes one item and keeps every comment, in any layout", () => {
  fc.assert(
    fc.property(list, fc.nat(), ({ text, values }, seed) => {
      fc.pre(values.length > 0);
      const at = seed % values.length;
      const edited = removeChild(text, parseSaved(text, "f").children[at]);
      expect(read(edited)).toEqual({ ...read(text), values: values.toSpliced(at, 1) });
    }),
    { numRuns: 2000 },
  );
});
