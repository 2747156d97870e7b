import { setFlagsFromString } from "node:v8";

const CALLS_BEFORE_TUNING = 50;

/**
 * Called with the number of calls decided so far. Left to itself, V8 inlines so much of the engine that compiling it
 * costs more than it saves, and lets garbage pile up fourfold. Not at the start: changing a flag voids the code cache
 * of Node's modules.
 */
export function tuneForLongRun(calls: number): void {
  if (calls !== CALLS_BEFORE_TUNING) return;
  setFlagsFromString("--max-inlined-bytecode-size-cumulative=200");
  setFlagsFromString("--heap-growing-percent=40");
}
