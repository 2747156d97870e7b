import type { CommandClass, Consequence } from "../model/classes";
import type { CommandContext, Use } from "../model/use";
import type { Value } from "../model/value";
import { classOfScriptFile } from "./script-files";
import { showsEnvironment, showsVariable } from "./uses";

/** The shell's own commands only look, or change the shell itself, apart from these. */
const BUILTIN_CLASSES: ReadonlyMap<string, CommandClass> = new Map([
  ["enable", "execute"],
  ["fc", "execute"],
  ["kill", "system"],
  ["suspend", "system"],
]);

function isOwnJob({ text, known, written = "" }: Value, context: CommandContext): boolean {
  if (known) return /^%[\d%+]$/.test(text);
  const name = /^"?\$\{?(\w+)\}?"?$/.exec(written)?.[1];
  return name ? context.holdsJobId?.(name) === true : /^(?:"?\$!"?|\$\(jobs -r?p\))$/.test(written);
}

/** As in `kill %1`, `kill -9 $!` and `PID=$!; kill $PID`. */
function signalsOwnJobs(args: readonly Value[], context: CommandContext): boolean {
  const targets = /^-\w+$/.test(args[0]?.text ?? "") ? args.slice(1) : args;
  return targets.length > 0 && targets.every((target) => isOwnJob(target, context));
}

/** The classes of a shell builtin, which the interpreter runs without a row of the table. */
export function builtinConsequences([name, ...args]: readonly Value[], context: CommandContext): Consequence[] {
  const [first] = args;
  if (name?.text === "source" || name?.text === ".") return [classOfScriptFile(first, context)];
  const sendsNoSignal = name?.text === "kill" && /^-[0lL]$/.test(first?.text ?? "");
  if (name?.text === "kill" && !sendsNoSignal && signalsOwnJobs(args, context))
    return [{ class: "build", says: "stops a job of this shell" }];
  return [{ class: sendsNoSignal ? "inspect" : (BUILTIN_CLASSES.get(name?.text ?? "") ?? "inspect") }];
}

const DECLARATION = /^(?:declare|typeset|export|readonly|local)$/;
/** These test their words, or put them in variables, or hand them to another command. */
const KEEPS_WORDS = /^(?:\[|test|:|true|false|set|read|getopts|unset|command|builtin|exec|noglob|nocorrect|-)$/;

/** What a builtin does with its words. One that `reports` them may name them in a message. */
export function builtinUseOfWords([name, first]: readonly Value[]): "prints" | "keeps" | "reports" {
  const builtin = name?.text ?? "";
  if (/^(?:echo|printf|print)$/.test(builtin)) return builtin !== "echo" && first?.text === "-v" ? "keeps" : "prints";
  return DECLARATION.test(builtin) || KEEPS_WORDS.test(builtin) ? "keeps" : "reports";
}

/**
 * The variables that a builtin prints, and the code or the file that it runs. With `printsDeclared`, as in zsh outside
 * a function, declaring a variable that exists prints it.
 */
export function builtinUses([name, ...args]: readonly Value[], printsDeclared: boolean): Use[] {
  const builtin = name?.text ?? "";
  if (builtin === "set") return args.length === 0 ? showsEnvironment() : [];
  if (builtin === "eval") return args.map((code) => ({ kind: "code", code }));
  if (builtin === "source" || builtin === ".")
    return args.slice(0, 1).map((path) => ({ kind: "scriptFile", path, args: args.slice(1) }));
  if (!DECLARATION.test(builtin) || (builtin === "local" && !printsDeclared)) return [];
  const flags = args.filter(({ text }) => text.startsWith("-")).reduce((all, { text }) => all + text, "");
  const names = args.filter(({ text }) => !/^[-+]/.test(text));
  if (/[fF]/.test(flags)) return [];
  if (names.length === 0) return showsEnvironment();
  if (printsDeclared && flags === "" && /^(?:declare|typeset|local)$/.test(builtin))
    return names.flatMap((word) => (word.text.includes("=") ? [] : showsVariable(word)));
  return /[pm]/.test(flags)
    ? names.flatMap((word) => (word.text.includes("*") ? showsEnvironment() : showsVariable(word)))
    : [];
}
