import type { Use } from "../../model/use";
import { derived, type Value } from "../../model/value";
import { contacts, isUrl } from "../uses";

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
