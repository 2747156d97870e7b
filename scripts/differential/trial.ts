import type { Effect } from "../../src/model/effect";
import type { World } from "../../src/model/world";
import { type Comparison, compare } from "./compare";
import { type Disk, worldOf } from "./disk";
import { observe } from "./observe";
import type { Sandbox } from "./sandbox";

export type Predictor = (line: string, world: World) => readonly Effect[];

/** One line, both run and predicted. */
export interface Trial extends Comparison {
  readonly line: string;
  readonly effects: readonly Effect[];
  readonly timedOut: boolean;
}

export async function trial(line: string, disk: Disk, sandbox: Sandbox, predict: Predictor): Promise<Trial> {
  const { calls, timedOut } = await sandbox.run(line, disk);
  const effects = predict(line, worldOf(disk));
  return { line, effects, timedOut, ...compare(observe(calls, disk), effects) };
}
