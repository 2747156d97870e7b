import balanced1 from "../../presets/balanced@1.jsonc?raw";
import balanced from "../../presets/balanced.jsonc?raw";
import guard1 from "../../presets/guard@1.jsonc?raw";
import guard from "../../presets/guard.jsonc?raw";
import readonly1 from "../../presets/readonly@1.jsonc?raw";
import readonly from "../../presets/readonly.jsonc?raw";
import secrets from "../../presets/secrets.jsonc?raw";
import workspace from "../../presets/workspace.jsonc?raw";

/** The presets that a policy starts from. */
export const MAIN_PRESETS: readonly string[] = ["balanced", "readonly", "guard"];

/** Every name that `extends` and `--policy` accept. Those with `@1` are frozen, and must never be edited. */
export const PRESETS: ReadonlyMap<string, string> = new Map([
  ["balanced", balanced],
  ["readonly", readonly],
  ["guard", guard],
  ["secrets", secrets],
  ["workspace", workspace],
  ["balanced@1", balanced1],
  ["readonly@1", readonly1],
  ["guard@1", guard1],
]);
