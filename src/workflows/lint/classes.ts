import { CLASS_PHRASES, type CommandClass, isIrreversible, isWorseClass } from "../../model/classes";
import { isPreset, type Rule } from "../../model/policy";
import { ANY } from "../../model/value";
import { classIn } from "../../policy/match/command-pattern";
import { fixedWords } from "../../policy/match/pattern-syntax";
import { readWords } from "../capabilities";
import type { Fault } from "./problem";

/** The classes that further arguments could give a command, the worst first, and those that it has without any. */
function classesAdmitted(words: readonly string[]): { own: CommandClass[]; possible: CommandClass[] } {
  const classesOf = (argv: readonly string[]): CommandClass[] => readWords(argv).consequences.map((one) => one.class);
  return { own: classesOf(words), possible: classesOf([...words, ANY]) };
}

/** An allow that spells out a command holds for all of its classes, so `terraform *` also admits `terraform destroy`. */
export function worseClass(
  { pattern, action }: Pick<Rule, "pattern" | "action">,
  _: string,
  siblings: readonly Rule[],
): Fault | undefined {
  const words = fixedWords(pattern);
  if (action !== "allow" || classIn(pattern) || words.length === 0 || pattern !== `${words.join(" ")} *`)
    return undefined;
  // A frozen preset cannot be mended.
  if (siblings.some(({ source }) => isPreset(source))) return undefined;
  const { own, possible } = classesAdmitted(words);
  // A task runner seems to run the project's tasks, whatever those do.
  if (own.join() === "build") return undefined;
  const later = siblings.slice(siblings.findIndex((rule) => rule.pattern === pattern) + 1);
  // A later restriction on the class, or on a longer form of the command, shows that the author has thought of it.
  const isHandled = (name: CommandClass): boolean =>
    later.some(
      (rule) =>
        rule.action !== "allow" &&
        (classIn(rule.pattern) ?? name) === name &&
        (rule.pattern.startsWith("@") || rule.pattern.startsWith(`${words.join(" ")} `)),
    );
  const seemsToBe = readWords(words).arguments.operands.length > 0 ? (own[0] ?? "inspect") : "inspect";
  const worse = possible.filter((name) => isIrreversible(name) && isWorseClass(name, seemsToBe) && !isHandled(name));
  if (worse.length === 0) return undefined;
  const isWholeProgram = seemsToBe === "inspect" && possible.includes("query");
  const mild = isWholeProgram ? "query" : (own.find((name) => !isIrreversible(name)) ?? "query");
  return {
    code: "worse-class",
    message: `also admits ${worse.map((name) => `@${name} (${CLASS_PHRASES[name]})`).join(", ")}`,
    fix: `name the class that you mean, as in "${words.join(" ")} @${mild}"`,
  };
}
