import fc from "fast-check";
import { parse } from "unbash";
import { expect, test } from "vitest";
import { parsePlain } from "../../src/languages/bash/syntax/parse-plain";
import { runs } from "./arbitraries";

/** Every field, lazy ones too. */
function fieldsOf(node) {
  if (Array.isArray(node)) return node.map(fieldsOf);
  if (typeof node !== "object") return node;
  const keys = { Word: ["type", "text", "pos", "end", "value", "parts"] }[node.type] ?? Object.keys(node);
  const lazy = node.type === "Command" ? ["args", "redirects"] : [];
  return Object.fromEntries([...keys, ...lazy].map((key) => [key, fieldsOf(node[key])]));
}

const WORDS = `a ls x=1 -n 2 10 - ~ ~/a a:b '' "" 'a;b' "a|b" "a\\b" '"' "'" '$x' "é" time in do export let`.split(" ");
const JOINTS = [" ", "  ", " | ", "|", " && ", "||", "; ", ";", "\n", " >", " > ", " 2>", " >>", " <", " 2>&1", ">&2"];
const OTHERS = [
  ..."$`\\(){}[]*?!#&<>'\"\t\r",
  ";;",
  "|&",
  "&>",
  ">|",
  "<<",
  "<>",
  ">&",
  ">&-",
  '"\\\\"',
  '"\\\n"',
  '"!"',
];

const word = fc.constantFrom(...WORDS);
const piece = fc.oneof(
  { arbitrary: fc.tuple(fc.constantFrom(...JOINTS), word).map((pair) => pair.join("")), weight: 12 },
  { arbitrary: fc.oneof(word, fc.constantFrom(...JOINTS)), weight: 4 },
  { arbitrary: fc.constantFrom(...OTHERS), weight: 1 },
);
const line = fc
  .tuple(fc.constantFrom("a", "ls", ""), fc.array(piece, { maxLength: 6 }))
  .map((parts) => parts.flat().join(""));

test("whatever the plain reader takes, it reads as the full parser does", () => {
  let taken = 0;
  fc.assert(
    fc.property(line, (code) => {
      const plain = parsePlain(code);
      if (!plain) return;
      taken++;
      expect(fieldsOf(plain)).toEqual(fieldsOf(parse(code)));
    }),
    runs(20_000),
  );
  expect(taken).toBeGreaterThan(3000);
});

test.each(["a |", "a &&", "; a", "a ;; b", "a &", "a >", "a 10>b", "x=1 a", "> a", "a $b", "a 'b", "a # b", "a >&b"])(
  "%j is left to the full parser",
  (code) => {
    expect(parsePlain(code)).toBeUndefined();
  },
);
