import { quoteWord } from "../../util/quote";
import type { CommandSyntax, OperandSyntax, OptionSyntax, ValueSyntax } from "./syntax";

/** These characters separate the parts of a specification for `_arguments`. */
const escaped = (text: string): string => text.replace(/[[\]:\\]/g, "\\$&");

const valueSpec = ({ name, choices }: ValueSyntax): string =>
  `:${escaped(name)}:${choices.length > 0 ? `(${choices.join(" ")})` : "_files"}`;

/** The `*` lets an option be given again, as several must be. */
const optionSpecs = ({ spellings, description, value }: OptionSyntax): string[] =>
  spellings.map((option) => {
    const joiner = option.startsWith("--") ? "=" : "+";
    return value
      ? `*${option}${joiner}[${escaped(description)}]${valueSpec(value)}`
      : `${option}[${escaped(description)}]`;
  });

const operandSpec = (operand: OperandSyntax): string => (operand.repeats ? "*" : "") + valueSpec(operand);

const argumentsCall = ({ options, operands }: CommandSyntax, more: readonly string[] = []): string =>
  ["_arguments -S :", ...[...options.flatMap(optionSpecs), ...operands.map(operandSpec), ...more].map(quoteWord)].join(
    " \\\n      ",
  );

/** It can be sourced, or saved as `_pdp` in a folder of `$fpath`. */
export const zshScript = (program: CommandSyntax, commands: readonly CommandSyntax[]): string => `#compdef pdp

_pdp() {
  local context state state_descr line
  local -A opt_args
  local -a subcommands=(
    ${commands.map(({ name, description }) => quoteWord(`${name}:${description}`)).join("\n    ")}
  )
  ${argumentsCall(program, [":command:->command", "*::argument:->argument"])} && return
  [[ $state == command ]] && { _describe command subcommands; return }
  case $words[1] in
    ${commands.map((command) => `${command.name}) ${argumentsCall(command)} ;;`).join("\n    ")}
  esac
}

if [[ $funcstack[1] == _pdp ]]; then _pdp "$@"; else compdef _pdp pdp; fi
`;
