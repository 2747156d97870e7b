import type { Shell } from "../../model/call";

export const SHELLS: readonly Shell[] = ["bash", "zsh", "powershell"];

/** What a host's choice of shell depends on. */
export interface ShellContext {
  readonly isWindows: boolean;
  /** The host's environment. It is empty where that is not known, as in a transcript. */
  readonly env: Readonly<Record<string, string | undefined>>;
  /** The host's name for the tool. */
  readonly tool?: string;
}

export const BASH_OR_ZSH: readonly Shell[] = ["bash", "zsh"];

/** The language of a shell program, given by its name or its path on any platform. */
export function shellOfProgram(program: string | undefined): Shell | undefined {
  const name = /([^/\\]*?)(?:\.exe)?$/.exec(program?.toLowerCase() ?? "")?.[1];
  if (name === "pwsh") return "powershell";
  return SHELLS.find((shell) => shell === name);
}

/** For a host that runs the user's shell if that is bash or zsh, and otherwise picks one of the two itself. */
export function usersBashOrZsh(program: string | undefined): readonly Shell[] {
  const shell = shellOfProgram(program);
  return shell === "bash" || shell === "zsh" ? [shell] : BASH_OR_ZSH;
}

/** For a host that runs `$SHELL` where it can. Without that, it runs PowerShell or Git Bash on Windows. */
export function usersShell({ isWindows, env }: ShellContext): readonly Shell[] {
  const shell = shellOfProgram(env.SHELL);
  if (shell) return [shell];
  return isWindows ? ["bash", "powershell"] : BASH_OR_ZSH;
}
