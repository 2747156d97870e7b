import { resolve } from "node:path";
import { type Command, Option } from "commander";
import { PdpError } from "../../model/errors";
import type { Suggestion } from "../../model/verdict";
import { addRules } from "../../policy/edit";
import { parsePolicyFile } from "../../policy/parse";
import { KNOWN_SURFACES } from "../../policy/surfaces";
import { ruleLabel, verdictMessage } from "../../report/message";
import { recordApproval } from "../../system/approvals";
import { discoverScopes, findPolicy, loadPolicy, projectRoot } from "../../system/discovery";
import { writeAtomically } from "../../system/files";
import { isSameFile } from "../../system/installation";
import { homeFolder, policyPlaces } from "../../system/locations";
import { PRESETS } from "../../system/presets";
import { exclusively, readSaved } from "../../system/saved-files";
import { recordTrust } from "../../system/trust-records";
import { realWorld } from "../../system/world";
import { deniesLifted, obstacleTo } from "../../workflows/setup/rule-effect";
import { policyOption } from "../options";
import { createPolicy, type OwnScope } from "./init";
import { say, shown, warn } from "./output";

const MOST_LIFTED = 5;

interface Options {
  readonly session?: string;
  readonly policy?: readonly string[];
  readonly user?: boolean;
  readonly project?: boolean;
  readonly root?: string;
}

interface Place {
  readonly root: string;
  readonly home: string;
}

/** The policy's own reader knows which surfaces are mistakes. */
function validate({ surface, pattern }: Suggestion, session: string | undefined): void {
  if (!surface || !pattern || session === "")
    throw new PdpError("the surface, the pattern and the session id cannot be empty");
  try {
    parsePolicyFile(JSON.stringify({ permission: { [surface]: { [pattern]: "allow" } } }), "");
  } catch (error) {
    throw error instanceof PdpError ? new PdpError(error.message.replace(/^:\d+:\d+: /, "")) : error;
  }
  if (!KNOWN_SURFACES.includes(surface.toLowerCase()) && surface !== "*") {
    warn(`"${surface}" is taken as the name of a tool; for a command, use: pdp allow bash PATTERN`);
  }
}

/** The file to add to, and the scope to create first when there is no file yet. */
function targetOf(options: Options, { root, home }: Place): { file: string; creates?: OwnScope } {
  const given = options.policy?.at(-1);
  if (given !== undefined) {
    if (PRESETS.has(given)) throw new PdpError(`${given} is a preset and cannot be changed: extend it in a file`);
    return { file: resolve(given) };
  }
  const places = policyPlaces(root, home);
  const scope = options.user ? "user" : "project";
  const file = findPolicy(options.user || options.project ? places[scope] : [...places.project, ...places.user]);
  return file ? { file } : { file: places[scope][0], creates: scope };
}

/** Renews trust only where the text that was trusted is the text that was edited. */
function keepingTrust(file: string, before: string, after: string, { root, home }: Place): () => void {
  let project: ReturnType<typeof discoverScopes>["project"];
  try {
    project = discoverScopes(root, home).project;
  } catch {
    // Under --policy, scopes that do not load are no obstacle.
  }
  const withoutMark = (text: string): string => text.replace(/^\ufeff/, "");
  if (project?.trust !== "trusted" || !project.files.some((one) => isSameFile(one.file, file))) return () => {};
  const files = project.files.map((one) =>
    isSameFile(one.file, file) && one.text === withoutMark(before) ? { ...one, text: after } : one,
  );
  return () => recordTrust({ ...project, files }, home);
}

function addToFile(rule: Suggestion, file: string, options: Options, place: Place): boolean {
  const { layers } = loadPolicy({ files: options.policy, cwd: place.root, ...place });
  const before = readSaved(file);
  if (before === undefined) throw new PdpError(`cannot read ${file}: no such file or directory`);
  const inherits = layers[0].files.some((one) => one.file !== file);
  const after = addRules(before, [rule], { file, inherits });
  if (after === before) return false;
  const renewTrust = keepingTrust(file, before, after, place);
  writeAtomically(file, after);
  renewTrust();
  return true;
}

function reportEffect(rule: Suggestion, options: Options, { root, home }: Place): void {
  const policy = loadPolicy({ files: options.policy, cwd: root, root, home, session: options.session });
  const obstacle = obstacleTo(rule, policy, root, realWorld(home));
  if (obstacle) {
    warn(`the answer is still ${obstacle.verdict}: ${verdictMessage(obstacle, home)}`);
    if (options.session && obstacle.verdict === "deny") warn("a session approval never lifts a deny");
  }
  const lifted = options.session ? [] : deniesLifted(rule, policy, home);
  for (const deny of lifted.slice(0, MOST_LIFTED)) {
    warn(`where both match, it overrides the deny ${ruleLabel(deny, { lexical: root, canonical: root }, home)}`);
  }
  if (lifted.length > MOST_LIFTED) warn(`and ${lifted.length - MOST_LIFTED} more denies: consider a narrower pattern`);
}

function addToPolicy(rule: Suggestion, name: string, options: Options, place: Place): void {
  // Nothing is made, not even a folder for the lock, beside a policy that does not load.
  loadPolicy({ files: options.policy, cwd: place.root, ...place });
  const { file } = targetOf(options, place);
  exclusively(file, () => {
    const { creates } = targetOf(options, place);
    if (creates) {
      createPolicy(creates, place.root, place.home);
      say(`Created ${shown(file)}, on top of the policy that was in force.`);
    }
    const added = addToFile(rule, file, options, place);
    say(added ? `Allowed ${name} in ${shown(file)}.` : `${shown(file)} already allows ${name}.`);
  });
  const project = options.policy?.length ? undefined : discoverScopes(place.root, place.home).project;
  if (project?.file === file && project.trust !== "trusted") {
    warn(`${shown(file)} is not trusted, so the rule cannot loosen anything: read the file, then run \`pdp trust\``);
  }
}

function allow(surface: string, pattern: string, options: Options): void {
  const rule = { surface, pattern };
  validate(rule, options.session);
  const place = { root: projectRoot({ cwd: process.cwd(), root: options.root }), home: homeFolder() };
  const name = `${surface} ${JSON.stringify(pattern)}`;
  if (options.session === undefined) addToPolicy(rule, name, options, place);
  else {
    recordApproval(options.session, rule, place.home);
    say(`Allowed ${name} for session ${options.session}.`);
  }
  reportEffect(rule, options, place);
}

export function register(program: Command): void {
  program
    .command("allow")
    .description("add an allow rule to the policy, or approve something for one agent session")
    .argument("<surface>", "bash, path, external_directory, write, webfetch, mcp, …")
    .argument("<pattern>", "what to allow; * is any text")
    .option("--session <id>", "only for this agent session; never lifts a deny")
    .addOption(new Option("--project", "in the project's policy").conflicts(["session", "user"]))
    .addOption(new Option("--user", "in your own policy").conflicts("session"))
    .addOption(policyOption().conflicts(["project", "user"]))
    .option("--root <dir>", "the project, instead of the one around the current folder")
    .addHelpText(
      "after",
      `
The rule goes in the project's policy, else in yours; with neither, the project's is created.

Examples:
  pdp allow bash 'make test *'
  pdp allow external_directory_read '~/notes/*' --user
  pdp allow webfetch 'https://docs.rs/*' --session 4f1c9a`,
    )
    .action(allow);
}
