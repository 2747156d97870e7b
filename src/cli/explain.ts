import type { Command } from "commander";
import { effectData } from "../report/answer";
import { explain } from "../report/explanation";
import { colorsFor } from "../report/terminal";
import { offersFor } from "../workflows/offers";
import { withDecisionAction } from "./shared/decisions";

const EXAMPLES = `
Examples:
  pdp explain 'for f in README.md .env; do head "$f"; done'
  pdp explain --policy team.json 'git push origin -f'`;

export function register(program: Command): void {
  withDecisionAction(
    program.command("explain").description("show how a verdict comes about, and what would change it"),
    {
      text: ({ verdict, call, policy, world }) => explain(verdict, call, policy, world, colorsFor(process.stdout)),
      data: ({ verdict, call, policy, world }) => ({
        effects: verdict.effects.map((effect) => effectData(effect, verdict, world.home)),
        suggestions: offersFor({ verdict, call, policy, world }, "lasting"),
      }),
    },
  ).addHelpText("after", EXAMPLES);
}
