import type { Suggestion } from "../model/verdict";
import type { Caller } from "./caller";
import { appendSessionRecord, readSessionRecords } from "./session-files";

/** A damaged record approves nothing. */
export const readApprovals = (session: string, caller: Caller): Suggestion[] =>
  readSessionRecords("approvals", session, caller).flatMap(({ surface, pattern }) =>
    typeof surface === "string" && typeof pattern === "string" ? [{ surface, pattern }] : [],
  );

export function recordApproval(session: string, { surface, pattern }: Suggestion, caller: Caller): void {
  appendSessionRecord("approvals", session, { surface, pattern }, caller);
}
