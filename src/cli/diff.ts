import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { type Command, Option } from "commander";
import { PdpError } from "../model/errors";
import type { Policy } from "../model/policy";
import { diffData, diffMarkdown, diffText } from "../report/diff";
import type { FileNamer } from "../report/lint";
import { colorsFor } from "../report/terminal";
import type { Caller } from "../system/caller";
import { givenLayers } from "../system/discovery";
import { diskStore, readPolicyFiles } from "../system/policy-files";
import { RevisionStore } from "../system/revision-store";
import { worldOf } from "../system/world";
import { diffPolicies, isProven, type OpenQuestion } from "../workflows/diff";
import { collect } from "./shared/options";
import { fileName, printWarnings } from "./shared/output";
import { rootOption, workspaceOf } from "./shared/workspace";

const FORMATS = ["text", "json", "markdown"] as const;

interface Options {
  readonly format: (typeof FORMATS)[number];
  readonly json?: boolean;
  readonly base?: readonly string[];
  readonly root?: string;
}

interface Side {
  readonly policy: Policy;
  readonly nameFile: FileNamer;
  /** What could not be read as it was at the revision. */
  readonly questions: readonly OpenQuestion[];
}

/** As in git, the path in `REV:path` starts at the top of the repository, unless it starts with `./` or `../`. */
function inRevision(reference: string, caller: Caller): { store: RevisionStore; file: string } | undefined {
  const [, revision, path = ""] = /^((?:[^:{]|\{[^}]*\})*):(.*)$/s.exec(reference) ?? [];
  if (revision === undefined || existsSync(reference) || /^[a-z]:[\\/]/i.test(reference)) return undefined;
  if (revision === "" || path === "") throw new PdpError(`"${reference}" is not of the form REV:path`);
  const store = new RevisionStore(revision, caller);
  return { store, file: resolve(/^\.\.?\//.test(path) ? caller.cwd : store.top, path) };
}

function loadSide(reference: string, bases: readonly string[], caller: Caller): Side {
  const disk = diskStore(caller);
  const { store, file = reference } = inRevision(reference, caller) ?? {};
  const policies = [...bases.map((base) => readPolicyFiles(base, disk)), readPolicyFiles(file, store ?? disk)];
  const policy = { layers: givenLayers(policies, [], store ?? disk), protectedPaths: [] };
  const questions = (store?.changedPackages() ?? []).map((name) => ({
    key: "extends",
    reason: `the package ${name} may have had another version in ${store?.revision}: compare two installed checkouts`,
  }));
  return { policy, questions, nameFile: (path) => store?.nameOf(path) ?? fileName(path) };
}

function diff(old: string, next: string, options: Options): void {
  const { root, caller } = workspaceOf(options.root);
  const before = loadSide(old, options.base ?? [], caller);
  const after = loadSide(next, options.base ?? [], caller);
  printWarnings(after.policy);
  const found = diffPolicies(before.policy, after.policy, worldOf(caller), root);
  const result = { ...found, unproven: [...found.unproven, ...before.questions, ...after.questions] };
  const names = { old, new: next, oldFile: before.nameFile, newFile: after.nameFile, root, home: caller.home };
  const views = {
    text: () => diffText(result, names, colorsFor(process.stdout)),
    json: () => JSON.stringify(diffData(result, names)),
    markdown: () => diffMarkdown(result, names),
  };
  process.stdout.write(`${views[options.json ? "json" : options.format]()}\n`);
  process.exitCode = isProven(result) ? 0 : 2;
}

const EXAMPLES = `
Examples:
  pdp diff main:.pdp/policy.json .pdp/policy.json    what this branch changes
  pdp diff balanced guard --format markdown          for a pull request
  pdp diff old.json new.json --base balanced         two files that add to a preset

Exit codes: 0 proven no looser, 2 looser or unproven, 1 a policy does not load.`;

export function register(program: Command): void {
  program
    .command("diff")
    .description("prove that a new policy is no looser than an old one, or show a call that is")
    .argument("<old>", "a policy file, a preset, or REV:path for a file in git")
    .argument("<new>", "the same")
    .addOption(new Option("--format <name>", "how to print the result").choices(FORMATS).default("text"))
    .addOption(new Option("--json", "the same as --format json").conflicts("format"))
    .option("--base <policy>", "a file or preset that both policies add to; repeatable", collect)
    .addOption(rootOption())
    .addHelpText("after", EXAMPLES)
    .action(diff);
}
