import type { Builtin, Builtins } from "./builtin";
import { DECLARATIONS } from "./declarations";
import { FLOW } from "./flow";
import { FOLDERS } from "./folders";
import { INPUT } from "./input";
import { OUTPUT } from "./output";
import { RUNNERS } from "./runners";
import { SETTINGS } from "./settings";

let builtins: Builtins | undefined;

export function builtinNamed(name: string): Builtin | undefined {
  // Not as this module loads: the runners import it in turn, and may not be there yet.
  builtins ??= Object.assign(Object.create(null), OUTPUT, FOLDERS, FLOW, DECLARATIONS, INPUT, RUNNERS, SETTINGS);
  return builtins?.[name];
}

export const SPECIAL_BUILTINS: ReadonlySet<string> = new Set(
  ": . source eval exec export readonly set shift trap unset times declare typeset local".split(" "),
);
