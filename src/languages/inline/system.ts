// What the libraries of both languages do with files, folders and the environment.
import { posix } from "node:path";
import type { Access } from "../../model/path";
import { ANY, DIGITS, hasGap, value } from "../../model/value";
import type { FileSet } from "../../model/walk";
import type { Evaluator } from "./evaluator";
import type { Invocation } from "./invocation";
import type { LibraryEntry } from "./language";
import { combine, DATA, textValues, type Values } from "./values";

export const ENVIRONMENT: LibraryEntry = { value: () => [{ kind: "variable", name: ANY }] };

/** `sys.argv` or `process.argv`. */
export const PROGRAM_ARGUMENTS: LibraryEntry = {
  value(evaluator: Evaluator): Values {
    const items = evaluator.programArguments?.map((text) => textValues([text]));
    return items ? [evaluator.heap.tuple(items, evaluator)] : DATA;
  },
};

export function touch(call: Invocation, paths: readonly string[], access: Access, purpose?: "list"): Values {
  for (const path of paths) call.recorder.file(path, access, purpose);
  return DATA;
}

/** Opens files in any of the modes, which are written as for C's `fopen`. */
export function open(call: Invocation, paths: readonly string[], modes: readonly string[]): Values {
  if (modes.some((mode) => !/^[wax][bt]?$/.test(mode))) touch(call, paths, "read");
  if (modes.some((mode) => !/^r?[bt]?$/.test(mode))) touch(call, paths, "write");
  return DATA;
}

/** Records `command` on every combination of the paths. */
export function runOnPaths(call: Invocation, command: string, ...paths: (readonly string[])[]): Values {
  for (const operands of combine(paths, (texts) => texts.join("\0")))
    call.recorder.fileCommand(command, operands.split("\0"));
  return DATA;
}

/** A text that stands for any one of the names below each folder. */
export function namesBelow(call: Invocation, folders: readonly string[], set: Omit<FileSet, "folders">): string[] {
  touch(call, folders, "read", "list");
  return folders.map((folder) => call.recorder.context.nameFrom({ ...set, folders: [value(folder)] }).text);
}

/** A text that stands for any name that a glob may match. It may stand for more, since only its last part is tested. */
export function matchesOf(call: Invocation, pattern: string): string[] {
  const parts = pattern.split("/");
  const first = parts.findIndex((part) => /[*?[{]/.test(part));
  if (first < 0) return [pattern];
  const rest = parts.slice(first);
  if (hasGap(pattern) || rest.some((part) => /^\.{0,2}$|[{(]/.test(part))) return [ANY];
  const maxDepth = rest.includes("**") ? undefined : rest.length;
  const minDepth = rest.filter((part) => part !== "**").length;
  const select = { on: "name", pattern: (rest.at(-1) ?? "").replace("[^", "[\\^"), ignoreCase: true } as const;
  const folder = parts.slice(0, first).join("/") || (pattern.startsWith("/") ? "/" : ".");
  return namesBelow(call, [folder], { walk: { select, minDepth, maxDepth, followsLinks: rest.length > 1 } });
}

/** Applies a function of a path's text, such as `dirname`, where the text is fully known. */
export const ifKnown = (texts: readonly string[], rewrite: (text: string) => string): string[] =>
  texts.map((text) => (hasGap(text) ? ANY : rewrite(text)));

/** The absolute path, with `..` folded as text. */
export function absolutePath(call: Invocation, path: string): string {
  const { text: cwd } = call.recorder.context.cwd;
  const whole = path.startsWith("/") ? path : `${cwd}/${path}`;
  return hasGap(whole) ? (whole.includes("..") || hasGap(path.charAt(0)) ? ANY : whole) : posix.resolve(whole);
}

/** The code is followed where it is known, though the call is never understood. */
export function evaluates(call: Invocation): Values {
  call.recorder.doubt("evaluates text as code");
  for (const code of call.args.flatMap((_, position) => call.texts(position))) {
    if (hasGap(code.replaceAll(DIGITS, ""))) call.recorder.evaluatesData = true;
    else call.evaluator.include(code);
  }
  return DATA;
}

export function changesFolder(call: Invocation): Values {
  for (const path of call.paths(0, "path")) call.recorder.changesFolder(path);
  return DATA;
}
