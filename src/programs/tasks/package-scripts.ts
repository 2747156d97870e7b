// The scripts of package.json, as npm, pnpm, Yarn, Bun and `node --run` run them.
import type { Use } from "../../model/use";
import { type Value, value } from "../../model/value";
import type { CommandLine } from "../command-line";
import { type Manifest, readManifests } from "./manifest";
import { asShellWords, findFile, fitsPattern, foldersUpFrom, movesTo, step, task, workingFolder } from "./task";

/** The packages in which a command runs scripts. With no field, that is the one that holds the working folder. */
export interface PackageSelection {
  /** Every member of the workspace. */
  readonly all?: boolean;
  readonly filters?: readonly Value[];
  /** The workspace's own package. */
  readonly root?: boolean;
}

export const nearestManifests = (line: CommandLine, names = "package.json"): Manifest[] =>
  readManifests(line.context, findFile(line.context, foldersUpFrom(workingFolder(line)), names));

export function selectedManifests(
  line: CommandLine,
  { all, filters = [], root }: PackageSelection = {},
): readonly Manifest[] {
  if (!all && !root && filters.length === 0) return nearestManifests(line);
  const { findWorkspace, mayChoose }: typeof import("./workspaces") = require("./workspaces");
  const from = workingFolder(line);
  const workspace = findWorkspace(line.context, from);
  if (!workspace || from === undefined) return nearestManifests(line);
  const isChosen = (manifest: Manifest): boolean => filters.some((filter) => mayChoose(filter, manifest, from));
  return [
    ...workspace.root.filter((manifest) => root || isChosen(manifest)),
    ...workspace.members.filter((manifest) => (filters.length > 0 ? isChosen(manifest) : all)),
  ];
}

/** A script's name may be a pattern: pnpm takes `/^lint:/`, and npm-run-all takes `lint:*`. */
export function scriptsNamed(manifest: Manifest, { text }: Value): string[] {
  const names = manifest.scriptNames;
  if (names.includes(text)) return [text];
  // A regular expression is not run. Every script that holds its leading plain text counts.
  const plain = /^\/\^?([\w:-]*)(?![?*{])[^|]*\/$/.exec(text)?.[1] ?? (/^\/.*\/$/.test(text) ? "" : undefined);
  return names.filter((name) => (plain === undefined ? fitsPattern(text, name) : name.includes(plain)));
}

function scriptSteps(line: CommandLine, manifest: Manifest, name: string, args: readonly Value[]): Use[] {
  const script = manifest.script(name);
  if (!script) return [];
  const environment = new Map([["npm_execpath", value(line.program)]]);
  return [step(manifest.file, script.line, `${script.code} ${asShellWords(args)}`.trim(), { environment })];
}

const inPackage = (line: CommandLine, { file }: Manifest, steps: readonly Use[]): Use[] =>
  steps.length > 0 ? [...movesTo(line.context, file.folder, workingFolder(line)), ...steps] : [];

/** Runs a script in each of the packages, with `pre` and `post` scripts unless told otherwise. */
export function runsPackageScript(
  line: CommandLine,
  manifests: readonly Manifest[],
  [name, ...args]: readonly Value[],
  withHooks = true,
): Use[] {
  if (!name) return [];
  const tasks = manifests.flatMap((manifest) =>
    scriptsNamed(manifest, name).flatMap((each) => {
      const hook = (prefix: string): Use[] => (withHooks ? scriptSteps(line, manifest, prefix + each, []) : []);
      const steps = [...hook("pre"), ...scriptSteps(line, manifest, each, args), ...hook("post")];
      return task(value(each), inPackage(line, manifest, steps), manifest.isComplete);
    }),
  );
  return tasks.length > 0 ? tasks : task(name, [], false);
}

/** The scripts that a command such as `npm install` runs along the way. Spaces separate their names. */
export const lifecycleScripts =
  (names: string) =>
  (line: CommandLine): Use[] =>
    (line.has("--ignore-scripts -g") ? [] : nearestManifests(line)).flatMap((manifest) => {
      const steps = names.split(" ").flatMap((name) => scriptSteps(line, manifest, name, []));
      return task(value(""), inPackage(line, manifest, steps));
    });
