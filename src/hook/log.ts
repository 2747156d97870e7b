import { logEntryOf } from "../report/log-entry";
import type { Caller } from "../system/caller";
import { appendToLog } from "../system/decision-log";

export const logDecision = (decision: Parameters<typeof logEntryOf>[0], caller: Caller): void =>
  appendToLog(logEntryOf(decision, caller.home), caller);
