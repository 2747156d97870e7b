import type { Suggestion } from "../model/verdict";
import { PRESETS } from "../system/presets";
import { printable } from "../util/printable";
import { quoteWord } from "../util/quote";
import { type DecidedCall, offersFor } from "../workflows/offers";

const LONGEST_OFFER = 1000;

/** Where an approval can be kept. */
export interface ApprovalTargets {
  readonly session?: string;
  /** The last `--policy`, if any. */
  readonly policy?: string;
}

/** A `?` matches the character that a terminal would act on, and can be shown and pasted. */
const pasteable = (pattern: string): string =>
  pattern.replace(/[^ -~]/g, (character) => (printable(character) === character ? character : "?"));

export function allowCommand({ surface, pattern }: Suggestion, flags: readonly string[]): string {
  const operands = [pasteable(surface), pasteable(pattern)];
  const words = operands.some((word) => word.startsWith("-")) ? [...flags, "--", ...operands] : [...operands, ...flags];
  return printable(["pdp", "allow", ...words].map(quoteWord).join(" "));
}

function offerLine(label: string, rules: readonly Suggestion[], flags: readonly string[]): string[] {
  const commands = rules.map((rule) => allowCommand(rule, flags)).join(" && ");
  return commands !== "" && commands.length <= LONGEST_OFFER ? [`${label}: ${commands}`] : [];
}

/** A line for each way to stop being asked. A preset cannot be added to, and an untrusted policy cannot loosen. */
function offerLines(decided: DecidedCall, { session, policy }: ApprovalTargets): string[] {
  const canLast = policy === undefined ? !decided.policy.distrust : !PRESETS.has(policy);
  return [
    ...(session ? offerLine("For this session", offersFor(decided, "session"), ["--session", session]) : []),
    ...(canLast ? offerLine("For good", offersFor(decided, "lasting"), policy ? ["--policy", policy] : []) : []),
  ];
}

const trustLines = ({ policy: { distrust } }: DecidedCall): string[] =>
  distrust
    ? [`The project's policy ${distrust}, so its allows do not count. The user can read it, then run: pdp trust`]
    : [];

/** For the user, in the host's prompt. */
export function askMessage(why: string, decided: DecidedCall, targets: ApprovalTargets): string {
  const offers = offerLines(decided, targets);
  const heading = offers.length > 0 ? ["To stop being asked:"] : [];
  return [`pdp asks: ${why}`, ...trustLines(decided), ...heading, ...offers].join("\n");
}

/** For the agent, when nobody can be asked. */
export function unaskedMessage(
  why: string,
  decided: DecidedCall,
  targets: ApprovalTargets,
  canReview: boolean,
): string {
  const offers = [...offerLines(decided, targets), ...(canReview ? ["For this call, once: pdp review"] : [])];
  const remedy =
    offers.length > 0
      ? "Ask the user to run one of these in their own terminal, then try again."
      : "No `pdp allow` rule fits it: make the call narrower, or ask the user to do this step.";
  return [
    `pdp blocked this call, which needs the user's approval: ${why}`,
    ...trustLines(decided),
    remedy,
    ...offers,
  ].join("\n");
}
