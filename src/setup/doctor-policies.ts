import { formatSource, PdpError } from "../model/errors";
import type { PolicyFile } from "../model/policy";
import { isPreset } from "../model/policy";
import type { Caller } from "../system/caller";
import { DEFAULT_PRESET, findPolicy, withoutDefaults } from "../system/discovery";
import { policyLocations, type ScopeName } from "../system/locations";
import { defaultsOf, diskStore, readPolicyFiles } from "../system/policy-files";
import { type Trust, trustOf } from "../system/trust";
import { type Diagnosis, note, ok, problem, type Remark } from "./diagnosis";

const TRUST: Readonly<Record<Trust, Remark>> = {
  trusted: ok("trusted"),
  untrusted: problem("not trusted, so it can only tighten: read it, then run `pdp trust`"),
  changed: problem("not trusted since it changed, so it can only tighten: read it, then run `pdp trust`"),
  damaged: problem("not trusted, as its trust record is damaged: read it, then run `pdp trust`"),
};

function remarksOn(scope: ScopeName, loaded: readonly PolicyFile[], caller: Caller): Remark[] {
  const files = scope === "system" ? loaded : loaded.map(withoutDefaults);
  const defaults = defaultsOf(files, diskStore(caller)).map(({ file }) => file);
  const inherited = files.slice(0, -1).map(({ file }) => file);
  const yolo = files.findLast(({ settings }) => settings.yoloMode !== undefined)?.settings.yoloMode;
  return [
    ok(inherited.length > 0 ? `loads, and extends ${inherited.join(", ")}` : "loads"),
    ...(defaults.length > 0 ? [ok(`has defaults that users may loosen: ${defaults.join(", ")}`)] : []),
    ...(yolo ? [note("sets yoloMode, which turns asks into allows")] : []),
    ...files.flatMap(({ warnings }) =>
      warnings.map(({ source, message }) => note(`${formatSource(source)}: ${message}`)),
    ),
  ];
}

/** Each scope that has a policy, after the preset that serves when the wider ones have none. */
export function diagnosePolicies(root: string, caller: Caller): Diagnosis[] {
  const found: Diagnosis[] = [];
  let needsDefault = true;
  for (const [name, places] of Object.entries(policyLocations(root, caller)) as [ScopeName, readonly string[]][]) {
    let [file = ""] = places;
    try {
      const present = findPolicy(places);
      if (!present) continue;
      file = present;
      const files = readPolicyFiles(file, diskStore(caller));
      const trust = name === "project" || name === "local" ? trustOf({ root, file, files }, caller) : undefined;
      if (!trust || (trust === "trusted" && files.some(isPreset))) needsDefault = false;
      found.push({ name, file, remarks: [...remarksOn(name, files, caller), ...(trust ? [TRUST[trust]] : [])] });
    } catch (error) {
      if (!(error instanceof PdpError)) throw error;
      needsDefault = false;
      found.push({ name, file, remarks: [problem(`does not load, so every call is blocked: ${error.message}`)] });
    }
  }
  const base = {
    name: "base",
    file: `preset:${DEFAULT_PRESET}`,
    remarks: [ok("serves, as there is no system or user policy")],
  };
  return needsDefault ? [base, ...found] : found;
}
