import { Interpreter } from "../languages/bash/run/interpreter";
import { merge } from "../languages/bash/run/merge";
import { ending, type Outcomes } from "../languages/bash/run/outcomes";
import { descriptorIn } from "../languages/bash/run/redirect";
import { codeIn } from "../languages/bash/run/script-file";
import type { Disk, Provenance, Runtime, Touch } from "../languages/bash/runtime";
import {
  afterReading,
  childShell,
  inputOf,
  movedTo,
  newShell,
  print,
  type State,
  scalar,
  withDescriptor,
  withFacts,
  withPrinted,
  withVariable,
} from "../languages/bash/state";
import { onlyWorksOnFiles } from "../model/classes";
import type { RunEffect } from "../model/effect";
import type { Access } from "../model/path";
import type {
  CommandAnalysis,
  CommandContext,
  CommandUse,
  ScriptFileUse,
  ScriptTexts,
  ScriptUse,
  TaskUse,
  Use,
} from "../model/use";
import { ANY, derived, hasGap, isNameGap, UNKNOWN, type Value, value } from "../model/value";
import type { World } from "../model/world";
import { formsOf } from "../paths/forms";
import { builtinUseOfWords } from "../programs/builtins";
import { isProxyVariable, variableUses } from "../programs/environment";
import type { ProgramTable } from "../programs/row";
import { scriptTexts } from "../programs/script-files";
import { CommandDescriber, type DescribedCommand } from "./command-describer";
import { dialectOf, shellOfScript } from "./dialects";
import { Downloads } from "./downloads";
import { Enclosures } from "./enclosures";
import { Environment, type RelevantVariables, startUpCode } from "./environment";
import { DiskChanges } from "./files/disk-changes";
import { withSplitWords } from "./files/name-gaps";
import type { FileRecorder } from "./files/recorder";
import { applyToFiles } from "./files/uses";
import { LostWork } from "./lost-work";
import { addRequest, addSocketRequest } from "./network";
import { builtinArguments } from "./run";
import { VariableFlow } from "./variable-flow";

const isComputed = (name: Value, program: string): boolean =>
  !name.known &&
  (hasGap(program) || (name.splits === true && name.text.includes(ANY)) || [...name.text].some(isNameGap));

const mayMoveFolder = ({ kind }: Use): boolean => kind === "copy" || kind === "link";

const powerShell = (): typeof import("./powershell") => require("./powershell");

/** Connects the shell interpreter to the program table: turns each command that the shell would run into effects. */
export class CommandRuntime implements Runtime {
  readonly shell: Interpreter;
  readonly world: World;
  readonly environment: Environment;
  private readonly changes: DiskChanges;
  private readonly describer: CommandDescriber;
  private readonly downloads: Downloads;
  private readonly enclosures: Enclosures;
  private readonly lostWork: LostWork;
  private readonly variableFlow: VariableFlow;

  /** `start` is the folder the call begins in. */
  constructor(
    private readonly files: FileRecorder,
    private readonly start: string,
    programs: ProgramTable,
  ) {
    this.shell = new Interpreter(this);
    this.world = files.world;
    this.environment = Environment.of(files.world);
    this.changes = new DiskChanges(files);
    this.lostWork = new LostWork(files);
    this.downloads = new Downloads(files, this.shell);
    this.describer = new CommandDescriber(files, programs, this.changes, this.lostWork, this.downloads);
    this.enclosures = new Enclosures(files.collector, this.shell);
    this.variableFlow = new VariableFlow(files.collector, this.shell);
  }

  get provenance(): Provenance {
    return this.files.collector.provenance;
  }

  set provenance(provenance: Provenance) {
    this.files.collector.provenance = provenance;
  }

  disks(): readonly Disk[] {
    return this.provenance.remote ? [] : this.files.disks.all;
  }

  needDisk(): void {
    this.files.collector.needsDisk ||= !this.world.hasDisk;
  }

  spend(steps: number): void {
    this.files.collector.spend(steps);
  }

  touch(path: Value, access: Access, state: State, { actor }: Touch): void {
    addSocketRequest(this.files.collector, path, actor);
    applyToFiles({ kind: "file", path, access }, state, actor, this.files, this.changes);
  }

  wrote(path: string, text: string): void {
    this.changes.noteText(value(path), text, { cwd: undefined });
  }

  scriptTexts(path: Value, state: State): ScriptTexts {
    if (this.changes.isTooLargeToRead(path, state))
      this.unresolved("bash", "runs a script that is too large to read", path.text);
    return scriptTexts(path, this.changes.possibleTexts(path, state));
  }

  inScript(
    path: Value,
    text: string,
    state: State,
    work: (code: string) => Outcomes,
    by = this.provenance.outer,
  ): Outcomes | undefined {
    // What the line itself wrote or piped is part of the line.
    const isFromLine = descriptorIn(path.text) !== undefined || this.changes.textsIn(path, state).length > 0;
    return isFromLine || !by ? work(text) : this.enclosures.inScript(path.text, text, by, work);
  }

  unresolved(actor: string, why: string, subject?: string): void {
    const { collector } = this.files;
    collector.unresolved(collector.origin(actor), why, subject);
  }

  gapForNames(names: readonly string[]): string {
    return this.files.names.gapForList(names);
  }

  renamed(gap: string, rewrite: (name: string) => string): string {
    return this.files.names.renamed(gap, rewrite);
  }

  withSplitNames(gap: string): string {
    return this.files.names.rewritten(gap, `split ${gap}`, (name) => withSplitWords([name]).filter(Boolean));
  }

  builtin(argv: readonly Value[], state: State, role: "program" | "wrapper"): RunEffect {
    const printsDeclared = this.shell.dialect.name === "zsh" && !state.shadowed;
    const { run, reading } = this.describer.builtin(argv, state, role, printsDeclared);
    this.files.collector.addRun(run);
    const words = builtinUseOfWords(argv);
    this.variableFlow.followBuiltin(run, words, reading.uses, state);
    if (words === "prints") this.downloads.follow(argv, reading, state);
    return run;
  }

  program(argv: readonly Value[], state: State): Outcomes {
    return this.perform(this.describe(argv, state), state);
  }

  /** A command as the table reads it, or as `given` describes one that the table does not have, such as a cmdlet. */
  describe(argv: readonly Value[], state: State, given?: CommandAnalysis): DescribedCommand {
    return this.describer.program(argv, state, given);
  }

  /** Records the effects of a command. */
  perform({ run, reading }: DescribedCommand, state: State): Outcomes {
    this.spend(4 + 2 * run.equivalents.length);
    const { argv } = run;
    const name = argv[0] ?? UNKNOWN;
    const { variables, settings } = this.environment.relevantVariables(state);
    this.files.collector.addRun(run);
    this.variableFlow.followProgram(run, reading, state);
    this.downloads.follow(argv, reading, state);
    if (isComputed(name, run.program))
      this.unresolved("bash", "runs a command that is computed", name.written ?? name.text);
    if (variables.length > 0 && run.role !== "wrapper") this.applyVariables(variables, state, run);
    if (name.text.includes("/") || settings !== "") this.followIndirectCommand(name, state, run, reading.uses);

    const facts = this.lostWork.follow(reading, state);
    const { moved, outcomes } = this.applyAll(reading.uses, state, run);
    if (!reading.keepsFolderUnchanged) this.writeFolder(moved, run.program);
    const rest = afterReading(state, !reading.readsBytes);
    if (reading.role === "wrapper" && outcomes)
      return outcomes.flatMap((outcome) => ending(withPrinted(rest, outcome.state.printed)));
    const printed = print(rest, reading.prints?.text ?? ANY);
    if (reading.printsOnFailure)
      return [...ending(printed, "success"), ...ending(print(rest, reading.printsOnFailure), "failure")];
    if (facts.length > 0) return [...ending(withFacts(printed, facts), "success"), ...ending(printed, "failure")];
    const hasMoved = reading.uses.some(mayMoveFolder) && this.changes.hasRemovedWorkingFolder(state);
    return hasMoved ? [...ending(printed), ...ending({ ...printed, cwd: undefined })] : ending(printed);
  }

  contextIn(state: State): CommandContext {
    return this.describer.contextIn(state);
  }

  /** Writes a command's output to a file, for a shell that has no descriptors to follow. */
  redirectInto(path: Value, content: Value, state: State, actor: string): void {
    const use = { kind: "file", path, access: "write", content } as const;
    applyToFiles(use, state, actor, this.files, this.changes);
    this.downloads.follow(
      [content],
      { uses: [use], consequences: [], role: "program", arguments: builtinArguments([]) },
      state,
    );
  }

  /** Runs a call's line as PowerShell, and gives the states in which it may end. */
  runPowerShellLine(code: string, state: State): State[] {
    return powerShell().runPowerShellLine(this, this.files, code, state);
  }

  /** The state in a folder that a program or a tool changes to. */
  changeFolder(path: Value, state: State, actor: string): State {
    this.files.touch(path, "read", state, { actor });
    const forms = path.known && !this.provenance.remote ? formsOf(path.text, this.files.pathContext(state)) : undefined;
    return movedTo(state, path.text.includes("..") ? forms?.canonical : forms?.lexical, `${actor} in ${path.text}`);
  }

  /**
   * Applies variables such as `PAGER`. The command that one names is analysed with it unset, to avoid endless
   * recursion.
   */
  private applyVariables(variables: RelevantVariables["variables"], state: State, run: RunEffect): void {
    const detached = withDescriptor(withDescriptor(state, "0", {}), "1", {});
    const without = variables.reduce((current, [key]) => withVariable(current, key, undefined), detached);
    const mayUseProxy = !onlyWorksOnFiles(run.consequences);
    for (const [key, word] of variables)
      if (mayUseProxy || !isProxyVariable(key)) this.applyAll(variableUses(key, word), without, run);
  }

  /** A command word may be a link to another program, or a copy of one, or a tool's file that the line wrote. */
  private followIndirectCommand(name: Value, state: State, run: RunEffect, uses: readonly Use[]): void {
    const isFollowed = uses.some((use) => use.kind === "scriptFile" && use.isProgram);
    for (const code of name.text.includes("/") && !isFollowed ? this.changes.textsIn(name, state) : []) {
      const shell = shellOfScript(code);
      if (shell) this.nested({ kind: "script", code: value(code), args: run.argv, shell }, state, run);
    }
    for (const original of this.changes.originalsOf(name, state)) {
      this.nested(
        { kind: "command", argv: [derived(name, original), ...run.argv.slice(1)], covered: true },
        state,
        run,
      );
    }
  }

  /**
   * A command that may change its working folder's contents counts as writing that folder, unless it is the project
   * folder in which the call began.
   */
  private writeFolder(state: State, actor: string): void {
    const { files, start } = this;
    const isInProject =
      state.cwd === start && (start === files.root.lexical || !formsOf(start, files.pathContext(state)).outside);
    if (!isInProject) files.touch(value(state.cwd ?? "."), "write", state, { actor });
  }

  /** `moved` is the state after any change of folder; `outcomes` hold what nested commands printed. */
  private applyAll(
    uses: readonly Use[],
    state: State,
    run: RunEffect,
  ): { moved: State; outcomes: Outcomes | undefined } {
    let moved = state;
    let outcomes: Outcomes | undefined;
    if (uses.length === 0) return { moved, outcomes };
    for (const use of uses) {
      if (use.kind === "class" || use.kind === "variable" || use.kind === "credential") continue;
      if (use.kind === "loss" || use.kind === "repository") continue;
      if (use.kind === "network") addRequest(this.files.collector, use, run);
      else if (use.kind === "folder") moved = this.changeFolder(use.path, moved, run.program);
      else if (use.kind === "scriptFile") this.scriptFile(use, moved, run);
      else if (use.kind === "task") this.task(use, moved, run);
      else if (use.kind !== "command" && use.kind !== "script")
        this.enclosures.attempt(() => applyToFiles(use, moved, run.program, this.files, this.changes));
      else {
        const printed = (outcomes ?? ending(moved)).map((outcome) => outcome.state.printed);
        outcomes = merge(printed.flatMap((text) => this.nested(use, withPrinted(moved, text), run)));
      }
    }
    // Removals are noted last, so that `mv` still finds the source that it copies.
    for (const use of uses) if (use.kind === "file" && use.removes) this.changes.noteRemoval(use.path, moved);
    return { moved, outcomes };
  }

  /** The steps of a task are independent, so one that meets a limit does not hide the next. */
  private task(task: TaskUse, state: State, run: RunEffect): void {
    this.enclosures.inTask(task, run, state.cwd, () => {
      let moved = withDescriptor(state, "1", {});
      for (const use of task.uses)
        moved = this.enclosures.attempt(() => this.applyAll([use], moved, run).moved) ?? moved;
    });
  }

  private scriptFile(
    { path, args, shell: given, options, isProgram }: ScriptFileUse,
    state: State,
    run: RunEffect,
  ): void {
    if (!isProgram) this.touch(path, "read", state, run);
    for (const text of codeIn(this.shell, path, state).texts) {
      const shell = isProgram ? shellOfScript(text) : given;
      const how = { args: [path, ...args], shell, options, via: run.plain, file: path.text };
      if (shell || !isProgram)
        this.inScript(
          path,
          text,
          state,
          (code) => this.nested({ kind: "script", code: value(code), ...how }, state, run),
          run,
        );
    }
  }

  private nested(use: CommandUse | ScriptUse, outside: State, outer: RunEffect): Outcomes {
    const { shell, provenance } = this;
    this.spend(use.kind === "command" ? 1 + use.argv.length : 10);
    let state = use.remote ? { ...newShell(undefined, []), descriptors: outside.descriptors } : outside;
    if (use.dropsVariables) state = this.environment.withInheritanceDropped(state);
    for (const [name, { text, taint }] of use.environment ?? [])
      state = withVariable(state, name, { ...scalar(text, "x"), taint });
    if (use.stdin) state = withDescriptor(state, "0", use.stdin.text === "" ? {} : { input: use.stdin.text });
    const changes = {
      outer,
      remote: provenance.remote || use.remote === true,
      covered: use.covered ?? (provenance.covered && outer.role === "wrapper"),
      span: use.kind === "script" ? use.code.span : undefined,
    };
    const run = (): Outcomes => {
      if (use.kind === "script") return this.script(use, state);
      return use.argv.length > 0 ? this.program(use.argv, state) : ending(state);
    };
    return shell.via(use.via ?? outer.program, run, changes);
  }

  private script({ code, args, shell, inUsersShell, options, file }: ScriptUse, parent: State): Outcomes {
    const started = childShell(parent);
    const state = args?.length ? { ...started, parameters: args } : started;
    const variable = startUpCode(started);
    if (variable) this.unresolved("bash", "starts with code from its environment", variable);

    const isInput = code.text === inputOf(parent);
    const start = isInput ? withDescriptor(state, "0", {}) : state;
    const shells = inUsersShell ? (["bash", "zsh"] as const) : [shell];
    const outcomes = shells.flatMap((each) =>
      each === "powershell"
        ? powerShell().runPowerShellScript(this, this.files, { code: code.text, args, file }, start)
        : this.shell.runShell(code.text, start, dialectOf(each), options, file),
    );
    if (outcomes.length === 0) return ending(print(parent, ANY));
    return outcomes.flatMap((outcome) => ending(withPrinted(parent, outcome.state.printed)));
  }
}
