import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";

const FOLDER = join(__dirname, "../../presets");

/** The text of each file in presets/, by the preset's name. */
export const PRESET_TEXTS: Readonly<Record<string, string>> = Object.fromEntries(
  readdirSync(FOLDER)
    .filter((file) => file.endsWith(".jsonc"))
    .map((file) => [basename(file, ".jsonc"), readFileSync(join(FOLDER, file), "utf8")]),
);
