// Each place where pdp gives up must stop the call. A test here names the place by its message, so that it fails when
// that one place is removed, even if another doubt would still stop the same input.
import { expect } from "vitest";
import { decide } from "../../src/engine";
import { CWD, policyFrom, world } from "../support";

const policy = policyFrom({ permission: { "*": "allow", path: { "*.env": "deny" }, bash: { "@execute": "ask" } } });

export function expectStopped(call, why, where = world) {
  const { findings } = decide({ cwd: CWD, ...call }, policy, where);
  const stops = findings.filter(({ verdict }) => verdict !== "allow");
  expect(stops.map(({ effect, consequence }) => effect.why ?? consequence?.says).join("\n")).toContain(why);
}

export const line = (command, shell = "bash") => ({ tool: "bash", input: { command }, shells: [shell] });
