import { graphqlClasses } from "../../languages/graphql/classify";
import type { Consequence } from "../../model/classes";
import type { Use } from "../../model/use";
import { ANY, UNKNOWN, type Value } from "../../model/value";
import type { CommandLine } from "../command-line";
import type { Classes } from "../row";
import { afterPrefix, contacts, hasUnknownText, isUrl } from "../uses";
import { destroys, publishes, reveals } from "./verbs";

const DELETES = destroys("deletes something on the forge");
const MAY_CHANGE: Consequence = { class: "change", uncertain: true };
const ANY_REQUEST: readonly Consequence[] = [MAY_CHANGE, { ...DELETES, uncertain: true }];

const fieldsOf = (line: CommandLine): Value[] => line.values("-f -F");

/** The method in upper case. Fields and a body make it a POST, and a header can override it. */
function methodOf(line: CommandLine): string {
  const override = line
    .values("-H")
    .flatMap((header) => afterPrefix(header, /^x-(http-)?method(-override)?:\s*/i) ?? []);
  const implied = line.has("-f -F --input --form") ? "POST" : "GET";
  return (override.at(-1)?.text ?? line.last("-X")?.text ?? implied).toUpperCase();
}

function graphqlRequest(line: CommandLine): Classes {
  const fields = fieldsOf(line);
  const fromFile = line.values("-F").some(({ text }) => text.startsWith("query=@"));
  const hasUnknownName = fields.some(({ text }) => text.split("=", 1)[0]?.includes(ANY));
  if (fromFile || hasUnknownName || line.has("--input")) return graphqlClasses(UNKNOWN, {});
  const namesOperation = fields.some(({ text }) => text.startsWith("operationName="));
  const documents = fields.flatMap((field) => afterPrefix(field, "query=") ?? []);
  return documents.length > 0 ? documents.flatMap((text) => graphqlClasses(text, { namesOperation })) : "change";
}

function restRequest(line: CommandLine, path: string, method: string): Classes {
  if (method.includes(ANY)) return ["change", { ...DELETES, uncertain: true }];
  if (method === "DELETE") return DELETES;
  if (/^(GET|HEAD|OPTIONS)$/.test(method)) {
    // GitLab returns the values of CI variables, where GitHub has separate, write-only secrets.
    return line.program === "glab" && /\/variables\b/.test(path) ? reveals("prints CI variables") : "query";
  }
  if (/\/((registration|remove)-token|access_tokens|generate-jitconfig)$/.test(path)) return reveals("prints a token");
  if (/\/git\/refs\//.test(path) && fieldsOf(line).some(({ text }) => /^force=(?!false)/.test(text)))
    return destroys("overwrites a branch on the forge");
  return method === "POST" && /\/(releases|deployments)$/.test(path) ? publishes("releases or deploys") : "change";
}

const FORMAT_HEADER =
  /^(accept(-\w+)?|content-type|cache-control|if-[\w-]+|range|time-zone|graphql-features|x-github-[\w-]+):/i;

/** Any other header or option may change what the request does, or whose account it acts for. */
const isOrdinary = (line: CommandLine): boolean =>
  line.scan.options.every(({ roles }) => roles) && line.values("-H").every(({ text }) => FORMAT_HEADER.test(text));

/** The classes of `gh api` and `glab api`. */
export function requestClasses(line: CommandLine): Classes {
  const path = line.operands[0]?.text.replace(/\?.*/s, "") ?? "";
  const method = methodOf(line);
  const isGraphql = /^(https:\/\/[^/]+)?\/?(api\/)?graphql$/.test(path) && method === "POST";
  const classes = isGraphql ? graphqlRequest(line) : restRequest(line, path, method);
  // An unquoted unknown word may bring a method or a field with it.
  if (line.argv.some((word) => word.splits && hasUnknownText(word))) return [classes, ANY_REQUEST].flat();
  return isOrdinary(line) ? classes : [classes, MAY_CHANGE].flat();
}

export const requestHosts = (line: CommandLine): Use[] =>
  line.operands.flatMap((endpoint) => (!isUrl(endpoint) && endpoint.text[0] === ANY ? contacts(endpoint) : []));
