import { ANY, isNameGap, NAME_GAPS } from "../../model/value";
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

  /** A gap for the names of `gap`, each replaced by any number of others when they are first needed. */
  rewritten(gap: string, key: string, rewrite: (name: string) => readonly string[]): string {
    const set = this.of(gap);
    if (!set) return ANY;
    const list = (entersGitFolder?: boolean): string[] => [...new Set(set.list(entersGitFolder).flatMap(rewrite))];
    return this.gapFor(key, { ...set, list });
  }

  renamed(gap: string, rewrite: (name: string) => string): string {
    const rewritten = this.of(gap)?.list().map(rewrite);
    return rewritten ? this.gapForList(rewritten) : ANY;
  }
}
