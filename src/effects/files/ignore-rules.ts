import type { Ignore } from "ignore";
import { GLOBAL_IGNORE_FILE, REPOSITORY_IGNORE_FILE } from "../../model/walk";
import type { World } from "../../model/world";
import { commonFolderOf, gitFolderOf } from "../../paths/checkouts";
import { absolute } from "../../paths/root";
import { child, expandHome, inside, isAbsolute, parentOf, portable } from "../../paths/spelling";

interface Level {
  readonly folder: string;
  readonly rules: Ignore;
}

/** As with globs, a line with many wildcards could backtrack for long. Without it, more files count as reached. */
const hasFewWildcards = (line: string): boolean => line.split(/\*+/).length <= 7;

const EXCLUDES_SETTING = /^[ \t]*excludesfile[ \t]*=[ \t]*"?(.*?)"?[ \t]*\r?$/gim;

/** Where one of the ignore files is that hold for a whole checkout. */
function sharedIgnoreFile(name: string, top: string, world: World): string | undefined {
  const repository = commonFolderOf(top, world) ?? gitFolderOf(top, world);
  if (name === REPOSITORY_IGNORE_FILE) return repository && child(repository, name);
  const home = absolute(world.home, world);
  const settings = child(world.configHome ? absolute(world.configHome, world) : child(home, ".config"), "git");
  const valuesIn = (file: string): string[] =>
    [...(world.read(file) ?? "").matchAll(EXCLUDES_SETTING)].map(([, file = ""]) =>
      portable(expandHome(file, home), world.platform),
    );
  const named = [child(home, ".gitconfig"), child(settings, "config")].flatMap(valuesIn);
  const file = named[0] ?? child(settings, "ignore");
  // Git and the search tools read these settings differently, so where they disagree no file is taken as ignored.
  const isAgreed = [...named, ...valuesIn(child(repository ?? top, "config"))].every((other) => other === file);
  return isAgreed && isAbsolute(file, world.platform) ? file : undefined;
}

function compile(lines: readonly string[]): Ignore {
  const ignore: typeof import("ignore") = require("ignore");
  return ignore({ ignorecase: false, allowRelativePaths: true }).add(lines);
}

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
    const files = this.names.flatMap((name) => {
      if (name === GLOBAL_IGNORE_FILE || name === REPOSITORY_IGNORE_FILE)
        return (isTop && sharedIgnoreFile(name, folder, this.world)) || [];
      return (inRepository || name !== ".gitignore") && holds(name) ? child(folder, name) : [];
    });
    if (files.length === 0 && !isTop) return this;
    const lines = files.flatMap((file) => this.world.read(file)?.split(/\r?\n/) ?? []);
    // A `!` line that is too costly to match might re-include any file, so it is taken to re-include them all.
    const usable = lines.flatMap((line) => (hasFewWildcards(line) ? line : line.startsWith("!") ? "!*" : []));
    const own = usable.length > 0 ? [{ folder, rules: compile(usable) }] : [];
    return new IgnoreRules(this.world, this.names, [...(isTop ? [] : this.levels), ...own], inRepository);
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
