// Follows what a call fetches from the network, through pipes, variables and files, to tell when it is run.

import type { Interpreter } from "../languages/bash/run/interpreter";
import { descriptorIn } from "../languages/bash/run/redirect";
import type { State } from "../languages/bash/state";
import { type CommandClass, distinctConsequences } from "../model/classes";
import { DOWNLOADED, isDownloaded } from "../model/taint";
import type { CommandAnalysis, Use } from "../model/use";
import { ANY, type Value, value } from "../model/value";
import { formsOf } from "../paths/forms";
import { inside } from "../paths/spelling";
import { isStdin } from "../programs/uses";
import type { FileRecorder } from "./files/recorder";

type Analysis = Pick<CommandAnalysis, "uses" | "consequences" | "role" | "arguments">;

const surelyHasClass = ({ consequences }: Analysis, name: CommandClass): boolean =>
  consequences.some((one) => one.class === name && !one.uncertain);

const fetches = (analysis: Analysis): boolean =>
  surelyHasClass(analysis, "request") ||
  surelyHasClass(analysis, "query") ||
  analysis.uses.some(({ kind }) => kind === "network");

const fileReadBy = (use: Use): Value[] => (use.kind === "file" && use.access !== "write" ? [use.path] : []);

function filesWrittenBy(use: Use): Value[] {
  if (use.kind === "file") return use.access === "read" || use.removes || use.makesFolder ? [] : [use.path];
  if (use.kind === "copy") return [use.destination];
  return use.kind === "link" || use.kind === "unpack" ? [use.path] : [];
}

export class Downloads {
  /** Canonical paths. For a path that is only partly known, such as one in a new temp folder, its text. */
  private readonly saved = new Set<string>();
  private hasDownloaded = false;

  constructor(
    private readonly files: FileRecorder,
    private readonly shell: Interpreter,
  ) {}

  /** Adds the class `untrusted` to a command that runs downloaded text as code, or a downloaded file as a program. */
  classify<Given extends Analysis>(argv: readonly Value[], analysis: Given, state: State): Given {
    if (!this.hasDownloaded || !this.isRunBy(argv, analysis, state)) return analysis;
    const consequences = distinctConsequences([...analysis.consequences, { class: "untrusted" }]);
    return { ...analysis, consequences, role: analysis.role === "wrapper" ? "program" : analysis.role };
  }

  private isRunBy(argv: readonly Value[], analysis: Analysis, state: State): boolean {
    const [name] = argv;
    if (name && (isDownloaded(name.taint) || (name.text.includes("/") && this.holdsDownload(name, state)))) return true;
    const { uses, role } = analysis;
    const code = uses.flatMap((use) => (use.kind === "script" || use.kind === "code" ? [use.code] : []));
    if (code.length > 0) return code.some((text) => isDownloaded(text.taint) || this.isInputFile(text, state));
    if (uses.some((use) => use.kind === "scriptFile" && this.holdsDownload(use.path, state))) return true;
    // An interpreter's program is the first file that it reads, or else its input.
    if (role !== "program" || !surelyHasClass(analysis, "execute")) return false;
    const program = uses.flatMap(fileReadBy)[0] ?? analysis.arguments.operands[0];
    return program && !isStdin(program) ? this.holdsDownload(program, state) : this.isInputDownloaded(state);
  }

  /** Notes where a command's output and files would hold something downloaded. */
  follow(argv: readonly Value[], analysis: Analysis, state: State): void {
    const { uses } = analysis;
    const carriesDownload =
      fetches(analysis) ||
      argv.some(({ taint }) => isDownloaded(taint)) ||
      this.isInputDownloaded(state) ||
      (this.hasDownloaded && uses.flatMap(fileReadBy).some((path) => this.holdsDownload(path, state)));
    if (!carriesDownload) return;
    this.hasDownloaded = true;
    const output = state.descriptors.get("1") ?? {};
    for (const { path, captured } of [output, ...(output.copies ?? [])]) {
      if (path !== undefined) this.saved.add(this.locate(value(path), state));
      else if (captured) this.shell.notePrinted(DOWNLOADED);
    }
    for (const path of uses.flatMap(filesWrittenBy)) this.saved.add(this.locate(path, state));
  }

  private isInputFile({ text }: Value, state: State): boolean {
    return text === ANY && this.isInputDownloaded(state);
  }

  private isInputDownloaded(state: State): boolean {
    const { taint, path } = state.descriptors.get("0") ?? {};
    return isDownloaded(taint) || (path !== undefined && this.wasSaved(value(path), state));
  }

  private holdsDownload(path: Value, state: State): boolean {
    if (isStdin(path)) return this.isInputDownloaded(state);
    const descriptor = state.descriptors.get(descriptorIn(path.text)?.number ?? "");
    return isDownloaded(descriptor?.taint) || this.wasSaved(path, state);
  }

  /** In a folder that a download was unpacked into, a file counts when it was not there before the call. */
  private wasSaved(word: Value, state: State): boolean {
    if (this.saved.size === 0) return false;
    const path = this.locate(word, state);
    if (this.saved.has(path)) return true;
    const { world } = this.files;
    return [...this.saved].some((folder) => inside(folder, path) !== undefined) && world.entry(path) === undefined;
  }

  private locate({ text, known }: Value, state: State): string {
    return (known ? formsOf(text, this.files.pathContext(state)).canonical : undefined) ?? text;
  }
}
