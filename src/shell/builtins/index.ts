import type { Builtin } from "./builtin";
import { DECLARATIONS } from "./declarations";
import { FLOW } from "./flow";
import { FOLDERS } from "./folders";
import { INPUT } from "./input";
import { OUTPUT } from "./output";
import { RUNNERS } from "./runners";
import { SETTINGS } from "./settings";

export const BUILTINS: ReadonlyMap<string, Builtin> = new Map(
  [DECLARATIONS, FLOW, FOLDERS, INPUT, OUTPUT, RUNNERS, SETTINGS].flatMap((family) => Object.entries(family)),
);

export const SPECIAL_BUILTINS: ReadonlySet<string> = new Set(
  ": . source eval exec export readonly set shift trap unset times declare typeset local".split(" "),
);
