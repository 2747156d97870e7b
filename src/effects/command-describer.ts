import type { Provenance } from "../languages/bash/runtime";
import type { State } from "../languages/bash/state";
import { isInTask, type RunEffect } from "../model/effect";
import type { CommandAnalysis, CommandContext } from "../model/use";
import { UNKNOWN, type Value } from "../model/value";
import { readCommand } from "../programs";
import { builtinConsequences, builtinUses } from "../programs/builtins";
import { changesCode } from "../programs/environment";
import type { ProgramTable } from "../programs/row";
import { classOfCodeSource, skippedChecks } from "../programs/variable-classes";
import { ShellCommandContext } from "./command-context";
import type { Downloads } from "./downloads";
import { classesInTask } from "./enclosures";
import { Environment } from "./environment";
import { withRespellings } from "./equivalents";
import type { DiskChanges } from "./files/disk-changes";
import type { FileRecorder } from "./files/recorder";
import type { LostWork } from "./lost-work";
import { builtinArguments, programOf, type RunParts, runEffect } from "./run";
import { startedFiles, underEachPath } from "./started-files";

export interface DescribedCommand {
  readonly run: RunEffect;
  readonly reading: CommandAnalysis;
}

/**
 * Makes the run effect of a command: what the program table says of it, with the classes that follow from the rest of
 * the line, such as its variables and what it has downloaded. Recording the effect is left to the caller.
 */
export class CommandDescriber {
  private readonly environment: Environment;

  constructor(
    private readonly files: FileRecorder,
    private readonly programs: ProgramTable,
    private readonly changes: DiskChanges,
    private readonly lostWork: LostWork,
    private readonly downloads: Downloads,
  ) {
    this.environment = Environment.of(files.world);
  }

  /** `given` takes the place of the table's analysis. */
  program(argv: readonly Value[], state: State, given?: CommandAnalysis): DescribedCommand {
    const { settings } = this.environment.relevantVariables(state);
    return this.read(argv, settings, state, this.files.collector.provenance, true, given);
  }

  /** For `printsDeclared`, see `builtinUses`. */
  builtin(
    argv: readonly Value[],
    state: State,
    role: "program" | "wrapper",
    printsDeclared: boolean,
  ): { run: RunEffect; reading: RunParts["reading"] } {
    const { cwd } = state;
    const consequences =
      role === "wrapper" ? [] : builtinConsequences(argv, new ShellCommandContext(this.files, this.changes, state));
    const uses = builtinUses(argv, printsDeclared);
    const described = { plain: argv, arguments: builtinArguments(argv), uses, role, consequences };
    const reading = this.downloads.classify(argv, described, state);
    const run = this.runEffect(
      {
        program: argv[0]?.text ?? "",
        argv,
        reading,
        settings: "",
        variableClasses: [],
        assignments: [],
        equivalents: [],
        asFile: this.asFile(startedFiles(argv, uses), state),
        cwd,
        tail: undefined,
      },
      this.files.collector.provenance,
    );
    return { run, reading };
  }

  contextIn(state: State): CommandContext {
    return new ShellCommandContext(this.files, this.changes, state, this.lostWork);
  }

  private read(
    argv: readonly Value[],
    settings: string,
    state: State,
    provenance: Provenance,
    withEquivalents = true,
    given?: CommandAnalysis,
  ): DescribedCommand {
    const reading = this.downloads.classify(
      argv,
      this.lostWork.classify(given ?? readCommand(argv, this.contextIn(state), this.programs), state),
      state,
    );
    const program = programOf(argv[0] ?? UNKNOWN, this.files.world.platform);
    const tail =
      reading.role === "unlisted"
        ? (index: number) => this.read(argv.slice(index), settings, state, provenance).run
        : undefined;
    const equivalents = (withEquivalents ? reading.equivalents : []).map(
      (words) => this.read(words, settings, state, provenance, false).run,
    );
    const assignments = this.environment.assignments(state);
    const variableClasses = [
      ...this.environment
        .relevantVariables(state)
        .variables.flatMap(([name, text]) =>
          changesCode(name, text) ? classOfCodeSource(name, text, this.files.root.lexical) : [],
        ),
      ...skippedChecks(assignments, program, reading.consequences),
    ];
    const parts = {
      program,
      argv,
      reading,
      settings,
      variableClasses,
      assignments,
      equivalents,
      asFile: this.asFile(startedFiles(argv, reading.uses, reading.script), state),
      cwd: state.cwd,
      tail,
      walkedNames: this.files.world.hasDisk ? () => this.files.names.takenBy(argv) : undefined,
    };
    return { run: withRespellings(this.runEffect(parts, provenance), reading), reading };
  }

  /** See `RunEffect.asFile`. Few policies name a file, so its paths are worked out when a rule first asks. */
  private asFile(started: readonly (readonly Value[])[], state: State): RunEffect["asFile"] {
    if (started.length === 0) return undefined;
    const { files } = this;
    const { provenance } = files.collector;
    const context = files.pathContext(provenance.remote ? { cwd: undefined } : state);
    let runs: readonly RunEffect[] | undefined;
    return () => {
      runs ??= started.flatMap((argv) => underEachPath(this.read(argv, "", state, provenance, false).run, context));
      return runs;
    };
  }

  private runEffect(parts: RunParts, provenance: Provenance): RunEffect {
    const run = runEffect(parts, provenance);
    return isInTask(this.files.collector.enclosure) ? { ...run, consequences: classesInTask(run.consequences) } : run;
  }
}
