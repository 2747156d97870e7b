import type { Use } from "../../model/use";
import { derived, type Value } from "../../model/value";
import { showsEnvironment, showsVariable } from "../uses";

const STRING_TEXT = /"(?:[^"\\]|\\.)*"/g;
/** `env.NAME`, `$ENV["NAME"]`, and yq's `env(NAME)` and `strenv(NAME)`. A field such as `.env` or `{env: 1}` is data. */
const ENVIRONMENT = /(?:\$ENV|(?<![\w.$])(?:str)?env(?:subst)?)\b(?!\s*:)(?:\.(\w+)|\((\w+)\))?/g;

/** The variables that a jq or yq filter reads from the environment. */
export function variablesInFilter(filter: Value): Use[] {
  const indexed = filter.text.replace(/(?<=env|ENV)\["(\w+)"\]/g, ".$1");
  // Once a string has an interpolation, quotes no longer pair up, so then no text is passed over.
  const code = indexed.includes("\\(") ? indexed : indexed.replace(STRING_TEXT, '""');
  return [...code.matchAll(ENVIRONMENT)].flatMap(([, field, argument]) => {
    const name = field ?? argument;
    return name === undefined ? showsEnvironment() : showsVariable(derived(filter, name));
  });
}
