import { type Value, value } from "../../model/value";
import { ANY_TEXT } from "./data";
import { Interpreter } from "./interpreter";
import { argumentsFromWords } from "./run/arguments";
import { callBlock, parseCode } from "./run/blocks";
import { inputText, processesOf } from "./run/process";
import { callScript } from "./run/script-files";
import type { PowerShellRuntime, Printed, ProcessState } from "./runtime";
import { definedName } from "./state";
import { several, withTaint } from "./stream";

export interface PowerShellScript {
  readonly code: string;
  /** For a script file, the first is its own name. */
  readonly args?: readonly Value[];
  /** The script file that the code is the whole of. */
  readonly file?: string;
  /** The code is the call's own command line, so its offsets are the call's. */
  readonly isWritten?: boolean;
}

export interface PowerShellEnd {
  readonly printed: Printed;
  /** The folders and the environment that it may end with. */
  readonly processes: readonly ProcessState[];
  /** The functions and aliases that it has defined. */
  readonly commands: readonly string[];
}

/** Runs code as a PowerShell of its own. */
export function runPowerShell(
  script: PowerShellScript,
  process: ProcessState,
  runtime: PowerShellRuntime,
): PowerShellEnd {
  const { code, file } = script;
  const shell = new Interpreter(runtime, process, script.isWritten ? code : undefined);
  const input = withTaint(several(ANY_TEXT), process.descriptors.get("0")?.taint);
  const call = { args: argumentsFromWords(script.args?.slice(file ? 1 : 0) ?? []), input };
  const output = shell.landing(["break", "continue", "throw", "exit"], () =>
    file ? callScript(shell, value(file), code, process, call) : callBlock(shell, parseCode(shell, code), call),
  );
  return {
    printed: { texts: [inputText(output)], taint: output.taint },
    processes: processesOf(shell, { hasEnvironment: true }),
    commands: shell.state.entries().flatMap(([key]) => definedName(key) ?? []),
  };
}
