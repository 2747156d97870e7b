import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { decide } from "../src/index";
import { CWD, HOME, policyFrom, samplePolicy, world } from "./support";

const fill = (text) => text.replace(/(?<!\$)\{(HOME|CWD)\}/g, (_, name) => (name === "HOME" ? HOME : CWD));
const balanced = policyFrom({ extends: "balanced" });

describe.each(["semantics", "reports", "default-policy", "zsh", "powershell"])("%s", (name) => {
  const lines = fill(readFileSync(join(__dirname, `../fixtures/conformance/${name}.jsonl`), "utf8"));
  for (const { command, call, cwd = CWD, policy, expect: verdicts, pattern } of lines
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line))) {
    test(command ?? JSON.stringify(call), () => {
      const rules = policy === "builtin" ? balanced : policy ? policyFrom(policy) : samplePolicy;
      const answer = decide({ cwd, ...(call ?? { tool: "bash", input: { command } }) }, rules, world);
      expect(answer.error).toBeUndefined();
      expect(verdicts, answer.message).toContain(answer.verdict);
      if (pattern) expect(answer.pattern).toBe(pattern);
    });
  }
});
