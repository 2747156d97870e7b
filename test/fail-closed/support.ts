// Each place where pdp gives up must stop the call. A test here names the place by its message, so that it fails when
// that one place is removed, even if another doubt would still stop the same input.
import { expect } from "vitest";
import { decide } from "../../src/engine";
import { CWD, policyFrom, world } from "../support";

const usualPolicy = policyFrom({ permission: { "*": "allow", path: { "*.env": "deny" } } });

export function expectStopped(call, why, where = world, policy = usualPolicy) {
  const { verdict, findings } = decide({ cwd: CWD, ...call }, policy, where);
  const stops = findings.filter((finding) => finding.verdict !== "allow");
  expect(stops.map(({ effect, consequence }) => effect.why ?? consequence?.says).join("\n")).toContain(why);
  expect(verdict).not.toBe("allow");
}

export const line = (command, shell = "bash") => ({ tool: "bash", input: { command }, shells: [shell] });
export const numbered = (count, text) => Array.from({ length: count }, (_, index) => text(index));
