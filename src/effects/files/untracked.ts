import type { UntrackedUse } from "../../model/use";
import { type Value, value } from "../../model/value";
import { GIT_IGNORE_FILES, type Walk } from "../../model/walk";
import { checkoutOf } from "../../paths/checkouts";
import { formsOf } from "../../paths/forms";
import { child, inside } from "../../paths/spelling";
import type { FileRecorder, PathBase } from "./recorder";

/** Records the untracked files that a git command stages, stashes or removes without naming them. */
export function touchUntracked(use: UntrackedUse, base: PathBase, actor: string, files: FileRecorder): void {
  const { world, collector } = files;
  const context = files.pathContext(base);
  const here = formsOf(".", context);
  const folder = here.canonical;
  if (collector.provenance.remote || folder === undefined) return;
  // A file that is named has its own effect. A pattern selects others too, even if a file has that very name.
  const isNamedFile = ({ text, known }: Value): boolean =>
    known && !/[*?[]/.test(text) && formsOf(text, context).kind === "file";
  if (use.pathspecs.length > 0 && use.pathspecs.every(isNamedFile)) return;
  const top = checkoutOf(folder, world);
  const withIgnored = use.withIgnored || !files.trustsIgnoreFiles;
  const isKnown = use.pathspecs.every(({ known }) => known) && world.entry(folder) !== undefined;
  const pathspecs = isKnown ? use.pathspecs.map(({ text }) => text) : [];
  const names = top === undefined ? undefined : world.repository?.(top).untracked({ folder, pathspecs }, withIgnored);

  if (top !== undefined && names) {
    const paths = names.map((name) => child(top, name)).map((path) => inside(folder, path) ?? path);
    for (const access of use.accesses)
      files.addNamed(collector.origin(actor), here, paths, { access, exclusion: use.files.walk.exclusion }, context);
  } else if (withIgnored || use.accesses.includes("write")) {
    // Without git's answer, any file may be untracked.
    const ignoreFiles = withIgnored ? [] : GIT_IGNORE_FILES;
    const walk: Walk = { ...use.files.walk, ignoreFiles };
    const starts = use.pathspecs.length === 0 ? [value(top ?? ".")] : use.files.folders;
    for (const access of use.accesses) for (const start of starts) files.touch(start, access, base, { actor, walk });
  }
}
