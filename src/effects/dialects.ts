import { BASH } from "../languages/bash";
import type { Dialect } from "../languages/bash/run/dialect";
import { ZSH } from "../languages/zsh";
import type { PosixShell } from "../model/call";

/** The dialect of a shell. Zsh's is loaded only when a call needs it. */
export function dialectOf(shell: PosixShell = "bash"): Dialect {
  return shell === "zsh" ? ZSH : BASH;
}

/** The shell that a script's first line names. Undefined when it names an interpreter of another language. */
export function shellOfScript(code: string): PosixShell | undefined {
  if (/^#!.*\bzsh\b/.test(code)) return "zsh";
  return /^#!(?!.*\b(?:ba|da|k)?sh\b)/.test(code) ? undefined : "bash";
}
