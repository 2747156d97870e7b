import { LIMITS, LimitExceeded } from "../../../model/limits";
import type { World } from "../../../model/world";
import { parseAny } from "./parse-any";
import { parsePlain } from "./parse-plain";
import { asParsed, type ParsedCode } from "./parsed-code";

export type { ParsedCode };

/** Parses shell code within the limits. */
export function parseCode(code: string, world: World): ParsedCode {
  if (code.includes("\0")) throw new LimitExceeded("holds a NUL byte");
  const plain = code.length <= LIMITS.codeLength ? parsePlain(code) : undefined;
  return plain ? asParsed(code, plain) : parseAny(code, world);
}
