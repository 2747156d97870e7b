import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { HEAVY_TASKS, HOSTILE_SCRIPTS } from "../bench/heavy-tasks";
import { decide } from "../src/engine";
import { realWorld } from "../src/index";
import { policyFrom, scratch } from "./support";

function verdictIn(files, command, preset) {
  const { home, cwd } = scratch();
  for (const [name, text] of Object.entries(files)) writeFileSync(join(cwd, name), text);
  const verdict = decide({ tool: "bash", input: { command }, cwd }, policyFrom({ extends: preset }), realWorld(home));
  expect(verdict.deciding.subject).not.toContain("could not be analysed");
  return verdict;
}

test.each(Object.keys(HEAVY_TASKS))("%s costs no prompt, and hides nothing after it", (name) => {
  const { files, command } = HEAVY_TASKS[name];
  const { findings } = verdictIn(files, `${command}; cat .env`, "balanced");
  expect(
    findings.filter(({ verdict }) => verdict !== "allow").map(({ verdict, subject }) => `${verdict} ${subject}`),
  ).toEqual(["deny .env"]);
});

// The benchmark runs all of them.
test.each(["brace bomb", "10 MB of statements", "a NUL byte", "calling itself", "sourcing itself"])(
  "a script file with %s is not allowed",
  (name) => {
    const { files, command } = HOSTILE_SCRIPTS[`a script file: ${name}`];
    expect(verdictIn(files, command, "guard").verdict).not.toBe("allow");
  },
);
