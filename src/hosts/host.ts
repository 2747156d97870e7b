import type { Call, Shell } from "../model/call";
import type { Action } from "../model/policy";
import type { JsonObject } from "../util/json";
import type { ShellContext } from "./shared/shells";
import type { HostTools } from "./shared/tools/mapper";

/** The name of a host's folder, which is also its name on the command line and in the decision log. */
export type HostName = string;

/** What is known about a call besides its payload. */
export interface CallDefaults {
  readonly cwd: string;
  /** The process that the host started, which shows the host's project folder and the user's shell. */
  readonly process?: { readonly cwd: string; readonly env: Readonly<Record<string, string | undefined>> };
  /** The shells that the user named with `--shell`, which replace those that the host would imply. */
  readonly shells?: readonly Shell[];
}

/** Where, and for whom, a tool is called. */
export interface CallContext {
  readonly cwd: string;
  readonly project?: string;
  /** See `Call.workspace`. */
  readonly workspace?: readonly string[];
  readonly agent?: string;
  /** Set when the host says apart from the tool's name that this is an MCP call. */
  readonly mcp?: { readonly server?: string; readonly tool: string };
  /** Set when the payload shows, outside the tool's input, that the call would leave the host's sandbox. */
  readonly leavesSandbox?: boolean;
}

/** A call under the host's own names for the tool and its fields. */
export interface NativeCall extends CallContext {
  readonly tool: string;
  readonly input: unknown;
}

/** A host's question about one call. */
export interface HostRequest<Subject = Call> {
  readonly call: Subject;
  readonly session?: string;
  /** An `ask` would reach a person, and the call would wait for the answer. */
  readonly canAsk: boolean;
  /** The call may be one that leaves the host's sandbox, and the payload does not say. So it is never granted. */
  readonly mayLeaveSandbox?: boolean;
  /** The host sends the same call again in an event of its own, which can ask or which names the MCP server. */
  readonly repeatedTo?: "ask" | "name";
  /** The call says which folder it runs in, so it does not matter where a lasting shell was left. */
  readonly namesFolder?: boolean;
}

/** What the host is told. With `pass`, its own permission handling decides. */
export interface Reply {
  readonly action: Action | "pass";
  readonly message: string;
}

/** Where a host keeps its settings. */
export interface HostFolders {
  /** The user's folder is `subfolder` of the folder that `variable` names, or else of `fromHome` in the home folder. */
  readonly user: { readonly variable?: string; readonly fromHome: string; readonly subfolder?: string };
  /** The project's folder, relative to the project. */
  readonly project: string;
  /** The administrator's folder, by its name among the system's settings on Linux, and on macOS and Windows. */
  readonly system?: {
    readonly linux: string;
    readonly elsewhere: string;
    /** On macOS it is in `/etc`, as on Linux. */
    readonly inEtcOnMac?: boolean;
    /** On Windows it is in Program Files, not in ProgramData. */
    readonly inProgramFiles?: boolean;
  };
  /** The files and folders, in the user's or the project's folder, that can add, change or switch off a hook. */
  readonly hookFiles: readonly string[];
  /** More such files, relative to the project. */
  readonly projectFiles?: readonly string[];
  /** Those of `hookFiles` that are protected in every project, not only this one: an agent may start there next. */
  readonly protectedInAnyProject?: readonly string[];
  /** The list of folders that the user has added to the workspace, in some of `hookFiles`. */
  readonly workspaceSetting?: { readonly files: readonly string[]; readonly section: string; readonly key: string };
  /** Environment variables that name more such files. */
  readonly variables?: readonly string[];
  /** A file in the user's or the project's folder that pdp loads as a policy when that scope has none of its own. */
  readonly policyFile?: string;
}

/** Recognises a host's own way of writing rules. */
export interface RuleSyntax {
  /** Whether a key of `permission` belongs to the host's settings, and names no surface. */
  isOwnKey(key: string): boolean;
  /** What a pattern in the host's syntax is meant to be in pdp's. Undefined for any other pattern. */
  translate(pattern: string, surface: string): string | undefined;
  /** What the host writes after a command to match any arguments. */
  readonly prefixMark: string;
}

/**
 * What the hook needs to know about a host, which is its folder's `index.ts`. The folder's other parts are loaded by
 * `load.ts`.
 */
export interface Host {
  readonly name: HostName;
  /** The product's name, for messages. */
  readonly title: string;
  recognises(payload: JsonObject): boolean;
  read(payload: JsonObject, defaults: CallDefaults): HostRequest<NativeCall>;
  /** The environment variable in which the host gives its hooks the project folder. */
  readonly projectVariable?: string;
  /** The `cwd` of a shell call's payload is the folder that the call asks to run in, not where the agent already is. */
  readonly reportsWorkdirAsCwd?: boolean;
  readonly tools: HostTools;
  /** The shells that may run a command whose tool does not name one. */
  shells(context: ShellContext): readonly Shell[];
  /** One shell runs all of a session's commands, and keeps its folder, variables, functions and options. */
  readonly hasLastingShell?: boolean;
  readonly folders: HostFolders;
  /** The folder has a `rules.ts`, with which `pdp import` reads the host's own permission rules. */
  readonly importsRules?: boolean;
  /** The folder has a `sandbox.ts`, with which `pdp sandbox` writes the settings of the host's own sandbox. */
  readonly hasSandbox?: boolean;
  /** For `pdp lint`, when users are apt to paste the host's own rules into a policy. */
  readonly ruleSyntax?: RuleSyntax;
}

/** A host that starts `pdp hook` and talks to it over stdin and stdout. */
export interface HookHost extends Host {
  /** The host shows nobody a failed hook's stderr, so the cause is sent as a deny as well. */
  readonly dropsStderr?: boolean;
  /** The reply for an action. Every host reads `{}` as no opinion, so `pass` needs no encoding. */
  encode(action: Action, message: string, payload: JsonObject): JsonObject;
}
