import type { Block, Policy, PolicyFile, Rule } from "../model/policy";
import { isPreset } from "../model/policy";

/** The files that the user wrote. A preset counts only when there are none. */
export function ownFiles({ layers: [{ files }] }: Policy): PolicyFile[] {
  const distinct = [...new Map(files.map((file) => [file.file, file])).values()];
  const written = distinct.filter((file) => !isPreset(file));
  return written.length > 0 ? written : distinct;
}

export const blocksOf = ({ permission, agents }: PolicyFile): Block[] => [permission, ...agents.values()].flat();

export const rulesOf = (file: PolicyFile): Rule[] => blocksOf(file).flatMap((block) => block.rules);
