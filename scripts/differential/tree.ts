import { posix } from "node:path";
import { type Disk, isWithin } from "./disk";

type Entry = { readonly kind: "file" | "folder" } | { readonly kind: "link"; readonly target: string };

const MOST_LINKS = 40;

/**
 * The home folder as a trace changes it, to tell which entry a call such as `unlink` named at that moment.
 * It shares no code with pdp's own path resolution, which is what is being tested.
 */
export class Tree {
  private readonly entries = new Map<string, Entry>();

  constructor({ files, links }: Disk) {
    for (const path of Object.keys(files)) {
      if (!path.endsWith("/")) this.entries.set(path, { kind: "file" });
      for (let end = path.indexOf("/", 1); end > 0; end = path.indexOf("/", end + 1)) {
        this.entries.set(path.slice(0, end), { kind: "folder" });
      }
    }
    for (const [path, target] of Object.entries(links)) this.entries.set(path, { kind: "link", target });
  }

  get(path: string): Entry | undefined {
    return this.entries.get(path);
  }

  set(path: string, entry: Entry): void {
    this.entries.set(path, entry);
  }

  remove(path: string): void {
    this.entries.delete(path);
  }

  move(from: string, to: string): void {
    for (const [path, entry] of [...this.entries].filter(([path]) => isWithin(path, from))) {
      this.entries.delete(path);
      this.entries.set(to + path.slice(from.length), entry);
    }
  }

  resolve(base: string, path: string, followsLast: boolean): string {
    let current = path.startsWith("/") ? "/" : base;
    const names = path.split("/").filter(Boolean);
    let links = 0;
    for (let name = names.shift(); name !== undefined; name = names.shift()) {
      const next = posix.join(current, name);
      const entry = this.entries.get(next);
      if (entry?.kind === "link" && (followsLast || names.length > 0) && links++ < MOST_LINKS) {
        if (entry.target.startsWith("/")) current = "/";
        names.unshift(...entry.target.split("/").filter(Boolean));
      } else current = next;
    }
    return current;
  }
}
