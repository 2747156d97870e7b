import type { Use } from "../../model/use";
import { derived, type Value } from "../../model/value";
import type { Walk } from "../../model/walk";
import type { CommandLine } from "../command-line";
import { baseName, reads } from "../uses";

export const isRemote = (word: Value): boolean => /^[^/]+:/.test(word.text) && !/^[A-Za-z]:[\\/]/.test(word.text);

/** Copies between operands that may each be on another machine. */
export function transfers(line: CommandLine, walk: Walk | undefined, sourceUses = reads): Use[] {
  const destination = line.operands.length > 1 ? line.operands.at(-1) : undefined;
  const sources = destination ? line.operands.slice(0, -1) : line.operands;
  return sources.flatMap((source): Use[] => {
    const own = isRemote(source) ? [] : sourceUses(source, destination && walk);
    if (!destination || isRemote(destination)) return own;
    if (!isRemote(source)) return [...own, { kind: "copy", source, destination, walk }];
    return [
      { kind: "copy", source: derived(source, baseName(source.text.replace(/^[^/]*:/, "")) || "."), destination },
    ];
  });
}
