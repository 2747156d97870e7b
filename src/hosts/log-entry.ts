import type { Shell } from "../model/call";
import type { CommandClass } from "../model/classes";
import type { Action } from "../model/policy";
import { isObject, type JsonObject } from "../util/json";
import type { HostName, Reply } from "./host";

export const LOG_VERSION = 1;

/** One line of the decision log. It is also a plain call, so `decodeCall` and `pdp check --batch` read it. */
export interface LogEntry {
  /** The format's version, under a key that tells these lines from any transcript's. */
  readonly pdpLog: typeof LOG_VERSION;
  /** ISO 8601, in UTC. */
  readonly time: string;
  readonly host?: HostName;
  readonly session?: string;
  /** `error` when the call could not be decided; the call's own fields may then be absent. */
  readonly verdict: Action | "error";
  /** What the host was told. */
  readonly reply: Reply["action"];
  /** Under `--observe`, where the reply is always `pass`. */
  readonly observed?: true;
  readonly message: string;
  /** The classes of the call's commands, the worst first. */
  readonly classes?: readonly CommandClass[];
  readonly rule?: { readonly surface: string; readonly pattern: string; readonly file: string; readonly line: number };
  /** The call in pdp's vocabulary, without file contents and with secrets masked. */
  readonly tool?: string;
  readonly input?: JsonObject;
  readonly cwd?: string;
  readonly project?: string;
  readonly agent?: string;
  /** For a command: the shells that it was read as, unless that was bash alone. */
  readonly shells?: readonly Shell[];
  readonly leavesSandbox?: boolean;
  /** The host's own name for the tool. */
  readonly sentTool?: string;
  /** Part of a command was left out, so judging it again may give another verdict. */
  readonly cut?: true;
}

export const isLogEntry = (data: unknown): data is LogEntry =>
  isObject(data) &&
  data.pdpLog === LOG_VERSION &&
  [data.time, data.verdict, data.message].every((field) => typeof field === "string");
