import { decodeCall } from "../hosts/decode";
import { isLogEntry } from "../hosts/log-entry";
import type { TranscriptFormat } from "../hosts/shared/transcript/format";
import { PdpError } from "../model/errors";

/** pdp's own decision log. It is written before a call runs, so it can tell only of those that pdp blocked. */
export const decisionLog: TranscriptFormat = {
  recognises: (record) => "pdpLog" in record,

  open: (source, sink) => (record) => {
    if (!isLogEntry(record)) throw new PdpError("not a log entry that this version of pdp can read");
    const { tool, input, cwd, project, agent, shells, leavesSandbox, sentTool, session, time, reply, cut } = record;
    if (tool === undefined) {
      sink.reportGap("the hook could not read this call");
      return;
    }
    if (cut) sink.reportGap("the log holds only part of this call");
    const call = decodeCall({ tool, input, cwd, project, agent, shells, leavesSandbox }, { cwd: source.assumedFolder });
    sink.addDecodedCall(sentTool === undefined ? call : { ...call, sent: { tool: sentTool, input: call.input } }, {
      session,
      // Entries have no ids, but a copy of one has the same time to the millisecond.
      id: time,
      time,
      outcome: reply === "deny" ? "blocked" : undefined,
    });
  },
};
