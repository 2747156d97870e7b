import { glob } from "../languages/bash/expand/glob";
import { descriptorIn } from "../languages/bash/run/redirect";
import type { Disk } from "../languages/bash/runtime";
import type { State } from "../languages/bash/state";
import { escapePattern } from "../languages/bash/syntax/pattern";
import type { FileEffect, Origin } from "../model/effect";
import { LimitExceeded } from "../model/limits";
import type { Access, Path, Root } from "../model/path";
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
} from "../model/value";
import type { FileSet, Walk } from "../model/walk";
import type { World } from "../model/world";
import { formsOf, type PathContext, pathFrom } from "../paths/forms";
import { child, isAbsolute, portable } from "../paths/spelling";
import type { EffectCollector } from "./collector";
import { Disks } from "./disks";
import { NameGaps, type Names } from "./names";
import { type Reached, walk } from "./walk";

/** Where a path is resolved from. */
export type Site = Pick<State, "cwd"> & Partial<Pick<State, "movedBy" | "descriptors">>;

export interface How extends Pick<FileEffect, "entry" | "guess" | "purpose"> {
  readonly actor: string;
  readonly walk?: Walk;
}

/** No system opens a longer path. */
export const LONGEST_PATH = 8192;

const sameFiles = (a: FileEffect, b: FileEffect): boolean =>
  a.access === b.access &&
  a.guess === b.guess &&
  a.purpose === b.purpose &&
  a.entry === b.entry &&
  a.path.lexical === b.path.lexical &&
  a.path.canonical === b.path.canonical;

/** Turns the paths that a call names into effects. */
export class Files {
  readonly disks: Disks;
  readonly names = new NameGaps();
  /** False once the line may have changed one. */
  private trustsIgnoreFiles = true;

  constructor(
    readonly collector: EffectCollector,
    readonly world: World,
    readonly root: Root,
  ) {
    this.disks = new Disks(world);
  }

  place({ cwd }: Site, disk: Disk = this.disks.latest): PathContext {
    return { disk, root: this.root, base: cwd };
  }

  touch(word: Value, access: Access, site: Site, how: How): void {
    const { text } = word;
    if (text === "" || this.collector.provenance.remote) return;
    if (text.endsWith("\r")) this.touch(derived(word, text.slice(0, -1)), access, site, how);
    const through = descriptorIn(text);
    const opened = through && site.descriptors?.get(through.number)?.path;
    if (opened) this.touch(derived(word, opened + through.below), access, { cwd: site.cwd }, how);

    const { platform } = this.world;
    const isAnchored = site.cwd !== undefined || isAbsolute(portable(text, platform), platform);
    const gap = word.known ? undefined : [...text].find(isNameGap);
    const names = gap && isAnchored && !hasGap(text.replaceAll(gap, "")) ? this.names.of(gap) : undefined;
    if (gap && names) this.touchNames(word, gap, names, access, site, how);
    else if (gap || !isAnchored || text.includes(ANY)) this.touchUnknown(word, access, site, how, isAnchored);
    else {
      for (const disk of this.disks.distinct) this.touchKnown(word, access, site, how, disk);
      if (!word.known) this.touchNumbered(word, access, site, how);
    }
  }

  /** The gap for the names that a program would print from here. */
  nameFrom({ folders, walk: how, bare, dots, from }: FileSet, site: Site): Value {
    const { disks, collector } = this;
    const cwd = from ? (from.known ? formsOf(from.text, this.place(site)).canonical : undefined) : site.cwd;
    if (collector.provenance.remote || cwd === undefined || folders.some(({ known }) => !known)) return value(ANY);
    const list = (): string[] =>
      disks.distinct.flatMap((disk) =>
        folders.flatMap(({ text }) => {
          const start = formsOf(text, this.place({ cwd }, disk));
          const reached = this.walk(start, how, disk).map(({ printed, below }) => (bare && below ? below : printed));
          if (dots) reached.push(".", "..");
          // Some programs print the names below `.` without it, which matters once text is put before them.
          return reached
            .flatMap((name) => (text === "." && name.length > 2 && !bare ? [name, name.slice(2)] : name))
            .map(foreign);
        }),
      );
    const key = JSON.stringify([folders.map(({ text }) => text), how, bare, dots, cwd, disks.version]);
    return value(this.names.gapFor(key, { folder: bare ? "." : (folders[0]?.text ?? "."), list }));
  }

  walk(start: Path, how: Walk, disk: Disk): Reached[] {
    this.collector.needsDisk ||= !this.world.hasDisk;
    return walk(start, this.trustsIgnoreFiles ? how : { ...how, ignoreFiles: [] }, disk, this.world, (steps) =>
      this.collector.spend(steps),
    );
  }

  /** The path of an entry that a walk reached from `start`. */
  pathOf({ printed, below, canonical, kind }: Reached, start: Path, place: PathContext): Path {
    return pathFrom(
      printed,
      child(start.lexical ?? "", below),
      canonical,
      kind === "folder" ? "folder" : "file",
      place,
    );
  }

  addTree(origin: Origin, folder: Path, access: Access, files: readonly Path[], exclusion?: string): void {
    if (files.length === 0) return;
    const key = `tree ${access} ${folder.literal} ${files.map(({ canonical }) => canonical).join("\0")}`;
    this.collector.add(key, { kind: "tree", ...origin, folder, access, files, exclusion });
  }

  private originOf(word: Value, site: Site, how: How): Origin {
    return this.collector.origin(how.actor, word.span, word.text[0] === "/" ? undefined : site.movedBy);
  }

  private addFile(origin: Origin, path: Path, access: Access, { guess, entry, purpose }: How): void {
    if (access === "write" && !guess && /(?:ignore|\/\.git)$/.test(path.canonical ?? path.literal))
      this.trustsIgnoreFiles = false;
    const { actor, via, span } = origin;
    this.collector.add(
      path.literal,
      { kind: "file", actor, via, span, path, access, purpose, guess, entry },
      sameFiles,
    );
  }

  private touchKnown(word: Value, access: Access, site: Site, how: How, disk: Disk): void {
    const place = this.place(site, disk);
    this.collector.spend(word.text.length / 100);
    if (word.text.length > LONGEST_PATH) throw new LimitExceeded("names a path that is too long");
    const path = formsOf(word.text, place, !how.entry);
    const origin = this.originOf(word, site, how);
    this.addFile(origin, path, access, how);
    if (how.walk && path.kind !== "file") {
      const below = this.filesBelow(path, access, how.walk, place, disk);
      this.addTree(origin, path, access, below, how.walk.exclusion);
    }
  }

  private filesBelow(start: Path, access: Access, how: Walk, place: PathContext, disk: Disk): Path[] {
    // Reading passes over folders, and over links that it does not follow.
    const counts = ({ below, kind }: Reached): boolean => below !== "" && (kind === "file" || access === "write");
    return this.walk(start, how, disk)
      .filter(counts)
      .map((entry) => this.pathOf(entry, start, place));
  }

  private touchUnknown(word: Value, access: Access, site: Site, how: How, isAnchored: boolean): void {
    const origin = this.originOf(word, site, how);
    const text =
      word.text.length > LONGEST_PATH
        ? word.text.slice(0, Math.min(firstGap(word.text), LONGEST_PATH)) + ANY
        : word.text;
    this.addFile(
      origin,
      formsOf(text, this.place(knownPrefix(text) === "" ? { cwd: undefined } : site), !how.entry),
      access,
      how,
    );
    const why =
      isAnchored || !word.known ? `${access}s a path that is computed` : `${access}s a file in an unknown folder`;
    if (!how.guess) this.collector.unresolved(origin, why, word.written ?? text, access);
  }

  /** The files on the disk that a name with unknown digits could be. */
  private touchNumbered(word: Value, access: Access, site: Site, how: How): void {
    const pattern = escapePattern(word.text).replaceAll(DIGITS, "*([0-9a-f-])");
    const options = { hidden: true, ignoreCase: false, globstar: false, dots: false };
    const found = glob(pattern, site.cwd ?? "/", this.disks.latest, options).filter((name) => !hasGap(name));
    for (const name of found) this.touch(derived(word, name), access, site, how);
  }

  private touchNames(word: Value, gap: string, set: Names, access: Access, site: Site, how: How): void {
    const names = set.list();
    const origin = this.originOf(word, site, how);
    const folder = formsOf(knownPrefix(word.text) + (word.text[0] === gap ? set.folder : "."), this.place(site));
    if (word.text[0] === gap) this.addFile(origin, folder, access, { actor: how.actor });

    // An unquoted name is split at blanks, and a program that finds nothing leaves only the text around the gap.
    const pieces = word.splits ? names.filter((name) => /\s/.test(name)).flatMap((name) => name.split(/\s+/)) : [];
    const texts = new Set([...names, ...pieces].map((name) => word.text.replaceAll(gap, () => name)));
    const emptied = word.text.replaceAll(gap, "");
    if (emptied !== "" && formsOf(emptied, this.place(site)).kind === "file") texts.add(emptied);
    if ([...texts].some(hasGap)) this.touchUnknown(derived(word, ANY), access, site, how, true);
    for (const disk of this.disks.distinct) {
      const place = this.place(site, disk);
      this.collector.spend(texts.size);
      const files = [...texts].flatMap((text) => {
        const path = formsOf(text, place, !how.entry);
        if (path.kind !== "folder") return path;
        return [
          ...(access === "write" ? [path] : []),
          ...(how.walk ? this.filesBelow(path, access, how.walk, place, disk) : []),
        ];
      });
      this.addTree(origin, folder, access, files);
    }
  }
}
