import type { Word } from "unbash";
import { LIMITS } from "../../../model/limits";
import { ANY, hasGap, knownPrefix, several, type Value, value } from "../../../model/value";
import { isAbsolute, portable } from "../../../paths/spelling";
import { hasOption, textOf } from "../state";
import { escapePattern, Pattern } from "../syntax/pattern";
import type { Evaluation } from "./evaluation";
import { type GlobOptions, glob, tooManyWords } from "./glob";

/**
 * A stretch of an expanded word.
 * - `typed`: unquoted source text, which is globbed. `expanded`: an unquoted expansion, which is also split.
 * - `quoted`: neither. `several`: quoted, but stands for any number of words, as an unknown `"$@"` does.
 * - `boundary`: between two elements of `$@`; its text is what joins them where there is no splitting.
 */
export interface Piece {
  readonly kind: "typed" | "expanded" | "quoted" | "several" | "boundary";
  readonly text: string;
}

/**
 * Where a word stands: an assignment's value expands `~` after each colon, the `anchored` pattern of `${name/#…}` does
 * not expand it at all, and quotes switch splitting off.
 */
export type Context = "word" | "assignment" | "anchored" | "quoted";

/** Expands the word inside a parameter expansion, such as the default in `${name:-word}`. */
export type OperandExpander = (operand: Word, context: Context) => Piece[];

const isQuoted = ({ kind }: Piece): boolean => kind === "quoted" || kind === "several";
export const joined = (pieces: readonly Piece[]): string => pieces.reduce((text, piece) => text + piece.text, "");
export const asPattern = (pieces: readonly Piece[]): string =>
  pieces.reduce((text, piece) => text + (isQuoted(piece) ? escapePattern(piece.text) : piece.text), "");

/** Splits text as `IFS` says: blanks run together, and any other separator ends a field, even an empty one. */
export function separatorFor(ifs: string): RegExp | undefined {
  const inClass = (characters: string): string => `[${characters.replace(/[\\\]^-]/g, "\\$&")}]`;
  const [blanks, others] = [inClass(ifs.replace(/[^ \t\n]/g, "")), inClass(ifs.replace(/[ \t\n]/g, ""))];
  return ifs === "" ? undefined : new RegExp(`${blanks}+(?:(${others})${blanks}*)?|(${others})${blanks}*`, "g");
}

function split(pieces: readonly Piece[], ifs: string): Piece[][] {
  const fields: Piece[][] = [];
  let field: Piece[] = [];
  const end = (evenEmpty: boolean): void => {
    if (field.length > 0 || evenEmpty) fields.push(field);
    field = [];
  };
  for (const piece of pieces) {
    if (piece.kind === "boundary") end(false);
    else if (piece.kind !== "expanded") field.push(piece);
    else if (hasGap(ifs)) field.push({ kind: "expanded", text: ANY });
    else {
      const separator = [...ifs].some((character) => piece.text.includes(character)) ? separatorFor(ifs) : undefined;
      let done = 0;
      for (const found of separator ? piece.text.matchAll(separator) : []) {
        if (found.index > done) field.push({ kind: "expanded", text: piece.text.slice(done, found.index) });
        end((found[1] ?? found[2]) !== undefined);
        done = found.index + found[0].length;
        if (fields.length > LIMITS.words) throw tooManyWords();
      }
      if (done < piece.text.length) field.push({ kind: "expanded", text: piece.text.slice(done) });
    }
  }
  end(false);
  return fields;
}

function globbed(run: Evaluation, pattern: string, text: string): Value[] {
  const { state, shell } = run;
  const { runtime } = shell;
  const { platform } = runtime.world;
  const unknown = [several(knownPrefix(text).replace(/[*?[(].*/s, "") + ANY)];
  const ignored = textOf(state, "GLOBIGNORE") ?? "";
  if (hasGap(text) || hasGap(ignored)) return text.includes(ANY) ? [several(text)] : unknown;
  if (runtime.provenance.remote) return [value(text)];
  if (state.cwd === undefined && !isAbsolute(portable(text, platform), platform)) return [several(text), ...unknown];

  runtime.needDisk();
  // At the start of a pattern, `**` passes over links to folders, unless it is all of the pattern.
  const globstar = pattern.startsWith("**") && !pattern.endsWith("**/") ? "folders" : "foldersAndLinks";
  const options: GlobOptions = {
    hidden: hasOption(state, "dotglob") || ignored !== "",
    ignoreCase: hasOption(state, "nocaseglob"),
    recursion: (segment) => (segment === "**" && hasOption(state, "globstar") ? globstar : undefined),
    dots: (!hasOption(state, "globskipdots") || hasOption(state, "posix")) && ignored === "",
  };
  // In GLOBIGNORE a star stops at a slash.
  const ignoring = ignored
    .split(":")
    .map((each) => each.split("/").map((segment) => new Pattern(segment, { extended: true })));
  const isIgnored = (name: string): boolean => {
    const names = name.split("/");
    return ignoring.some(
      (each) => each.length === names.length && each.every((segment, index) => segment.matches(names[index] ?? "")),
    );
  };
  const results = runtime.disks().map((disk) => glob(pattern, state.cwd ?? "/", disk, options));
  const found = run.choose([...new Map(results.map((names) => [names.join("\0"), names])).values()]);
  if (!found) return unknown;
  const names = ignored === "" ? found : found.filter((name) => !isIgnored(name));
  if (names.length > 0) return names.map((name) => ({ ...value(name), glob: pattern }));
  if (hasOption(state, "failglob")) run.mayFail("abandon");
  return hasOption(state, "nullglob") && runtime.world.hasDisk ? [] : [{ ...value(text), glob: pattern }];
}

/** Field splitting, then pathname expansion. */
export function toWords(run: Evaluation, pieces: readonly Piece[]): Value[] {
  const needsSplitting = pieces.some(({ kind }) => kind === "expanded" || kind === "boundary");
  if (needsSplitting) return split(pieces, textOf(run.state, "IFS") ?? " \t\n").flatMap((field) => wordsOf(run, field));
  return pieces.length > 0 ? wordsOf(run, pieces) : [];
}

function wordsOf(run: Evaluation, field: readonly Piece[]): Value[] {
  const text = joined(field);
  run.shell.runtime.spend(0.2 + text.length / 400);
  if (!hasOption(run.state, "noglob") && field.some((piece) => !isQuoted(piece) && /[*?[(]/.test(piece.text))) {
    const pattern = asPattern(field);
    if (!new Pattern(pattern, { extended: true }).isLiteral) return globbed(run, pattern, text);
  }
  const splits = field.some(({ kind, text }) => kind === "several" || (kind === "expanded" && hasGap(text)));
  return [splits ? several(text) : value(text)];
}
