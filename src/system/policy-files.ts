import { existsSync, realpathSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { PdpError } from "../model/errors";
import { LIMITS } from "../model/limits";
import type { PolicyFile, Source } from "../model/policy";
import { expandHome } from "../paths/spelling";
import { parsePolicyFile } from "../policy/load/parse";
import type { Caller } from "./caller";
import { readText } from "./files";
import { isPackageReference, packagePolicy } from "./policy-packages";
import { MAIN_PRESETS, PRESETS, presetFile } from "./presets";

const MOST_FILES = 100;

/** Where policy files are read from: the disk, or a git revision. Paths are absolute. */
export interface PolicyStore {
  /** The path that a reference spells, seen from `folder`. */
  resolve(folder: string, reference: string): string;
  exists(file: string): boolean;
  /** `isInherited` is set for a file that another policy names. */
  read(file: string, isInherited: boolean): string;
  /** The folder from which a file's references are found. */
  folderOf(file: string): string;
}

export const diskStore = ({ cwd, home }: Caller): PolicyStore => ({
  resolve: (folder, reference) => resolve(cwd, folder, expandHome(reference, home)),
  exists: existsSync,
  read(file, isInherited) {
    // Only the user's own `--policy` may be a pipe: one named by `extends` could keep the hook waiting.
    const stats = isInherited && statSync(file, { throwIfNoEntry: false });
    if (stats && (!stats.isFile() || stats.size > LIMITS.inputBytes))
      throw new PdpError(`${file} is not a policy file`);
    return readText(file);
  },
  // A linked file's `extends` are beside its target, where its author sees them.
  folderOf: (file) => dirname(existsSync(file) ? realpathSync(file) : file),
});

/** The file that a reference names. A file beside the policy comes before a package of the same name. */
function locate(reference: string, folder: string, store: PolicyStore): string {
  const file = store.resolve(folder, reference);
  if (store.exists(file) || !isPackageReference(reference)) return file;
  const packaged = packagePolicy(reference, store.resolve(folder, "."));
  if (packaged) return packaged;
  if (/^[^@].*\.jsonc?$/.test(reference)) return file;
  const presets = MAIN_PRESETS.join(", ");
  throw new PdpError(`"${reference}" is neither a file nor a preset (${presets}), nor an installed npm package`);
}

function readOne(reference: string, folder: string, source: Source | undefined, store: PolicyStore): PolicyFile {
  if (PRESETS.has(reference)) return presetFile(reference);
  try {
    const file = locate(reference, folder, store);
    return parsePolicyFile(store.read(file, source !== undefined), file);
  } catch (error) {
    throw error instanceof PdpError && !error.source ? new PdpError(error.message, source) : error;
  }
}

const folderFor = (reference: string, { file }: PolicyFile, store: PolicyStore): string =>
  PRESETS.has(reference) ? "" : store.folderOf(file);

/** `first` after everything it extends, in the order they combine. */
export function withInherited(first: PolicyFile, store: PolicyStore): PolicyFile[] {
  const files: PolicyFile[] = [];
  function add(file: PolicyFile, chain: readonly string[]): void {
    for (const { reference, source } of file.extends) {
      const inherited = readOne(reference, folderFor(reference, file, store), source, store);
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

/** A preset, a file or a package's policy, after everything it extends. */
export const readPolicyFiles = (reference: string, store: PolicyStore): PolicyFile[] =>
  withInherited(readOne(reference, ".", undefined, store), store);

/** What the `defaults` of these files name, each after everything it extends. */
export const defaultsOf = (files: readonly PolicyFile[], store: PolicyStore): PolicyFile[] =>
  files.flatMap((file) =>
    (file.defaults ?? []).flatMap(({ reference, source }) =>
      withInherited(readOne(reference, folderFor(reference, file, store), source, store), store),
    ),
  );

/** Presets extend only presets, so it does not matter who asks. */
export const readPreset = (name: string): PolicyFile[] =>
  readPolicyFiles(name, diskStore({ cwd: "/", env: {}, home: "/" }));
