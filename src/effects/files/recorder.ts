import { glob } from "../../languages/bash/expand/glob";
import { descriptorIn } from "../../languages/bash/run/redirect";
import type { Disk } from "../../languages/bash/runtime";
import type { State } from "../../languages/bash/state";
import { escapePattern } from "../../languages/bash/syntax/pattern";
import type { FileEffect, Origin, TreeEffect } from "../../model/effect";
import { LIMITS, LimitExceeded } from "../../model/limits";
import type { Access, Path, Root } from "../../model/path";
import {
  ANY,
  DIGITS,
  derived,
  firstGap,
  foreign,
  hasGap,
  isNameGap,
  knownPrefix,
  type Value,
  value,
} from "../../model/value";
import type { FileSet, Walk } from "../../model/walk";
import type { World } from "../../model/world";
import { formsOf, type PathContext, pathFrom } from "../../paths/forms";
import { child, isAbsolute, portable } from "../../paths/spelling";
import type { EffectCollector } from "../collector";
import { DiskVersions } from "./disk-versions";
import { isInExpendableFolder } from "./expendable";
import { fixturesAmong } from "./fixtures";
import { NameGaps, type NameSet, withSplitWords } from "./name-gaps";
import { TextSearch } from "./text-search";
import { FolderWalk, type WalkEntry } from "./walk";

/** What a relative path or `/dev/fd/N` is resolved against: the working folder and the open descriptors. */
export type PathBase = Pick<State, "cwd"> & Partial<Pick<State, "movedBy" | "descriptors">>;

export interface AccessOptions
  extends Pick<FileEffect, "entry" | "guess" | "purpose" | "isUsualWorktree" | "removesWorktree"> {
  readonly actor: string;
  readonly walk?: Walk;
}

type TreeAccess = Pick<TreeEffect, "access" | "purpose" | "exclusion"> & Pick<FileEffect, "entry">;

/** The files that decide what is ignored. */
const IGNORE_SETTINGS = /(?:ignore(?:_global)?|\/\.git|\/info\/exclude|git\/?config)$/;

function withinLimit<Item>(files: Item[]): Item[] {
  if (files.length > LIMITS.judgedFiles) throw new LimitExceeded(`has more than ${LIMITS.judgedFiles} files to judge`);
  return files;
}

/** No system opens a longer path. */
export const LONGEST_PATH = 8192;

const sameFiles = (a: FileEffect, b: FileEffect): boolean =>
  a.access === b.access &&
  a.guess === b.guess &&
  a.purpose === b.purpose &&
  a.entry === b.entry &&
  a.isUsualWorktree === b.isUsualWorktree &&
  a.removesWorktree === b.removesWorktree &&
  a.path.elsewhere?.canonical === b.path.elsewhere?.canonical &&
  a.path.lexical === b.path.lexical &&
  a.path.canonical === b.path.canonical;

/**
 * A program that writes by renaming, such as `sed -i`, replaces a link instead of following it. The path's own forms
 * cover that, unless the link is reached through a linked folder.
 */
function replacedLink(path: Path, access: Access, context: PathContext): Path[] {
  if (access !== "write" || path.canonical === path.lexical) return [];
  const link = formsOf(path.literal, context, false);
  return link.canonical === path.canonical || link.canonical === link.lexical ? [] : [link];
}

/** Records each file access of a call as an effect, resolving the path on every version of the disk. */
export class FileRecorder {
  readonly disks: DiskVersions;
  readonly names = new NameGaps();
  /** False once the line may have changed an ignore file, after which walks honour none. */
  trustsIgnoreFiles = true;

  constructor(
    readonly collector: EffectCollector,
    readonly world: World,
    /** It grows when the line adds a worktree. */
    public root: Root,
    /** See `Knowledge.mayLookInto`. */
    readonly mayLookInto: (path: Path) => boolean = () => true,
  ) {
    this.disks = new DiskVersions(world);
  }

  pathContext({ cwd }: PathBase, disk: Disk = this.disks.latest): PathContext {
    return { disk, root: this.root, base: cwd };
  }

  /** Records an access to the file that a word names, or to each file that it may name. */
  touch(word: Value, access: Access, base: PathBase, options: AccessOptions): void {
    const { text } = word;
    if (text === "" || this.collector.provenance.remote) return;
    if (text.endsWith("\r")) this.touch(derived(word, text.slice(0, -1)), access, base, options);
    const through = descriptorIn(text);
    const opened = through && base.descriptors?.get(through.number)?.path;
    if (opened) this.touch(derived(word, opened + through.below), access, { cwd: base.cwd }, options);

    const { platform } = this.world;
    const isAnchored = base.cwd !== undefined || isAbsolute(portable(text, platform), platform);
    const gap = word.known ? undefined : [...text].find(isNameGap);
    const names = gap && isAnchored && !hasGap(text.replaceAll(gap, "")) ? this.names.of(gap) : undefined;
    if (gap && names) this.touchNames(word, gap, names, access, base, options);
    else if (gap || !isAnchored || text.includes(ANY)) this.touchUnknown(word, access, base, options, isAnchored);
    else {
      for (const disk of this.disks.distinct) this.touchKnown(word, access, base, options, disk);
      for (const name of word.known ? [] : this.numberedNames(text, base.cwd ?? "/"))
        this.touch(derived(word, name), access, base, options);
    }
  }

  /** A word that stands for any one of the names that a program such as `find` would print. */
  nameFrom({ folders, walk: walkOptions, bare, dots, from }: FileSet, base: PathBase): Value {
    const { disks, collector } = this;
    const cwd = from ? (from.known ? formsOf(from.text, this.pathContext(base)).canonical : undefined) : base.cwd;
    if (collector.provenance.remote || cwd === undefined || folders.some(({ known }) => !known)) return value(ANY);
    const list = (entersGitFolder?: boolean): string[] =>
      disks.distinct.flatMap((disk) =>
        folders.flatMap(({ text }) => {
          const start = formsOf(text, this.pathContext({ cwd }, disk));
          const reached = withinLimit(
            this.walk(
              start,
              { ...walkOptions, entersGitFolder: entersGitFolder || walkOptions.entersGitFolder },
              disk,
            ).entries(),
          ).map(({ printed, below }) => (bare && below ? below : printed));
          if (dots) reached.push(".", "..");
          // Some programs print the names below `.` without it, which matters once text is put before them.
          return reached
            .flatMap((name) => (text === "." && name.length > 2 && !bare ? [name, name.slice(2)] : name))
            .map(foreign);
        }),
      );
    const key = JSON.stringify([folders.map(({ text }) => text), walkOptions, bare, dots, cwd, disks.version]);
    return value(
      this.names.gapFor(key, {
        folders: bare ? ["."] : folders.map(({ text }) => text),
        exclusion: walkOptions.exclusion,
        list,
      }),
    );
  }

  walk(start: Path, options: Walk, disk: Disk): FolderWalk {
    const { world, collector } = this;
    collector.needsDisk ||= !world.hasDisk;
    collector.spend(10);
    const run = () =>
      new FolderWalk(start, this.trustsIgnoreFiles ? options : { ...options, ignoreFiles: [] }, disk, world);
    if (!world.timed || start.kind !== "folder") return run();
    try {
      return world.timed(LIMITS.walkMilliseconds, run);
    } catch (error) {
      const timedOut = (error as { code?: string }).code === "ERR_SCRIPT_EXECUTION_TIMEOUT";
      throw timedOut ? new LimitExceeded("reaches more files than can be listed in time") : error;
    }
  }

  /** Records files that are reached without being named. `key` tells them from other such files under the same folder. */
  addTree(origin: Origin, folder: Path, key: string, how: TreeAccess, files: TreeEffect["files"]): void {
    const { access, purpose, exclusion, entry } = how;
    const fixtures = (paths: readonly Path[]) => fixturesAmong(paths, this.world);
    const cleansUp = (path: Path) =>
      entry === "removed" && access === "write" && isInExpendableFolder(path, this.world);
    const effect: TreeEffect = {
      kind: "tree",
      ...origin,
      folder,
      access,
      purpose,
      exclusion,
      files,
      fixtures,
      cleansUp,
    };
    this.collector.add(`tree ${access} ${purpose} ${entry} ${folder.literal} ${folder.canonical} ${key}`, effect);
  }

  addPaths(origin: Origin, folder: Path, paths: readonly Path[], how: TreeAccess): void {
    if (paths.length > 0)
      this.addTree(origin, folder, paths.map(({ canonical }) => canonical).join("\0"), how, () => paths);
  }

  /** Records files by their names, which are not followed if they are links. */
  addNamed(origin: Origin, folder: Path, names: readonly string[], how: TreeAccess, context: PathContext): void {
    if (names.length === 0) return;
    this.addTree(origin, folder, names.join("\0"), how, (texts) => {
      const search = texts && new TextSearch(texts);
      const mayHold = (name: string) =>
        search?.isInFolder([`${folder.lexical}/${name}`, `${folder.canonical}/${name}`]) ?? true;
      return withinLimit(names.filter(mayHold)).map((name) => formsOf(name, context, false));
    });
  }

  /** The existing files that a name with unknown digits, such as `log.$$`, may be. */
  numberedNames(text: string, cwd: string): string[] {
    const pattern = escapePattern(text).replaceAll(DIGITS, "*([0-9a-f-])");
    const globOptions = { hidden: true, ignoreCase: false, recursion: () => undefined, dots: false };
    return glob(pattern, cwd, this.disks.latest, globOptions).filter((name) => !hasGap(name));
  }

  private originOf(word: Value, base: PathBase, options: AccessOptions): Origin {
    return this.collector.origin(options.actor, word.span, word.text[0] === "/" ? undefined : base.movedBy);
  }

  private addFile(origin: Origin, path: Path, access: Access, options: AccessOptions): void {
    const { guess, entry, purpose, isUsualWorktree, removesWorktree } = options;
    if (access === "write" && !guess && IGNORE_SETTINGS.test(path.canonical ?? path.literal))
      this.trustsIgnoreFiles = false;
    const { actor, via, span } = origin;
    this.collector.add(
      path.literal,
      { kind: "file", actor, via, span, path, access, purpose, guess, entry, isUsualWorktree, removesWorktree },
      sameFiles,
    );
  }

  private touchKnown(word: Value, access: Access, base: PathBase, options: AccessOptions, disk: Disk): void {
    const context = this.pathContext(base, disk);
    this.collector.spend(word.text.length / 100);
    if (word.text.length > LONGEST_PATH) throw new LimitExceeded("names a path that is too long");
    const path = formsOf(word.text, context, !options.entry);
    const origin = this.originOf(word, base, options);
    this.addFile(origin, path, access, options);
    for (const link of replacedLink(path, access, context)) this.addFile(origin, link, access, options);
    if (options.walk && path.kind !== "file") {
      const { walk, purpose, entry } = options;
      const key = JSON.stringify([walk, this.disks.version, this.disks.distinct.indexOf(disk), this.trustsIgnoreFiles]);
      const below = this.filesBelow(path, access, walk, context, disk);
      if (path.kind === "folder")
        this.addTree(origin, path, key, { access, purpose, entry, exclusion: walk.exclusion }, below);
    }
  }

  private filesBelow(
    start: Path,
    access: Access,
    options: Walk,
    context: PathContext,
    disk: Disk,
  ): TreeEffect["files"] {
    // Reading passes over folders, and over links that it does not follow.
    const counts = ({ below, kind }: WalkEntry): boolean => below !== "" && (kind === "file" || access === "write");
    const walk = this.walk(start, options, disk);
    const pathOf = ({ printed, below, canonical, kind }: WalkEntry): Path =>
      pathFrom(printed, child(start.lexical ?? "", below), canonical, kind === "folder" ? kind : "file", context);
    return (texts) => withinLimit(walk.entries(texts).filter(counts)).map(pathOf);
  }

  private touchUnknown(word: Value, access: Access, base: PathBase, options: AccessOptions, isAnchored: boolean): void {
    const origin = this.originOf(word, base, options);
    const text =
      word.text.length > LONGEST_PATH
        ? word.text.slice(0, Math.min(firstGap(word.text), LONGEST_PATH)) + ANY
        : word.text;
    this.addFile(
      origin,
      formsOf(text, this.pathContext(knownPrefix(text) === "" ? { cwd: undefined } : base), !options.entry),
      access,
      options,
    );
    const why =
      isAnchored || !word.known ? `${access}s a path that is computed` : `${access}s a file in an unknown folder`;
    if (!options.guess) this.collector.unresolved(origin, why, word.written ?? text, access);
  }

  private touchNames(
    word: Value,
    gap: string,
    set: NameSet,
    access: Access,
    base: PathBase,
    options: AccessOptions,
  ): void {
    // Joined to other text, the names in `.git` lead to files elsewhere, such as another repository's hooks.
    const names = set.list(word.text !== gap);
    const origin = this.originOf(word, base, options);
    const { actor, purpose, guess, entry } = options;
    const prefix = knownPrefix(word.text);
    // The names are judged against the folder that they are in, so that folder needs an effect of its own.
    const folder = formsOf(
      prefix === "" ? (set.folders[0] ?? ".") : prefix.replace(/[^/]*$/, "") || ".",
      this.pathContext(base),
    );
    this.addFile(origin, folder, access, { actor, purpose, guess });

    const fillings = word.splits ? withSplitWords(names) : names;
    const texts = new Set(fillings.map((name) => word.text.replaceAll(gap, () => name)));
    // A program that finds nothing leaves only the text around the gap.
    const emptied = word.text.replaceAll(gap, "");
    if (emptied !== "" && formsOf(emptied, this.pathContext(base)).kind === "file") texts.add(emptied);
    if ([...texts].some(hasGap)) this.touchUnknown(derived(word, ANY), access, base, options, true);
    for (const disk of this.disks.distinct) {
      const context = this.pathContext(base, disk);
      this.collector.spend(texts.size / 4);
      const paths = [...texts]
        .map((text) => formsOf(text, context, !options.entry))
        .flatMap((path) => [path, ...replacedLink(path, access, context)]);
      // In `{}/.env` the command names the file itself.
      if (word.text.includes(`${gap}/`)) for (const path of paths) this.addFile(origin, path, access, options);
      const own = paths.filter(({ kind }) => kind !== "folder" || access === "write");
      const { walk } = options;
      const below = walk
        ? paths
            .filter(({ kind }) => kind === "folder")
            .flatMap((path) => this.filesBelow(path, access, walk, context, disk)())
        : [];
      this.addPaths(origin, folder, [...own, ...below], { access, purpose, entry, exclusion: set.exclusion });
    }
  }
}
