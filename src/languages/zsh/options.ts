import type { Evaluation } from "../bash/expand/evaluation";
import { hasOption, type State, withOption } from "../bash/state";

/** The options that are followed and off by default, each with the name that the shared interpreter knows it by. */
const FOLLOWED: Readonly<Record<string, string>> = {
  allexport: "allexport",
  chaselinks: "physical",
  physical: "physical",
  dotglob: "dotglob",
  globdots: "dotglob",
  errexit: "errexit",
  nullglob: "nullglob",
  pipefail: "pipefail",
  shwordsplit: "shwordsplit",
  xtrace: "xtrace",
};
/** Those that are followed and on by default. The state lists them, with `no` before their names, when they are off. */
const ON_BY_DEFAULT = /^(?:glob|caseglob|clobber|unset)$/;
/** Hosts differ in these. The state lists either the name or its negation once the line has set one. */
const SET_BY_HOSTS = /^(?:extendedglob|bareglobqual)$/;
/** These make no difference to what a line reads, writes or runs, or only make it stop sooner. */
const HARMLESS =
  /^(?:verbose|nomatch|badpattern|beep|bgnice|checkjobs|hup|monitor|notify|longlistjobs|correct(?:all)?|(?:global)?rcs|login|interactivecomments|localloops|localtraps|typesetsilent|warn\w+|pushdsilent|cdsilent|rmstar\w+|rematchpcre|casematch|hash(?:cmds|dirs)|printexitvalue|(?:extended|share|append|incappend)history|hist(?:ignore|reduce|save|expire|verify)\w*|prompt(?:cr|sp|percent))$/;
/** Setting these as they are by default changes nothing. */
const UNFOLLOWED_BUT_ON = /^(?:multios|equals|aliases|shortloops|exec|multibyte|functionargzero)$/;

/** The settings that an option may have: the one that the line chose, or else both. */
export function settingsOf(state: State, option: "extendedglob" | "bareglobqual"): boolean[] {
  return hasOption(state, option) ? [true] : hasOption(state, `no${option}`) ? [false] : [false, true];
}

/** The running function restores the options when it returns. */
export function withLocalOptions(state: State): State {
  if (!state.shadowed || state.shadowed.get("-")) return state;
  const elements = state.options.map((option) => [option, ""] as const);
  return { ...state, shadowed: state.shadowed.with("-", { flags: "", elements }) };
}

/**
 * Sets an option, in any spelling that zsh accepts. One that changes how code is read, and is not followed, is a
 * doubt.
 */
export function setOption(shell: Evaluation["shell"], state: State, written: string, turnsOn: boolean): State {
  const spelled = written.toLowerCase().replace(/[_-]/g, "");
  const isNegated = spelled.startsWith("no") && !/^no(?:match|tify)$/.test(spelled);
  const name = isNegated ? spelled.slice(2) : spelled;
  const on = turnsOn !== isNegated;
  if (Object.hasOwn(FOLLOWED, name)) return withOption(state, FOLLOWED[name] ?? name, on);
  if (ON_BY_DEFAULT.test(name)) return withOption(state, `no${name}`, !on);
  if (SET_BY_HOSTS.test(name)) return withOption(withOption(state, name, on), `no${name}`, !on);
  if (name === "localoptions" && on) return withLocalOptions(state);
  const isDefault = on && UNFOLLOWED_BUT_ON.test(name);
  const isOff =
    !on && /^(?:ksh|sh|csh|posix|bash|glob(?:subst|assign)|promptsubst|autocd|rc(?:quotes|expand))/.test(name);
  if (!HARMLESS.test(name) && !isDefault && !isOff)
    shell.unresolved("sets an option that pdp does not follow", written);
  return state;
}
