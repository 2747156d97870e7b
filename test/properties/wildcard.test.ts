import fc from "fast-check";
import { expect, test } from "vitest";
import { ANY } from "../../src/model/value";
import { covers, matches, Wildcard } from "../../src/policy/match/wildcard";
import { runs } from "./arbitraries";

function naiveMatch([head, ...pattern], text) {
  if (head === undefined) return text.length === 0;
  if (head === "*")
    return naiveMatch(pattern, text) || (text.length > 0 && naiveMatch([head, ...pattern], text.slice(1)));
  return text.length > 0 && (head === "?" || head === text[0]) && naiveMatch(pattern, text.slice(1));
}

const reference = (pattern, text) =>
  [pattern, pattern.replace(/ \*+$/, "")].some((spelling) => naiveMatch([...spelling], [...text]));

const letter = fc.constantFrom(..."aaab /.\n\\[é😀");
const text = fc.string({ unit: letter, maxLength: 4 });
const pattern = fc.string({ unit: fc.oneof(letter, fc.constantFrom("*", "*", "?", " *")), maxLength: 6 });

/** A pattern with a text made from it, since two random strings seldom match. */
const fitting = pattern.chain((source) =>
  fc
    .tuple(...[...source].map((each) => (each === "*" ? text : each === "?" ? letter : fc.constant(each))))
    .map((parts) => [source, parts.join("")]),
);

/** Such a pair, with a stretch of its text marked. */
const cut = fc.tuple(fitting, fc.nat(8), fc.nat(3)).map(([[source, whole], start, length]) => ({
  source,
  whole,
  replaced: (by) => [...whole].toSpliced(start, length, by).join(""),
}));

test("the matcher agrees with a naive reference", () => {
  const nearMiss = fc.tuple(cut, text).map(([{ source, replaced }, by]) => [source, replaced(by)]);
  const property = fc.property(fc.oneof(fitting, nearMiss, fc.tuple(pattern, text)), ([source, subject]) => {
    expect(matches(source, subject)).toBe(reference(source, subject));
  });
  fc.assert(property, runs(3000));
});

test("a text with a gap may match whenever one of its values does", () => {
  const property = fc.property(cut, ({ source, replaced }) => {
    expect(new Wildcard(source).mayMatch(replaced(ANY))).toBe(true);
  });
  fc.assert(property, runs(1000));
});

test("a text with a gap surely matches only if each of its values does", () => {
  const property = fc.property(cut, text, ({ source, replaced }, by) => {
    fc.pre(matches(source, replaced(ANY)));
    expect(reference(source, replaced(by))).toBe(true);
  });
  fc.assert(property, runs(500));
});

test("a pattern that covers another matches what the other does", () => {
  const property = fc.property(pattern, fitting, (wider, [source, subject]) => {
    fc.pre(covers(wider, source));
    expect(reference(wider, subject)).toBe(true);
  });
  fc.assert(property, runs(300));
});
