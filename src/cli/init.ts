import { type Command, Option } from "commander";
import { HOST_NAMES } from "../hosts/registry";
import { PdpError } from "../model/errors";
import { importedPolicyText, noteLine } from "../report/import";
import { type AgentInUse, type FoundRules, findAgentsInUse } from "../setup/agents-in-use";
import { allowsCancelledBy } from "../setup/cancelled-allows";
import { isInstalled } from "../setup/install-target";
import { basePreset, type Workspace, type WritableScope, writePolicy } from "../setup/policy-changes";
import { starterPolicy } from "../setup/starter-policy";
import { asTrusted, DEFAULT_PRESET, discoverScopes, findPolicy } from "../system/discovery";
import { policyLocations } from "../system/locations";
import { MAIN_PRESETS } from "../system/presets";
import { counted } from "../util/counted";
import { quoteWord } from "../util/quote";
import { type Importers, importFiles, loadImporters } from "../workflows/import";
import { lint } from "../workflows/lint";
import { install } from "./install";
import { displayFile, say, warn } from "./shared/output";
import { hasTerminal, pressKey } from "./shared/prompts";
import { workspaceOf } from "./shared/workspace";

interface Options {
  readonly preset?: string;
  readonly user?: boolean;
  readonly force?: boolean;
}

/** What is to be written, and what the user has. */
interface Plan {
  readonly scope: "user" | "project";
  readonly preset: string | undefined;
  readonly workspace: Workspace;
  readonly importers: Importers;
  /** The agents' rule files that can be imported. */
  readonly ruleFiles: readonly FoundRules[];
  /** The agents in use that pdp does not guard yet. */
  readonly unguarded: readonly AgentInUse[];
}

interface Answers {
  readonly imports: readonly FoundRules[];
  readonly installs: readonly AgentInUse[];
}

/** A person's own rules stay out of the policy that the team shares. */
const destinationOf = (found: FoundRules, scope: Plan["scope"]): WritableScope =>
  scope === "user" || found.scope === "project" ? scope : "local";

async function plan({ preset, user, force }: Options): Promise<Plan> {
  const workspace = workspaceOf();
  const scope = user ? "user" : "project";
  const places = policyLocations(workspace.root, workspace.caller);
  const existing = force ? undefined : findPolicy(places[scope]);
  if (existing) throw new PdpError(`${displayFile(existing)} is already the ${scope} policy; --force starts a new one`);

  const importers = await loadImporters();
  const agents = findAgentsInUse(importers, workspace);
  for (const problem of agents.flatMap(({ problems }) => problems)) warn(`some rules cannot be imported: ${problem}`);
  const hasLocalFile = findPolicy(places.local) !== undefined;
  const ruleFiles = agents
    .flatMap((agent) => agent.ruleFiles)
    .filter((found) => (user ? found.scope === "user" : found.scope === "project" || !hasLocalFile));
  const installed = await Promise.all(agents.map(({ host }) => isInstalled(host.name)));
  const unguarded = agents.filter((_, index) => !installed[index]);
  return { scope, preset: preset ?? basePreset(scope, workspace), workspace, importers, ruleFiles, unguarded };
}

async function isConfirmed(question: string): Promise<boolean> {
  const key = await pressKey(question, { y: "yes", n: "no" });
  if (key === undefined) throw new PdpError("stopped; nothing was changed");
  return key === "y";
}

/** Every question comes before any change, so that stopping leaves nothing half done. */
async function askUser({ ruleFiles, unguarded }: Plan): Promise<Answers> {
  const imports: FoundRules[] = [];
  const installs: AgentInUse[] = [];
  for (const found of ruleFiles) {
    const { allow, ask, deny } = found.counts;
    if (await isConfirmed(`Import ${displayFile(found.file)} (${allow} allow, ${ask} ask, ${deny} deny)?`))
      imports.push(found);
  }
  for (const agent of unguarded) if (await isConfirmed(`Install pdp for ${agent.host.title}?`)) installs.push(agent);
  return { imports, installs };
}

function textWith(imports: readonly FoundRules[], preset: string | undefined, { importers, workspace }: Plan): string {
  const named = imports.map((found) => ({ ...found, file: displayFile(found.file) }));
  const imported = importFiles(named, importers, { home: workspace.caller.home, rulesOnly: true });
  for (const note of imported.notes) if (note.change !== "note") warn(noteLine(note, imported));
  return importedPolicyText(imported, { bases: preset ? [preset] : [], inherits: true });
}

function writePolicies(plan: Plan, imports: readonly FoundRules[]): void {
  const { scope, preset, workspace } = plan;
  const [main = [], local = []] = [scope, "local"].map((target) =>
    imports.filter((found) => destinationOf(found, scope) === target),
  );
  const file = writePolicy(scope, main.length > 0 ? textWith(main, preset, plan) : starterPolicy(preset), workspace);
  const base = preset ? `extends the ${preset} preset` : "adds to the policy already in force";
  say(`Wrote ${displayFile(file)}, which ${base}${scope === "user" ? "" : ", and trusted it"}.`);
  if (local.length > 0) {
    const localFile = writePolicy("local", textWith(local, undefined, plan), workspace);
    say(`Wrote your own rules to ${displayFile(localFile)}, which git ignores.`);
  }
  if (imports.length === 0) return;
  const { problems } = lint([asTrusted(discoverScopes(workspace.root, workspace.caller))]);
  if (problems.length > 0) warn(`\`pdp lint\` finds ${counted(problems.length, "problem")} in the imported rules`);
}

/** A project can make an exception to the default preset's denies, but not to the user's. */
function writeUserPolicy(plan: Plan, imports: readonly FoundRules[]): void {
  for (const { surface, pattern, source } of allowsCancelledBy(
    () => writePolicies(plan, imports),
    plan.workspace.caller,
  )) {
    const remedy = `pdp allow --user ${quoteWord(surface)} ${quoteWord(pattern)}`;
    const rule = `${surface} ${JSON.stringify(pattern)} (${displayFile(source.file)}:${source.line})`;
    warn(`this cancels the allow ${rule}, as no project can lift a deny of yours. To keep it: ${remedy}`);
  }
}

/** A path as a shell word. The `~/` stays outside the quotes, where a shell expands it. */
const pathWord = (file: string): string =>
  displayFile(file).replace(/^(~\/)?(.*)$/s, (_, tilde = "", rest) => tilde + quoteWord(rest));

/** What a terminal would have offered, as commands to run. */
function printCommands({ scope, preset, workspace, ruleFiles, unguarded }: Plan): void {
  const places = policyLocations(workspace.root, workspace.caller);
  const imports = ([scope, "local"] as const).flatMap((target) => {
    const files = ruleFiles.filter((found) => destinationOf(found, scope) === target).map(({ file }) => pathWord(file));
    const base = preset && target === scope ? ` --policy ${preset}` : "";
    return files.length > 0 ? `pdp import ${files.join(" ")} --rules-only${base} > ${pathWord(places[target][0])}` : [];
  });
  if (imports.length > 0) say("To import your agents' own rules:");
  for (const line of [...imports, ...(imports.length > 0 && scope !== "user" ? ["pdp trust"] : [])]) say(`  ${line}`);
  if (unguarded.length > 0) say(`Found ${unguarded.map(({ host }) => host.title).join(", ")}. To install pdp there:`);
  for (const { host } of unguarded) say(`  pdp install ${host.name}`);
}

async function init(options: Options): Promise<void> {
  const planned = await plan(options);
  const { root, caller } = planned.workspace;
  const { imports, installs } = hasTerminal() ? await askUser(planned) : { imports: [], installs: [] };
  (options.user ? writeUserPolicy : writePolicies)(planned, imports);
  if (!options.user && root === caller.home)
    warn("it serves only agents started in your home folder; --user serves every project");
  for (const { host } of installs) await install(host.name, {});
  const [first, ...others] = HOST_NAMES;
  if (installs.length === 0) say(`Next: \`pdp install ${first}\` (or ${others.join(", ")}), then \`pdp doctor\`.`);
  if (!hasTerminal()) printCommands(planned);
}

const EXAMPLES = `
In a terminal it offers to import your agents' own permission rules and to install
pdp for them. Without one it only prints those commands.

Examples:
  pdp init
  pdp init --preset readonly
  pdp init --user`;

export function register(program: Command): void {
  program
    .command("init")
    .description("write a short policy for this project and trust it, then set up the agents you use")
    .addOption(new Option("--preset <name>", `what it extends (default: ${DEFAULT_PRESET})`).choices(MAIN_PRESETS))
    .option("--user", "write your own policy, for every project")
    .option("--force", "replace a policy that is already there")
    .addHelpText("after", EXAMPLES)
    .action(init);
}
