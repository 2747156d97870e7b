import type { HostName } from "../hosts/host";
import { loadTranscriptFormat } from "../hosts/load";
import { HOSTS } from "../hosts/registry";
import type { FormatName, TranscriptFormat } from "../hosts/shared/transcript/format";
import { decisionLog } from "./decision-log";
import { plainCalls } from "./plain-calls";

export interface NamedFormat extends TranscriptFormat {
  readonly name: FormatName;
  /** Absent for pdp's own formats. */
  readonly host?: HostName;
}

/** Every format that pdp reads, in the order in which they are tried on a record: the more particular ones first. */
export async function loadFormats(): Promise<NamedFormat[]> {
  const ofHosts = HOSTS.toReversed().map(async (host) => ({
    ...(await loadTranscriptFormat(host)),
    name: host.name,
    host: host.name,
  }));
  return [{ ...decisionLog, name: "log" }, ...(await Promise.all(ofHosts)), { ...plainCalls, name: "calls" }];
}
