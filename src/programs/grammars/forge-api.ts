import { graphqlClasses } from "../../languages/graphql/classify";
import type { Consequence } from "../../model/classes";
import type { Use } from "../../model/use";
import { ANY, derived, UNKNOWN, type Value } from "../../model/value";
import type { CommandLine } from "../command-line";
import type { Classes } from "../row";
import { after, contacts, isOpen, isUrl } from "../uses";
import { destroys, publishes, reveals } from "./verbs";

const DELETES = destroys("deletes something on the forge");
const ANY_REQUEST: readonly Consequence[] = [
  { class: "change", uncertain: true },
  { ...DELETES, uncertain: true },
];

/** The forges that `gh` and `glab` talk to unless they are told otherwise. */
const USUAL_FORGE = /^(https:\/\/|git@)?((api|www|uploads|gist)\.)?git(hub|lab)\.com([/:](?![^/]*@)|$)/i;

/** A URL or a host name counts as a named host unless it is the usual forge. */
export const otherForge = (address: Value): Use[] => (USUAL_FORGE.test(address.text) ? [] : contacts(address));

/** The host in `HOST/OWNER/REPO` or in a URL. On GitLab a group can stand there too, so only a name with a dot counts. */
export function repositoryHost(repository: Value, program: string): Use[] {
  if (isUrl(repository)) return otherForge(repository);
  const login = /^[^/]+@[^/:]+(?=:)/.exec(repository.text)?.[0];
  const [first = "", ...rest] = repository.text.split("/");
  const host = login ?? (rest.length > 1 && (program === "gh" || first.includes(".")) ? first : undefined);
  return host ? otherForge(derived(repository, host)) : [];
}

const fieldsOf = (line: CommandLine): Value[] => line.values("-f -F");

/** The method in upper case. Fields and a body make it a POST, and a header can override it. */
function methodOf(line: CommandLine): string {
  const override = line.values("-H").flatMap((header) => after(header, /^x-(http-)?method(-override)?:\s*/i) ?? []);
  const implied = line.has("-f -F --input --form") ? "POST" : "GET";
  return (override.at(-1)?.text ?? line.last("-X")?.text ?? implied).toUpperCase();
}

function graphqlRequest(line: CommandLine): Classes {
  const fields = fieldsOf(line);
  const fromFile = line.values("-F").some(({ text }) => text.startsWith("query=@"));
  const hasUnknownName = fields.some(({ text }) => text.split("=", 1)[0]?.includes(ANY));
  if (fromFile || hasUnknownName || line.has("--input")) return graphqlClasses(UNKNOWN, {});
  const namesOperation = fields.some(({ text }) => text.startsWith("operationName="));
  const documents = fields.flatMap((field) => after(field, "query=") ?? []);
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

/** The classes of `gh api` and `glab api`. */
export function requestClasses(line: CommandLine): Classes {
  const path = line.operands[0]?.text.replace(/\?.*/s, "") ?? "";
  const method = methodOf(line);
  const isGraphql = /^(https:\/\/[^/]+)?\/?(api\/)?graphql$/.test(path) && method === "POST";
  const classes = isGraphql ? graphqlRequest(line) : restRequest(line, path, method);
  // An unquoted unknown word may bring a method or a field with it.
  return line.argv.some((word) => word.splits && isOpen(word)) ? [classes, ANY_REQUEST].flat() : classes;
}

export const requestHosts = (line: CommandLine): Use[] =>
  line.operands.flatMap((endpoint) => (!isUrl(endpoint) && endpoint.text[0] === ANY ? contacts(endpoint) : []));
