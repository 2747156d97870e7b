import { type State, textOf } from "../../languages/bash/state";
import { isInTask } from "../../model/effect";
import type { CopyUse, LinkUse } from "../../model/use";
import { ANY, derived, foreign, hasGap, type Value, value } from "../../model/value";
import type { Entry } from "../../model/world";
import { folderAt } from "../../paths/canonical";
import { formsOf, pathFrom } from "../../paths/forms";
import { child, inside, isAbsolute, nameOf, parentOf } from "../../paths/spelling";
import { isSystemProgram } from "../../paths/system-program";
import { remember } from "../../util/remember";
import type { FileRecorder, PathBase } from "./recorder";

/** The name of a file that a project ships to be copied and filled in: `.env.example`, `example.env`. */
const TEMPLATE = /[/._-](?:example|sample|template|dist|defaults)(?:\.\w+)?$/;

/** Follows what a line does to the disk, so that its later commands meet the files, links and scripts it made. */
export class DiskChanges {
  /** The known texts that the line wrote, by canonical path. */
  private writtenTexts: Map<string, Set<string>> | undefined;

  /** How often the line wrote each file, by canonical path. Text that is not fully known counts as a further write. */
  private readonly writeCounts = new Map<string, number>();

  private readonly onlyAttributes = new Set<string>();

  /** The file that each copy was made from. */
  private originals: Map<string, string> | undefined;

  private readonly packed: (Pick<CopyUse, "source" | "walk"> & { readonly member: string })[] = [];

  constructor(private readonly files: FileRecorder) {}

  /** Notes that the file or folder now exists. The caller has already recorded the write as an effect. */
  noteWrite(word: Value, base: PathBase, kind: "file" | "folder"): void {
    const { disks } = this.files;
    const path = this.locate(word, base);
    if (path !== undefined && kind === "file") this.countWrite(path);
    if (path !== undefined && !path.startsWith("/dev/") && !disks.latest.entry(path)) disks.change(path, { kind });
  }

  /** Notes that a write effect on the file left its content alone, as `chmod` does. */
  noteAttributes(word: Value, base: PathBase): void {
    this.onlyAttributes.add(this.locate(word, base) ?? "");
  }

  private countWrite(path: string): void {
    this.writeCounts.set(path, (this.writeCounts.get(path) ?? 0) + 1);
  }

  noteRemoval(word: Value, base: PathBase): void {
    const path = this.locate(word, base, false);
    if (path !== undefined && !path.startsWith("/dev/")) this.files.disks.change(path, null);
  }

  /** A program that edits a file in place may put a new file where a link was. */
  noteEdit(word: Value, base: PathBase): void {
    const { disks } = this.files;
    const path = this.locate(word, base, false);
    if (path !== undefined && disks.latest.entry(path)?.kind === "link") disks.change(path, { kind: "file" });
  }

  /** Whether the line has removed or moved the working folder or one above it, or changed a link that led there. */
  hasRemovedWorkingFolder({ cwd }: PathBase): boolean {
    const { disks, world } = this.files;
    const real = cwd === undefined || disks.distinct.length === 1 ? undefined : folderAt(cwd, world);
    if (cwd !== undefined && real !== undefined && folderAt(cwd, disks.latest) !== real) return true;
    for (let folder = real; folder !== undefined && folder !== parentOf(folder); folder = parentOf(folder)) {
      if (!disks.latest.entry(folder)) return true;
    }
    return false;
  }

  noteText(word: Value, text: string, base: PathBase): void {
    const path = text === "" ? undefined : this.locate(word, base);
    if (path === undefined) return;
    // Text with gaps leaves the file's content open, but a script is still held to the commands that can be read in it.
    if (hasGap(text)) this.countWrite(path);
    if (!text.includes(ANY) || text.replaceAll(ANY, "").trim() !== "") this.addText(path, text);
  }

  private addText(path: string, text: string): void {
    this.writtenTexts ??= new Map();
    remember(this.writtenTexts, path, () => new Set()).add(text);
  }

  /** The known texts that the line put into a file. */
  textsIn(word: Value, base: PathBase): string[] {
    return [...(this.writtenTexts?.get(this.locate(word, base) ?? "") ?? [])];
  }

  /**
   * Every text that a file may hold at this point of the line: what is on the disk, and what the line put there.
   * `ANY` is among them when it may hold something else.
   */
  possibleTexts(word: Value, base: PathBase): string[] {
    const { world, collector } = this.files;
    const path = this.locate(word, base);
    if (path === undefined || /^\/(?:dev|proc)\//.test(path)) return [ANY];
    collector.needsDisk ||= !world.hasDisk;
    const written = this.textsIn(word, base);
    const writes = this.writeCounts.get(path) ?? 0;
    const stored = world.entry(path) || writes === 0 ? [this.storedText(word, path, base)] : [];
    // A write may have added to the file rather than replaced it.
    const appended = stored.flatMap((before) => written.map((text) => before + text));
    const isComplete =
      writes === 0 ? !this.mayHaveReplaced(path) : writes === 1 && written.length > 0 && !this.originals?.has(path);
    return [...stored, ...written, ...appended, ...(isComplete ? [] : [ANY])];
  }

  isTooLargeToRead(word: Value, base: PathBase): boolean {
    const { world } = this.files;
    const path = this.locate(word, base);
    const isStored =
      path !== undefined && world.hasDisk && world.entry(path)?.kind === "file" && !/^\/(?:dev|proc)\//.test(path);
    if (isStored && !this.files.collector.hasEnclosedSteps) return true;
    return (
      isStored &&
      this.files.mayLookInto(formsOf(word.text, this.files.pathContext(base))) &&
      world.read(path) === undefined
    );
  }

  private storedText(word: Value, path: string, base: PathBase): string {
    const { files } = this;
    const mayRead = files.collector.hasEnclosedSteps && files.mayLookInto(formsOf(word.text, files.pathContext(base)));
    const text = mayRead ? files.world.read(path) : undefined;
    files.collector.chargeForReading(text?.length ?? 0);
    return foreign(text ?? ANY);
  }

  /** Whether the line wrote to a folder above the file, as unpacking an archive does, or to a file that is not known. */
  private mayHaveReplaced(path: string): boolean {
    return this.files.collector.effects.some((effect) => {
      if (!("access" in effect) || effect.access !== "write" || effect.kind === "network") return false;
      // A build may write anywhere, and is trusted to leave the project's scripts alone.
      if (isInTask(effect.enclosure)) return false;
      if (effect.kind === "unresolved") return true;
      const { canonical } = effect.kind === "tree" ? effect.folder : effect.path;
      if (canonical === path && this.onlyAttributes.has(path)) return false;
      return canonical === undefined || inside(canonical, path) !== undefined;
    });
  }

  /** The programs of another name that a command word is a link to, or a copy of. */
  originalsOf({ text, known }: Value, state: State): string[] {
    const folders = text.includes("/")
      ? [""]
      : state.variables.get("PATH")
        ? (textOf(state, "PATH")?.split(":") ?? []).map((folder) => child(folder || ".", ""))
        : [];
    // Links in the system's folders (`sh` to `dash`, `ls` to `busybox`) lead to programs that act on the name they are
    // called by, so that name is the one to judge.
    const paths = folders
      .map((folder) => folder + text)
      .filter((path) => known && !hasGap(path) && !isSystemProgram(path));
    return paths.flatMap((path) => {
      const real = this.locate(value(path), state);
      const original = real === undefined ? undefined : (this.originals?.get(real) ?? real);
      return original !== undefined && nameOf(original) !== nameOf(text) ? original : [];
    });
  }

  copy({ source, destination, into, walk }: CopyUse, base: PathBase, actor: string): void {
    const { files } = this;
    const { disks } = files;
    const linkAt = (text: string): Entry[] => {
      const found = disks.lastSeen(this.locate(value(text), base, false) ?? "");
      return found?.kind === "link" ? [found] : [];
    };
    // Among the names from a walk, a folder brings its own files with it, and a link may be copied as a link.
    const names = files.names.expansionsOf(source.text);
    const isCopiedApart = !source.known && destination.known;
    for (const text of isCopiedApart ? names.filter((name) => !hasGap(name)) : []) {
      if (linkAt(text).length > 0 || (walk && formsOf(text, files.pathContext(base)).kind === "folder"))
        this.copy({ kind: "copy", source: value(text), destination, into, walk }, base, actor);
    }
    const original = this.locate(source, base, !walk || source.text.endsWith("/"));
    const entry = original === undefined ? undefined : disks.lastSeen(original);
    const links = isCopiedApart ? [] : names.flatMap(linkAt);
    for (const target of this.destinations(source, destination, into, base)) {
      const copy = this.locate(target, base);
      const isFromTemplate =
        copy !== undefined && entry?.kind === "file" && TEMPLATE.test(original ?? "") && !disks.lastSeen(copy);
      files.touch(target, "write", base, { actor, purpose: isFromTemplate ? "init" : undefined });
      // Some programs replace a link rather than write through it.
      if (copy !== this.locate(target, base, false)) files.touch(target, "write", base, { actor, entry: "removed" });
      // With `cp -P` and the like the link itself is copied, and a relative target then resolves from the new folder.
      const location = this.locate(target, base, false);
      for (const link of links)
        if (link?.kind === "link" && link !== entry) this.makeLink(location, link.target, actor);
      if (copy === undefined || original === undefined) continue;
      if (entry?.kind === "folder" && walk) {
        const context = files.pathContext(base);
        const folder = formsOf(target.text, context);
        const reached = files
          .walk({ ...formsOf(source.text, context), canonical: original, kind: "folder" }, walk, disks.latest)
          .entries();
        files.collector.spend(reached.length / 4);
        const exists = disks.latest.entry(copy) !== undefined;
        const written = reached
          .filter(({ below }) => below !== "")
          .map(({ below, kind }) =>
            exists
              ? formsOf(child(target.text, below), context)
              : pathFrom(
                  child(folder.literal, below),
                  child(folder.lexical ?? copy, below),
                  child(copy, below),
                  kind === "folder" ? kind : "file",
                  context,
                ),
          );
        files.addPaths(files.collector.origin(actor, destination.span), folder, written, {
          access: "write",
          exclusion: walk.exclusion,
        });
        // A folder that is copied into itself meets its own copies.
        if (inside(original, copy))
          files.addPaths(files.collector.origin(actor, source.span), folder, written, { access: "read" });
        disks.copyFolder(original, copy);
      } else if (entry?.kind === "link") {
        files.touch(target, "write", base, { actor, entry: "linked" });
        this.makeLink(this.locate(target, base, false), entry.target, actor);
      } else this.noteWrite(target, base, "file");
      this.originals ??= new Map();
      this.originals.set(copy, this.originals.get(original) ?? original);
      for (const text of this.writtenTexts?.get(original) ?? []) this.addText(copy, text);
    }
  }

  pack({ text }: Value, walk: CopyUse["walk"], { cwd }: PathBase): void {
    const source = value(isAbsolute(text, this.files.world.platform) ? text : child(cwd ?? ANY, text));
    this.packed.push({ source, member: text.replace(/^(?:.*\.\.(?:\/|$)|\/+)/, ""), walk });
  }

  /** What an archive holds is not known, unless the line packed it: `tar c src | tar x -C copy`. */
  unpack(folder: Value, renames: boolean, base: PathBase, actor: string): void {
    for (const { source, member, walk } of this.packed) {
      const destination = derived(folder, child(folder.text, renames ? ANY : member));
      this.copy({ kind: "copy", source, destination, into: "never", walk }, base, actor);
    }
  }

  link({ target, path, into, fromWorkingFolder }: LinkUse, base: PathBase, actor: string): void {
    const { platform } = this.files.world;
    // Resolve every candidate location before making any link, since one link would change where the next resolves.
    const links = this.destinations(target, path, into, base).map(
      (link) => [link, this.locate(link, base, false)] as const,
    );
    for (const [link, location] of links) {
      this.files.touch(link, "write", base, { actor, entry: "linked" });
      const from = fromWorkingFolder ? base : { ...base, cwd: location === undefined ? undefined : parentOf(location) };
      // What is linked to can be read through the link, also by a program that pdp does not see into.
      this.files.touch(target, "read", from, { actor });
      const isWhole = !fromWorkingFolder || isAbsolute(target.text, platform);
      if (!/\/\.\.?$/.test(link.text))
        this.makeLink(location, isWhole ? target.text : child(base.cwd ?? ANY, target.text), actor);
    }
  }

  private makeLink(location: string | undefined, target: string, actor: string): void {
    const { files } = this;
    if (location !== undefined && !hasGap(target)) files.disks.change(location, { kind: "link", target });
    else if (!files.collector.provenance.remote)
      files.collector.unresolved(files.collector.origin(actor), "makes a link that cannot be followed");
  }

  /** Where a copy lands: the destination, or the source's name inside it, or both if it may or may not be a folder. */
  private destinations(source: Value, destination: Value, into: CopyUse["into"], base: PathBase): Value[] {
    const { files } = this;
    const gap = source.text.length === 1 && !source.known ? source.text : undefined;
    const name =
      gap && files.names.of(gap) ? files.names.renamed(gap, nameOf) : source.known ? nameOf(source.text) : ANY;
    const within = derived(destination, child(destination.text, name));
    if (into === "never" || destination.text === "") return [destination];
    if (into === "always" || destination.text.endsWith("/")) return [within];
    const texts = files.names.expansionsOf(destination.text);
    const kinds = files.disks.all.flatMap((disk) =>
      texts.map((text) => formsOf(text, files.pathContext(base, disk)).kind),
    );
    const mayBeAnything = !files.world.hasDisk || texts.some((text) => text.includes(ANY)) || base.cwd === undefined;
    return [
      ...(kinds.length === 0 || kinds.some((kind) => kind !== "folder") ? [destination] : []),
      ...(mayBeAnything || kinds.includes("folder") ? [within] : []),
    ];
  }

  private locate({ text, known }: Value, base: PathBase, follow = true): string | undefined {
    return known && text !== "" && !this.files.collector.provenance.remote
      ? formsOf(text, this.files.pathContext(base), follow).canonical
      : undefined;
  }
}
