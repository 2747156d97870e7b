import { filesInPatch } from "../../effects/patch";
import { asObject, asString } from "../../util/json";
import { folderFrom } from "../fields";
import type { CallOutcome, CallRecord, CallSink } from "../shared/transcript/format";
import { callsInScript } from "./script";

interface RunningScript {
  /** The ids of its calls that no record has told the outcome of. */
  readonly open: Set<string>;
  /** How many of the calls that could not be read from its text are still without a record. */
  unreadable: number;
}

/** A record of an older call than these is counted again, which errs on the side of showing it. */
const MOST_AWAITED = 1000;

/** A text that is the same for a call as a script writes it and as Codex records it afterwards. */
function identityOf({ tool, input, cwd = "" }: CallRecord): string {
  const fields = asObject(input);
  const resolved = (path: unknown): string => folderFrom(cwd, asString(path) || undefined).replace(/\/\.?$/, "");
  const command = fields.cmd ?? fields.command;
  // A record holds the command as the argv of a shell, whose last word is the line.
  const line = Array.isArray(command) && command.length === 3 && /^-\w*c$/.test(command[1]) ? command[2] : command;
  if (line !== undefined) return JSON.stringify([line, resolved(fields.workdir)]);
  if (typeof input === "string")
    return JSON.stringify(
      filesInPatch(input)
        .map(({ path }) => resolved(path))
        .sort(),
    );
  if (tool === "view_image") return resolved(fields.path);
  // A script spells an MCP tool's name as a JavaScript identifier.
  return JSON.stringify([String(tool).replace(/\W/g, "_"), Object.entries(fields).sort()]);
}

/**
 * The calls inside one session's code-mode scripts. Codex records some of them when they complete, and others not at
 * all. So each is taken from the script's text, and a later record of the same call takes its place.
 */
export class ScriptCallTracker {
  private readonly running = new Map<string, RunningScript>();
  private awaited: { readonly identity: string; readonly id: string }[] = [];

  constructor(
    private readonly sink: CallSink,
    private readonly session: string | undefined,
  ) {}

  start(scriptId: string, source: string, context: Omit<CallRecord, "tool" | "input">): void {
    this.end(scriptId, undefined);
    const { calls, unreadable } = callsInScript(source);
    const script = { open: new Set<string>(), unreadable };
    this.running.set(scriptId, script);
    for (const [index, call] of calls.entries()) {
      const id = `${scriptId}/${index + 1}`;
      const record = { ...context, ...call, id, open: true };
      script.open.add(id);
      this.awaited.push({ identity: identityOf(record), id });
      this.sink.addCall(record);
    }
    this.awaited = this.awaited.slice(-MOST_AWAITED);
  }

  /** Takes the record of a completed call. Returns false when no script's text showed it, so that it is a new call. */
  complete(record: CallRecord): boolean {
    const identity = identityOf(record);
    const match = this.awaited.findLast((each) => each.identity === identity);
    for (const script of this.running.values()) {
      if (match) script.open.delete(match.id);
      else script.unreadable--;
    }
    if (!match) return false;
    this.awaited = this.awaited.filter((each) => each !== match);
    this.sink.addCall({ ...record, id: match.id, revises: true });
    return true;
  }

  /** Returns false when no script has this id. */
  end(scriptId: string, outcome: CallOutcome | undefined): boolean {
    const script = this.running.get(scriptId);
    if (!script) return false;
    this.running.delete(scriptId);
    const { open, unreadable } = script;
    if (outcome === "blocked" && open.size === 1 && unreadable <= 0) {
      // Codex does not say which call was blocked, but only one is left.
      for (const id of open) this.sink.setOutcome(this.session, id, outcome);
      this.awaited = this.awaited.filter(({ id }) => !open.has(id));
    } else if (unreadable > 0 || (outcome === "blocked" && open.size === 0)) {
      this.sink.reportGap("this script computes a call that Codex did not record, so it was not judged");
    }
    return true;
  }

  endAll(): void {
    for (const scriptId of [...this.running.keys()]) this.end(scriptId, undefined);
  }
}
