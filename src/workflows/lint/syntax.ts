import { HOSTS } from "../../hosts/registry";
import type { Rule } from "../../model/policy";
import { isCatchAll } from "../../policy/match/wildcard";
import type { Fault } from "./problem";

const WINDOWS_PATH = /(?:^|\s)(?:[a-z]:|~|\*|\$HOME)\\/i;
const REGEX = /^\^|(?:^|[^\s$])\$$|\\[sdw][*+]|\\s-|\\b$|\.\+|\((?:\?[:!i]|[^()]*\|[^()]*\))|\.\*\\\./;
const GLOB_CLASS = /\[(?:[!^][^\]]+|[^\]]*(?:[a-z]-z|A-Z|0-9)[^\]]*)\]|(?<![$%@])\{[^{}\s'"]*,[^{}\s'"]*\}/;
/** What pasting from a web page or a chat leaves behind. */
const INVISIBLE = /[\u00a0\u200b\u2060\ufeff]/;

export function foreignSyntax({ pattern }: Rule, surface: string): Fault | undefined {
  for (const { title, ruleSyntax } of HOSTS) {
    const meant = ruleSyntax?.translate(pattern, surface);
    if (meant === undefined) continue;
    return {
      code: "foreign-syntax",
      message: `is in ${title}'s syntax, and never matches here`,
      fix: `write "${meant}", or convert the whole file with pdp import`,
    };
  }
  return undefined;
}

export function regexSyntax({ pattern }: Rule): Fault | undefined {
  const found = WINDOWS_PATH.test(pattern) ? undefined : (REGEX.exec(pattern) ?? GLOB_CLASS.exec(pattern));
  if (!found) return undefined;
  return {
    code: "regex-syntax",
    message: `takes ${found[0].endsWith("$") ? "$" : found[0]} as plain text: only * and ? are special`,
    fix: "use * for any text, and one rule for each alternative",
  };
}

export function straySpace({ pattern, action }: Rule, surface: string): Fault | undefined {
  const invisible = INVISIBLE.exec(pattern)?.[0];
  if (invisible) {
    const name = `U+${invisible.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}`;
    const retyped = pattern.replaceAll(invisible, invisible === "\u00a0" ? " " : "");
    return { code: "stray-space", message: `holds the invisible character ${name}`, fix: `write "${retyped}"` };
  }
  const isCommand = surface === "bash";
  // A command's denies and asks are also matched word by word.
  if (isCommand && action !== "allow" && pattern.trim() !== "") return undefined;
  const tidy = isCommand && !/['"]/.test(pattern) ? pattern.trim().replace(/ +/g, " ") : pattern.trim();
  if (tidy === pattern && pattern !== "") return undefined;
  return tidy === ""
    ? { code: "stray-space", message: "is empty, and never matches", fix: 'write "*" for everything, or remove it' }
    : { code: "stray-space", message: "has a stray space, and never matches", fix: `write "${tidy}"` };
}

export function globstar({ pattern }: Rule): Fault | undefined {
  if (isCatchAll(pattern) || !pattern.includes("**")) return undefined;
  const single = pattern.replace(/(?:\*\*\/)+(?=\*)/g, "").replace(/\*+/g, "*");
  const withoutFolder = pattern.replace(/(?<=.\/)\*\*\/(?!\*)/g, "").replace(/\*+/g, "*");
  const needsFolder = /.\/\*\*\//.test(pattern);
  return {
    code: "globstar",
    message: `has no globstar: ** is the same as *, which crosses /${needsFolder ? ", so /**/ needs a folder there" : ""}`,
    fix: /.\/\*\*\/(?!\*)/.test(pattern) ? `write both "${withoutFolder}" and "${single}"` : `write "${single}"`,
  };
}
