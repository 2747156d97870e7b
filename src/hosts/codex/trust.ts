import { dirname, join } from "node:path";
import { parse } from "smol-toml";
import { messageOf } from "../../model/errors";
import { asObject, type JsonObject } from "../../util/json";
import type { InstalledEntry } from "../shared/install/settings";

/** Codex silently skips a hook until the user has trusted it. It keeps that trust in `config.toml`. */
export function whyUntrusted({ file, position, userFolder, readFile, isSameFile }: InstalledEntry): string | undefined {
  const configIn = (folder: string): JsonObject => parse(readFile(join(folder, "config.toml"))?.trimStart() ?? "");
  let user: JsonObject;
  let beside: JsonObject;
  try {
    user = configIn(userFolder);
    beside = configIn(dirname(file));
  } catch (error) {
    return `Codex's config.toml cannot be read: ${messageOf(error).split("\n")[0]}`;
  }
  const features = { ...asObject(user.features), ...asObject(beside.features) };
  if ((features.hooks ?? features.codex_hooks) === false) return "is switched off by [features] in config.toml";

  const suffix = `:pre_tool_use:${position.join(":")}`;
  const states = asObject(asObject(user.hooks).state);
  const key = Object.keys(states).find((one) => one.endsWith(suffix) && isSameFile(one.slice(0, -suffix.length), file));
  const state = asObject(key && states[key]);
  if (state.enabled === false) return "is switched off in Codex: turn it on with /hooks";
  return state.trusted_hash ? undefined : "Codex skips it until you trust it there with /hooks";
}
