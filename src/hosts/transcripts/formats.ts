import type { JsonObject } from "../../util/json";
import { calls } from "./calls";
import { claude } from "./claude";
import { codex } from "./codex";
import { copilot } from "./copilot";
import { cursor } from "./cursor";
import type { Format } from "./format";
import { gemini } from "./gemini";
import { log } from "./log";
import { opencode } from "./opencode";
import { pi } from "./pi";

/** The more particular tests come first. */
const FORMATS: readonly Format[] = [log, codex, copilot, pi, gemini, claude, cursor, opencode, calls];

/** Each record speaks for itself, so a stream may hold several transcripts, or begin in the middle of one. */
export const formatOf = (record: JsonObject): Format | undefined => FORMATS.find((format) => format.recognises(record));
