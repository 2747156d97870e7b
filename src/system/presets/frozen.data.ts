import { isFrozen } from "../../model/policy";
import { parsedPresets, presetNames } from "./folder";

export const FROZEN_PRESETS: Readonly<Record<string, string>> = parsedPresets(presetNames().filter(isFrozen));
