import { resolve } from "node:path";
import { decide as decideCall } from "./engine";
import { decodeCall } from "./hosts/decode";
import { messageOf } from "./model/errors";
import type { Policy } from "./model/policy";
import type { World } from "./model/world";
import { type Answer, answerOf, failedAnswer } from "./report/answer";
import { loadPolicy as loadScopes } from "./system/discovery";
import { realWorld, thisProcess } from "./system/this-process";

export { PdpError } from "./model/errors";
export type { Action, Policy } from "./model/policy";
export type { Entry, FolderEntry, Platform, World } from "./model/world";
export { type VirtualDisk, virtualWorld } from "./paths/virtual-world";
export type { Answer, AnswerFinding } from "./report/answer";
export { realWorld };

export interface LoadOptions {
  /** Files or presets that replace the scopes; later ones win. */
  readonly files?: readonly string[];
  /** The folder from which the root is found. Defaults to the process's working folder. */
  readonly cwd?: string;
  readonly root?: string;
  /** The agent session whose approvals count. */
  readonly session?: string;
  readonly home?: string;
}

/** A tool call under pdp's or any host's tool names, as `pdp check` reads it. */
export interface ToolCall {
  readonly tool: string;
  readonly input?: Readonly<Record<string, unknown>>;
  /** Defaults to the process's working folder. */
  readonly cwd?: string;
  /** The project root; by default the nearest folder at or above `cwd` that holds `.pdp` or `.git`. */
  readonly root?: string;
  readonly agent?: string;
}

/** The policy in force in a folder, or the one that `files` make up. Throws a `PdpError` if it cannot be loaded. */
export const loadPolicy = (options: LoadOptions = {}): Policy =>
  loadScopes({ ...options, cwd: options.cwd ?? process.cwd(), caller: thisProcess(options.home) });

/**
 * Decides a tool call or a host's hook payload, on this machine as it is now unless given another World. It never
 * throws: a malformed call is denied, with an `error`.
 */
export function decide(
  call: ToolCall | Readonly<Record<string, unknown>>,
  policy: Policy,
  world: World = realWorld(),
): Answer {
  try {
    const root = typeof call?.root === "string" ? resolve(call.root) : undefined;
    return answerOf(decideCall({ ...decodeCall(call, { cwd: process.cwd() }), root }, policy, world), world.home);
  } catch (error) {
    return failedAnswer(messageOf(error));
  }
}
