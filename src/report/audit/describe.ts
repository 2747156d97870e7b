import type { Call } from "../../model/call";
import type { Effect } from "../../model/effect";
import type { Verdict } from "../../model/verdict";
import { asStrings } from "../../util/json";
import { shorten } from "../../util/printable";
import type { AuditOptions } from "../../workflows/audit";
import { verdictMessage } from "../message";
import { maskSecrets } from "../secrets";
import { ruleFile } from "./report";

const LONGEST_CALL = 1000;
/** Enough beyond what is shown that a secret which starts there is still recognised. */
const LONGEST_MASKED = 8000;
const PATCHED_FILE = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.*)$/gm;

/** Masks before it shortens, since half a secret no longer looks like one. */
const masked = (text: string): string => maskSecrets(shorten(text, LONGEST_MASKED));

/** The command line, or a tool and what it was used on. What the agent wrote into files is left out. */
export function callText({ tool, input }: Call): string {
  if (tool === "bash") return asStrings(input.command).join(" ");
  if (tool === "mcp") return `mcp ${asStrings([input.server, input.tool]).join(":")}`;
  const patched = [...(asStrings(input.patch)[0] ?? "").matchAll(PATCHED_FILE)].map(([, file]) => file);
  const subjects = ["pattern", "path", "paths", "glob", "url", "name", "agent"].flatMap((key) => asStrings(input[key]));
  return [tool, ...patched, ...subjects].join(" ");
}

/** The message shortens these texts. A command keeps its quotes, which show where a secret ends. */
function maskedEffect(effect: Effect): Effect {
  switch (effect.kind) {
    case "run":
      return { ...effect, plain: masked(effect.written) };
    case "tool":
      return { ...effect, subjects: effect.subjects.map(masked) };
    case "unresolved":
      return { ...effect, subject: masked(effect.subject) };
    default:
      return effect;
  }
}

function forDisplay(verdict: Verdict, folder: string): Verdict {
  const { deciding } = verdict;
  if (!deciding) return verdict;
  const rule = deciding.rule && {
    ...deciding.rule,
    source: { ...deciding.rule.source, file: ruleFile(deciding.rule, folder) },
  };
  return { ...verdict, deciding: { ...deciding, rule, effect: maskedEffect(deciding.effect) } };
}

/** In V8 a slice of a string keeps the whole string in memory, and a copy does not. */
const copyOf = (text: string): string => Buffer.from(text).toString();

export const describer =
  (folder: string): AuditOptions["describe"] =>
  ({ call, world }, verdict) => ({
    call: copyOf(shorten(masked(callText(call)), LONGEST_CALL)),
    message: copyOf(maskSecrets(verdictMessage(forDisplay(verdict, folder), world.home))),
  });
