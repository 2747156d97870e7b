import type { Suggestion } from "../model/verdict";
import { printable } from "../util/printable";
import { quoteWord } from "../util/quote";

const LONGEST_OFFER = 1000;

/** Where an approval is kept: with the agent's session, or failing that in a policy file. */
export interface ApprovalPlace {
  readonly session?: string;
  /** The last `--policy`, if any. */
  readonly policy?: string;
}

/** A `?` matches the character that a terminal would act on, and can be shown and pasted. */
const pasteable = (pattern: string): string =>
  pattern.replace(/[^ -~]/g, (character) => (printable(character) === character ? character : "?"));

function allowCommand({ surface, pattern }: Suggestion, { session, policy }: ApprovalPlace): string {
  const operands = [pasteable(surface), pasteable(pattern)];
  const flags = session ? ["--session", session] : policy ? ["--policy", policy] : [];
  const words = operands.some((word) => word.startsWith("-")) ? [...flags, "--", ...operands] : [...operands, ...flags];
  return printable(["pdp", "allow", ...words].map(quoteWord).join(" "));
}

function offerOf(suggestions: readonly Suggestion[], place: ApprovalPlace): string | undefined {
  const offer = suggestions.map((suggestion) => allowCommand(suggestion, place)).join(" && ");
  return offer !== "" && offer.length <= LONGEST_OFFER ? offer : undefined;
}

/** For the user, in the host's prompt. */
export function askMessage(why: string, suggestions: readonly Suggestion[], place: ApprovalPlace): string {
  const offer = offerOf(suggestions, place);
  return offer ? `pdp asks: ${why}\nTo stop being asked: ${offer}` : `pdp asks: ${why}`;
}

/** For the agent, when nobody can be asked. */
export function unaskedMessage(why: string, suggestions: readonly Suggestion[], place: ApprovalPlace): string {
  const offer = offerOf(suggestions, place);
  const remedy = offer
    ? `Ask the user to run this in their own terminal, then try again: ${offer}`
    : "No `pdp allow` rule fits it: make the call narrower, or ask the user to do this step.";
  return `pdp blocked this call, which needs the user's approval: ${why}\n${remedy}`;
}
