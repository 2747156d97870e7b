import type { Command } from "commander";
import { verdictMessage } from "../report/message";
import { colorsFor, paintAction } from "../report/terminal";
import { withDecisionAction } from "./shared/decisions";

const EXAMPLES = `
Examples:
  pdp check 'cd src && cat ../.env'
  echo '{"tool":"read","input":{"path":"~/.ssh/id_rsa"}}' | pdp check --json
  pdp check --batch --policy guard < calls.jsonl`;

export function register(program: Command): void {
  withDecisionAction(program.command("check").description("answer allow, ask or deny for a bash line or a tool call"), {
    text: ({ verdict, world }) =>
      `${paintAction(colorsFor(process.stdout), verdict.verdict)}  ${verdictMessage(verdict, world.home)}`,
  }).addHelpText("after", EXAMPLES);
}
