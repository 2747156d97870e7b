import { inputOf, isCaptured, type State, textOf } from "../languages/bash/state";
import type { CommandContext } from "../model/use";
import { ANY, derived, foreign, UNKNOWN, type Value, value } from "../model/value";
import type { FileSet } from "../model/walk";
import { canonical } from "../paths/canonical";
import { checkoutOf } from "../paths/checkouts";
import { formsOf } from "../paths/forms";
import { absolute } from "../paths/root";
import { inside } from "../paths/spelling";
import type { DiskChanges } from "./files/disk-changes";
import type { FileRecorder } from "./files/recorder";
import type { LostWork } from "./lost-work";

const MOST_NAMES = 1000;

/**
 * What the program table may ask about one state of the shell. Few rows ask anything, so nothing is worked out ahead.
 */
export class ShellCommandContext implements CommandContext {
  constructor(
    private readonly files: FileRecorder,
    private readonly changes: DiskChanges,
    private readonly state: State,
    private readonly lostWork?: LostWork,
  ) {}

  get stdin(): Value {
    const input = value(inputOf(this.state));
    const taint = this.state.descriptors.get("0")?.taint;
    return taint ? { ...input, taint } : input;
  }

  get piped(): boolean {
    const descriptor = this.state.descriptors.get("0");
    return descriptor?.input !== undefined || descriptor?.path !== undefined;
  }

  get stdinFile(): Value | undefined {
    const { path, input } = this.state.descriptors.get("0") ?? {};
    return path === undefined || input !== undefined ? undefined : value(path);
  }

  get captured(): boolean {
    return isCaptured(this.state) || this.state.descriptors.get("0")?.taint !== undefined;
  }

  get cwd(): Value {
    return value(this.state.cwd ?? ANY);
  }

  get home(): string {
    return absolute(this.files.world.home, this.files.world);
  }

  get temp(): string {
    return textOf(this.state, "TMPDIR") || "/tmp";
  }

  repository(): Value {
    const { world, root, collector } = this.files;
    const { cwd } = this.state;
    const folder = cwd === undefined || collector.provenance.remote ? undefined : canonical(cwd, world);
    if (!world.hasDisk && inside(root.canonical, folder ?? "")) return value(root.canonical);
    const top = folder === undefined ? undefined : checkoutOf(folder, world);
    return top === undefined ? UNKNOWN : value(top);
  }

  exists(path: string): boolean {
    return (
      !this.files.collector.provenance.remote && formsOf(path, this.files.pathContext(this.state)).kind !== "missing"
    );
  }

  possibleTexts(path: Value): Value[] {
    return this.changes.possibleTexts(path, this.state).map((text) => derived(path, text));
  }

  branches(folder: Value | undefined): readonly Value[] {
    return this.lostWork?.branchesIn(folder, this.state) ?? [UNKNOWN];
  }

  namesIn(folder: string, kind: "file" | "folder"): string[] {
    const { files, state } = this;
    const real = files.collector.provenance.remote ? undefined : formsOf(folder, files.pathContext(state)).canonical;
    if (real === undefined) return [];
    // Until the line changes the disk, the World is asked, so that the limit for the line's own walks is not used up.
    const entries = files.disks.version === 0 ? files.world.list(real, MOST_NAMES) : files.disks.latest.list(real);
    return entries.flatMap((entry) => (entry.kind === kind || entry.kind === "link" ? foreign(entry.name) : [])).sort();
  }

  variable(name: string): Value | undefined {
    const isExported = this.state.variables.get(name)?.flags.includes("x") && name !== "HOME" && name !== "TMPDIR";
    const text = isExported ? textOf(this.state, name) : undefined;
    return text === undefined ? undefined : value(text);
  }

  holdsJobId(name: string): boolean {
    const variable = this.state.variables.get(name);
    // Assigning an element keeps the mark, and makes the variable an array.
    return variable?.holdsJobId === true && !/[aA]/.test(variable.flags);
  }

  resolved(path: string): Value {
    const { files, state } = this;
    const [real, ...others] = new Set(
      files.disks.distinct.map((disk) => formsOf(path, files.pathContext(state, disk)).canonical),
    );
    return real === undefined || others.length > 0 || files.collector.provenance.remote ? UNKNOWN : value(real);
  }

  nameFrom(set: FileSet): Value {
    return this.files.nameFrom(set, this.state);
  }
}
