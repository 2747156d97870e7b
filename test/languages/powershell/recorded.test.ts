// Replays what PowerShell 7.6 did on Linux for generated lines. `npm run test:powershell -- --record FILE` records more.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { compare, describe } from "../../../scripts/differential/compare";
import { DISK } from "../../../scripts/differential/disk";
import { observationsIn } from "../../../scripts/differential/recording";
import { predict } from "../../../scripts/differential/trial";

const recordings = readFileSync(join(__dirname, "../../../fixtures/powershell/recorded.jsonl"), "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));
const results = recordings.map((recording) => ({
  line: recording[0],
  ...compare(observationsIn(recording), predict(recording[0], "powershell", DISK)),
}));

test("pdp foresees all that PowerShell did", () => {
  expect(results.flatMap(({ line, missed }) => missed.map((seen) => `${line}: ${describe(seen)}`))).toEqual([]);
});

// About a fifth of the lines use something that is unresolved by design, such as a .NET call.
test("it does so by naming the effects, and not by doubting everything", () => {
  expect(results.filter(({ doubts }) => doubts.length === 0).length).toBeGreaterThan(0.75 * results.length);
});
