// Reads presets/ for the data modules beside this file, so in the built program none of this runs.
import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { parsePolicyFile } from "../../policy/load/parse";

const FOLDER = join(__dirname, "../../../presets");

export const presetNames = (): string[] =>
  readdirSync(FOLDER).flatMap((file) => (file.endsWith(".jsonc") ? basename(file, ".jsonc") : []));

export const presetText = (name: string): string => readFileSync(join(FOLDER, `${name}.jsonc`), "utf8");

/** What the policy parser makes of each of these presets, as JSON. Parsing them would take a quarter of a hook's time. */
export const parsedPresets = (names: readonly string[]): Record<string, string> =>
  Object.fromEntries(names.map((name) => [name, JSON.stringify(parsePolicyFile(presetText(name), `preset:${name}`))]));
