import type { RunEffect } from "../model/effect";
import type { Access } from "../model/path";
import type { CommandUse, Reading, ScriptUse, Surroundings, Use } from "../model/use";
import { ANY, derived, hasGap, isNameGap, UNKNOWN, type Value, value } from "../model/value";
import type { World } from "../model/world";
import { canonical } from "../paths/canonical";
import { formsOf } from "../paths/forms";
import { absolute } from "../paths/root";
import { child, inside, parentOf } from "../paths/spelling";
import { readCommand } from "../programs";
import { changesCode, variableUses } from "../programs/environment";
import { movedTo } from "../shell/builtins/folders";
import { codeIn } from "../shell/builtins/runners";
import { ending, Interpreter, type Outcomes } from "../shell/interpreter";
import type { Disk, Machine, Touch, Trail } from "../shell/machine";
import { merge } from "../shell/merge";
import {
  afterReading,
  childShell,
  inputOf,
  newShell,
  print,
  type State,
  scalar,
  textOf,
  type Variable,
  withDescriptor,
  withOption,
  withoutVariables,
  withVariable,
} from "../shell/state";
import { Changes } from "./changes";
import type { Files } from "./files";
import { findMentions, guessFile } from "./guess";
import { filesInPatch } from "./patch";
import { programOf, runEffect } from "./run";

const BOTH: readonly Access[] = ["read", "write"];
const accessesOf = (access: Access | "both" | undefined): readonly Access[] =>
  access === "read" || access === "write" ? [access] : BOTH;
const NO_ARGUMENTS = { options: [], operands: [], openOptions: false };
const OTHER_INTERPRETER = /^#!(?!.*\b(?:ba|da|k|z)?sh\b)/;

const wordOf = ({ elements, rest }: Variable): Value | undefined => {
  const text = elements[0]?.[1] ?? rest;
  return text === undefined ? undefined : value(text);
};

/** In every shell, and read by no program. Most lines set no others, and so never compile the tests below. */
const SHELL_STATE = new Set(["PWD", "OLDPWD", "IFS", "CDPATH", "GLOBIGNORE", "TMPDIR"]);

function affectsPrograms(name: string, variable: Variable): boolean {
  if (SHELL_STATE.has(name)) return false;
  const word = wordOf(variable);
  return word !== undefined && (changesCode(name, word) || variableUses(name, word).length > 0);
}

/** Runs the shell's commands by the program table. */
export class Commands implements Machine {
  readonly shell: Interpreter = new Interpreter(this);
  readonly world: World;
  private readonly changes: Changes;
  /** `$HOME` as inherited, which changes nothing. */
  private readonly home: Variable;
  private readonly watched = new WeakMap<object, [string, Variable][]>();

  /** `start` is the folder the call begins in. */
  constructor(
    private readonly files: Files,
    private readonly start: string,
  ) {
    this.world = files.world;
    this.changes = new Changes(files);
    this.home = scalar(absolute(this.world.home, this.world), "x");
  }

  get trail(): Trail {
    return this.files.ledger.trail;
  }

  set trail(trail: Trail) {
    this.files.ledger.trail = trail;
  }

  firstState(): State {
    const { world } = this;
    const tmpdir = world.tmpdir === undefined ? { flags: "x", elements: [] } : scalar(world.tmpdir, "x");
    return newShell(this.start, [
      ["HOME", this.home],
      ["TMPDIR", tmpdir],
    ]);
  }

  disks(): readonly Disk[] {
    return this.trail.remote ? [] : this.files.disks.all;
  }

  needDisk(): void {
    this.files.ledger.needsDisk ||= !this.world.hasDisk;
  }

  spend(steps: number): void {
    this.files.ledger.spend(steps);
  }

  touch(path: Value, access: Access, state: State, { actor, entry }: Touch): void {
    this.files.touch(path, access, state, { actor, entry });
    if (access === "write") this.changes.wrote(path, state, actor, false);
  }

  wrote(path: string, text: string): void {
    this.changes.wroteText(value(path), text);
  }

  written(path: Value, state: State): readonly string[] {
    return this.changes.textsIn(path, state);
  }

  unresolved(actor: string, why: string, subject?: string): void {
    const { ledger } = this.files;
    ledger.unresolved(ledger.origin(actor), why, subject);
  }

  renamed(gap: string, rewrite: (name: string) => string): string {
    return this.files.names.renamed(gap, rewrite);
  }

  builtin(argv: readonly Value[], state: State, role: "program" | "wrapper"): RunEffect {
    const reading = { plain: argv, arguments: builtinArguments(argv), uses: [], role };
    return this.record(
      runEffect(
        { argv, reading, settings: [], cwd: state.cwd },
        this.files.ledger.origin(argv[0]?.text ?? ""),
        this.trail,
      ),
    );
  }

  program(argv: readonly Value[], state: State): Outcomes {
    const [name = UNKNOWN] = argv;
    const actor = programOf(name, this.world.platform);
    const variables = state.variables
      .select((key, variable) => variable !== this.home && affectsPrograms(key, variable), this.watched)
      .map(([key, variable]) => [key, wordOf(variable) ?? UNKNOWN] as const);
    const settings = variables
      .filter(([key, word]) => changesCode(key, word))
      .map(([key, { text }]) => `${key}=${text}`);
    const reading = readCommand(argv, this.surroundings(state));
    const run = this.record(this.runOf(argv, reading, settings, state));
    if (hasGap(actor) || (name.splits && name.text.includes(ANY)) || [...name.text].some(isNameGap)) {
      this.unresolved("bash", "runs a command that is computed", name.written ?? name.text);
    }

    if (variables.length > 0 && run.role !== "wrapper") {
      const without = variables.reduce(
        (current, [key]) => withVariable(current, key, undefined),
        withDescriptor(state, "1", {}),
      );
      for (const [key, word] of variables)
        this.applyAll(variableUses(key, word), withDescriptor(without, "0", {}), run);
    }
    if (name.text.includes("/")) {
      const scripts = this.written(name, state).filter((code) => !OTHER_INTERPRETER.test(code));
      for (const code of scripts) this.apply({ kind: "script", code: value(code), args: argv }, state, run);
    }
    for (const original of this.changes.originalsOf(name, state)) {
      this.nested({ kind: "command", argv: [derived(name, original), ...argv.slice(1)], covered: true }, state, run);
    }
    const { site, outcomes } = this.applyAll(reading.uses, state, run);
    if (!reading.leavesFolder) this.writeFolder(site, actor);

    const rest = afterReading(
      state,
      actor !== "dd" && !(actor === "head" && argv.some(({ text }) => /^-\w*c|^--b/.test(text))),
    );
    if (reading.role === "wrapper" && outcomes)
      return outcomes.map((outcome) => ({ state: { ...rest, printed: outcome.state.printed }, status: "either" }));
    const printed = print(rest, reading.prints?.text ?? ANY);
    const hasMoved = reading.uses.some(({ kind }) => kind === "copy") && this.changes.hasLost(state);
    return hasMoved ? [...ending(printed), ...ending({ ...printed, cwd: undefined })] : ending(printed);
  }

  /** The state in a folder that a program or a tool changes to. */
  changeFolder(path: Value, state: State, actor: string): State {
    this.files.touch(path, "read", state, { actor });
    const { lexical, canonical: real } =
      path.known && !this.trail.remote
        ? formsOf(path.text, this.files.place(state))
        : { lexical: undefined, canonical: undefined };
    return movedTo(state, path.text.includes("..") ? real : lexical, `${actor} in ${path.text}`);
  }

  private runOf(argv: readonly Value[], reading: Reading, settings: readonly string[], state: State): RunEffect {
    const { trail } = this;
    const make = (words: readonly Value[], read: Reading, tail?: RunEffect["tail"]): RunEffect => {
      const origin = { actor: programOf(words[0] ?? UNKNOWN, this.world.platform), via: trail.via, span: trail.span };
      return runEffect({ argv: words, reading: read, settings, cwd: state.cwd, tail }, origin, trail);
    };
    const tail = (index: number): RunEffect =>
      make(argv.slice(index), readCommand(argv.slice(index), this.surroundings(state)));
    return make(argv, reading, reading.role === "unlisted" ? tail : undefined);
  }

  private record(run: RunEffect): RunEffect {
    const { role, remote, covered, outer, argv, plain, files } = run;
    const words = argv.map(({ text, written, splits }) => `${text}\0${written}\0${splits}`).join("\0");
    this.files.ledger.add(
      `run ${role} ${remote} ${covered} ${plain}\0${words}\0${[...files.values()]}\0${outer?.plain}`,
      run,
    );
    return run;
  }

  private surroundings(state: State): Surroundings {
    const { files, world } = this;
    const { cwd } = state;
    const input = state.descriptors.get("0");
    return {
      stdin: value(inputOf(state)),
      piped: input?.input !== undefined || input?.path !== undefined,
      cwd: value(cwd ?? ANY),
      home: absolute(world.home, world),
      temp: textOf(state, "TMPDIR") || "/tmp",
      repository() {
        let folder = cwd === undefined || files.ledger.trail.remote ? undefined : canonical(cwd, world);
        if (!world.hasDisk && inside(files.root.canonical, folder ?? "")) return value(files.root.canonical);
        for (; folder !== undefined && folder !== parentOf(folder); folder = parentOf(folder)) {
          if (world.entry(child(folder, ".git"))) return value(folder);
        }
        return UNKNOWN;
      },
      resolved(path) {
        const [real, ...others] = new Set(
          files.disks.distinct.map((disk) => formsOf(path, files.place(state, disk)).canonical),
        );
        return real === undefined || others.length > 0 || files.ledger.trail.remote ? UNKNOWN : value(real);
      },
      nameFrom: (set) => files.nameFrom(set, state),
    };
  }

  /** A command that may write where it runs writes to that folder, unless the project is where the call began. */
  private writeFolder(state: State, actor: string): void {
    const { cwd } = state;
    if (cwd === this.start && (cwd === this.files.root.lexical || !formsOf(cwd, this.files.place(state)).outside))
      return;
    this.files.touch(value(cwd ?? "."), "write", state, { actor });
  }

  /** `site` is the state after any change of folder; `outcomes` hold what nested commands printed. */
  private applyAll(
    uses: readonly Use[],
    state: State,
    run: RunEffect,
  ): { site: State; outcomes: Outcomes | undefined } {
    let site = state;
    let outcomes: Outcomes | undefined;
    for (const use of uses) {
      if (use.kind === "folder") site = this.changeFolder(use.path, site, run.program);
      else if (use.kind !== "command" && use.kind !== "script") this.apply(use, site, run);
      else
        outcomes = merge(
          (outcomes ?? ending(site)).flatMap(({ state: { printed } }) => this.nested(use, { ...site, printed }, run)),
        );
    }
    // Last, so that `mv` is still seen to copy what it removes.
    for (const use of uses)
      if (use.kind === "file" && use.removes) this.changes.wrote(use.path, site, run.program, true);
    return { site, outcomes };
  }

  private apply(use: Exclude<Use, { kind: "folder" }>, state: State, run: RunEffect): void {
    const { files, changes } = this;
    const actor = run.program;
    switch (use.kind) {
      case "file":
        for (const access of accessesOf(use.access))
          files.touch(use.path, access, state, { actor, walk: use.walk, entry: use.removes ? "removed" : undefined });
        if (use.access !== "read" && !use.removes) changes.wrote(use.path, state, actor, false);
        if (use.access === "both" && !use.removes && !use.walk) changes.edited(use.path, state);
        if (actor === "tee")
          changes.wroteText(
            derived(use.path, formsOf(use.path.text, files.place(state)).canonical ?? ANY),
            inputOf(state),
          );
        break;
      case "copy":
        changes.copy(use, state, actor);
        break;
      case "link":
        changes.link(use, state, actor);
        break;
      case "guess":
        guessFile(files, use.word, accessesOf(use.access), state, actor);
        break;
      case "code":
        findMentions(files, use.code, state, actor);
        break;
      case "patch":
        for (const { path } of use.patch.known
          ? filesInPatch(use.patch.text)
          : [...filesInPatch(use.patch.text), { path: ANY }]) {
          this.touch(derived(use.patch, path), "write", state, { actor });
        }
        break;
      case "scriptFile":
        files.touch(use.path, "read", state, { actor });
        for (const code of codeIn(this.shell, use.path, state))
          this.nested({ kind: "script", code: value(code), args: [use.path, ...use.args] }, state, run);
        break;
      case "unresolved":
        if (!use.access || !this.trail.remote)
          files.ledger.unresolved(files.ledger.origin(actor), use.why, "", use.access);
        break;
      default:
        this.nested(use, state, run);
    }
  }

  private nested(use: CommandUse | ScriptUse, outside: State, outer: RunEffect): Outcomes {
    const { shell, trail } = this;
    let state = use.remote ? { ...newShell(undefined, []), descriptors: outside.descriptors } : outside;
    if (use.dropsVariables)
      state = withoutVariables(state, (name, variable) => variable !== this.home && affectsPrograms(name, variable));
    for (const [name, { text }] of use.environment ?? []) state = withVariable(state, name, scalar(text, "x"));
    if (use.stdin) state = withDescriptor(state, "0", use.stdin.text === "" ? {} : { input: use.stdin.text });
    const changes = {
      outer,
      remote: trail.remote || use.remote === true,
      covered: use.covered ?? (trail.covered && outer.role === "wrapper"),
    };
    return shell.via(use.via ?? outer.program, () => {
      this.trail = { ...this.trail, ...changes };
      if (use.kind === "command") return use.argv.length > 0 ? this.program(use.argv, state) : ending(state);
      return this.script(use, state);
    });
  }

  private script({ code, args, options = [] }: ScriptUse, parent: State): Outcomes {
    const started = options.reduce((state, option) => withOption(state, option, true), childShell(parent));
    const state = args?.length ? { ...started, parameters: args } : started;
    for (const [name, variable] of started.variables.entries()) {
      const isCode =
        name.startsWith("BASH_FUNC_") || (name === "BASH_ENV" && /[$`\ufdd0]/.test(wordOf(variable)?.text ?? ""));
      if (isCode || (/^(?:BASH|SHELL)OPTS$/.test(name) && wordOf(variable)?.text.match(/keyword|xtrace|compat/)))
        this.unresolved("bash", "starts with code from its environment", name);
    }
    const input = parent.descriptors.get("0");
    const isInput = code.text === inputOf(parent);
    // `bash <file` runs a script file, which its rule covers.
    const texts = isInput && input?.path !== undefined ? this.written(value(input.path), parent) : [code.text];
    this.trail = { ...this.trail, span: code.span ?? this.trail.span };
    const outcomes = texts.flatMap((text) =>
      this.shell.runShell(text, isInput ? withDescriptor(state, "0", {}) : state),
    );
    return outcomes.length > 0
      ? outcomes.map((outcome) => ({ ...outcome, state: { ...parent, printed: outcome.state.printed } }))
      : ending(print(parent, ANY));
  }
}

/** Builtins take their flags first, and have no long ones. */
function builtinArguments(argv: readonly Value[]): Reading["arguments"] {
  if (argv.length === 1) return NO_ARGUMENTS;
  const first = argv.findIndex(({ text }, index) => index > 0 && !/^-\w+$/.test(text));
  const flags = argv.slice(1, first < 0 ? undefined : first);
  const options = flags
    .flatMap(({ text }) => [text, ...[...text.slice(1)].map((letter) => `-${letter}`)])
    .map((spelling) => ({ spellings: [spelling] }));
  return { options, operands: first < 0 ? [] : argv.slice(first), openOptions: argv[first]?.text[0] === ANY };
}
