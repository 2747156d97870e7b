import { parse } from "yaml";
import { isObject } from "../../util/json";

/** The parser takes about a second for a megabyte. */
const LONGEST_TEXT = 128 * 1024;

/** Undefined when the text is no YAML mapping. */
export function parseYaml(text: string): Readonly<Record<string, unknown>> | undefined {
  try {
    const parsed: unknown =
      text.length > LONGEST_TEXT ? undefined : parse(text, { logLevel: "error", merge: true, uniqueKeys: false });
    return isObject(parsed) ? parsed : undefined;
  } catch {
    return undefined;
  }
}
