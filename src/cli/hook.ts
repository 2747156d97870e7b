import { type Command, Option } from "commander";
import { main } from "../hook/main";
import { HOOK_HOST_NAMES } from "../hosts/registry";
import { ON_ASK } from "../hosts/reply";
import { policyOption, shellOption } from "./shared/options";

const EXAMPLES = `
The reply is on stdout, with exit 0. Any failure is a cause on stderr and exit 2, which blocks the call.

Examples:
  pdp install claude            have Claude Code run this before every tool call
  pdp hook --observe            try a policy out: block nothing, then read pdp log
  pdp hook --on-ask ask         let an interactive Gemini CLI prompt
  echo '{"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"command":"cat .env"}}' | pdp hook`;

/** This is for the help text: bin/pdp.js starts the hook from a bundle of its own, without commander. */
export function register(program: Command): void {
  program
    .command("hook")
    .description("answer an agent's hook: its payload on stdin, the reply on stdout")
    .addOption(policyOption())
    .addOption(new Option("--host <name>", "the agent, when the payload is not to tell").choices(HOOK_HOST_NAMES))
    .addOption(shellOption("the shell that the agent runs commands in, when pdp would assume another"))
    .option("--grant", "let an allow skip the agent's own prompt")
    .addOption(
      new Option("--on-ask <reply>", "the reply to an ask; by default ask, or deny where nobody can be asked").choices(
        ON_ASK,
      ),
    )
    .option("--observe", "decide and log, but never block")
    .option("--paired", "leave Cursor's shell asks and MCP calls to its events for them, which are hooked too")
    .addHelpText("after", EXAMPLES)
    .action(() => {
      process.exitCode = main(process.argv.slice(process.argv.indexOf("hook") + 1));
    });
}
