import { PdpError } from "../../model/errors";
import { decodeCall } from "../decode";
import { isLogEntry } from "../log-entry";
import type { Format } from "./format";

/** pdp's own decision log. It is written before a call runs, so it can tell only of those that pdp blocked. */
export const log: Format = {
  name: "log",

  recognises: (record) => "pdpLog" in record,

  open: (place, sink) => (record) => {
    if (!isLogEntry(record)) throw new PdpError("not a log entry that this version of pdp can read");
    const { tool, input, cwd, project, agent, sentTool, session, time, reply, cut } = record;
    if (tool === undefined) {
      sink.missing("the hook could not read this call");
      return;
    }
    if (cut) sink.missing("the log holds only part of this call");
    const call = decodeCall({ tool, input, cwd, project, agent }, { cwd: place.assumedFolder });
    sink.decoded(sentTool === undefined ? call : { ...call, sent: { tool: sentTool, input: call.input } }, {
      session,
      // Entries have no ids, but a copy of one has the same time to the millisecond.
      id: time,
      time,
      outcome: reply === "deny" ? "blocked" : undefined,
    });
  },
};
