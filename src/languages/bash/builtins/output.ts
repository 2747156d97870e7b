import { LIMITS } from "../../../model/limits";
import { ANY, DIGITS, hasGap, type Value } from "../../../model/value";
import { singleQuoted } from "../../../util/quote";
import { referenceIn } from "../expand/variables";
import type { Builtins } from "../run/dialect";
import { ending } from "../run/outcomes";
import { hasOption, isCaptured, print } from "../state";
import { unescaped } from "../syntax/escapes";
import { flagsOf } from "./flags";

export const CONVERSION = /%([-+ #0]*)(\d*|\*)(?:\.(\d*|\*))?(\([^)]*\)T|[a-zA-Z%])/;
const WIDEST = 4096;

/** Up to `\c`, which ends the output. */
function withEscapes(text: string, style: "echo" | "argument"): { text: string; stops: boolean } {
  const stop = [...text.matchAll(/\\./gs)].find(([pair]) => pair === "\\c");
  return { text: unescaped(text.slice(0, stop?.index), style), stops: stop !== undefined };
}

function echoed(args: readonly Value[], escapesByDefault: boolean, flagCount?: number): string {
  const count = flagCount ?? args.findIndex(({ text }) => !/^-[neE]+$/.test(text));
  const flags = args.slice(0, count < 0 ? undefined : count).reduce((all, { text }) => all + text, "");
  const line = (count < 0 ? [] : args.slice(count)).map(({ text }) => text).join(" ");
  const escapes = /[eE]/.test(flags) ? /e[^E]*$/.test(flags) : escapesByDefault;
  const { text, stops } = escapes ? withEscapes(line, "echo") : { text: line, stops: false };
  return stops || flags.includes("n") ? text : `${text}\n`;
}

function converted(letter: string, argument: string): string {
  if (letter === "s") return argument;
  if (letter === "c") return /^[ -~]/.test(argument) ? argument.slice(0, 1) : ANY;
  if (letter === "b") return argument.includes("\\c") ? ANY : withEscapes(argument, "argument").text;
  if (letter === "q")
    return /^[\w./+:@%-]+$/.test(argument)
      ? argument
      : /^[ -~]*$/.test(argument)
        ? argument.replace(/[^\w./+:@%=-]/g, "\\$&") || singleQuoted("")
        : ANY;
  if (letter === "d" || letter === "i") return /^(?:0|-?[1-9]\d{0,14})?$/.test(argument) ? argument || "0" : DIGITS;
  return "uox".includes(letter) ? DIGITS : ANY;
}

export function formatted(format: Value, args: readonly Value[]): string {
  const parts = format.text.split(CONVERSION);
  if (!format.known || parts.some((part, index) => index % 5 === 0 && part.includes("%"))) return ANY;
  if (args.some(({ splits }) => splits))
    return format.text === "%s\\n" && args.length === 1 ? `${args[0]?.text}\n` : ANY;
  let output = "";
  let used = 0;
  do {
    for (let index = 0; index < parts.length; index += 5) {
      const [literal = "", flags = "", width = "", precision, letter] = parts.slice(index, index + 5);
      output += unescaped(literal, "format");
      if (letter === "%") output += "%";
      if (letter === undefined || letter === "%") continue;
      if (width === "*" || precision === "*" || Number(width) > WIDEST || output.length > LIMITS.inputBytes)
        return output + ANY;
      const whole = converted(letter, args[used++]?.text ?? "");
      const isExact =
        !(width || precision !== undefined ? /[^\t-~]/.test(whole) : hasGap(whole)) &&
        ("sb".includes(letter) || (precision === undefined && /^[-0]*$/.test(flags) && whole[0] !== "-"));
      if (!isExact) {
        output += (width || precision !== undefined || flags) && (whole !== DIGITS || flags !== "0") ? ANY : whole;
        continue;
      }
      const text = precision === undefined ? whole : whole.slice(0, Number(precision));
      const filler = flags.includes("0") && "di".includes(letter) ? "0" : " ";
      output += flags.includes("-") ? text.padEnd(Number(width)) : text.padStart(Number(width), filler);
    }
  } while (used > 0 && used < args.length);
  return output;
}

export const OUTPUT: Builtins = {
  echo: {
    run(_, state, args) {
      if (!isCaptured(state)) return ending(state);
      const texts = [echoed(args, hasOption(state, "xpg_echo"))];
      // The `echo` of dash and other POSIX shells reads escapes without being asked, and dash's only flag is `-n`.
      if (hasOption(state, "posix")) texts.push(echoed(args, true), echoed(args, true, args[0]?.text === "-n" ? 1 : 0));
      if (hasOption(state, "posix") && args.some(({ text }) => /\\[xuUE1-7]/.test(text))) texts.push(ANY);
      return texts.flatMap((text) => ending(print(state, text)));
    },
  },
  printf: {
    run(shell, state, args) {
      const { flags, operands } = flagsOf(args, "v");
      const [format, ...values] = operands;
      const name = flags.get("v");
      if (!format || (!name && !isCaptured(state) && !format.text.includes("%n"))) return ending(state);
      if (format.text.includes("%n")) shell.runtime.unresolved("printf", "sets a variable with %n");
      const text = formatted(format, values);
      shell.runtime.spend(text.length / 400);
      if (!name) return ending(print(state, text));
      return shell.perform(state, (run) => {
        const reference = referenceIn(run, name.text, "printf");
        if (reference)
          run.assign(reference, text.includes(ANY) ? shell.noteComputed(text) : (text.split("\0", 1)[0] ?? ""));
        return "either";
      });
    },
  },
};
