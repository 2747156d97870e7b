import { BUILTINS } from "./builtins";
import { arithmetic } from "./expand/arithmetic";
import { expandHeredoc, expandSource, expandText, expandWord, piecesOf } from "./expand/expand";
import { patternOf } from "./expand/rewrite";
import { assign, assignArray, lookUp } from "./expand/variables";
import { runCompound } from "./run/compound";
import type { Dialect } from "./run/dialect";
import { expandCommand, redirectionTargets } from "./run/expand-command";
import { withOption } from "./state";
import { parseCode } from "./syntax/parse";

/** Bash, which also stands in for the plain POSIX shells when the `posix` option is on. */
export const BASH: Dialect = {
  name: "bash",
  builtins: BUILTINS,
  runsLastStageInShell: false,
  resumesAtNextLine: true,
  hasMultios: false,
  parse: parseCode,
  startUp: (_, state, options) => options.reduce((current, option) => withOption(current, option, true), state),
  expandCommand,
  redirectionTargets,
  runCompound,
  expandWord,
  expandText,
  expandPattern: (run, word) => patternOf(run, piecesOf(run, word, "word"), true),
  expandHeredoc,
  expandSource,
  arithmetic,
  lookUp,
  assign,
  assignArray,
};
