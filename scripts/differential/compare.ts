import { basename } from "node:path";
import type { Effect, FileEffect, RunEffect } from "../../src/model/effect";
import type { Access, Path } from "../../src/model/path";
import { ANY, DIGITS, hasGap } from "../../src/model/value";
import { HOME, isWithin } from "./disk";
import type { FileObservation, Observation, RunObservation } from "./observe";
import { PROBE } from "./sandbox";

export interface Comparison {
  readonly predicted: readonly Observation[];
  /** Not predicted, but pdp said that it could not tell. */
  readonly covered: readonly Observation[];
  readonly missed: readonly Observation[];
  /** Why pdp could not tell, each time it said so. */
  readonly doubts: readonly string[];
  /** The existing files it named outright, as `read PATH`, and those of them that nothing touched. */
  readonly named: readonly string[];
  readonly untouched: readonly string[];
}

interface Prediction {
  readonly access: Access;
  readonly path: Path;
}

const COPIERS = ["cp", "mv", "install", "rsync"];
/** pdp knows a file that mktemp makes by its template. */
const RANDOM_LETTERS = /X{3,}/g;

function gapPattern(character: string): string {
  if (character === DIGITS) return "[0-9a-f]+";
  return character === ANY ? ".*" : ".+";
}

function fits(predicted: string | undefined, actual: string): boolean {
  if (predicted === undefined || !hasGap(predicted)) return predicted === actual;
  const source = predicted.replace(/\W/g, (character) =>
    hasGap(character) ? gapPattern(character) : `\\${character}`,
  );
  return new RegExp(`^${source}$`, "s").test(actual);
}

function predictionsOf(effect: Effect): Prediction[] {
  if (effect.kind === "file") return [effect];
  return effect.kind === "tree" ? effect.files().map((path) => ({ access: effect.access, path })) : [];
}

/** No word holds a NUL, so one marks where each starts. A gap that splits may also be no word at all. */
function hasWords({ argv }: RunEffect, args: readonly string[]): boolean {
  const predicted = argv.slice(1).map(({ text, splits }) => (splits ? ANY : `\0${text.replace(RANDOM_LETTERS, ANY)}`));
  return fits(predicted.join(""), args.map((arg) => `\0${arg}`).join(""));
}

const predictsRun = (effect: Effect, { program, args }: RunObservation): boolean =>
  effect.kind === "run" && effect.program === program && (program !== PROBE || hasWords(effect, args));

/** Names an existing file that is watched, and not as a guess at what an unknown program does. */
const isFirm = ({ guess, actor, path }: FileEffect): boolean =>
  !guess && actor !== PROBE && path.kind === "file" && isWithin(path.canonical ?? "", HOME);

const leadsThrough = ({ canonical = "", literal }: Path, folder: string): boolean =>
  isWithin(canonical, folder) || `/${literal}`.includes(`/${basename(folder)}/..`);

function covers(effect: Effect, seen: Observation): boolean {
  if (effect.kind !== "unresolved") return effect.kind === "limit";
  return effect.access === undefined || (seen.kind === "file" && seen.access === effect.access);
}

export function compare(observations: readonly Observation[], effects: readonly Effect[]): Comparison {
  const predictions = effects.flatMap(predictionsOf);
  const files = observations.filter((seen) => seen.kind === "file");
  const newFolders = files.filter(({ how, entry }) => how === "created" && entry === "folder");

  // A link that a program removes or replaces is known by its own name, and not by its target's.
  const wasLink = ({ path, pid }: FileObservation): boolean =>
    files.some((other) => other.entry === "link" && other.path === path && other.pid === pid);
  const isNamed = (seen: FileObservation): boolean =>
    predictions.some(
      ({ access, path }) =>
        access === seen.access && (fits(path.canonical, seen.path) || (fits(path.lexical, seen.path) && wasLink(seen))),
    );

  const isParentOfWrite = (seen: FileObservation): boolean =>
    newFolders.some(({ path, pid }) => path === seen.path && pid === seen.pid) &&
    predictions.some(({ access, path }) => access === "write" && leadsThrough(path, seen.path));

  const isCopyInNewFolder = (seen: FileObservation): boolean =>
    COPIERS.includes(seen.program) &&
    newFolders.some((folder) => folder.pid === seen.pid && isWithin(seen.path, folder.path) && isNamed(folder));

  // A tree effect lists files, and stands for the folders between them. By design it does not look inside .git.
  const isPartOfWalk = (seen: FileObservation): boolean =>
    (seen.entry === "folder" || seen.path.includes("/.git/")) &&
    effects.some(
      (effect) =>
        effect.kind === "tree" &&
        effect.access === seen.access &&
        effect.folder.canonical !== undefined &&
        isWithin(seen.path, effect.folder.canonical),
    );

  // For the same reason, the names under which such files are copied are not known.
  const isCopiedFromGit = (seen: FileObservation): boolean =>
    COPIERS.includes(seen.program) &&
    files.some(
      (source) =>
        source.pid === seen.pid &&
        source.path.includes("/.git/") &&
        basename(source.path) === basename(seen.path) &&
        isPartOfWalk(source),
    );

  const isFromTemplate = (seen: FileObservation): boolean =>
    files.some(({ path, program }) => seen.path.startsWith(path) && program === "mktemp") &&
    predictions.some(
      ({ access, path }) => access === seen.access && fits(path.canonical?.replace(RANDOM_LETTERS, ANY), seen.path),
    );

  function isPredicted(seen: Observation): boolean {
    if (seen.kind === "run") return effects.some((effect) => predictsRun(effect, seen));
    if (isNamed(seen) || isPartOfWalk(seen) || isFromTemplate(seen)) return true;
    return seen.access === "write" && (isParentOfWrite(seen) || isCopyInNewFolder(seen) || isCopiedFromGit(seen));
  }

  const sorted: Record<"predicted" | "covered" | "missed", Observation[]> = { predicted: [], covered: [], missed: [] };
  for (const seen of new Map(observations.map((seen) => [describe(seen), seen])).values()) {
    if (isPredicted(seen)) sorted.predicted.push(seen);
    else sorted[effects.some((effect) => covers(effect, seen)) ? "covered" : "missed"].push(seen);
  }

  const named = new Set(
    effects.flatMap((effect) =>
      effect.kind === "file" && isFirm(effect) ? [`${effect.access} ${effect.path.canonical}`] : [],
    ),
  );
  const touched = new Set(files.map(({ access, path }) => `${access} ${path}`));
  return {
    ...sorted,
    doubts: effects.flatMap(doubtsOf),
    named: [...named],
    untouched: [...named].filter((file) => !touched.has(file)),
  };
}

/** A path that may be any text is a doubt too, or it would be a way to predict everything. */
function doubtsOf(effect: Effect): string[] {
  if (effect.kind === "unresolved" || effect.kind === "limit") return [`${effect.actor} ${effect.why}`];
  const isVague = predictionsOf(effect).some(({ path }) => path.canonical?.includes(ANY));
  return isVague ? [`${effect.actor} names a file that is only partly known`] : [];
}

export function describe(seen: Observation): string {
  if (seen.kind === "run") return `run ${[seen.program, ...seen.args].join(" ")}`;
  return `${seen.access} ${seen.path} (${seen.how} by ${seen.program})`;
}
