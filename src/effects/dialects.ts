import { BASH } from "../languages/bash";
import type { Dialect } from "../languages/bash/run/dialect";
import type { PosixShell } from "../model/call";

/** The dialect of a shell. Zsh's is loaded only when a call needs it. */
export function dialectOf(shell: PosixShell = "bash"): Dialect {
  if (shell === "bash") return BASH;
  const { ZSH }: typeof import("../languages/zsh") = require("../languages/zsh");
  return ZSH;
}

/** The shell that a script's first line names. Undefined when it names an interpreter of another language. */
export function shellOfScript(code: string): PosixShell | undefined {
  if (/^#!.*\bzsh\b/.test(code)) return "zsh";
  return /^#!(?!.*\b(?:ba|da|k)?sh\b)/.test(code) ? undefined : "bash";
}
