import { decide } from "../../src/engine";
import type { Shell } from "../../src/model/call";
import type { Effect } from "../../src/model/effect";
import { policyOf } from "../../src/policy/load/compose";
import { parsePolicyFile } from "../../src/policy/load/parse";
import { type Comparison, compare } from "./compare";
import { CWD, type Disk, worldOf } from "./disk";
import type { Sandbox } from "./sandbox";
import type { Launch } from "./shells";

// Effects do not depend on the rules.
const POLICY = policyOf([parsePolicyFile('{ "permission": { "*": "allow" } }', "policy.json")]);

/** One line, both run and predicted. */
export interface Trial extends Comparison {
  readonly line: string;
  readonly launch: Launch;
  readonly effects: readonly Effect[];
  readonly timedOut: boolean;
}

/** Python or JavaScript that pdp could not read has the class `execute`, which is its way to say that it cannot tell. */
function unreadCode(effect: Effect): Effect[] {
  if (effect.kind !== "run" || !/^(?:python3|node)$/.test(effect.program)) return [];
  const why = effect.consequences.find((consequence) => consequence.class === "execute")?.says;
  return why === undefined ? [] : [{ kind: "unresolved", actor: effect.actor, via: [], subject: "", why }];
}

/** What pdp says that a line would do. */
export const predict = (line: string, shell: Shell, disk: Disk): readonly Effect[] =>
  decide({ tool: "bash", input: { command: line }, cwd: CWD, shells: [shell] }, POLICY, worldOf(disk)).effects;

export async function trial(line: string, launch: Launch, disk: Disk, sandbox: Sandbox): Promise<Trial> {
  const { observations, timedOut } = await sandbox.run(line, launch, disk);
  const effects = predict(line, launch.shell, disk);
  return { line, launch, effects, timedOut, ...compare(observations, [...effects, ...effects.flatMap(unreadCode)]) };
}
