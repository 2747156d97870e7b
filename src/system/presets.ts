import balanced from "../../presets/balanced.jsonc?raw";
import guard from "../../presets/guard.jsonc?raw";
import readonly from "../../presets/readonly.jsonc?raw";

export const PRESETS: ReadonlyMap<string, string> = new Map([
  ["balanced", balanced],
  ["readonly", readonly],
  ["guard", guard],
]);
