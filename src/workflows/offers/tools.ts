import type { NetworkEffect, ToolEffect } from "../../model/effect";
import { hasGap } from "../../model/value";
import { type Candidates, exactly, isFitToKeep, NO_CANDIDATES } from "./patterns";

/** Cloud machines hand out their credentials at these addresses. */
const METADATA_HOST = /^(?:169\.254\.|\[fd00:ec2:|metadata(?:\.|$))/;
/** pdp has no table of MCP tools, so only a tool's name can say that it deletes things or runs code. */
const DELETES_OR_RUNS =
  /(?:^|[-_:.])(?:delete|remove|drop|destroy|purge|truncate|exec(?:ute)?|eval(?:uate)?|run|shell|bash|repl|sql)(?:$|[-_:.])/i;

export function hostCandidates({ host }: NetworkEffect): Candidates {
  if (hasGap(host) || host === "") return NO_CANDIDATES;
  const session = exactly(host);
  return { lasting: isFitToKeep(host) && !METADATA_HOST.test(host) ? session : [], session };
}

function urlCandidates(address: string): Candidates {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  const isSite = url && /^https?:$/.test(url.protocol) && isFitToKeep(url.origin) && !METADATA_HOST.test(url.hostname);
  const site = isSite ? [`${url.origin}/*`] : [];
  return { lasting: site, session: [...site, ...exactly(address)] };
}

/** `surface` is where the call was stopped, which may be the host's own name for the tool. */
export function toolCandidates(effect: ToolEffect, surface: string): Candidates {
  const [subject = surface] = effect.subjects;
  if (effect.surface === "webfetch") return urlCandidates(subject);
  const isNamed = ["mcp", "skill", "task"].includes(effect.surface);
  const name = isNamed ? subject : surface;
  const session = isNamed ? exactly(name) : ["*"];
  const isHarmless = isFitToKeep(name) && !DELETES_OR_RUNS.test(name.replace(/([a-z])([A-Z])/g, "$1_$2"));
  return { lasting: isHarmless ? session : [], session };
}
