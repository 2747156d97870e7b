// The hosts in a database client's options and connection strings.
import { isDownloaded } from "../../../model/taint";
import type { Use } from "../../../model/use";
import { ANY, derived, UNKNOWN, type Value } from "../../../model/value";
import { withPort } from "../../../paths/address";
import type { CommandLine } from "../../command-line";
import { contacts, credential, hasUnknownText } from "../../uses";

/** A whole word that an inherited variable gives, as in `psql "$DATABASE_URL"`, is a service that the user has set up. */
const isInherited = ({ text, taint }: Value): boolean => text === ANY && taint?.length === 1 && !isDownloaded(taint);

/** A host, or a list of them. A path is a socket on this machine. */
export function hostUses(hosts: Value | undefined, port?: Value): Use[] {
  if (!hosts || isInherited(hosts)) return [];
  return hosts.text
    .split(",")
    .flatMap((host) => (/^(?:$|[/@]|%2f)/i.test(host) ? [] : contacts(withPort(derived(hosts, host), port))));
}

/** A URL, or PostgreSQL's `host=a dbname=b`. Any other word is the name of a database. */
export function connectionUses(word: Value | undefined): Use[] {
  if (!word) return [];
  if (isInherited(word)) return credential(word);
  const [, authority, rest = word.text] = /^(?:jdbc:)?[a-z][\w+.-]*:\/\/([^/?;]*)(.*)$/is.exec(word.text) ?? [];
  // Unknown text may be a URL, or add a setting that names another host. A percent escape may spell one.
  if (hasUnknownText(derived(word, rest)) || /[?&][^=&]*%/.test(rest)) return contacts(derived(word, UNKNOWN.text));
  const settings = [...rest.matchAll(/(?:^|[\s?&;'])host(?:addr)?\s*=\s*'?([^\s&;']*)/gi)].map(([, host = ""]) => host);
  const hosts = [authority?.replace(/^.*@/s, "") ?? "", ...settings];
  return [
    ...(authority?.includes("@") || /password\s*=/.test(rest) ? credential(word) : []),
    ...hosts.flatMap((host) => hostUses(derived(word, host))),
  ];
}

/** For a client that takes its host and its port as options. */
export const serverUses = (line: CommandLine, host: string, port: string): Use[] =>
  line.values(host).flatMap((name) => hostUses(name, line.last(port)));
