import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { Command } from "commander";
import { PdpError } from "../model/errors";
import type { Policy } from "../model/policy";
import { isPreset } from "../model/policy";
import { child, inside } from "../paths/spelling";
import { filesOf } from "../policy/load/compose";
import { testRunData, testRunText } from "../report/test-run";
import { asTrusted, discoverScopes, findPolicy, loadPolicy } from "../system/discovery";
import { readText } from "../system/files";
import { policyLocations } from "../system/locations";
import { usualProtectedPaths } from "../system/protected-paths";
import { runSuites } from "../workflows/test/run";
import { parseSuite, TEST_HOME, TEST_ROOT } from "../workflows/test/suite";
import { policyOption } from "./shared/options";
import { fileName, printResult, printWarnings } from "./shared/output";
import { rootOption, workspaceOf } from "./shared/workspace";

interface Flags {
  readonly policy?: string[];
  readonly root?: string;
  readonly json?: boolean;
}

const DEFAULT_NAME = "policy.test.json";

/** The policy that a test file is named after: `team.json` for `team.test.json`. */
function policyBeside(testFile: string): string | undefined {
  const stem = /^(.*)\.test\.jsonc?$/.exec(resolve(testFile))?.[1];
  return stem === undefined ? undefined : [`${stem}.json`, `${stem}.jsonc`].find(existsSync);
}

function testFileBeside({ layers: [{ files }] }: Policy, root: string): string {
  const file = files.findLast((one) => !isPreset(one))?.file ?? join(root, ".pdp/policy.json");
  const stem = file.replace(/\.jsonc?$/, "");
  const found = [`${stem}.test.json`, `${stem}.test.jsonc`, join(dirname(file), DEFAULT_NAME)].find(existsSync);
  if (found) return found;
  const example = '{ "version": 1, "cases": [{ "command": "cat .env", "expect": "deny" }] }';
  throw new PdpError(`no cases to run: write ${fileName(`${stem}.test.json`)}, such as ${example}`);
}

/** A project's policy is tested without this machine's own scopes, so that everyone gets the same results. */
function policyFor(testFile: string | undefined, flags: Flags): Policy {
  const { root, caller } = workspaceOf(flags.root);
  const beside = testFile && policyBeside(testFile);
  const isProjects = !beside || beside === findPolicy(policyLocations(root, caller).project);
  const given = flags.policy ?? (isProjects ? undefined : [beside]);
  const scopes = given ? undefined : discoverScopes(root, caller);
  const policy = scopes
    ? asTrusted(scopes.project ? { project: scopes.project } : scopes)
    : loadPolicy({ files: given, cwd: root, root, caller });
  const inProject = filesOf(policy).flatMap(({ file }) => inside(root, file) ?? []);
  const moved = inProject.map((file) => child(TEST_ROOT, file));
  return { ...policy, protectedPaths: [...usualProtectedPaths(TEST_ROOT, TEST_HOME), ...moved] };
}

function run(files: readonly string[], flags: Flags): void {
  const suites = (files.length > 0 ? files : [undefined]).map((given) => {
    const policy = policyFor(given, flags);
    printWarnings(policy);
    const file = given ?? testFileBeside(policy, workspaceOf(flags.root).root);
    return { policy, cases: parseSuite(readText(file), resolve(file)) };
  });
  const result = runSuites(suites);
  printResult(
    flags.json,
    () => testRunData(result),
    (colors) => testRunText(result, fileName, colors),
  );
  process.exitCode = result.results.some(({ wrong }) => wrong) ? 2 : 0;
}

const EXAMPLES = `
Cases are judged in a made-up project, ${TEST_ROOT}, and nothing in them is run:

  { "version": 1,
    "files": [".env"],
    "links": { "notes.txt": ".env" },
    "cases": [
      { "command": "cat notes.txt", "expect": "deny", "rule": "*.env" },
      { "call": { "tool": "read", "input": { "path": "README.md" } }, "expect": "allow" }
    ] }

Examples:
  pdp test                                  ${DEFAULT_NAME}, beside the policy
  pdp test cases.json --policy team.json    other cases, and another policy

Exit codes: 0 all passed, 2 a case failed, 1 could not run or found no cases.`;

export function register(program: Command): void {
  program
    .command("test")
    .description("check the policy against cases with expected verdicts")
    .argument("[file...]", `files of cases, instead of the ${DEFAULT_NAME} beside the policy`)
    .addOption(policyOption())
    .addOption(rootOption())
    .option("--json", "print the results as JSON")
    .addHelpText("after", EXAMPLES)
    .action(run);
}
