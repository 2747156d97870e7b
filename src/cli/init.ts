import { type Command, Option } from "commander";
import { HOST_NAMES } from "../hosts/registry";
import { PdpError } from "../model/errors";
import { basePreset, writePolicy } from "../setup/policy-changes";
import { starterPolicy } from "../setup/starter-policy";
import { DEFAULT_PRESET, findPolicy } from "../system/discovery";
import { policyPlaces } from "../system/locations";
import { MAIN_PRESETS } from "../system/presets";
import { warn } from "./shared/options";
import { say, shown } from "./shared/output";
import { workspaceOf } from "./shared/workspace";

interface Options {
  readonly preset?: string;
  readonly user?: boolean;
  readonly force?: boolean;
}

function init({ preset, user, force }: Options): void {
  const { root, caller } = workspaceOf();
  const scope = user ? "user" : "project";
  const places = policyPlaces(root, caller)[scope];
  const existing = force ? undefined : findPolicy(places);
  if (existing) throw new PdpError(`${shown(existing)} is already the ${scope} policy; --force starts a new one`);

  const extended = preset ?? basePreset(scope, { root, caller });
  writePolicy(scope, starterPolicy(extended), { root, caller });
  const base = extended ? `extends the ${extended} preset` : "adds to the policy already in force";
  say(`Wrote ${shown(places[0])}, which ${base}${user ? "" : ", and trusted it"}.`);
  if (!user && root === caller.home)
    warn("it serves only agents started in your home folder; --user serves every project");
  const [first, ...others] = HOST_NAMES;
  say(`Next: \`pdp install ${first}\` (or ${others.join(", ")}), then \`pdp doctor\`.`);
}

export function register(program: Command): void {
  program
    .command("init")
    .description("write a short policy for this project, and trust it")
    .addOption(new Option("--preset <name>", `what it extends (default: ${DEFAULT_PRESET})`).choices(MAIN_PRESETS))
    .option("--user", "write your own policy, for every project")
    .option("--force", "replace a policy that is already there")
    .addHelpText("after", "\nExamples:\n  pdp init\n  pdp init --preset readonly\n  pdp init --user")
    .action(init);
}
