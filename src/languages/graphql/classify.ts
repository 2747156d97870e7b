import type { Consequence } from "../../model/classes";
import { ANY, DIGITS, hasGap, type Value } from "../../model/value";

const QUERY: Consequence = { class: "query" };
const MUTATION: Consequence = { class: "change", says: "sends a GraphQL mutation" };
const UNREADABLE: Consequence = { class: "change", says: "sends GraphQL that pdp cannot read" };
const POSSIBLE_DELETION: Consequence = { class: "destroy", says: "sends a mutation that deletes", uncertain: true };

/** A block string, a string, a comment, a name, a spread, or any other single character. */
const TOKEN = /"""(?:\\"""|[\s\S])*?"""|"(?:\\.|[^"\\\r\n])*"|#[^\r\n]*|\w+|\.\.\.|[^\s,]/g;
const DELETING_WORD = /^(delete|destroy|drop|purge|truncate|wipe|erase|terminate|remove)$/;
/** Taking a label or a reaction off something loses nothing. */
const MARKER_WORD = /^(labels?|reaction|assignees?|star|upvote|reviewers?)$/;

/** An operation or a fragment. `fields` are the names directly in its selection, without aliases and arguments. */
interface Definition {
  readonly keyword: string;
  readonly fields: string[];
}

/** The definitions of a document, or undefined when its brackets or quotes do not match. */
function definitionsOf(text: string): Definition[] | undefined {
  const tokens = (text.match(TOKEN) ?? []).filter((token) => token[0] !== "#");
  const definitions: Definition[] = [];
  // One entry for each open brace: whether the fields in it are at the top level, as those of an inline fragment are.
  const selections: boolean[] = [];
  let current: Definition | undefined;
  let parentheses = 0;
  let inFragmentHead = false;
  for (const [index, token] of tokens.entries()) {
    if (token === '"') return undefined;
    if (!current) {
      current = { keyword: token === "{" ? "query" : token, fields: [] };
      definitions.push(current);
    }
    if (token === "(") parentheses++;
    else if (token === ")") parentheses--;
    else if (parentheses !== 0) continue;
    else if (token === "...") inFragmentHead = /^(on|@|\{)$/.test(tokens[index + 1] ?? "");
    else if (token === "{") {
      selections.push(selections.length === 0 || (inFragmentHead && selections.at(-1) === true));
      inFragmentHead = false;
    } else if (token === "}") {
      if (selections.pop() === undefined) return undefined;
      if (selections.length === 0) current = undefined;
    } else if (selections.at(-1) && !inFragmentHead && tokens[index + 1] !== ":") current.fields.push(token);
  }
  return current || definitions.length === 0 ? undefined : definitions;
}

/** Services put the verb first or last, and join words in either way: `deleteIssue`, `productDelete`, `delete_users`. */
function deletes(field: string): boolean {
  const words = field.split(/_|(?<=[a-z\d])(?=[A-Z])/).map((word) => word.toLowerCase());
  if (words.includes("remove") && words.some((word) => MARKER_WORD.test(word))) return false;
  return words.some((word) => DELETING_WORD.test(word));
}

/**
 * The classes of sending a GraphQL document, the worst first. Every operation in it counts.
 *
 * An unknown stretch of text could end a query and add a mutation. A server runs that second operation only if the
 * request names it, so pass `namesOperation: false` for a request that surely has no `operationName`.
 */
export function graphqlClasses(document: Value, { namesOperation = true } = {}): Consequence[] {
  const text = document.text.replaceAll(DIGITS, "0");
  const definitions = definitionsOf(text);
  if (!definitions) return hasGap(text) ? [POSSIBLE_DELETION, UNREADABLE] : [UNREADABLE];

  const keywords = definitions.map(({ keyword }) => keyword);
  const mutates = keywords.includes("mutation");
  const onlyReads = keywords.every((keyword) => /^(query|subscription|fragment)$/.test(keyword));
  const startsAsQuery = /^\s*(\{|query[\s({])/.test(text);
  if (onlyReads && (!hasGap(text) || (startsAsQuery && !namesOperation))) return [QUERY];

  // A mutation may take its fields from any fragment.
  const fields = definitions.flatMap(({ keyword, fields }) => (mutates && keyword !== "query" ? fields : []));
  const deletion = fields.find(deletes);
  if (deletion) return [{ class: "destroy", says: `sends the GraphQL mutation ${deletion}, which deletes` }];
  const base = mutates ? MUTATION : UNREADABLE;
  return text.includes(ANY) ? [POSSIBLE_DELETION, base] : [base];
}
