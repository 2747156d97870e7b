// What completion needs to know about the commands, taken from their own definitions.
import type { Command, Option } from "commander";

export interface ValueSyntax {
  readonly name: string;
  /** Empty when the value is free text, for which the shell offers file names. */
  readonly choices: readonly string[];
}

export interface OperandSyntax extends ValueSyntax {
  readonly repeats: boolean;
}

export interface OptionSyntax {
  readonly spellings: readonly string[];
  readonly description: string;
  readonly value?: ValueSyntax;
}

export interface CommandSyntax {
  readonly name: string;
  readonly description: string;
  readonly options: readonly OptionSyntax[];
  readonly operands: readonly OperandSyntax[];
}

const optionSyntax = ({ short, long, description, required, flags, argChoices = [] }: Option): OptionSyntax => ({
  spellings: [short, long].filter((spelling) => spelling !== undefined),
  description,
  value: required ? { name: /<(.*)>/.exec(flags)?.[1] ?? "value", choices: argChoices } : undefined,
});

export const syntaxOf = (command: Command): CommandSyntax => ({
  name: command.name(),
  description: command.description(),
  options: command.createHelp().visibleOptions(command).map(optionSyntax),
  operands: command.registeredArguments.map((operand) => ({
    name: operand.name(),
    choices: operand.argChoices ?? [],
    repeats: operand.variadic,
  })),
});
