import { statSync } from "node:fs";
import { Option } from "commander";
import { PdpError } from "../../model/errors";
import type { Place } from "../../setup/policy-changes";
import { projectRoot } from "../../system/discovery";
import { homeFolder } from "../../system/locations";

export const rootOption = (): Option =>
  new Option("--root <dir>", "the project, instead of the one around the current folder");

export function placeOf(given?: string): Place {
  const root = projectRoot({ cwd: process.cwd(), root: given });
  if (!statSync(root, { throwIfNoEntry: false })?.isDirectory()) throw new PdpError(`there is no folder ${root}`);
  return { root, home: homeFolder() };
}
