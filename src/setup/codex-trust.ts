import { dirname, join } from "node:path";
import { parse } from "smol-toml";
import { messageOf } from "../model/errors";
import { HOST_FOLDERS } from "../system/host-folders";
import { isSameFile } from "../system/installation";
import { readSaved } from "../system/saved-files";
import { asObject, type JsonObject } from "../util/json";
import { problem, type Remark } from "./diagnosis";
import type { HookEntry } from "./hook-entries";

const readConfig = (folder: string): JsonObject => parse(readSaved(join(folder, "config.toml"))?.trimStart() ?? "");

const indexOf = (node: HookEntry["group"]): number | undefined => node?.parent?.children?.indexOf(node);

/** Codex skips a hook, without a word, until the user has trusted it. */
export function codexRemarks(file: string, entry: HookEntry, home: string): Remark[] {
  let user: JsonObject;
  let beside: JsonObject;
  try {
    user = readConfig(HOST_FOLDERS.codex.user(home));
    beside = readConfig(dirname(file));
  } catch (error) {
    return [problem(`Codex's config.toml cannot be read: ${messageOf(error).split("\n")[0]}`)];
  }
  const features = { ...asObject(user.features), ...asObject(beside.features) };
  if ((features.hooks ?? features.codex_hooks) === false)
    return [problem("is switched off by [features] in config.toml")];

  const place = `:pre_tool_use:${indexOf(entry.group)}:${indexOf(entry.node)}`;
  const states = asObject(asObject(user.hooks).state);
  const key = Object.keys(states).find((one) => one.endsWith(place) && isSameFile(one.slice(0, -place.length), file));
  const state = asObject(key && states[key]);
  if (state.enabled === false) return [problem("is switched off in Codex: turn it on with /hooks")];
  return state.trusted_hash ? [] : [problem("Codex skips it until you trust it there with /hooks")];
}
