import type { Builtins } from "../run/dialect";
import { DECLARATIONS } from "./declarations";
import { FLOW } from "./flow";
import { FOLDERS } from "./folders";
import { INPUT } from "./input";
import { OUTPUT } from "./output";
import { RUNNERS } from "./runners";
import { SETTINGS } from "./settings";

export const BUILTINS: Builtins = {
  ...FLOW,
  ...FOLDERS,
  ...DECLARATIONS,
  ...INPUT,
  ...OUTPUT,
  ...RUNNERS,
  ...SETTINGS,
};
