import { type State, textOf } from "../languages/bash/state";
import type { CopyUse, LinkUse } from "../model/use";
import { ANY, derived, hasGap, type Value, value } from "../model/value";
import { folderAt } from "../paths/canonical";
import { formsOf, pathFrom } from "../paths/forms";
import { child, inside, isAbsolute, nameOf, parentOf } from "../paths/spelling";
import { isSystemProgram } from "../paths/system-program";
import { remember } from "../util/remember";
import type { Files, Site } from "./files";

/** Follows what a line does to the disk, so that its later commands meet the files, links and scripts it made. */
export class Changes {
  private scripts: Map<string, Set<string>> | undefined;

  /** The file that each copy was made from. */
  private originals: Map<string, string> | undefined;

  private readonly packed: (Pick<CopyUse, "source" | "walk"> & { readonly member: string })[] = [];

  constructor(private readonly files: Files) {}

  /** Notes a write that has been judged already. */
  made(word: Value, site: Site, kind: "file" | "folder"): void {
    const { disks } = this.files;
    const path = this.locate(word, site);
    if (path !== undefined && !path.startsWith("/dev/") && !disks.latest.entry(path)) disks.change(path, { kind });
  }

  removed(word: Value, site: Site): void {
    const path = this.locate(word, site, false);
    if (path !== undefined && !path.startsWith("/dev/")) this.files.disks.change(path, null);
  }

  /** A program that edits a file in place may put a new file where a link was. */
  edited(word: Value, site: Site): void {
    const { disks } = this.files;
    const path = this.locate(word, site, false);
    if (path !== undefined && disks.latest.entry(path)?.kind === "link") disks.change(path, { kind: "file" });
  }

  /** Whether the line has removed or moved the working folder, or one above it. */
  hasLost({ cwd }: Site): boolean {
    const { disks, world } = this.files;
    const real = cwd === undefined || disks.distinct.length === 1 ? undefined : folderAt(cwd, world);
    for (let folder = real; folder !== undefined && folder !== parentOf(folder); folder = parentOf(folder)) {
      if (!disks.latest.entry(folder)) return true;
    }
    return false;
  }

  wroteText(word: Value, text: string, site: Site): void {
    const path = text === "" || hasGap(text) ? undefined : this.locate(word, site);
    if (path !== undefined) this.addText(path, text);
  }

  private addText(path: string, text: string): void {
    this.scripts ??= new Map();
    remember(this.scripts, path, () => new Set()).add(text);
  }

  /** The known texts that the line put into a file. */
  textsIn(word: Value, site: Site): string[] {
    return [...(this.scripts?.get(this.locate(word, site) ?? "") ?? [])];
  }

  /** The programs of another name that a command word is a link to, or a copy of. */
  originalsOf({ text, known }: Value, state: State): string[] {
    const folders = text.includes("/")
      ? [""]
      : state.variables.get("PATH")
        ? (textOf(state, "PATH")?.split(":") ?? []).map((folder) => child(folder || ".", ""))
        : [];
    // A system's own links lead to programs that go by the name they are called with.
    const paths = folders
      .map((folder) => folder + text)
      .filter((path) => known && !hasGap(path) && !isSystemProgram(path));
    return paths.flatMap((path) => {
      const real = this.locate(value(path), state);
      const original = real === undefined ? undefined : (this.originals?.get(real) ?? real);
      return original !== undefined && nameOf(original) !== nameOf(text) ? original : [];
    });
  }

  copy({ source, destination, into, walk }: CopyUse, site: Site, actor: string): void {
    const { files } = this;
    const { disks } = files;
    const original = this.locate(source, site, !walk || source.text.endsWith("/"));
    const entry = original === undefined ? undefined : disks.lastSeen(original);
    const links = files.names
      .filledIn(source.text)
      .map((text) => disks.lastSeen(this.locate(value(text), site, false) ?? ""));
    for (const target of this.destinations(source, destination, into, site)) {
      files.touch(target, "write", site, { actor });
      const copy = this.locate(target, site);
      // Some programs replace a link rather than write through it.
      if (copy !== this.locate(target, site, false)) files.touch(target, "write", site, { actor, entry: "removed" });
      // Told not to follow links, a program copies the link, which then leads from its new folder.
      const place = this.locate(target, site, false);
      for (const link of links) if (link?.kind === "link" && link !== entry) this.makeLink(place, link.target, actor);
      if (copy === undefined || original === undefined) continue;
      if (entry?.kind === "folder" && walk) {
        const place = files.place(site);
        const folder = formsOf(target.text, place);
        const reached = files.walk(
          { ...formsOf(source.text, place), canonical: original, kind: "folder" },
          walk,
          disks.latest,
        );
        const exists = disks.latest.entry(copy) !== undefined;
        const written = reached
          .filter(({ below }) => below !== "")
          .map(({ below, kind }) =>
            exists
              ? formsOf(child(target.text, below), place)
              : pathFrom(
                  child(folder.literal, below),
                  child(folder.lexical ?? copy, below),
                  child(copy, below),
                  kind === "folder" ? kind : "file",
                  place,
                ),
          );
        files.addTree(files.collector.origin(actor, destination.span), folder, "write", written, walk.exclusion);
        // A folder that is copied into itself meets its own copies.
        if (inside(original, copy)) files.addTree(files.collector.origin(actor, source.span), folder, "read", written);
        disks.copyFolder(original, copy);
      } else if (entry?.kind === "link") {
        files.touch(target, "write", site, { actor, entry: "linked" });
        this.makeLink(this.locate(target, site, false), entry.target, actor);
      } else this.made(target, site, "file");
      this.originals ??= new Map();
      this.originals.set(copy, this.originals.get(original) ?? original);
      for (const text of this.scripts?.get(original) ?? []) this.addText(copy, text);
    }
  }

  pack({ text }: Value, walk: CopyUse["walk"], { cwd }: Site): void {
    const source = value(isAbsolute(text, this.files.world.platform) ? text : child(cwd ?? ANY, text));
    this.packed.push({ source, member: text.replace(/^(?:.*\.\.(?:\/|$)|\/+)/, ""), walk });
  }

  /** What an archive holds is not known, unless the line packed it: `tar c src | tar x -C copy`. */
  unpack(folder: Value, renames: boolean, site: Site, actor: string): void {
    for (const { source, member, walk } of this.packed) {
      const destination = derived(folder, child(folder.text, renames ? ANY : member));
      this.copy({ kind: "copy", source, destination, into: "never", walk }, site, actor);
    }
  }

  link({ target, path, into, fromWorkingFolder }: LinkUse, site: Site, actor: string): void {
    const { platform } = this.files.world;
    // Each place is found before any link is made, as one link would change where the other goes.
    const links = this.destinations(target, path, into, site).map(
      (link) => [link, this.locate(link, site, false)] as const,
    );
    for (const [link, location] of links) {
      this.files.touch(link, "write", site, { actor, entry: "linked" });
      const from = fromWorkingFolder ? site : { ...site, cwd: location === undefined ? undefined : parentOf(location) };
      // What is linked to can be read through the link, also by a program that pdp does not see into.
      this.files.touch(target, "read", from, { actor });
      const isWhole = !fromWorkingFolder || isAbsolute(target.text, platform);
      if (!/\/\.\.?$/.test(link.text))
        this.makeLink(location, isWhole ? target.text : child(site.cwd ?? ANY, target.text), actor);
    }
  }

  private makeLink(location: string | undefined, target: string, actor: string): void {
    const { files } = this;
    if (location !== undefined && !hasGap(target)) files.disks.change(location, { kind: "link", target });
    else if (!files.collector.provenance.remote)
      files.collector.unresolved(files.collector.origin(actor), "makes a link that cannot be followed");
  }

  /** The destination itself, or the source's name inside it, or both when the disk leaves that open. */
  private destinations(source: Value, destination: Value, into: CopyUse["into"], site: Site): Value[] {
    const { files } = this;
    const gap = source.text.length === 1 && !source.known ? source.text : undefined;
    const name =
      gap && files.names.of(gap) ? files.names.renamed(gap, nameOf) : source.known ? nameOf(source.text) : ANY;
    const within = derived(destination, child(destination.text, name));
    if (into === "never" || destination.text === "") return [destination];
    if (into === "always" || destination.text.endsWith("/")) return [within];
    const texts = files.names.filledIn(destination.text);
    const kinds = files.disks.all.flatMap((disk) => texts.map((text) => formsOf(text, files.place(site, disk)).kind));
    const isOpen = !files.world.hasDisk || texts.some((text) => text.includes(ANY)) || site.cwd === undefined;
    return [
      ...(kinds.length === 0 || kinds.some((kind) => kind !== "folder") ? [destination] : []),
      ...(isOpen || kinds.includes("folder") ? [within] : []),
    ];
  }

  private locate({ text, known }: Value, site: Site, follow = true): string | undefined {
    return known && text !== "" && !this.files.collector.provenance.remote
      ? formsOf(text, this.files.place(site), follow).canonical
      : undefined;
  }
}
