import type { Call } from "../../model/call";
import type { JsonObject } from "../../util/json";
import type { HostName } from "../host";

export type Mapped = Pick<Call, "tool" | "input">;

/** Puts one tool's input in pdp's vocabulary. Without a result, the tool keeps its name and input. */
export interface Reader {
  (input: JsonObject, host: HostName | undefined): Mapped | undefined;
  /** For a tool that may be sent free text in the place of an object: whether this is such a text. */
  readonly takesText?: (text: string) => boolean;
}

export const takingText = (takesText: (text: string) => boolean, reader: Reader): Reader =>
  Object.assign(reader, { takesText });

/** Readers by tool name. Each key lists the names that share one. */
export type Readers = Readonly<Record<string, Reader>>;
