// Connects the PowerShell reader to the rest of the analysis. It is loaded only when a call needs it.
import { ending, type Outcomes } from "../languages/bash/run/outcomes";
import type { Disk } from "../languages/bash/runtime";
import { capturing, isCaptured, print, type State } from "../languages/bash/state";
import { type PowerShellEnd, type PowerShellScript, runPowerShell } from "../languages/powershell";
import { asUnlistedCmdlet } from "../languages/powershell/cmdlets/unlisted";
import type { CodePlace, PowerShellRuntime, Printed } from "../languages/powershell/runtime";
import type { RunEffect } from "../model/effect";
import { type Taint, variablesIn } from "../model/taint";
import type { CommandAnalysis, CommandContext, ScriptTexts } from "../model/use";
import { foreign, type Value, value } from "../model/value";
import type { World } from "../model/world";
import { formsOf } from "../paths/forms";
import type { CommandRuntime } from "./commands";
import type { FileRecorder } from "./files/recorder";

const ACTOR = "PowerShell";

class PowerShellHost implements PowerShellRuntime {
  readonly world: World;

  constructor(
    private readonly commands: CommandRuntime,
    private readonly files: FileRecorder,
  ) {
    this.world = files.world;
  }

  spend(steps: number): void {
    this.commands.spend(steps);
  }

  via<Result>(step: string, work: () => Result): Result {
    return this.commands.shell.via(step, work);
  }

  at<Result>({ span, file, offset }: CodePlace, work: () => Result): Result {
    return this.commands.shell.withProvenance({ span, via: file?.locate(this.commands.provenance.via, offset) }, work);
  }

  unresolved(why: string, subject?: string): void {
    this.commands.unresolved(ACTOR, why, subject);
  }

  run(argv: readonly Value[], process: State): Printed {
    const state = capturing(process);
    const command = this.commands.describe(argv, state);
    const cmdlet = asUnlistedCmdlet(argv[0]?.text ?? "", command.reading);
    return cmdlet
      ? this.runDescribed(argv, process, cmdlet)
      : this.commands.shell.outputOf(() => this.commands.perform(command, state));
  }

  runDescribed(argv: readonly Value[], process: State, analysis: CommandAnalysis): Printed & { run: RunEffect } {
    const state = capturing(process);
    const command = this.commands.describe(argv, state, analysis);
    return { ...this.commands.shell.outputOf(() => this.commands.perform(command, state)), run: command.run };
  }

  write(path: Value, process: State, content: Value): void {
    this.commands.redirectInto(path, content, process, ACTOR);
    this.show(content.taint);
  }

  show(taint: Taint | undefined): void {
    for (const name of variablesIn(taint)) this.files.collector.addVariable(value(name), ACTOR);
  }

  contextIn(process: State): CommandContext {
    return this.commands.contextIn(process);
  }

  disks(): readonly Disk[] {
    this.commands.needDisk();
    return this.commands.disks();
  }

  isFolder(path: string, process: State): boolean {
    const disks = this.commands.disks();
    return (
      disks.length > 0 && disks.every((disk) => formsOf(path, this.files.pathContext(process, disk)).kind === "folder")
    );
  }

  scriptTexts(path: Value, process: State): ScriptTexts {
    return this.commands.scriptTexts(path, process);
  }

  inScript<Result>(path: Value, code: string, process: State, by: RunEffect, work: () => Result): Result | undefined {
    let result: Result | undefined;
    // PowerShell reads Windows line ends as they are meant, so there is no second reading.
    const walk = (): Outcomes => {
      result = work();
      return [];
    };
    this.commands.inScript(path, code.replaceAll("\r\n", "\n"), process, walk, by);
    return result;
  }

  namesOf(text: string): readonly string[] {
    return this.files.names.expansionsOf(text);
  }

  rewriteNames(gap: string, key: string, rewrite: (name: string) => readonly string[]): string {
    return this.files.names.rewritten(gap, key, (name) => {
      this.spend(0.2);
      return rewrite(name).map(foreign);
    });
  }

  gapForNames(names: readonly string[]): string {
    return this.commands.gapForNames(names);
  }
}

/** Runs PowerShell code whose output is shown, unless the line that started it captures that. */
function run(commands: CommandRuntime, files: FileRecorder, script: PowerShellScript, state: State): PowerShellEnd {
  const host = new PowerShellHost(commands, files);
  const end = runPowerShell(script, state, host);
  const { taint } = end.printed;
  const output = state.descriptors.get("1");
  if (taint && isCaptured(state) && output?.path === undefined) commands.shell.notePrinted(taint);
  else if (!output?.discards) host.show(taint);
  return end;
}

/** Runs a call's own command line, and gives the states in which it may end. What it has defined counts as aliases. */
export function runPowerShellLine(commands: CommandRuntime, files: FileRecorder, code: string, state: State): State[] {
  const end = run(commands, files, { code, isWritten: true }, state);
  return end.processes.map((process) => ({
    ...process,
    aliases: end.commands.reduce((aliases, name) => aliases.with(name, ""), process.aliases),
  }));
}

/** Runs the code that `pwsh` is given. */
export function runPowerShellScript(
  commands: CommandRuntime,
  files: FileRecorder,
  script: PowerShellScript,
  state: State,
): Outcomes {
  return run(commands, files, script, state).printed.texts.flatMap((text) => ending(print(state, text)));
}
