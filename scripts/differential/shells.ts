import type { PosixShell } from "../../src/model/call";

/** A real shell, with the options that it is started with. pdp is told only which shell it is. */
export interface Launch {
  readonly shell: PosixShell;
  readonly options: string;
}

/** The ways in which hosts, and users' own settings, start each shell. Generated lines take them in turn. */
const OPTIONS: Readonly<Record<PosixShell, readonly string[]>> = {
  bash: ["", "", "", "-O extglob"],
  zsh: ["", "", "-o extendedglob", "+o bareglobqual", "+o nomatch"],
};

export const launchesOf = (shell: PosixShell): Launch[] =>
  [...new Set(OPTIONS[shell])].map((options) => ({ shell, options }));

export const launchFor = (shell: PosixShell, index: number): Launch => ({
  shell,
  options: OPTIONS[shell][index % OPTIONS[shell].length] ?? "",
});

export const commandOf = ({ shell, options }: Launch): string => `${shell} ${options}`.trim();
