import type { Entry, FolderEntry, Platform, World } from "../model/world";
import { foldCase, join, nameOf, parentOf, portable } from "./spelling";

export interface VirtualDisk {
  readonly home: string;
  readonly platform?: Platform;
  readonly tmpdir?: string;
  /** Absolute paths, with their text if it matters. One that ends in `/` is a folder. */
  readonly files?: readonly string[] | Readonly<Record<string, string>>;
  /** Absolute paths of symbolic links, with their targets. */
  readonly links?: Readonly<Record<string, string>>;
}

/** A World made from a description. With neither `files` nor `links` it has no disk. */
export function virtualWorld({ home, platform = "linux", tmpdir, files, links }: VirtualDisk): World {
  const entries = new Map<string, Entry>();
  const children = new Map<string, FolderEntry[]>();
  const texts = new Map<string, string>();
  const keyOf = (path: string): string => (platform === "linux" ? path : foldCase(path));

  function add(path: string, entry: Entry & Pick<FolderEntry, "kind">): void {
    if (entries.has(keyOf(path))) return;
    entries.set(keyOf(path), entry);
    const parent = parentOf(path);
    if (parent === path) return;
    add(parent, { kind: "folder" });
    if (!children.has(keyOf(parent))) children.set(keyOf(parent), []);
    children.get(keyOf(parent))?.push({ name: nameOf(path), kind: entry.kind });
  }

  const described = Array.isArray(files) ? files.map((file) => [file, ""]) : Object.entries(files ?? {});
  for (const [file, text] of described) {
    const path = join("/", portable(file, platform));
    add(path, { kind: /[\\/]$/.test(file) ? "folder" : "file" });
    texts.set(keyOf(path), text);
  }
  for (const [link, target] of Object.entries(links ?? {})) add(portable(link, platform), { kind: "link", target });

  return {
    home,
    platform,
    tmpdir,
    hasDisk: files !== undefined || links !== undefined,
    entry: (path) => entries.get(keyOf(path)),
    list: (folder) => children.get(keyOf(folder)) ?? [],
    read: (file) => texts.get(keyOf(file)),
  };
}
