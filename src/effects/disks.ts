import type { Disk } from "../languages/bash/runtime";
import { LIMITS, LimitExceeded } from "../model/limits";
import type { Path } from "../model/path";
import type { Entry, FolderEntry, World } from "../model/world";
import { directKind, kindsOf } from "../paths/canonical";
import { child, inside, nameOf, parentOf } from "../paths/spelling";
import { remember } from "../util/remember";

const MOST_VERSIONS = 16;

type Made = Entry & Pick<FolderEntry, "kind">;

interface Listing {
  readonly entries: readonly FolderEntry[];
  byName?: ReadonlyMap<string, Entry>;
}

/** The disk as it is before the call, with one budget for listing it. */
class Before implements Disk {
  readonly platform: World["platform"];
  private listings: Map<string, Listing> | undefined;
  private readonly kinds: ReturnType<typeof kindsOf>;
  private listed = 0;
  readonly hasDisk: boolean;

  constructor(private readonly world: World) {
    this.platform = world.platform;
    this.hasDisk = world.hasDisk;
    this.kinds = kindsOf(world);
  }

  entry(path: string): Entry | undefined {
    // A folder that was listed answers for its files without another system call for each.
    const listing = this.listings?.get(parentOf(path));
    if (!listing) return this.world.entry(path);
    listing.byName ??= new Map(
      listing.entries.flatMap(({ name, kind }) => (kind === "link" ? [] : [[name, { kind }]])),
    );
    return listing.byName.get(nameOf(path)) ?? this.world.entry(path);
  }

  directKind(path: string): Path["kind"] | undefined {
    return this.hasDisk ? directKind(path, this, this.kinds) : undefined;
  }

  list(folder: string): readonly FolderEntry[] {
    this.listings ??= new Map();
    return remember(this.listings, folder, () => {
      const entries = this.world.list(folder, LIMITS.folderEntries - this.listed);
      this.listed += entries.length;
      if (this.listed > LIMITS.folderEntries)
        throw new LimitExceeded(`reaches more than ${LIMITS.folderEntries} folder entries`);
      return { entries };
    }).entries;
  }
}

/** The disk with the line's changes on top. Null marks what was removed. */
class After implements Disk {
  readonly platform: World["platform"];
  /** The line has only added files and folders, so every path leads where it did. */
  isPlain = false;

  constructor(
    private readonly before: Before,
    readonly changes: Map<string, Made | null>,
    readonly copies: { readonly copy: string; readonly original: string }[],
  ) {
    this.platform = before.platform;
  }

  entry(path: string): Entry | undefined {
    const changed = this.changes.get(path);
    if (changed !== undefined) return changed ?? undefined;
    for (const original of this.originalsOf(path)) {
      const entry = this.changes.get(original) ?? this.before.entry(original);
      if (entry) return entry;
    }
    return this.before.entry(path);
  }

  directKind(path: string): Path["kind"] | undefined {
    const kind = this.isPlain ? this.before.directKind(path) : undefined;
    const made = kind && this.changes.get(path)?.kind;
    return made === "file" || made === "folder" ? made : kind;
  }

  list(folder: string): readonly FolderEntry[] {
    const entries = new Map<string, FolderEntry>();
    for (const source of [folder, ...this.originalsOf(folder)]) {
      for (const entry of this.before.list(source)) entries.set(entry.name, entry);
      for (const [path, changed] of this.changes) {
        if (parentOf(path) !== source) continue;
        if (changed) entries.set(nameOf(path), { name: nameOf(path), kind: changed.kind });
        else if (source === folder) entries.delete(nameOf(path));
      }
    }
    return [...entries.values()];
  }

  /** The paths that this one may be a copy of. */
  private originalsOf(path: string): string[] {
    if (this.copies.length === 0) return [];
    const paths = [path];
    for (let index = this.copies.length - 1; index >= 0 && paths.length < MOST_VERSIONS; index--) {
      const { copy = "", original = "" } = this.copies[index] ?? {};
      for (const known of [...paths]) {
        const rest = inside(copy, known);
        if (rest !== undefined) paths.push(rest === "." ? original : child(original, rest));
      }
    }
    return paths.slice(1);
  }
}

/** The changed disk without what was in the folders that the line removed, which `After` still shows. */
class Emptied implements Disk {
  readonly platform: World["platform"];
  readonly folders = new Set<string>();

  constructor(private readonly after: After) {
    this.platform = after.platform;
  }

  entry(path: string): Entry | undefined {
    return this.isEmptied(parentOf(path)) ? undefined : this.after.entry(path);
  }

  list(folder: string): readonly FolderEntry[] {
    return this.isEmptied(folder) ? [] : this.after.list(folder);
  }

  private isEmptied(folder: string): boolean {
    for (let above = folder; above !== parentOf(above); above = parentOf(above))
      if (this.folders.has(above)) return true;
    return false;
  }
}

/**
 * The ways the disk could be at a point in the line. Any change may have failed or been skipped, so the disk as it
 * was stays possible, and so does each link that was later replaced.
 */
export class Disks {
  /** With every change so far. */
  latest: Disk;
  all: readonly Disk[];
  /** Those that could lead a path to different files. */
  distinct: readonly Disk[];
  /** Counts the changes. */
  version = 0;
  private readonly before: Before;
  private changed: After | undefined;
  private earlier: readonly Disk[];
  private emptied: Emptied | undefined;

  constructor(world: World) {
    this.before = new Before(world);
    this.latest = this.before;
    this.all = this.distinct = this.earlier = [this.before];
  }

  private get after(): After {
    this.changed ??= new After(this.before, new Map(), []);
    return this.changed;
  }

  /** The entry as it last was, even if it has been removed since. */
  lastSeen(path: string): Entry | undefined {
    return this.all.findLast((disk) => disk.entry(path))?.entry(path);
  }

  /** Puts an entry at a canonical path, or with null removes it. */
  change(path: string, entry: Made | null): void {
    const { after } = this;
    const replaced = this.latest.entry(path);
    if (replaced?.kind === "link" && (after.changes.has(path) || after.copies.length > 0)) {
      if (this.earlier.length > MOST_VERSIONS) throw new LimitExceeded("changes too many links to follow");
      this.earlier = [...this.earlier, new After(this.before, new Map(after.changes), [...after.copies])];
    }
    if (!entry && replaced?.kind === "folder") {
      this.emptied ??= new Emptied(after);
      this.emptied.folders.add(path);
    }
    after.changes.set(path, entry);
    for (
      let folder = parentOf(path);
      entry && folder !== parentOf(folder) && !after.entry(folder);
      folder = parentOf(folder)
    ) {
      after.changes.set(folder, { kind: "folder" });
    }
    this.latest = after;
    this.version++;
    const versions = [...this.earlier, after];
    this.all = this.emptied ? [...versions, this.emptied] : versions;
    this.distinct = this.distinct.length > 1 || entry?.kind === "link" || !entry ? versions : [after];
    after.isPlain = this.distinct.length === 1;
  }

  copyFolder(original: string, copy: string): void {
    this.change(copy, { kind: "folder" });
    this.after.copies.push({ copy, original });
    this.distinct = [...this.earlier, this.after];
    this.after.isPlain = false;
  }
}
