import type { Disk } from "../../languages/bash/runtime";
import type { Path } from "../../model/path";
import type { Walk } from "../../model/walk";
import type { EntryKind, FolderEntry, World } from "../../model/world";
import { canonical } from "../../paths/canonical";
import { absolute } from "../../paths/root";
import { child, inside, nameOf, parentOf } from "../../paths/spelling";
import { passesFilter } from "./filter";
import { IgnoreRules } from "./ignore-rules";
import { TextSearch } from "./text-search";

/** An entry that a walk reaches. */
export interface WalkEntry {
  /** As the program would print it. */
  readonly printed: string;
  /** From the starting folder; empty for that folder itself. */
  readonly below: string;
  readonly canonical: string;
  readonly kind: EntryKind;
}

interface EnteredFolder {
  readonly folder: WalkEntry;
  /** The depth of its entries. */
  readonly depth: number;
  readonly entries: readonly FolderEntry[];
  readonly rules: IgnoreRules;
  /** A link leads to it, so it may lie anywhere. */
  readonly isLinked: boolean;
}

/** Walks skip these folders, which are large and do not hold the user's secrets. */
const NOT_ENTERED = new Set([".git", "node_modules"]);

/**
 * What a program reaches from a folder, by its own filters and ignore rules. The folders are listed at once, since the
 * line may go on to change them. Filtering the files costs far more, so that waits until some of them are asked for.
 */
export class FolderWalk {
  private readonly entered: EnteredFolder[] = [];
  /** The entries other than plain files, which had to be filtered in order to go on. */
  private readonly others: WalkEntry[] = [];
  private readonly top: string;
  /** A walk of the home or of a system folder gets the small limit of a glob, so that `rm -r /` is answered at once. */
  private readonly coversMachine: boolean;

  constructor(
    private readonly start: Path,
    private readonly options: Walk,
    private readonly disk: Disk,
    world: World,
  ) {
    this.top = start.canonical ?? "";
    const isTopLevel = parentOf(parentOf(this.top)) === parentOf(this.top);
    this.coversMachine = start.outside && (isTopLevel || inside(this.top, absolute(world.home, world)) !== undefined);
    if (start.canonical === undefined) return;
    if (start.kind === "missing") {
      // A link to nothing is still listed by its name.
      const isLink = disk.entry(start.lexical ?? "")?.kind === "link";
      if (isLink) this.others.push({ printed: start.literal, below: "", canonical: this.top, kind: "link" });
      return;
    }
    const first: WalkEntry = { printed: start.literal, below: "", canonical: this.top, kind: start.kind };
    // The start may be a link, which some programs take for what it is and not for its target.
    const kinds: EntryKind[] = start.lexical === start.canonical ? [first.kind] : [first.kind, "link"];
    const isSelected = kinds.some((kind) => this.isSelected({ ...first, kind }, nameOf(start.literal), 0));
    if (start.kind === "file" || isSelected) this.others.push(first);
    if (start.kind === "folder")
      this.enter(first, 1, IgnoreRules.above(this.top, options.ignoreFiles ?? [], world), []);
  }

  /** The entries in order of their names. With `texts`, plain files whose paths hold none of them may be left out. */
  entries(texts?: readonly string[]): WalkEntry[] {
    const search = texts && new TextSearch(texts);
    const reached = [...this.others];
    for (const entered of this.entered) {
      const { folder, depth, entries, isLinked } = entered;
      const lexical = child(this.start.lexical ?? "", folder.below);
      const takesAll = !search || isLinked || search.isInFolder([folder.printed, lexical, folder.canonical]);
      for (const { name, kind } of entries) {
        if (kind !== "file" || !(takesAll || search.mayEndIn(name))) continue;
        const entry = this.admitted(entered, name, kind);
        if (entry && this.isSelected(entry, name, depth)) reached.push(entry);
      }
    }
    return reached.sort((a, b) => (a.below < b.below ? -1 : 1));
  }

  /** `ancestors` are kept only when links are followed, to find loops. */
  private enter(folder: WalkEntry, depth: number, outer: IgnoreRules, ancestors: readonly string[]): void {
    const { maxDepth = Number.POSITIVE_INFINITY, followsLinks, entersGitFolder } = this.options;
    if (depth > maxDepth || ancestors.includes(folder.canonical)) return;
    const entries = this.disk.list(folder.canonical, this.coversMachine ? undefined : "walk");
    const rules = outer.enter(folder.canonical, (wanted) => entries.some(({ name }) => name === wanted));
    const isLinked = followsLinks === true && depth > 1 && folder.canonical !== child(this.top, folder.below);
    const entered = { folder, depth, entries, rules, isLinked };
    this.entered.push(entered);
    for (const { name, kind } of entries) {
      const entry = kind === "file" ? undefined : this.admitted(entered, name, kind);
      if (!entry) continue;
      if (this.isSelected(entry, name, depth)) this.others.push(entry);
      if (entry.kind === "folder" && (!NOT_ENTERED.has(name) || (entersGitFolder && name === ".git")))
        this.enter(entry, depth + 1, rules, followsLinks ? [...ancestors, folder.canonical] : []);
    }
  }

  /** The entry, unless the program prunes, hides or ignores it. */
  private admitted({ folder, rules }: EnteredFolder, name: string, own: EntryKind): WalkEntry | undefined {
    const { prune, force, followsLinks, skipsHidden } = this.options;
    const path = child(folder.canonical, name);
    const target = own === "link" && followsLinks ? canonical(path, this.disk) : undefined;
    const kind = target === undefined ? own : this.disk.entry(target)?.kind === "folder" ? "folder" : "file";
    const printed = child(folder.printed, name);
    const candidate = { name, printed, kind };
    if (prune && passesFilter(prune, candidate) === true) return undefined;
    const isForced = force !== undefined && passesFilter(force, candidate) !== false;
    if (!isForced && ((skipsHidden && name[0] === ".") || rules.ignores(path, kind === "folder", this.top)))
      return undefined;
    return { printed, below: folder.below ? `${folder.below}/${name}` : name, canonical: target ?? path, kind };
  }

  private isSelected({ printed, kind }: WalkEntry, name: string, depth: number): boolean {
    const { select, minDepth = 0 } = this.options;
    return depth >= minDepth && (!select || passesFilter(select, { name, printed, kind }) !== false);
  }
}
