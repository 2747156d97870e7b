import { isFrozen } from "../../model/policy";
import { parsedPresets, presetNames } from "./folder";

export const PRESET_NAMES: readonly string[] = presetNames();

export const CURRENT_PRESETS: Readonly<Record<string, string>> = parsedPresets(
  PRESET_NAMES.filter((name) => !isFrozen(name)),
);
