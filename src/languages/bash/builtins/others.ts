import type { Builtins } from "./builtin";
import { DECLARATIONS } from "./declarations";
import { FLOW } from "./flow";
import { INPUT } from "./input";
import { RUNNERS } from "./runners";
import { SETTINGS } from "./settings";

let others: Builtins | undefined;

/** Not joined as this module loads: the runners import it in turn, and may not be there yet. */
export function otherBuiltins(): Builtins {
  others ??= { ...FLOW, ...DECLARATIONS, ...INPUT, ...RUNNERS, ...SETTINGS };
  return others;
}
