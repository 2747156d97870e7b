import type { Builtin } from "./builtin";
import { DECLARATIONS } from "./declarations";
import { FLOW } from "./flow";
import { FOLDERS } from "./folders";
import { INPUT } from "./input";
import { OUTPUT } from "./output";
import { RUNNERS } from "./runners";
import { SETTINGS } from "./settings";

export function builtinNamed(name: string): Builtin | undefined {
  for (const family of [OUTPUT, FOLDERS, FLOW, DECLARATIONS, INPUT, RUNNERS, SETTINGS]) {
    if (Object.hasOwn(family, name)) return family[name];
  }
  return undefined;
}

export const SPECIAL_BUILTINS: ReadonlySet<string> = new Set(
  ": . source eval exec export readonly set shift trap unset times declare typeset local".split(" "),
);
