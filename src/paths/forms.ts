import type { Path, Root } from "../model/path";
import type { Platform } from "../model/world";
import { canonical, type LinkResolver } from "./canonical";
import { child, fold, foldCase, inside, isAbsolute, nameOf, parentOf, portable, topOf } from "./spelling";

const DEVICE = /^\/dev\/(?:null|std(?:in|out|err)|fd\/[^/]+|tty|zero|u?random)$/;

/** `/dev/null` and its like, which hold nothing of anyone's. */
export const isDevice = (path = ""): boolean => path.startsWith("/dev/") && DEVICE.test(path);

export interface PathContext {
  readonly disk: LinkResolver;
  readonly root: Root;
  /** The folder that the shell is in, after any `cd`; undefined when it is unknown. */
  readonly base: string | undefined;
}

function relativeToRoot(root: string, path: string, disk: Pick<LinkResolver, "platform">): string | undefined {
  const found = inside(root, path);
  if (found !== undefined || disk.platform !== "darwin") return found;
  return inside(foldCase(root), foldCase(path)) && (path.slice(root.length + 1) || ".");
}

/** A path from the nearest of the project's other folders above it, unless the root itself is nearer. */
function relativeToOtherRoot(root: Root, path: string, disk: Pick<LinkResolver, "platform">): string | undefined {
  if (!root.worktrees && !root.workspace) return undefined;
  const own = relativeToRoot(root.canonical, path, disk);
  // A workspace folder inside the project is a plain subfolder, whereas a worktree there has its own top.
  const folders = [...(root.worktrees ?? []), ...(own === undefined ? (root.workspace ?? []) : [])];
  const [nearest] = folders
    .flatMap((folder) => relativeToRoot(folder, path, disk) ?? [])
    .sort((a, b) => a.length - b.length);
  return nearest !== undefined && (own === undefined || nearest.length < own.length) ? nearest : undefined;
}

/** Whether a canonical path is part of the project. */
export const isInProject = (path: string, root: Root, platform: Platform): boolean =>
  (relativeToRoot(root.canonical, path, { platform }) ?? relativeToOtherRoot(root, path, { platform })) !== undefined;

/** A path from its three spellings. */
export function pathFrom(
  literal: string,
  lexical: string,
  real: string,
  kind: Path["kind"],
  context: PathContext,
): Path {
  const { root, disk } = context;
  const canonicalRelative = relativeToRoot(root.canonical, real, disk);
  const isSame = lexical === real && root.lexical === root.canonical;
  const other = relativeToOtherRoot(root, real, disk);
  const otherLexical = lexical === real ? other : relativeToOtherRoot(root, lexical, disk);
  return {
    literal,
    lexical,
    lexicalRelative: isSame ? canonicalRelative : relativeToRoot(root.lexical, lexical, disk),
    canonical: real,
    canonicalRelative,
    elsewhere: (other ?? otherLexical) === undefined ? undefined : { lexical: otherLexical, canonical: other },
    kind,
    outside: (canonicalRelative ?? other) === undefined && !isDevice(real),
  };
}

/** Every form of a path whose home is already expanded. With `follow` off, a link at its end is the file itself. */
export function formsOf(typed: string, context: PathContext, follow = true): Path {
  const { disk, base } = context;
  const literal = portable(typed, disk.platform);
  let whole: string;
  if (isAbsolute(literal, disk.platform)) whole = literal;
  else if (base === undefined) return { literal, kind: "missing", outside: false };
  else whole = child(base, literal);
  if (isDevice(whole)) return pathFrom(literal, whole, whole, "file", context);

  const lexical = fold(whole);
  const direct = lexical === whole || !whole.includes("/..") ? disk.directKind?.(lexical) : undefined;
  if (direct) return pathFrom(literal, lexical, lexical, direct, context);
  const keepsLast = !follow && whole !== topOf(whole) && !/\/\.{0,2}$/.test(whole);
  const reached = canonical(keepsLast ? parentOf(whole) : whole, disk, base);
  const real = reached === undefined ? lexical : keepsLast ? child(reached, nameOf(whole)) : reached;
  const found = real === topOf(real) ? "folder" : disk.entry(real)?.kind;
  return pathFrom(literal, lexical, real, found === "folder" ? "folder" : found ? "file" : "missing", context);
}

/** Adds each form of a folder with a final slash, so that `src/*` matches `src` itself. */
function withSlashes(forms: string[], { kind }: Path): string[] {
  if (kind !== "folder") return forms;
  const slashed = forms.map((form) => child(form, ""));
  for (const form of slashed) addForm(forms, form);
  return forms;
}

function addForm(forms: string[], form: string | undefined): string[] {
  if (form !== undefined && !forms.includes(form)) forms.push(form);
  return forms;
}

const withCanonical = (forms: string[], path: Path): string[] =>
  withSlashes([path.canonical, path.canonicalRelative, path.elsewhere?.canonical].reduce(addForm, forms), path);

export const canonicalForms = (path: Path): string[] => withCanonical([], path);

/** Every form that rules are matched against. */
export const matchSet = (path: Path): string[] =>
  withCanonical([path.lexical, path.lexicalRelative, path.elsewhere?.lexical].reduce(addForm, [path.literal]), path);
