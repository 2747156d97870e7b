import { ANY, type Value } from "../../../model/value";
import { flagsOf } from "../../bash/builtins/flags";
import { CONVERSION, formatted } from "../../bash/builtins/output";
import type { Evaluation } from "../../bash/expand/evaluation";
import { referenceIn } from "../../bash/expand/variables";
import type { Builtin, Builtins } from "../../bash/run/dialect";
import { ending } from "../../bash/run/outcomes";
import { isCaptured, print } from "../../bash/state";
import { echoEscapes, printEscapes } from "../syntax/escapes";

const EVERY_CONVERSION = new RegExp(CONVERSION, "g");

/** The words with their escapes decoded, up to a `\c`, which ends the output without its terminator. */
function line(words: readonly Value[], decode: (text: string) => string, separator: string, end: string): string {
  const whole = words.map(({ text }) => text).join(separator);
  if (decode === String) return whole + end;
  const stop = [...whole.matchAll(/\\./gs)].find(([pair]) => pair === "\\c");
  return decode(whole.slice(0, stop?.index)) + (stop ? "" : end);
}

const echo: Builtin = {
  run(_, state, args) {
    if (!isCaptured(state)) return ending(state);
    const count = args.findIndex(({ text }) => !/^-[neE]+$/.test(text));
    const flags = args.slice(0, count < 0 ? undefined : count).reduce((all, { text }) => all + text, "");
    // A lone dash ends the flags.
    const words = count < 0 ? [] : args.slice(count + Number(args[count]?.text === "-"));
    const decode = flags.includes("E") && !flags.includes("e") ? String : echoEscapes;
    return ending(print(state, line(words, decode, " ", flags.includes("n") ? "" : "\n")));
  },
};

/** What `printf` prints. Zsh evaluates the argument of each numeric conversion as arithmetic. */
function format(run: Evaluation, template: Value, args: readonly Value[]): string {
  const conversions = [...template.text.matchAll(EVERY_CONVERSION)].filter(([, , , , letter]) => letter !== "%");
  const isPlain = template.known && !/%[-+ #0\d.]*[*$n'lhL]/.test(template.text.replaceAll("%%", ""));
  if (/%[\d$]*n/.test(template.text.replaceAll("%%", "")))
    run.shell.runtime.unresolved("printf", "sets a variable with %n");
  const isNumeric = ([, , , , letter = ""]: readonly (string | undefined)[]): boolean => !"sbqc".includes(letter);
  const isAligned = isPlain && args.slice(0, -1).every(({ splits }) => !splits);
  args.forEach(({ text, splits }, index) => {
    const own = conversions[index % conversions.length];
    const mayBeNumber =
      isAligned && !splits ? own !== undefined && isNumeric(own) : !isPlain || conversions.some(isNumeric);
    if (mayBeNumber && !/^['"]/.test(text) && (template.known || text.includes("["))) run.arithmetic(text);
  });
  const isExact =
    isPlain && !/\\[c"'?E]|%[-\d.]*q/.test(template.text) && !args.some(({ text }) => text.includes("\\"));
  const text = isExact || /^(?:%s|\\n|[^\\%])*$/.test(template.text) ? formatted(template, args) : ANY;
  run.shell.runtime.spend(text.length / 400);
  return text;
}

/** Prints the text, or with `-v name` stores it. */
function emit(run: Evaluation, text: string, variable: Value | undefined, actor: string): "either" {
  const reference = variable && referenceIn(run, variable.text, actor);
  const isArray = reference && /[aA]/.test(run.state.variables.get(reference.name)?.flags ?? "");
  if (!variable) run.state = print(run.state, text);
  else if (reference && isArray) run.assignArray(reference.name, [{ text: run.shell.noteComputed(ANY), splits: true }]);
  else if (reference) run.assign(reference, run.shell.noteComputed(text));
  return "either";
}

const printf: Builtin = {
  run(shell, state, args, name) {
    // Anything else that starts with a dash is the format.
    const hasFlags = /^-[v-]$/.test(args[0]?.text ?? "");
    const { flags, operands } = hasFlags ? flagsOf(args, "v") : { flags: undefined, operands: args };
    const [template, ...values] = operands;
    if (!template) return ending(state);
    return shell.perform(state, (run) => emit(run, format(run, template, values), flags?.get("v"), name));
  },
};

const printBuiltin: Builtin = {
  run(shell, state, args, name) {
    const { flags, operands, isOpen, knows } = flagsOf(args, "CfuvxX");
    const words = operands[0]?.text === "-" && !args.some(({ text }) => text === "--") ? operands.slice(1) : operands;
    // Many users set `promptsubst`, with which a prompt runs its substitutions.
    if (flags.has("P") && words.some(({ text }) => /[$`\ufdd0]|\\[0-7xuU]/.test(text)))
      shell.runtime.unresolved(name, "expands text as a prompt");
    const template = flags.get("f");
    const variable = flags.get("v");
    const isPlain = !isOpen && knows("rnlNvf") && !(variable && flags.has("l"));
    const separator = flags.has("l") ? "\n" : flags.has("N") ? "\0" : " ";
    const end = flags.has("n") || variable ? "" : flags.has("N") ? "\0" : "\n";
    return shell.perform(state, (run) => {
      const text = template
        ? format(run, template, words)
        : line(words, flags.has("r") ? String : printEscapes, separator, end);
      return emit(run, isPlain ? text : ANY, variable, name);
    });
  },
};

export const OUTPUT: Builtins = { echo, printf, print: printBuiltin };
