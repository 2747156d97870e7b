/** The single letters for options that `set` and zsh's own command line take. Unlike bash, `-f` is not `noglob`. */
export const OPTION_LETTERS: Readonly<Record<string, string>> = {
  "3": "nonomatch",
  "4": "globdots",
  a: "allexport",
  C: "noclobber",
  d: "noglobalrcs",
  e: "errexit",
  E: "pushdsilent",
  f: "norcs",
  F: "noglob",
  G: "nullglob",
  l: "login",
  u: "nounset",
  v: "verbose",
  w: "chaselinks",
  x: "xtrace",
  y: "shwordsplit",
};
