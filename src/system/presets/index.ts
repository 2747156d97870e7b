import type { PolicyFile } from "../../model/policy";
import { remember } from "../../util/remember";
import { CURRENT_PRESETS, PRESET_NAMES } from "./current.data";

/** The presets that a policy starts from. */
export const MAIN_PRESETS: readonly string[] = ["balanced", "readonly", "guard", "sandboxed"];

/** Every name that `extends` and `--policy` accept. Those with `@1` are frozen, and must never be edited. */
export const PRESETS: ReadonlySet<string> = new Set(PRESET_NAMES);

const loaded = new Map<string, PolicyFile>();

/** One of `PRESETS`, without what it extends. */
export const presetFile = (name: string): PolicyFile =>
  remember(loaded, name, () => {
    const json = CURRENT_PRESETS[name] ?? require("./frozen.data").FROZEN_PRESETS[name];
    // JSON has no maps, and a preset uses neither of these.
    return { ...JSON.parse(json), agents: new Map(), shellTools: new Map() };
  });
