import type { HostName, HostRequest, Reply } from "../hosts/host";
import { logEntryOf } from "../report/log-entry";
import { blockedCallId, recordBlockedCall, takeApproval } from "../system/blocked-calls";
import type { Caller } from "../system/caller";
import type { DecidedCall } from "../workflows/offers";
import { type ApprovalTargets, unaskedMessage } from "./message";

export interface UnaskedCall {
  readonly host: HostName;
  readonly request: HostRequest;
  readonly decided: DecidedCall;
  /** The verdict in words. */
  readonly why: string;
  readonly targets: ApprovalTargets;
}

/** The reply to an ask that cannot be put to the user: it is blocked, unless `pdp review` has approved this retry. */
export function replyWithoutAsking({ host, request, decided, why, targets }: UnaskedCall, caller: Caller): Reply {
  const id = blockedCallId(request.call, request.session, decided.verdict);
  if (takeApproval(id, caller)) return { action: "pass", message: "" };
  let canReview = true;
  try {
    const entry = logEntryOf({ host, request, outcome: decided.verdict, reply: "deny" }, caller.home);
    recordBlockedCall({ id, entry }, caller);
  } catch {
    // The call is blocked either way, and the message leaves out the remedy that needs the record.
    canReview = false;
  }
  return { action: "deny", message: unaskedMessage(why, decided, targets, canReview) };
}
