import { Argument, type Command } from "commander";
import { bashScript } from "./bash";
import { syntaxOf } from "./syntax";
import { zshScript } from "./zsh";

const SCRIPTS = { bash: bashScript, zsh: zshScript } as const;

const EXAMPLES = `
Examples:
  pdp completion bash > ~/.local/share/bash-completion/completions/pdp
  eval "$(pdp completion bash)"    in ~/.bashrc
  eval "$(pdp completion zsh)"     in ~/.zshrc, after compinit`;

export function register(program: Command): void {
  program
    .command("completion")
    .description("print the script with which a shell completes pdp's commands")
    .addArgument(new Argument("<shell>", "the shell").choices(Object.keys(SCRIPTS)))
    .addHelpText("after", EXAMPLES)
    .action((shell: keyof typeof SCRIPTS) => {
      const commands = program.createHelp().visibleCommands(program);
      process.stdout.write(SCRIPTS[shell](syntaxOf(program), commands.map(syntaxOf)));
    });
}
