import type { Call } from "../model/call";
import type { Action } from "../model/policy";
import type { JsonObject } from "../util/json";

/** Hosts that start `pdp hook` and talk to it over stdin and stdout. */
export const HOOK_HOSTS = ["claude", "codex", "gemini", "copilot", "cursor"] as const;
export const HOST_NAMES = [...HOOK_HOSTS, "opencode", "pi"] as const;

export type HookHostName = (typeof HOOK_HOSTS)[number];
export type HostName = (typeof HOST_NAMES)[number];

/** What is known besides the payload. */
export interface Defaults {
  readonly cwd: string;
  /** The process that the host started, which shows where the host's project is. */
  readonly process?: { readonly cwd: string; readonly env: Readonly<Record<string, string | undefined>> };
}

/** A host's question about one call. */
export interface Request {
  readonly call: Call;
  readonly session?: string;
  /** An `ask` would reach a person, and the call would wait for the answer. */
  readonly canAsk: boolean;
  /** The host puts the same call again in an event of its own, which can ask or which names the MCP server. */
  readonly repeatedTo?: "ask" | "name";
}

/** What the host is told. With `pass`, its own permission handling decides. */
export interface Reply {
  readonly action: Action | "pass";
  readonly message: string;
}

export interface Host {
  readonly name: HostName;
  recognises(payload: JsonObject): boolean;
  read(payload: JsonObject, defaults: Defaults): Request;
}

export interface HookHost extends Host {
  readonly name: HookHostName;
  /** It shows nobody a failed hook's stderr, so the cause is sent as a deny as well. */
  readonly dropsStderr?: boolean;
  /** Every host reads `{}` as no opinion, so `pass` never gets here. */
  encode(action: Action, message: string, payload: JsonObject): JsonObject;
}
