import type { Access } from "../../model/path";
import type { Use } from "../../model/use";
import { derived, UNKNOWN, type Value } from "../../model/value";
import type { CommandLine } from "../command-line";
import { baseName, contacts, hasUnknownText, inFolder, localUrl, writes } from "../uses";

const READING_METHOD = /^(?:GET|HEAD|OPTIONS)$/i;
/** With these schemes, the rest of the URL or the standard input goes to the server as commands or as a message. */
const SENDING_SCHEME = /^(?:gophers?|dict|telnet|smtps?|mqtts?):/i;
const CREDENTIAL_HEADER = /^(?:[\w-]*(?:auth|token|key|secret|signature)[\w-]*|cookie)\s*:/i;
const METHOD_HEADER = /^x-(?:http-)?method(?:-override)?\s*:/i;

export const isWritingMethod = (method: Value | undefined): boolean =>
  method !== undefined && !READING_METHOD.test(method.text);

/** Whether a header carries a file or computed text to the server, other than a credential, or changes the method. */
export const headerSendsData = (header: Value): boolean =>
  header.text[0] === "@" ||
  METHOD_HEADER.test(header.text) ||
  (hasUnknownText(header) && !CREDENTIAL_HEADER.test(header.text));

/** Unknown text in a URL may be a file or a command's output, which the request then takes to the host. */
const urlSendsData = (url: Value): boolean => hasUnknownText(url) || SENDING_SCHEME.test(url.text);

export interface HttpRequest {
  readonly urls: readonly Value[];
  /** It has a body, an upload or a method that changes things. */
  readonly sends: boolean;
  readonly proxies?: readonly Value[];
  /** An option may send it to another machine than its URL names. */
  readonly redirected?: boolean;
}

/** The hosts of an HTTP client's request. An unknown word that could be an option could name any other. */
export function requestUses(line: CommandLine, { urls, sends, proxies = [], redirected }: HttpRequest): Use[] {
  const accessTo = (url: Value): Access => (sends || urlSendsData(url) ? "write" : "read");
  const remote = urls.filter((url) => !/^file:/i.test(url.text));
  const proxyAccess = remote.some((url) => accessTo(url) === "write") ? "write" : "read";
  return [
    ...remote.flatMap((url) => contacts(url, accessTo(url), redirected)),
    ...proxies.flatMap((proxy) => contacts(proxy, proxyAccess, redirected)),
    ...(line.scan.openOptions && !remote.some((url) => url.text === UNKNOWN.text) ? contacts(UNKNOWN, "write") : []),
    ...urls.flatMap((url) => localUrl(url)),
  ];
}

/** The file that a download is saved in, when the URL gives its name. */
export function savedAs(url: Value, folder: Value | undefined): Use[] {
  const path = url.text.replace(/^\w+:\/\//, "").replace(/[?#].*/s, "");
  const name = path.includes("/") && !path.endsWith("/") ? baseName(path) : "index.html";
  return writes(inFolder(folder, derived(url, url.known || path.includes("/") ? name : UNKNOWN.text)));
}

/** For a row that lists all of its program's options: whether the line has another, which may do anything. */
export const hasUnlistedOption = (line: CommandLine): boolean =>
  line.scan.options.some(({ roles, spellings }) => !roles && !spellings[0]?.startsWith("--no-"));
