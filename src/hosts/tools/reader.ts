import type { Call } from "../../model/call";
import type { JsonObject } from "../../model/json";
import type { HostName } from "../host";

export type Mapped = Pick<Call, "tool" | "input">;

/** Puts one tool's input in pdp's vocabulary. Without a result, the tool keeps its name and input. */
export type Reader = (input: JsonObject, host: HostName | undefined) => Mapped | undefined;

/** Readers by tool name. Each key lists the names that share one. */
export type Readers = Readonly<Record<string, Reader>>;
