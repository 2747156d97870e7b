import type { Action } from "../model/policy";
import type { HostRequest, Reply } from "./host";

export const ON_ASK = ["ask", "deny", "pass"] as const;

export interface ReplyOptions {
  /** An allow skips the host's own prompt, unless the call would leave the host's sandbox. */
  readonly grant?: boolean;
  /** By default `ask` where the host can ask, and `deny` elsewhere. */
  readonly onAsk?: (typeof ON_ASK)[number];
  /** Decide and log, but never interfere. */
  readonly observe?: boolean;
  /** The host's own events for shell and MCP calls are hooked too. */
  readonly paired?: boolean;
}

export function replyAction(verdict: Action, request: HostRequest, options: ReplyOptions): Reply["action"] {
  if (options.observe) return "pass";
  if (verdict === "deny") return "deny";
  const needsHostsPrompt = request.call.leavesSandbox || request.mayLeaveSandbox;
  if (verdict === "allow") return options.grant && !needsHostsPrompt ? "allow" : "pass";
  if (options.paired && request.repeatedTo) return "pass";
  return options.onAsk ?? (request.canAsk ? "ask" : "deny");
}
