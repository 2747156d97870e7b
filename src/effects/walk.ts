import type { Disk } from "../languages/bash/runtime";
import type { Path } from "../model/path";
import type { Walk } from "../model/walk";
import type { EntryKind, World } from "../model/world";
import { canonical } from "../paths/canonical";
import { child, nameOf } from "../paths/spelling";
import { holds } from "./filter";
import { IgnoreRules } from "./ignore-rules";

/** An entry that a walk reaches. */
export interface WalkEntry {
  /** As the program would print it. */
  readonly printed: string;
  /** From the starting folder; empty for that folder itself. */
  readonly below: string;
  readonly canonical: string;
  readonly kind: EntryKind;
}

/** Walks skip these folders, which are large and do not hold the user's secrets. */
const NOT_ENTERED = new Set([".git", "node_modules"]);

/** What a program reaches from `start`, by its own filters and ignore rules. */
export function walk(
  start: Path,
  options: Walk,
  disk: Disk,
  world: World,
  spend: (steps: number) => void,
): WalkEntry[] {
  const { select, prune, force, minDepth = 0, maxDepth = Number.POSITIVE_INFINITY } = options;
  const top = start.canonical;
  if (top === undefined || start.kind === "missing") return [];
  const reached: WalkEntry[] = [];
  const isSelected = (entry: WalkEntry, name: string, depth: number): boolean =>
    depth >= minDepth && (!select || holds(select, { name, printed: entry.printed, kind: entry.kind }) !== false);

  function enter(folder: WalkEntry, depth: number, outer: IgnoreRules, ancestors: readonly string[]): void {
    if (depth > maxDepth || ancestors.includes(folder.canonical)) return;
    const entries = disk.list(folder.canonical);
    spend(entries.length / 2);
    const rules = outer.enter(folder.canonical, (wanted) => entries.some(({ name }) => name === wanted));
    for (const { name, kind: own } of entries.toSorted((a, b) => (a.name < b.name ? -1 : 1))) {
      const path = child(folder.canonical, name);
      const target = own === "link" && options.followsLinks ? canonical(path, disk) : undefined;
      const kind = target === undefined ? own : disk.entry(target)?.kind === "folder" ? "folder" : "file";
      const printed = child(folder.printed, name);
      const candidate = { name, printed, kind };
      if (prune && holds(prune, candidate) === true) continue;
      const isForced = force !== undefined && holds(force, candidate) !== false;
      if (!isForced && ((options.skipsHidden && name[0] === ".") || rules.ignores(path, kind === "folder", top ?? "")))
        continue;
      const entry = {
        printed,
        below: folder.below ? `${folder.below}/${name}` : name,
        canonical: target ?? path,
        kind,
      };
      if (isSelected(entry, name, depth)) reached.push(entry);
      if (kind === "folder" && !NOT_ENTERED.has(name))
        enter(entry, depth + 1, rules, options.followsLinks ? [...ancestors, folder.canonical] : []);
    }
  }

  const first: WalkEntry = { printed: start.literal, below: "", canonical: top, kind: start.kind };
  if (start.kind === "file" || isSelected(first, nameOf(start.literal), 0)) reached.push(first);
  if (start.kind === "folder") enter(first, 1, IgnoreRules.above(top, options.ignoreFiles ?? [], world), []);
  return reached;
}
