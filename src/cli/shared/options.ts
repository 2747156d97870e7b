import { resolve } from "node:path";
import { type Command, InvalidArgumentError, Option } from "commander";
import { shellsFrom } from "../../hosts/decode";
import { SHELLS } from "../../hosts/shared/shells";
import { diskStore, readPolicyFiles } from "../../system/policy-files";
import { PRESETS } from "../../system/presets";
import { thisProcess } from "../../system/this-process";

export const collect = (item: string, earlier: string[] = []): string[] => [...earlier, item];

export function wholeNumber(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError("Give a whole number above 0.");
  return Number(text);
}

export const policyOption = (
  description = "a policy file or preset to use in place of the scopes; repeatable, later wins",
): Option => new Option("--policy <file>", description).argParser(collect);

/** The flags that choose the policy to which a command adds rules. */
export const withScopeOptions = (command: Command): Command =>
  command
    .addOption(new Option("--project", "in the project's policy, even if git tracks it").conflicts(["local", "user"]))
    .addOption(new Option("--local", "in your own rules for this project").conflicts("user"))
    .addOption(new Option("--user", "in your own policy, for every project"))
    .addOption(policyOption().conflicts(["project", "local", "user"]));

export const shellOption = (description: string): Option =>
  new Option("--shell <name>", `${description}; repeatable`)
    .choices(SHELLS)
    .argParser((name, earlier: readonly string[] = []) => shellsFrom([...earlier, name], "--shell"));

/** A `--policy` that is to be stored: it must load, and must mean the same from any folder. */
export function storablePolicy(reference: string): string {
  readPolicyFiles(reference, diskStore(thisProcess()));
  return PRESETS.has(reference) ? reference : resolve(reference);
}
