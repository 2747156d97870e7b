import { parsedPresets, presetNames } from "./folder";

export const FROZEN_PRESETS: Readonly<Record<string, string>> = parsedPresets(
  presetNames().filter((name) => name.includes("@")),
);
