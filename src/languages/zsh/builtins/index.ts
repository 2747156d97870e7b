import type { Value } from "../../../model/value";
import { BUILTINS as BASH_BUILTINS } from "../../bash/builtins";
import { onlyPrints } from "../../bash/builtins/flow";
import { unfollowed } from "../../bash/builtins/runners";
import type { Builtin, Builtins } from "../../bash/run/dialect";
import { DECLARATIONS } from "./declarations";
import { FLOW } from "./flow";
import { FOLDERS } from "./folders";
import { INPUT } from "./input";
import { OUTPUT } from "./output";
import { SETTINGS } from "./settings";

const named = (names: string, builtin: (name: string) => Builtin | undefined): Builtins =>
  Object.fromEntries(names.split(" ").map((name) => [name, builtin(name) ?? onlyPrints]));

const hasOperands = (args: readonly Value[]): boolean => args.some(({ text }) => !text.startsWith("-"));
const matching =
  (pattern: RegExp) =>
  (args: readonly Value[]): boolean =>
    args.some(({ text, known }) => !known || pattern.test(text));

export const BUILTINS: Builtins = {
  ...named(": true false let eval source . builtin pwd getopts unalias", (name) => BASH_BUILTINS[name]),
  ...named(
    "bg fg jobs disown wait kill suspend times type whence where ulimit limit unlimit umask rehash ttyctl echotc echoti history",
    () => onlyPrints,
  ),
  ...named("enable disable autoload zmodload unhash", () => unfollowed("changes what names run", hasOperands)),
  ...named(
    "r sched zle vared zcompile zparseopts zregexparse zformat zstyle getln pushln private compctl bindkey",
    () => unfollowed("is a zsh builtin that pdp does not follow", () => true),
  ),
  hash: unfollowed("changes what names run", matching(/=/)),
  functions: unfollowed("changes what names run", matching(/^[-+]\w*[cuUMW]/)),
  fc: unfollowed(
    "runs commands from the history, or opens its file",
    (args) => !/^-[lnr]*l[lnr]*$/.test(args[0]?.text ?? "") || matching(/^-[a-zA-Z]/)(args.slice(1)),
  ),
  ...DECLARATIONS,
  ...FLOW,
  ...FOLDERS,
  ...INPUT,
  ...OUTPUT,
  ...SETTINGS,
};
