import { intro, log, outro } from "@clack/prompts";
import type { Command } from "commander";
import { PdpError } from "../model/errors";
import { blockedCallLines, ruleLines, ruleName } from "../report/review";
import { leftLines } from "../report/suggestions";
import { addToPolicy, choiceFor, type PolicyChoice, targetOf, type Workspace } from "../setup/policy-changes";
import { approveOnce, dismissBlockedCall, readBlockedCalls } from "../system/blocked-calls";
import { loadPolicy } from "../system/discovery";
import { madeInProject } from "../transcripts/project-history";
import { counted } from "../util/counted";
import { printable } from "../util/printable";
import type { RankedRule } from "../workflows/suggest";
import { learnFromHistory, NO_HISTORY } from "./shared/history";
import { withScopeOptions } from "./shared/options";
import { displayFile } from "./shared/output";
import { hasTerminal, pressKey, showLines } from "./shared/prompts";
import { rootOption, workspaceOf } from "./shared/workspace";

const MOST_BLOCKED_CALLS = 5;
const MOST_RULES = 50;

interface Options extends PolicyChoice {
  readonly root?: string;
}

/** Offers each call that was just blocked for one retry. Returns false when the user quits. */
async function reviewBlockedCalls({ root, caller }: Workspace): Promise<boolean> {
  const isOwn = madeInProject(root, caller);
  const blocked = readBlockedCalls(caller).filter(({ entry }) => isOwn(entry));
  for (const { id, entry } of blocked.slice(0, MOST_BLOCKED_CALLS)) {
    showLines("Blocked, because the agent could not ask you", blockedCallLines(entry, caller.home));
    const key = await pressKey("Let this call through once?", {
      a: "approve once",
      d: "dismiss",
      s: "skip",
      q: "quit",
    });
    if (key === undefined || key === "q") return false;
    if (key === "d") dismissBlockedCall(id, caller);
    if (key === "a") {
      approveOnce(id, caller);
      log.success("Approved once. Tell the agent to try the same call again.");
    }
  }
  return true;
}

/** Each answer is written at once, so quitting loses none. Returns the number of rules added. */
async function reviewRules(rules: readonly RankedRule[], options: Options, workspace: Workspace): Promise<number> {
  let added = 0;
  for (const [index, rule] of rules.entries()) {
    const choice = choiceFor(rule, options, workspace);
    if (!choice) continue;
    showLines(`${index + 1} of ${rules.length}: ${counted(rule.saves, "ask")} for ${ruleName(rule)}`, ruleLines(rule));
    const file = displayFile(targetOf(choice, workspace).file);
    const key = await pressKey(`Add the rule to ${file}?`, { a: "allow", d: "deny", s: "skip", q: "quit" });
    if (key === undefined || key === "q") break;
    if (key === "s") continue;
    const { untrusted } = addToPolicy([{ ...rule, action: key === "a" ? "allow" : "deny" }], choice, workspace);
    if (untrusted && key === "a") log.warn(printable(`${file} is not trusted: read it, then run \`pdp trust\`.`));
    added++;
  }
  return added;
}

async function review(options: Options): Promise<void> {
  if (!hasTerminal()) throw new PdpError("pdp review needs a terminal; `pdp suggest` prints the same rules");
  const workspace = workspaceOf(options.root);
  const { root, caller } = workspace;
  const policy = loadPolicy({ files: options.policy, cwd: root, root, caller });
  // A preset named with --policy cannot be added to, which is better said before the first question.
  targetOf(options, workspace);
  intro("pdp review");
  if (policy.distrust) log.warn(`The project's policy ${policy.distrust}. \`pdp trust\` may end some of these asks.`);
  if (!(await reviewBlockedCalls(workspace))) return outro("Stopped.");

  const { suggester, source } = await learnFromHistory(policy, workspace);
  const suggestions = suggester.finish({ most: MOST_RULES, least: 1 });
  const { calls, prompts, rules } = suggestions;
  if (calls === 0) return outro(`No asks to review: ${NO_HISTORY}.`);
  log.info(`${counted(prompts, "ask")} in ${counted(calls, "call")}, from ${source}`);
  const added = await reviewRules(rules, options, workspace);
  const left = leftLines(suggestions).map((line) => line.trim());
  if (left.length > 0) log.info(left.join("\n"));
  outro(prompts === 0 ? "Nothing asks under today's policy." : `Added ${counted(added, "rule")}.`);
}

const EXAMPLES = `
It reads this project's calls from the decision log, or else from your agents'
transcripts. One key answers each question: a allows, d denies, s skips, q quits.
Rules go where pdp allow puts them.

Examples:
  pdp review           end the prompts that come most often
  pdp review --user    the same, for every project`;

export function register(program: Command): void {
  withScopeOptions(program.command("review"))
    .description("go through recent asks and end them with one key each, or approve a blocked call once")
    .addOption(rootOption())
    .addHelpText("after", EXAMPLES)
    .action(review);
}
