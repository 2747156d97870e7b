import type { Shell } from "../../src/model/call";

/** A real shell, with the options that it is started with. pdp is told only which shell it is. */
export interface Launch {
  readonly shell: Shell;
  readonly options: string;
}

/** The ways in which hosts, and users' own settings, start each shell. Generated lines take them in turn. */
const OPTIONS: Readonly<Record<Shell, readonly string[]>> = {
  bash: ["", "", "", "-O extglob"],
  zsh: ["", "", "-o extendedglob", "+o bareglobqual", "+o nomatch"],
  powershell: [""],
};

export const launchesOf = (shell: Shell): Launch[] =>
  [...new Set(OPTIONS[shell])].map((options) => ({ shell, options }));

export const launchFor = (shell: Shell, index: number): Launch => ({
  shell,
  options: OPTIONS[shell][index % OPTIONS[shell].length] ?? "",
});

export const commandOf = ({ shell, options }: Launch): string => `${shell} ${options}`.trim();
