import ignore, { type Ignore } from "ignore";
import type { World } from "../model/world";
import { child, inside, parentOf } from "../paths/spelling";

interface Level {
  readonly folder: string;
  readonly rules: Ignore;
}

/** As with globs, a line with many wildcards could backtrack for long. Without it, more files count as reached. */
const hasFewWildcards = (line: string): boolean => line.split(/\*+/).length <= 7;

/** The ignore files in force in one folder of a walk. */
export class IgnoreRules {
  private constructor(
    private readonly world: World,
    private readonly names: readonly string[],
    private readonly levels: readonly Level[],
    private readonly inRepository: boolean,
  ) {}

  /** The rules from the ignore files of the folders above `folder`. */
  static above(folder: string, names: readonly string[], world: World): IgnoreRules {
    const parent = parentOf(folder);
    if (parent === folder || names.length === 0) return new IgnoreRules(world, names, [], false);
    return IgnoreRules.above(parent, names, world).enter(
      parent,
      (name) => world.entry(child(parent, name)) !== undefined,
    );
  }

  enter(folder: string, holds: (name: string) => boolean): IgnoreRules {
    if (this.names.length === 0) return this;
    const isTop = holds(".git");
    const inRepository = isTop || this.inRepository;
    const files = this.names.filter((name) => (inRepository || name !== ".gitignore") && holds(name));
    if (files.length === 0 && !isTop) return this;
    const lines = files.flatMap((name) => this.world.read(child(folder, name))?.split(/\r?\n/) ?? []);
    // A `!` line that is too costly to match might re-include any file, so it is taken to re-include them all.
    const usable = lines.flatMap((line) => (hasFewWildcards(line) ? line : line.startsWith("!") ? "!*" : []));
    const rules = ignore({ ignorecase: false, allowRelativePaths: true }).add(usable);
    return new IgnoreRules(this.world, this.names, [...(isTop ? [] : this.levels), { folder, rules }], inRepository);
  }

  /** `start` is where the walk began: a folder that was named is searched even if it is ignored. */
  ignores(path: string, isFolder: boolean, start: string): boolean {
    for (let index = this.levels.length - 1; index >= 0; index--) {
      const level = this.levels[index];
      const relative = level && inside(level.folder, path);
      if (!level || relative === undefined) continue;
      const { ignored, unignored } = level.rules.test(isFolder ? `${relative}/` : relative);
      const named = ignored ? inside(level.folder, start) : undefined;
      if (named !== undefined && named !== "." && level.rules.ignores(`${named}/`)) continue;
      if (ignored || unignored) return ignored;
    }
    return false;
  }
}
