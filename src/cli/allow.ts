import { type Command, Option } from "commander";
import { PdpError } from "../model/errors";
import type { Rule } from "../model/policy";
import type { Suggestion } from "../model/verdict";
import { parsePolicyFile } from "../policy/load/parse";
import { KNOWN_SURFACES } from "../policy/surfaces";
import { ruleLabel, verdictMessage } from "../report/message";
import { addToPolicy, type PolicyChoice, targetOf, type Workspace } from "../setup/policy-changes";
import { asksLifted, deniesLifted, obstacleTo } from "../setup/rule-effect";
import { recordApproval } from "../system/approvals";
import { loadPolicy } from "../system/discovery";
import { realWorld } from "../system/this-process";
import { listFirst } from "../util/counted";
import { worseClass } from "../workflows/lint/classes";
import { withScopeOptions } from "./shared/options";
import { displayFile, say, warn } from "./shared/output";
import { rootOption, workspaceOf } from "./shared/workspace";

const MOST_LISTED = 3;

interface Options extends PolicyChoice {
  readonly session?: string;
  readonly root?: string;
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

function reportEffect(rule: Suggestion, options: Options, { root, caller }: Workspace): void {
  const policy = loadPolicy({ files: options.policy, cwd: root, root, caller, session: options.session });
  const obstacle = obstacleTo(rule, policy, root, realWorld(caller.home));
  if (obstacle) {
    warn(`the answer is still ${obstacle.verdict}: ${verdictMessage(obstacle, caller.home)}`);
    if (options.session && obstacle.verdict === "deny") warn("a session approval never lifts a deny");
    else if (obstacle.verdict === "deny" && targetOf(options, { root, caller }).scope === "local")
      warn("a local rule never lifts a deny; --project changes the policy that the team shares");
  }
  const label = (one: Rule): string => ruleLabel(one, { lexical: root, canonical: root }, caller.home);
  const listed = (rules: readonly Rule[]): string => listFirst(rules.map(label), MOST_LISTED);
  const denies = options.session ? [] : deniesLifted(rule, policy, caller.home);
  const asks = asksLifted(rule, policy, caller.home);
  if (denies.length > 0) warn(`where both match, it overrides the deny ${listed(denies)}`);
  const admitted = rule.surface === "bash" && worseClass({ pattern: rule.pattern, action: "allow" }, "bash", []);
  if (admitted) warn(`it ${admitted.message}; ${admitted.fix}`);
  if (asks.length > 0) warn(`it overrides the narrower ask ${listed(asks)}`);
}

function addRule(rule: Suggestion, name: string, options: Options, workspace: Workspace): void {
  const { file, created, added, untrusted } = addToPolicy([rule], options, workspace);
  if (created) say(`Created ${displayFile(file)}, on top of the policy that was in force.`);
  say(added ? `Allowed ${name} in ${displayFile(file)}.` : `${displayFile(file)} already allows ${name}.`);
  if (untrusted) {
    warn(
      `${displayFile(file)} is not trusted, so the rule cannot loosen anything: read the file, then run \`pdp trust\``,
    );
  }
}

function allow(surface: string, pattern: string, options: Options): void {
  const rule = { surface, pattern };
  validate(rule, options.session);
  const workspace = workspaceOf(options.root);
  const name = `${surface} ${JSON.stringify(pattern)}`;
  if (options.session === undefined) addRule(rule, name, options, workspace);
  else {
    // A policy that does not load ends the command here, before anything is stored.
    loadPolicy({ files: options.policy, cwd: workspace.root, root: workspace.root, caller: workspace.caller });
    recordApproval(options.session, rule, workspace.caller);
    say(`Allowed ${name} for session ${options.session}.`);
  }
  reportEffect(rule, options, workspace);
}

export function register(program: Command): void {
  withScopeOptions(program.command("allow"))
    .description("add an allow rule to the policy, or approve something for one agent session")
    .argument("<surface>", "bash, path, external_directory, write, network, mcp, …")
    .argument("<pattern>", "what to allow; * is any text")
    .addOption(
      new Option("--session <id>", "only for this agent session; never lifts a deny").conflicts([
        "project",
        "local",
        "user",
      ]),
    )
    .addOption(rootOption())
    .addHelpText(
      "after",
      `
The rule goes in the project's policy, or in .pdp/policy.local.json if git tracks that
or the local file exists. With no project policy it goes in yours; with neither, the
project's is created.

Examples:
  pdp allow bash 'git push @change'
  pdp allow external_directory_read '~/notes/*' --user
  pdp allow network_read docs.rs --session 4f1c9a`,
    )
    .action(allow);
}
