import { statSync } from "node:fs";
import { Option } from "commander";
import { PdpError } from "../../model/errors";
import type { Workspace } from "../../setup/policy-changes";
import { projectRoot } from "../../system/discovery";
import { thisProcess } from "../../system/this-process";

export const rootOption = (): Option =>
  new Option("--root <dir>", "the project, instead of the one around the current folder");

export function workspaceOf(given?: string): Workspace {
  const caller = thisProcess();
  const root = projectRoot({ cwd: caller.cwd, root: given, caller });
  if (!statSync(root, { throwIfNoEntry: false })?.isDirectory()) throw new PdpError(`there is no folder ${root}`);
  return { root, caller };
}
