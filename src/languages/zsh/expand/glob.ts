import { ANY, hasGap, knownPrefix, several, type Value, value } from "../../../model/value";
import { folderAt } from "../../../paths/canonical";
import { child, isAbsolute, portable } from "../../../paths/spelling";
import type { Evaluation } from "../../bash/expand/evaluation";
import { type GlobOptions, glob } from "../../bash/expand/glob";
import type { Disk } from "../../bash/runtime";
import { hasOption, type State, scalar, withVariable } from "../../bash/state";
import { Pattern, unescapePattern } from "../../bash/syntax/pattern";
import { settingsOf } from "../options";
import { modifiersRewriter } from "./modifiers";
import { hasExtendedSyntax, type Translation, translate } from "./patterns";
import { noQualifiers, type Qualifiers, readQualifiers } from "./qualifiers";

/** The words that a pattern gives under one set of options, or the error with which zsh would stop. */
type Reading = Value[] | "badPattern" | "noMatch";

/** A word is matched once for each set of options, and again in each replay, so the work is counted. */
const STEPS_FOR_MATCHING = 80;

/** `**` enters folders, and `***` the links to folders too. Without a slash after it, either is a plain star. */
const recursion: GlobOptions["recursion"] = (segment, isLast) =>
  isLast ? undefined : segment === "**" ? "folders" : segment === "***" ? "throughLinks" : undefined;

const withoutEscaped = (pattern: string): string => pattern.replace(/\\./gs, "__");

const isPattern = (pattern: string, isExtended: boolean): boolean =>
  (isExtended ? /[*?(|^#]|\[.|<\d*-\d*>/s : /[*?(|]|\[.|<\d*-\d*>/s).test(withoutEscaped(pattern));

/** Any number of words that start as the pattern does. */
const unknownMatches = (text: string): Value[] => [several(knownPrefix(text).replace(/.#.*|[*?[(<^~].*/s, "") + ANY)];

/** Takes the qualifiers off the end of a pattern: `(…)` with `bareglobqual`, and `(#q…)` with `extendedglob`. */
function splitQualifiers(pattern: string, isExtended: boolean, isBare: boolean): { body: string; list?: string } {
  const plain = withoutEscaped(pattern);
  const open = plain.endsWith(")") ? plain.lastIndexOf("(") : -1;
  const inner = plain.slice(open + 1, -1);
  const isMarked = isExtended && inner.startsWith("#q");
  const isList = isMarked || (isBare && !(isExtended ? /[|)~]|^#/ : /[|)]/).test(inner));
  if (open <= 0 || !isList) return { body: pattern };
  return { body: pattern.slice(0, open), list: unescapePattern(pattern.slice(open + (isMarked ? 3 : 1), -1)) };
}

function kindOf(name: string, cwd: string, disk: Disk): string | undefined {
  const path = name.startsWith("/") ? name : child(cwd, name);
  const split = path.lastIndexOf("/") + 1;
  const folder = folderAt(path.slice(0, split), disk, cwd);
  if (folder === undefined) return undefined;
  return /^\.{0,2}$/.test(path.slice(split)) ? "folder" : disk.entry(child(folder, path.slice(split)))?.kind;
}

/** The names that match, on one of the ways the disk could be. Undefined when they cannot be known. */
function matchingNames(run: Evaluation, translation: Translation, qualifiers: Qualifiers): string[] | undefined {
  const { state } = run;
  const { runtime } = run.shell;
  const { platform } = runtime.world;
  const { source, exclusions } = translation;
  if (hasGap(source) || exclusions.some(hasGap)) return undefined;
  if (state.cwd === undefined && !isAbsolute(portable(unescapePattern(source), platform), platform)) return undefined;
  runtime.needDisk();
  runtime.spend(STEPS_FOR_MATCHING);
  const cwd = state.cwd ?? "/";
  const ignoreCase = translation.ignoreCase || hasOption(state, "nocaseglob");
  const hidden = qualifiers.matchesHidden || hasOption(state, "dotglob");
  const excluded = exclusions.map((exclusion) => new Pattern(exclusion, { extended: true, ignoreCase }));
  const results = runtime
    .disks()
    .map((disk) =>
      glob(source, cwd, disk, { hidden, ignoreCase, recursion, dots: false, foldsLiterals: ignoreCase }).filter(
        (name) =>
          !excluded.some((pattern) => pattern.matches(name)) &&
          qualifiers.kinds.every((kind) => kindOf(name, cwd, disk) === kind),
      ),
    );
  return run.choose([...new Map(results.map((names) => [names.join("\0"), names])).values()]);
}

/** Runs the code of `e` and `+` qualifiers. Code that changes the shell may also have replaced the matches. */
function runQualifierCode(run: Evaluation, code: readonly string[], name: string): void {
  const { shell } = run;
  const start = withVariable(run.state, "REPLY", scalar(name));
  const isUnchanged = (end: State): boolean =>
    (["cwd", "parameters", "functions", "aliases", "traps", "options"] as const).every(
      (key) => end[key] === start[key],
    ) && end.variables.everyDifference(start.variables, (_now, _before, variable) => variable === "_");
  for (const text of code) {
    const outcomes = shell.via("glob qualifier", () => shell.runCode(text, start));
    if (!outcomes.every(({ state }) => isUnchanged(state)))
      shell.unresolved("runs a glob qualifier that changes the shell", text);
    if (outcomes.some(({ state }) => state.printed !== start.printed)) run.state = { ...run.state, printed: ANY };
  }
  run.state = withVariable(run.state, "REPLY", scalar(shell.noteComputed(ANY)));
}

function readingOf(run: Evaluation, pattern: string, isExtended: boolean, isBare: boolean): Reading {
  const { shell } = run;
  const text = unescapePattern(pattern);
  if (!isPattern(pattern, isExtended)) return [value(text)];
  const { body, list } = splitQualifiers(pattern, isExtended, isBare);
  const qualifiers = list === undefined ? noQualifiers() : hasGap(list) ? "unsupported" : readQualifiers(list);
  if (qualifiers === "invalid") return "badPattern";
  if (qualifiers === "unsupported" || (isExtended && withoutEscaped(body).includes("(#q"))) {
    shell.unresolved("meets a glob qualifier that pdp does not read", text);
    return [several(ANY)];
  }
  const translation = translate(body, isExtended, true);
  if (translation === "invalid") return "badPattern";
  const isRemote = shell.runtime.provenance.remote;
  const names = translation === "unknown" || isRemote ? undefined : matchingNames(run, translation, qualifiers);
  const anyName = (): string => (names ? shell.runtime.gapForNames(names) : ANY);
  if (qualifiers.code.length > 0 && (names?.length !== 0 || !shell.runtime.world.hasDisk))
    runQualifierCode(run, qualifiers.code, names?.length ? anyName() : ANY);
  if (isRemote) return [value(text)];
  if (!names) {
    if (qualifiers.modifiers.length > 0) return [several(ANY)];
    if (translation === "unknown") return unknownMatches(unescapePattern(body));
    return text.includes(ANY) ? [several(text)] : [...(hasGap(text) ? [] : [several(text)]), ...unknownMatches(text)];
  }
  const isNullGlob = qualifiers.isNullGlob || hasOption(run.state, "nullglob");
  if (names.length === 0) return isNullGlob && shell.runtime.world.hasDisk ? [] : "noMatch";
  const modify = modifiersRewriter(run, qualifiers.modifiers);
  if (!qualifiers.isUncertain)
    return names
      .map(modify)
      .sort()
      .map((name) => ({ ...value(name), glob: body }));
  if (!isNullGlob) run.mayFail("abandon");
  return [(qualifiers.takesOne && !isNullGlob ? value : several)(modify(anyName()))];
}

/**
 * Filename generation for one word. Hosts start zsh with different options, so the word is read under each setting
 * of `extendedglob` and `bareglobqual` that the line has not fixed itself.
 */
export function generateFilenames(run: Evaluation, pattern: string): Value[] {
  if (hasOption(run.state, "noglob") || !isPattern(pattern, true)) return [value(unescapePattern(pattern))];
  const extended = hasExtendedSyntax(pattern) ? settingsOf(run.state, "extendedglob") : [false];
  const bare = pattern.endsWith(")") ? settingsOf(run.state, "bareglobqual") : [false];
  const readings = extended.flatMap((isExtended) => bare.map((isBare) => readingOf(run, pattern, isExtended, isBare)));
  const found = readings.filter((reading) => typeof reading !== "string");
  if (found.length < readings.length) run.mayFail("abandon");
  // With `nonomatch`, which many users set, a pattern that matches nothing stays as it is.
  if (found.length === 0 || readings.includes("noMatch"))
    found.push([{ ...value(unescapePattern(pattern)), glob: pattern }]);
  const keyOf = (words: readonly Value[]): string => words.map(({ text, splits }) => `${splits}${text}`).join("\0");
  return run.choose([...new Map(found.map((words) => [keyOf(words), words])).values()]) ?? [several(ANY)];
}
