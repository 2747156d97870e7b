// Describes a cmdlet or a script in the terms in which the program table describes a program.
import { type Consequence, distinctConsequences } from "../../../model/classes";
import type { Option } from "../../../model/effect";
import type { CommandAnalysis, Use } from "../../../model/use";
import { ANY, type Value, value } from "../../../model/value";
import { consequencesOfUses, possibleLosses } from "../../../programs/classify";
import { wordsIn } from "../run/arguments";
import type { BoundArgument } from "./binding";

export interface Description {
  readonly consequences: readonly Consequence[];
  readonly uses?: readonly Use[];
  readonly equivalents?: readonly (readonly Value[])[];
  /** Its arguments are not shown, wherever they came from. */
  readonly hidesArguments?: boolean;
  /** The parameters that take a password or a header. */
  readonly credentials?: RegExp;
}

const OPERAND_PARAMETER = /^(?:(?:Literal|File)?Path|Uri|Name)$/;

/** Rules see a script block as this, since the commands in it are judged by themselves. */
const BLOCK = value("{…}");

function wordsOfValue({ value: data, span, written, name }: BoundArgument, isHidden: boolean): Value[] {
  if (!data) return [];
  if (data.items.some(({ kind }) => kind === "block")) return [BLOCK];
  const words = wordsIn(isHidden ? { items: data.items } : data, span);
  return words.length === 1 && name === undefined ? words.map((word) => ({ ...word, written })) : words;
}

export function describeCommand(
  name: Value,
  args: readonly BoundArgument[],
  { consequences, uses = [], equivalents = [], hidesArguments = false, credentials }: Description,
): { argv: readonly Value[]; analysis: CommandAnalysis } {
  const argv = [name];
  const options: Option[] = [];
  const operands: Value[] = [];
  for (const argument of args) {
    const names = argument.names ?? (argument.name === undefined ? [] : [argument.name]);
    const [main] = names;
    const words = wordsOfValue(argument, hidesArguments || credentials?.test(main ?? "") === true);
    if (main !== undefined) argv.push(value(`-${main}`));
    for (const word of words) argv.push(word);
    // A rule may name a path with or without `-Path` before it.
    const isOperand = main === undefined || OPERAND_PARAMETER.test(main);
    if (main !== undefined)
      options.push({ spellings: names.map((each) => `-${each}`), value: isOperand ? undefined : words[0] });
    if (isOperand) for (const word of words) operands.push(word);
  }
  // With no other parameter beside it, `-Path` does not make it another command than the one without.
  const hasOptions = options.some(({ spellings }) => !OPERAND_PARAMETER.test(spellings[0]?.slice(1) ?? ""));
  const ofUses = uses.some(({ kind }) => kind === "class") ? consequencesOfUses(uses, undefined) : [];
  const analysis: CommandAnalysis = {
    uses,
    plain: argv,
    arguments: { options: hasOptions ? options : [], operands, subcommandCount: 0, openOptions: false },
    consequences: distinctConsequences([...consequences, ...ofUses, ...possibleLosses(uses)]),
    equivalents,
    role: "program",
    ignoresCase: true,
    keepsFolderUnchanged: true,
    readsBytes: false,
    prints: value(ANY),
  };
  return { argv, analysis };
}
