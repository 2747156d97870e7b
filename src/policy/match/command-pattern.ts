import { type CommandClass, isCommandClass } from "../../model/classes";

/** A `bash` pattern taken apart: `AWS_PROFILE=prod aws s3 @change`. */
export interface CommandPattern {
  /** The leading `NAME=value` words. */
  readonly assignments: readonly string[];
  /** The pattern for the command's words. In a class rule it ends in `*`, which stands where the class was. */
  readonly words: string;
  readonly class: CommandClass | undefined;
}

const ASSIGNMENT = /^[A-Za-z_*][\w*]*=/;

/** The name in a final `@name`. After an option it is that option's value, as in `curl -d @query`. */
export function classNameIn(pattern: string): string | undefined {
  const found = /(?:^|(\S+) +)@([A-Za-z]+)(?: \*)?$/.exec(pattern);
  return found?.[1] && /^-[^=]*$/.test(found[1]) ? undefined : found?.[2];
}

export function classIn(pattern: string): CommandClass | undefined {
  const name = pattern.includes("@") ? classNameIn(pattern) : undefined;
  return name !== undefined && isCommandClass(name) ? name : undefined;
}

/** A class with no program before it: `@query`. */
export const isBareClass = (pattern: string): boolean => pattern[0] === "@" && classIn(pattern) !== undefined;

export function parseCommandPattern(pattern: string): CommandPattern {
  const named = classIn(pattern);
  const words = (named ? `${pattern.slice(0, pattern.lastIndexOf("@"))}*` : pattern).split(" ");
  const firstWord = words.findIndex((word) => !ASSIGNMENT.test(word));
  const count = Math.max(firstWord, 0);
  return { assignments: words.slice(0, count), words: words.slice(count).join(" "), class: named };
}
