import type { WalkedNames } from "../../model/effect";
import { LimitExceeded } from "../../model/limits";
import { ANY, isNameGap, NAME_GAPS, type Value } from "../../model/value";
import { remember } from "../../util/remember";

/** The names that one gap stands for. */
export interface NameSet {
  /** The folders they are under, as the names spell them. */
  readonly folders: readonly string[];
  /** See `Walk.exclusion`. */
  readonly exclusion?: string;
  /** See `Walk.entersGitFolder`. */
  list(entersGitFolder?: boolean): readonly string[];
}

const MOST_NAMES_IN_A_COMMAND = 5000;

/** Unquoted names, and after them the words that the shell makes by splitting them at blanks. */
export const withSplitWords = (names: readonly string[]): string[] => [
  ...names,
  ...names.filter((name) => /\s/.test(name)).flatMap((name) => name.split(/\s+/)),
];

/** Hands out the gaps that stand for names printed by `find` and the like. */
export class NameGaps {
  private readonly sets: (NameSet & { readonly key: string })[] = [];

  /** Sets with the same `key` share a gap. When the gaps run out, the names are just unknown. */
  gapFor(key: string, { folders, exclusion, list }: NameSet): string {
    let index = this.sets.findIndex((set) => set.key === key);
    if (index < 0) {
      if (NAME_GAPS.first + this.sets.length > NAME_GAPS.last) return ANY;
      const lists = new Map<boolean, readonly string[]>();
      index =
        this.sets.push({
          key,
          folders,
          exclusion,
          list: (enters = false) => remember(lists, enters, () => list(enters)),
        }) - 1;
    }
    return String.fromCharCode(NAME_GAPS.first + index);
  }

  gapForList(names: readonly string[]): string {
    return this.gapFor(names.join("\0"), { folders: ["."], list: () => names });
  }

  of(gap: string): NameSet | undefined {
    return this.sets[gap.charCodeAt(0) - NAME_GAPS.first];
  }

  /** Every text that results from replacing the first name gap in `text` with one of its names. */
  expansionsOf(text: string, entersGitFolder?: boolean): readonly string[] {
    const gap = [...text].find(isNameGap) ?? "";
    return (
      this.of(gap)
        ?.list(entersGitFolder)
        .map((name) => text.replaceAll(gap, () => name)) ?? [text]
    );
  }

  /** The first name gap in a command's words, and each text that may take its place. */
  takenBy(argv: readonly Value[]): WalkedNames | undefined {
    const gap = argv.flatMap(({ text, known }) => (known ? [] : [...text])).find(isNameGap);
    const set = gap && this.of(gap);
    if (!set) return undefined;
    try {
      const names = set.list();
      // A name that the shell splits, or that a program takes for an option, makes other words than it shows here.
      const isPlain = names.every((name) => !/^-|\s/.test(name));
      // A walk that finds nothing leaves the text around the gap.
      return isPlain && names.length <= MOST_NAMES_IN_A_COMMAND ? { gap, names: ["", ...names] } : undefined;
    } catch (error) {
      if (error instanceof LimitExceeded) return undefined;
      throw error;
    }
  }

  /** A gap for the names of `gap`, each replaced by any number of others when they are first needed. */
  rewritten(gap: string, key: string, rewrite: (name: string) => readonly string[]): string {
    const set = this.of(gap);
    if (!set) return ANY;
    const list = (entersGitFolder?: boolean): string[] => [...new Set(set.list(entersGitFolder).flatMap(rewrite))];
    return this.gapFor(key, { ...set, list });
  }

  renamed(gap: string, rewrite: (name: string) => string): string {
    const set = this.of(gap);
    if (!set) return ANY;
    const names = set.list().map(rewrite);
    const list = (entersGitFolder?: boolean) => (entersGitFolder ? set.list(true).map(rewrite) : names);
    return this.gapFor([gap, ...names].join("\0"), { folders: ["."], list });
  }
}
