import type { Builtin } from "./builtin";
import { FOLDERS } from "./folders";
import { otherBuiltins } from "./others";
import { OUTPUT } from "./output";

/** Listed apart from their code, which the hook loads only for a line that uses one. */
export const OTHER_NAMES: ReadonlySet<string> = new Set(
  `: true false break continue exit return test [ let wait bg caller disown fg help kill logout suspend times type ulimit \
umask declare typeset local export readonly unset read mapfile readarray getopts source . trap eval command builtin exec \
jobs compgen enable fc bind set shift shopt alias unalias hash history`.split(" "),
);

export function builtinNamed(name: string): Builtin | undefined {
  if (OTHER_NAMES.has(name)) return otherBuiltins()[name];
  return Object.hasOwn(OUTPUT, name) ? OUTPUT[name] : Object.hasOwn(FOLDERS, name) ? FOLDERS[name] : undefined;
}

export const SPECIAL_BUILTINS: ReadonlySet<string> = new Set(
  ": . source eval exec export readonly set shift trap unset times declare typeset local".split(" "),
);
