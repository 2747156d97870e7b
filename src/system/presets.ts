import { PRESET_TEXTS } from "./presets.data";

/** The presets that a policy starts from. */
export const MAIN_PRESETS: readonly string[] = ["balanced", "readonly", "guard"];

/** Every name that `extends` and `--policy` accept. Those with `@1` are frozen, and must never be edited. */
export const PRESETS: ReadonlyMap<string, string> = new Map(Object.entries(PRESET_TEXTS));
