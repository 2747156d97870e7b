import { expect, test } from "vitest";
import { generate, productionsOf, replay } from "../../scripts/differential/derive";
import { GRAMMAR } from "../../scripts/differential/grammar";
import { ZSH_GRAMMAR } from "../../scripts/differential/grammar/zsh";
import { groupFailures } from "../../scripts/differential/group";
import { shrink } from "../../scripts/differential/shrink";

const TOY = {
  line: { knowable: ["‹wrap ‹command››", "‹line›; ‹line›"] },
  wrap: { knowable: ["‹›", "(‹wrap ‹››)", "f§() { ‹wrap ‹››; }; f§"] },
  command: { knowable: ["cat ‹name›", "rm ‹name›"], doubtful: ["eval $X"] },
  name: { knowable: ["a", "b", "secret"] },
};

const linesOf = (grammar, seed, count) => Array.from({ length: count }, (_, index) => generate(grammar, seed, index));
const failing = (pattern) => linesOf(TOY, 1, 200).filter(({ text }) => pattern.test(text));
const matching = (pattern) => async (line) => pattern.test(line.text);

test("a seed always gives the same lines, and another seed gives others", () => {
  expect(linesOf(GRAMMAR, 1, 20)).toEqual(linesOf(GRAMMAR, 1, 20));
  expect(linesOf(GRAMMAR, 1, 20)).not.toEqual(linesOf(GRAMMAR, 2, 20));
});

test("a derivation replays to its line", () => {
  for (const line of linesOf(GRAMMAR, 1, 300)) expect(replay(GRAMMAR, line.derivation)).toEqual(line);
});

test("a line is knowable unless a doubtful production is in it", () => {
  for (const { text, knowable } of linesOf(TOY, 1, 100)) expect(knowable).toBe(!text.includes("eval"));
});

test.each([
  ["bash", GRAMMAR],
  ["zsh", ZSH_GRAMMAR],
])("every production of the %s grammar expands fully, and every symbol is used", (_, whole) => {
  const templates = [GRAMMAR, whole].flatMap(Object.values).flatMap(productionsOf).join("\n");
  for (const [symbol, productions] of Object.entries(whole)) {
    if (symbol !== "line") expect(templates).toMatch(new RegExp(`‹${symbol}[ ›]`));
    for (const production of productionsOf(productions)) {
      const grammar = { ...whole, line: { knowable: ["‹only x›"] }, only: { knowable: [production] } };
      expect(replay(grammar, { symbol: "line", choice: 0, children: [] }).text).not.toMatch(/[‹›§]/);
    }
  }
});

test.each([
  [/rm secret/, "rm secret"],
  [/\((?!\))[^;]*cat b/, "(cat b)"],
])("a line that holds %s shrinks to %s", async (pattern, expected) => {
  const lines = failing(pattern);
  expect(lines.length).toBeGreaterThan(5);
  for (const line of lines) expect((await shrink(TOY, line, matching(pattern))).text).toBe(expected);
});

test("failures are grouped by what they shrink to", async () => {
  const pattern = /rm secret|eval/;
  const groups = await groupFailures(TOY, failing(pattern), matching(pattern), 10);
  expect(groups.map(({ shrunk }) => shrunk.text).sort()).toEqual(["eval $X", "rm secret"]);
  expect(groups[0].count + groups[1].count).toBe(failing(pattern).length);
  expect(await groupFailures(TOY, failing(pattern), matching(pattern), 1)).toHaveLength(1);
});
