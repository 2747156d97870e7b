import type { State } from "../languages/bash/state";
import type { Call, Shell } from "../model/call";
import { type Consequence, distinctConsequences } from "../model/classes";
import type { Effect } from "../model/effect";
import { FRESH_SHELL, joinLastingShells, type LastingShell } from "../model/lasting-shell";
import { LIMITS, LimitExceeded } from "../model/limits";
import type { Path, Root } from "../model/path";
import type { ShellTool } from "../model/policy";
import { foreign, value } from "../model/value";
import type { Verdict } from "../model/verdict";
import type { World } from "../model/world";
import { absolute } from "../paths/root";
import { expandHome, nameOf } from "../paths/spelling";
import { isSystemProgram } from "../paths/system-program";
import type { ProgramTable } from "../programs/row";
import { asString, asStrings } from "../util/json";
import { EffectCollector } from "./collector";
import { CommandRuntime } from "./commands";
import { dialectOf } from "./dialects";
import { FileRecorder } from "./files/recorder";
import { leftBehind, startsOf, stateAt } from "./lasting-shell";
import { ToolRecorder } from "./tools/recorder";

const BUILT_IN_TOOLS = /^(?:bash|read|write|edit|grep|find|ls|apply_patch|mcp|webfetch|skill|task)$/;
const BASH: ShellTool = { commandArgument: "command", workdirArgument: "workdir" };

/** Any other file of that name may be a program that only looks like it. */
const isPowerShell = (program: string): boolean =>
  /^(?:pwsh|powershell)(?:\.exe)?$/i.test(isSystemProgram(program) ? program.replace(/^.*[\\/]/, "") : program);

/** The shells as which a line is read. One that the input names takes the place of the call's. */
function shellsFor(call: Call, named: string | undefined): readonly Shell[] {
  if (!named) return call.shells?.length ? call.shells : ["bash"];
  if (isPowerShell(named)) return ["powershell"];
  return [/^zsh(?:\.exe)?$/.test(nameOf(named)) ? "zsh" : "bash"];
}

/** Runs the line that a tool's input carries, and gives the states in which the shell may end. */
function runLine(
  input: Call["input"],
  { commandArgument, workdirArgument }: ShellTool,
  shell: Shell,
  commands: CommandRuntime,
  first: State,
): State[] {
  const { world } = commands;
  const workdir = workdirArgument === undefined ? undefined : asString(input[workdirArgument]);
  const folder = workdir ? value(foreign(expandHome(workdir, absolute(world.home, world)))) : undefined;
  const state = folder ? commands.changeFolder(folder, first, "the shell") : first;

  const command = input[commandArgument];
  const words = asStrings(command).map(foreign);
  const language = asString(input.shell);
  if (language && shell !== "powershell" && !/^(?:ba|da|k|z)?sh(?:\.exe)?$/.test(nameOf(language)))
    commands.unresolved(language, "is not a language that pdp reads");
  if (words.length === 0) commands.unresolved("bash", "is given no command");
  if (words.some((word) => word.includes("\0"))) throw new LimitExceeded("holds a NUL byte");
  if (words.some((word) => word.length > LIMITS.inputBytes)) throw new LimitExceeded("is longer than 32 MiB");
  if (typeof command !== "string") {
    if (words.length > 0) commands.program(words.map(value), state);
  } else if (shell === "powershell") return commands.runPowerShellLine(words[0] ?? "", state);
  else return commands.shell.runShell(words[0] ?? "", state, dialectOf(shell)).map((outcome) => outcome.state);
  return [state];
}

const LEAVES_SANDBOX: Consequence = { class: "bypass", says: "runs outside the host's sandbox" };

/** Each command of a call that leaves the host's sandbox skips that check. */
function outsideSandbox(effect: Effect): Effect {
  if (effect.kind !== "run" || effect.role === "wrapper" || effect.remote || effect.covered || effect.enclosure)
    return effect;
  return { ...effect, consequences: distinctConsequences([...effect.consequences, LEAVES_SANDBOX]) };
}

/** What the analysis takes from the policy. */
export interface AnalysisOptions {
  /** The ways in which the policy says that this tool carries a command. */
  readonly shellTools: readonly ShellTool[];
  readonly programs: ProgramTable;
  /** Whether pdp may read a file itself, such as a script that the call runs. */
  readonly mayLookInto: (path: Path) => boolean;
}

/** What a call would do. */
export function effectsOf(
  call: Call,
  { shellTools, programs, mayLookInto }: AnalysisOptions,
  world: World,
  root: Root,
): Pick<Verdict, "effects" | "needsDisk" | "lastingShell"> {
  const collector = new EffectCollector();
  const files = new FileRecorder(collector, world, root);
  const cwd = absolute(call.cwd, world);
  const sent = call.sent?.input ?? call.input;
  const matchingShellTools = shellTools.filter(({ commandArgument }) => asStrings(sent[commandArgument]).length > 0);
  const shellsAfter: LastingShell[] = [];
  const read = (input: Call["input"], tool: ShellTool): void => {
    for (const shell of shellsFor(call, asString(input.shell))) {
      for (const start of startsOf(call.lastingShell ?? FRESH_SHELL, cwd)) {
        // The readings are alternatives, so each starts from the disk as it is, with the whole budget of steps.
        collector.restartSteps();
        const commands = new CommandRuntime(
          new FileRecorder(collector, world, root, mayLookInto),
          start.folder ?? cwd,
          programs,
        );
        const first = stateAt(start, commands.environment.firstState(cwd));
        const ends = runLine(input, tool, shell, commands, first);
        if (call.lastingShell) shellsAfter.push(...ends.map((end) => leftBehind(commands, shell, first, end)));
      }
    }
  };
  try {
    if (call.tool === "bash") read(call.input, BASH);
    for (const shellTool of matchingShellTools) read(sent, shellTool);
    const name = call.sent?.tool ?? call.tool;
    const isShell = call.tool === "bash" || (matchingShellTools.length > 0 && !BUILT_IN_TOOLS.test(call.tool));
    if (!isShell) new ToolRecorder(call, files, { cwd }).apply();
    else if (name.toLowerCase() !== "bash") new ToolRecorder(call, files, { cwd }).named("bash", [name]);
  } catch (error) {
    if (error instanceof LimitExceeded) collector.limit(error.message);
    // The stack ran out, or a text grew past what a string can hold.
    else if (error instanceof RangeError) collector.limit("is too large or too deep to follow");
    else throw error;
  }
  return {
    effects: call.leavesSandbox ? collector.effects.map(outsideSandbox) : collector.effects,
    needsDisk: collector.needsDisk,
    lastingShell: shellsAfter.length > 0 ? joinLastingShells(shellsAfter) : undefined,
  };
}
