import type { Disk } from "../../languages/bash/runtime";
import { LIMITS, LimitExceeded } from "../../model/limits";
import type { Path } from "../../model/path";
import type { Entry, FolderEntry, World } from "../../model/world";
import { directKind, kindCacheOf } from "../../paths/canonical";
import { child, inside, nameOf, parentOf } from "../../paths/spelling";
import { remember } from "../../util/remember";

const MOST_VERSIONS = 16;

type CreatedEntry = Entry & Pick<FolderEntry, "kind">;

interface Listing {
  readonly entries: readonly FolderEntry[];
  byName?: ReadonlyMap<string, Entry>;
}

/** The disk as it is before the call, with one budget for the globs that list it and one for the walks. */
class InitialDisk implements Disk {
  readonly platform: World["platform"];
  private listings: Map<string, Listing> | undefined;
  private readonly kinds: ReturnType<typeof kindCacheOf>;
  private readonly listed = { folderEntries: 0, walkEntries: 0 };
  readonly hasDisk: boolean;

  constructor(private readonly world: World) {
    this.platform = world.platform;
    this.hasDisk = world.hasDisk;
    this.kinds = kindCacheOf(world);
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

  list(folder: string, purpose?: "walk"): readonly FolderEntry[] {
    const budget = purpose === "walk" ? "walkEntries" : "folderEntries";
    const most = LIMITS[budget];
    this.listings ??= new Map();
    return remember(this.listings, folder, () => {
      const entries = this.world.list(folder, most - this.listed[budget]);
      this.listed[budget] += entries.length;
      if (this.listed[budget] > most) throw new LimitExceeded(`reaches more than ${most} folder entries`);
      return { entries };
    }).entries;
  }
}

/** The disk with the line's changes on top. Null marks what was removed. */
class ChangedDisk implements Disk {
  readonly platform: World["platform"];
  /** The line has only added files and folders, so every path still resolves as it did before. */
  onlyAdds = false;

  constructor(
    private readonly initial: InitialDisk,
    readonly changes: Map<string, CreatedEntry | null>,
    readonly copies: { readonly copy: string; readonly original: string }[],
  ) {
    this.platform = initial.platform;
  }

  entry(path: string): Entry | undefined {
    const change = this.changes.get(path);
    if (change !== undefined) return change ?? undefined;
    for (const original of this.originalsOf(path)) {
      const entry = this.changes.get(original) ?? this.initial.entry(original);
      if (entry) return entry;
    }
    return this.initial.entry(path);
  }

  directKind(path: string): Path["kind"] | undefined {
    const kind = this.onlyAdds ? this.initial.directKind(path) : undefined;
    const made = kind && this.changes.get(path)?.kind;
    return made === "file" || made === "folder" ? made : kind;
  }

  list(folder: string, purpose?: "walk"): readonly FolderEntry[] {
    const entries = new Map<string, FolderEntry>();
    for (const source of [folder, ...this.originalsOf(folder)]) {
      for (const entry of this.initial.list(source, purpose)) entries.set(entry.name, entry);
      for (const [path, change] of this.changes) {
        if (parentOf(path) !== source) continue;
        if (change) entries.set(nameOf(path), { name: nameOf(path), kind: change.kind });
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

/** The changed disk without what was in the folders that the line removed, which `ChangedDisk` still shows. */
class DiskWithoutRemovedTrees implements Disk {
  readonly platform: World["platform"];
  readonly folders = new Set<string>();

  constructor(private readonly changed: ChangedDisk) {
    this.platform = changed.platform;
  }

  entry(path: string): Entry | undefined {
    return this.isRemoved(parentOf(path)) ? undefined : this.changed.entry(path);
  }

  list(folder: string, purpose?: "walk"): readonly FolderEntry[] {
    return this.isRemoved(folder) ? [] : this.changed.list(folder, purpose);
  }

  private isRemoved(folder: string): boolean {
    for (let above = folder; above !== parentOf(above); above = parentOf(above))
      if (this.folders.has(above)) return true;
    return false;
  }
}

/**
 * The versions of the disk that are possible at a point in the line. Any change may have failed or been skipped, so the disk as it
 * was stays possible, and so does each link that was later replaced.
 */
export class DiskVersions {
  /** With every change so far. */
  latest: Disk;
  /** Every version that is still possible. */
  all: readonly Disk[];
  /** The versions on which one path could resolve to different files. */
  distinct: readonly Disk[];
  /** Increases with each change, so that a result that depends on the disk can be keyed by it. */
  version = 0;
  private readonly initial: InitialDisk;
  private overlay: ChangedDisk | undefined;
  private earlier: readonly Disk[];
  private withoutRemovedTrees: DiskWithoutRemovedTrees | undefined;

  constructor(world: World) {
    this.initial = new InitialDisk(world);
    this.latest = this.initial;
    this.all = this.distinct = this.earlier = [this.initial];
  }

  private get changed(): ChangedDisk {
    this.overlay ??= new ChangedDisk(this.initial, new Map(), []);
    return this.overlay;
  }

  /** The entry as it last was, even if it has been removed since. */
  lastSeen(path: string): Entry | undefined {
    return this.all.findLast((disk) => disk.entry(path))?.entry(path);
  }

  /** Puts an entry at a canonical path, or with null removes it. */
  change(path: string, entry: CreatedEntry | null): void {
    const { changed } = this;
    const replaced = this.latest.entry(path);
    if (replaced?.kind === "link" && (changed.changes.has(path) || changed.copies.length > 0)) {
      if (this.earlier.length > MOST_VERSIONS) throw new LimitExceeded("changes too many links to follow");
      this.earlier = [...this.earlier, new ChangedDisk(this.initial, new Map(changed.changes), [...changed.copies])];
    }
    if (!entry && replaced?.kind === "folder") {
      this.withoutRemovedTrees ??= new DiskWithoutRemovedTrees(changed);
      this.withoutRemovedTrees.folders.add(path);
    }
    changed.changes.set(path, entry);
    for (
      let folder = parentOf(path);
      entry && folder !== parentOf(folder) && !changed.entry(folder);
      folder = parentOf(folder)
    ) {
      changed.changes.set(folder, { kind: "folder" });
    }
    this.latest = changed;
    this.version++;
    const versions = [...this.earlier, changed];
    this.all = this.withoutRemovedTrees ? [...versions, this.withoutRemovedTrees] : versions;
    this.distinct = this.distinct.length > 1 || entry?.kind === "link" || !entry ? versions : [changed];
    changed.onlyAdds = this.distinct.length === 1;
  }

  copyFolder(original: string, copy: string): void {
    this.change(copy, { kind: "folder" });
    this.changed.copies.push({ copy, original });
    this.distinct = [...this.earlier, this.changed];
    this.changed.onlyAdds = false;
  }
}
