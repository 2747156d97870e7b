import { existsSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, resolve } from "node:path";
import { PdpError } from "../model/errors";
import { LIMITS } from "../model/limits";
import type { PolicyFile, Source } from "../model/policy";
import { expandHome } from "../paths/spelling";
import { parsePolicyFile } from "../policy/load/parse";
import { remember } from "../util/remember";
import { readText } from "./files";
import { MAIN_PRESETS, PRESETS } from "./presets";

const MOST_FILES = 100;
const parsedPresets = new Map<string, PolicyFile>();

function readOne(reference: string, folder: string, source: Source | undefined): PolicyFile {
  const preset = PRESETS.get(reference);
  if (preset !== undefined)
    return remember(parsedPresets, reference, () => parsePolicyFile(preset, `preset:${reference}`));
  const file = resolve(folder, expandHome(reference, homedir()));
  if (!existsSync(file) && /^[\w@]+$/.test(reference)) {
    throw new PdpError(`"${reference}" is neither a file nor a preset (${MAIN_PRESETS.join(", ")})`, source);
  }
  // Only the user's own `--policy` may be a pipe: one named by `extends` could keep the hook waiting.
  const stats = source && statSync(file, { throwIfNoEntry: false });
  if (stats && (!stats.isFile() || stats.size > LIMITS.inputBytes))
    throw new PdpError(`${file} is not a policy file`, source);
  try {
    return parsePolicyFile(readText(file), file);
  } catch (error) {
    throw error instanceof PdpError && !error.source ? new PdpError(error.message, source) : error;
  }
}

/** A linked file's `extends` are beside its target, where its author sees them. */
const folderOf = ({ file }: PolicyFile): string => (existsSync(file) ? dirname(realpathSync(file)) : dirname(file));

/** `first` after everything it extends, in the order they combine. */
export function withInherited(first: PolicyFile): PolicyFile[] {
  const files: PolicyFile[] = [];
  function add(file: PolicyFile, chain: readonly string[]): void {
    for (const { reference, source } of file.extends) {
      const inherited = readOne(reference, PRESETS.has(reference) ? "" : folderOf(file), source);
      if (chain.includes(inherited.file)) throw new PdpError(`"extends" goes in a circle through ${reference}`, source);
      if (files.length + chain.length > MOST_FILES)
        throw new PdpError(`"extends" reaches over ${MOST_FILES} files`, source);
      add(inherited, [...chain, inherited.file]);
    }
    files.push(file);
  }
  add(first, [first.file]);
  return files;
}

/** A preset or a file, after everything it extends. */
export const readPolicyFiles = (reference: string): PolicyFile[] => withInherited(readOne(reference, ".", undefined));
