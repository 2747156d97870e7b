import type { Redirect, Redirection } from "unbash";
import { joinTaints } from "../../../model/taint";
import { ANY, DIGITS, type Value } from "../../../model/value";
import { canonical, folderAt } from "../../../paths/canonical";
import { child, isAbsolute, parentOf, portable } from "../../../paths/spelling";
import type { Evaluation } from "../expand/evaluation";
import { referenceIn } from "../expand/variables";
import {
  type Descriptor,
  type Outcome,
  print,
  type State,
  withDescriptor,
  withDescriptors,
  withPrinted,
} from "../state";
import type { Dialect } from "./dialect";
import type { Interpreter } from "./interpreter";

/** What a command's redirections did. */
export interface Redirections {
  /** The descriptors to put back afterwards. */
  readonly changed: string[];
  /** With MULTIOS, the files that get standard output besides the last. */
  readonly alsoWritten: string[];
  mayFail: boolean;
  /** Standard output goes to this file, and `printedBefore` is the output it was collecting until then. */
  output?: { readonly path: string; readonly printedBefore: string };
}

const NO_REDIRECTIONS: Redirections = { changed: [], alsoWritten: [], mayFail: false };
const FIRST_NAMED_DESCRIPTOR = 10;
const SUBSTITUTED_DESCRIPTORS = ["63", "62", "61", "60"];
const DESCRIPTOR_PATH =
  /^\/(?:dev\/(?:std(in|out|err)|fd\/(\d+))|proc\/(?:self|thread-self|\ufdd1)\/fd\/(\d+))(\/.*)?$/s;

/** The descriptor that a path such as `/dev/stdin` or `/dev/fd/3/x` goes through, and what follows it. */
export function descriptorIn(path: string): { number: string; below: string } | undefined {
  const found = path[0] === "/" ? DESCRIPTOR_PATH.exec(path) : null;
  if (!found) return undefined;
  const [, name, direct, throughProc, below = ""] = found;
  return { number: direct ?? throughProc ?? String(["in", "out", "err"].indexOf(name ?? "")), below };
}

function absolutePath(run: Evaluation, { text }: Value): string {
  const { platform } = run.shell.runtime.world;
  const path = portable(text, platform);
  return isAbsolute(path, platform) ? path : child(run.state.cwd ?? ANY, path);
}

function surelyOpens(run: Evaluation, path: string, writes: boolean): boolean {
  if (path === "/dev/null") return true;
  const disks =
    path.includes(ANY) || (writes && run.state.options.includes("noclobber")) ? [] : run.shell.runtime.disks();
  return (
    disks.length > 0 &&
    disks.every((disk) => {
      const real = folderAt(parentOf(path), disk) && canonical(path, disk);
      if (!real) return false;
      const kind = disk.entry(real)?.kind;
      return kind === "file" || (writes && kind === undefined && folderAt(parentOf(real), disk) !== undefined);
    })
  );
}

/** What a descriptor gives when it reads one source and then another. */
function joinedInput(first: Descriptor, second: Descriptor): Descriptor {
  const input = first.partlyRead || second.partlyRead ? ANY : (first.input ?? ANY) + (second.input ?? ANY);
  return { input, taint: joinTaints(first.taint, second.taint) };
}

class Redirector {
  readonly done: Redirections = { changed: [], alsoWritten: [], mayFail: false };

  constructor(
    private readonly run: Evaluation,
    private readonly dialect: Dialect,
    readonly actor: string,
  ) {}

  apply(node: Redirection): void {
    const { run } = this;
    const number = this.numberOf(node);
    const word = node.type === "HereDoc" ? undefined : node.target;
    if (node.type === "HereDoc") {
      this.setInput(number, () => {
        const text = node.delimiter?.quoted
          ? run.shell.code.bodyOf(node)
          : run.conditionally(() => this.dialect.expandHeredoc(run, node.body));
        return node.operator === "<<-" ? text.replace(/^\t+/gm, "") : text;
      });
    } else if (node.type === "HereString") {
      this.setInput(number, () => `${word ? run.conditionally(() => run.expandText(word)) : ""}\n`);
    } else if (word) {
      const { targets, mayFail } = this.dialect.redirectionTargets(run, node);
      this.done.mayFail ||= mayFail;
      for (const target of targets) this.redirect(node, number, target);
    }
  }

  private setInput(number: string, expand: () => string): void {
    const [input] = this.run.withOwnTaint(() => [{ text: expand() }]);
    this.set(number, { input: input?.text, taint: input?.taint });
  }

  private numberOf(node: Redirection): string {
    const { run } = this;
    if (node.descriptor?.type === "FileDescriptor") return String(node.descriptor.value);
    if (!node.descriptor) return node.operator.startsWith("<") ? "0" : "1";
    // Zsh may hold the first of them itself.
    let number = FIRST_NAMED_DESCRIPTOR + (this.dialect.name === "zsh" ? (run.choose([0, 1]) ?? 0) : 0);
    while (run.state.descriptors.get(String(number))) number++;
    const closes = node.type === "Redirect" && node.target?.text === "-";
    const reference = closes ? undefined : referenceIn(run, node.descriptor.name, this.actor);
    // Bash keeps copies of redirected descriptors at the same numbers.
    if (reference)
      run.assign(reference, run.state.descriptors.size > 0 ? run.oneOf([String(number), DIGITS]) : String(number));
    return String(number);
  }

  private redirect({ operator, descriptor }: Redirect, number: string, target: Value): void {
    const { run, done } = this;
    const duplicates = operator.endsWith("&") && /^(?:[\d\ufdd1]+-?|-)$/.test(target.text);
    const through = duplicates ? { number: target.text.replace("-", ""), below: "" } : descriptorIn(target.text);
    const reads = operator.startsWith("<");
    const writes = operator.includes(">");
    const path = absolutePath(run, target);
    if (!duplicates) {
      done.mayFail ||= !through && !surelyOpens(run, path, writes);
      if (reads) run.shell.runtime.touch(target, "read", run.state, this);
      if (writes) run.shell.runtime.touch(target, "write", run.state, this);
    }

    if (through?.below === "") {
      done.mayFail ||= Number(through.number) > 2 && !run.state.descriptors.get(through.number);
      this.duplicate(number, through.number);
    } else if (path === "/dev/null") {
      // As one of several places, it changes nothing.
      if (!this.addsTo(number)) this.set(number, { input: "", discards: true });
    } else if (number === "1" && writes) {
      this.set("1", { captured: true, path });
      done.output = { path, printedBefore: run.state.printed };
      run.state = withPrinted(run.state, "");
    } else this.set(number, { path });
    if (operator.startsWith("&") || (operator === ">&" && !duplicates && !descriptor)) this.set("2", { path });
  }

  /** With MULTIOS, redirecting a descriptor again adds to the earlier redirection rather than replacing it. */
  private addsTo(number: string): boolean {
    return this.dialect.hasMultios && this.done.changed.includes(number);
  }

  private duplicate(number: string, source: string): void {
    const { run } = this;
    const original = source.includes(DIGITS) ? { path: ANY } : run.state.descriptors.get(source);
    if (number === source) {
      if (this.dialect.hasMultios) this.done.changed.push(number);
      return;
    }
    // Output by way of another descriptor is not followed.
    if (original?.captured) run.state = print(run.state, ANY);
    // The two share a position, so neither knows how much the other has read.
    const shared = original?.input === undefined || number === "0" ? original : { ...original, partlyRead: true };
    if (original?.input !== undefined && !SUBSTITUTED_DESCRIPTORS.includes(source))
      run.state = withDescriptor(run.state, source, { ...original, partlyRead: true });
    this.set(number, { ...shared, captured: false });
  }

  private set(number: string, descriptor: Descriptor): void {
    const { run, done } = this;
    const combined = this.addsTo(number) ? this.combine(number, descriptor) : descriptor;
    if (number === "1" && done.output) {
      run.state = withPrinted(run.state, done.output.printedBefore);
      done.output = undefined;
    }
    if (Number(number) < FIRST_NAMED_DESCRIPTOR) done.changed.push(number);
    run.state = withDescriptor(run.state, number, combined);
  }

  /** With MULTIOS, input comes from one source after the other, and output also goes where it went before. */
  private combine(number: string, added: Descriptor): Descriptor {
    const { run, done } = this;
    const earlier = run.state.descriptors.get(number) ?? {};
    run.shell.runtime.spend(done.changed.length / 4);
    if (number !== "1" && number !== "2") return joinedInput(earlier, added);
    if (number === "1" && done.output) done.alsoWritten.push(done.output.path);
    else if (earlier.captured) run.state = print(run.state, ANY);
    return { ...added, copies: [earlier, ...(earlier.copies ?? [])] };
  }
}

export function applyRedirections(
  run: Evaluation<Interpreter>,
  nodes: readonly Redirection[],
  actor = run.shell.dialect.name,
): Redirections {
  if (nodes.length === 0) return NO_REDIRECTIONS;
  const redirector = new Redirector(run, run.shell.dialect, actor);
  for (const node of nodes) redirector.apply(node);
  return redirector.done;
}

function restored(
  now: State["descriptors"],
  before: State["descriptors"],
  changed: readonly string[],
): State["descriptors"] {
  const ends = (number: string): boolean => changed.includes(number) || SUBSTITUTED_DESCRIPTORS.includes(number);
  // The very same table is quicker to compare later than an equal one.
  if (now.everyDifference(before, (_now, _before, number) => ends(number))) return before;
  return [...changed, ...SUBSTITUTED_DESCRIPTORS].reduce(
    (table, number) => table.with(number, before.get(number)),
    now,
  );
}

/** The outcomes once a command's redirections and process substitutions have ended. */
export function undoRedirections(
  shell: Interpreter,
  outcomes: readonly Outcome[],
  done: Redirections,
  before: State,
): readonly Outcome[] {
  if (!done.mayFail && outcomes.length === 1 && outcomes[0]?.state.descriptors === before.descriptors) return outcomes;
  const undone = outcomes.map((outcome) => {
    let { state } = outcome;
    if (state.descriptors === before.descriptors) return outcome;
    for (const path of done.alsoWritten) shell.runtime.wrote(path, done.output ? state.printed : ANY);
    if (done.output) {
      shell.runtime.wrote(done.output.path, state.printed);
      state = withPrinted(state, done.output.printedBefore);
    }
    const descriptors = restored(state.descriptors, before.descriptors, done.changed);
    return { state: withDescriptors(state, descriptors), status: outcome.status, jump: outcome.jump };
  });
  return done.mayFail ? [...undone, { state: before, status: "failure" }] : undone;
}
