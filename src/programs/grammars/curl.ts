import type { Use } from "../../model/use";
import { ANY, DIGITS, derived, UNKNOWN, type Value } from "../../model/value";
import type { CommandLine } from "../command-line";
import {
  afterPrefix,
  contacts,
  hasUnknownText,
  inFolder,
  isUrl,
  localUrl,
  reads,
  showsVariable,
  unresolved,
  usesFile,
  writes,
} from "../uses";
import { hasUnlistedOption, headerSendsData, isWritingMethod, requestUses, savedAs } from "./requests";
import { fileOnThisMachine } from "./ssh";

/** One of the texts that a curl pattern stands for. `-o` can name its `choices` as `#1`, `#2` and so on. */
interface Expansion {
  readonly word: Value;
  readonly choices: readonly string[];
}

const MOST_EXPANSIONS = 200;
/** An escaped bracket, a set, a range of numbers, or a range of letters. */
const PATTERN = /\\[[\]{}]|\{(?:\\.|[^{}\\])*\}|\[\d+-\s*\d+(?::\d+)?\]|\[[A-Za-z]-[A-Za-z](?::\d+)?\]/s;

function choicesOf(pattern: string): string[] {
  if (pattern[0] === "{")
    return pattern
      .slice(1, -1)
      .split(/(?<!\\),/)
      .map((item) => item.replace(/\\(.)/gs, "$1"));
  if (/^\[\d/.test(pattern)) return [DIGITS];
  const first = pattern.charCodeAt(1);
  return Array.from({ length: pattern.charCodeAt(3) - first + 1 }, (_, index) => String.fromCharCode(first + index));
}

/** curl expands `{a,b}` and `[a-z]` in URLs and uploads by itself, whatever the shell's quotes. */
function expand(word: Value): Expansion[] {
  const parts = word.text.split(new RegExp(`(${PATTERN.source})`, "s"));
  if (parts.length === 1) return [{ word, choices: [] }];
  let found = [{ text: "", choices: [] as string[] }];
  for (const [index, part] of parts.entries()) {
    const literal = index % 2 === 0 ? part : part[0] === "\\" ? part.slice(1) : undefined;
    found = found.flatMap(({ text, choices }) =>
      literal === undefined
        ? choicesOf(part).map((choice) => ({ text: text + choice, choices: [...choices, choice] }))
        : { text: text + literal, choices },
    );
    if (found.length > MOST_EXPANSIONS) return [{ word: derived(word, parts[0] + ANY), choices: [] }];
  }
  return found.map(({ text, choices }) => ({ word: derived(word, text), choices }));
}

function expansionsOf(line: CommandLine, words: readonly Value[]): Expansion[] {
  const isLiteral = line.has("-g") && !line.has("--no-globoff --next");
  return words.flatMap((word) => (isLiteral ? { word, choices: [] } : expand(word)));
}

function urlsOf(line: CommandLine): Expansion[] {
  const scheme = line.last("--proto-default");
  const given = [...line.operands, ...line.values("--url").map((url) => (url.text[0] === "@" ? UNKNOWN : url))];
  const withScheme = (url: Value): Value =>
    scheme && !isUrl(url) ? derived(url, `${scheme.text}://${url.text}`) : url;
  return expansionsOf(line, given.map(withScheme));
}

/** The files of `-F name=@a,b` and `-F name=<a`, and of a part's `;headers=@a`. */
function formFiles(part: Value): Value[] {
  const listed = afterPrefix(part, /^[^=]*=[@<]/)?.text ?? "";
  const names = [...listed.matchAll(/(?:^|,)\s*(?:"([^"]*)"|([^,;]+))/g)].map(([, quoted, bare]) => quoted ?? bare);
  const headers = [...part.text.matchAll(/;\s*headers=[@<]"?([^;"]*)/g)].map(([, name]) => name);
  return [...names, ...headers].map((name = "") => derived(part, name));
}

function filesSent(line: CommandLine): Value[] {
  return [
    ...line.values("-F").flatMap(formFiles),
    ...line.values("--data-urlencode --url-query --variable").flatMap((data) => afterPrefix(data, /^[^=@]*@/) ?? []),
    ...line.values("-H --proxy-header --url").flatMap((word) => afterPrefix(word, "@") ?? []),
    ...expansionsOf(line, line.values("-T")).flatMap(({ word }) => (word.text === "." ? [] : word)),
  ];
}

function filesSaved(line: CommandLine, urls: readonly Expansion[]): Use[] {
  const folder = line.last("--output-dir");
  const namesFor = (path: Value): string[] =>
    /#\d/.test(path.text)
      ? urls.map(({ choices }) => path.text.replace(/#(\d+)/g, (whole, number) => choices[number - 1] ?? whole))
      : [path.text];
  const outputs = line.values("-o").flatMap((path) => namesFor(path).map((name) => derived(path, name)));
  const reports = line
    .values("-w")
    .flatMap((format) =>
      [...format.text.matchAll(/%output\{(?:>>)?([^}]*)/g)].map(([, name = ""]) => derived(format, name)),
    );
  return [
    ...outputs.flatMap((path) => writes(path.text === "-" ? path : inFolder(folder, path))),
    ...reports.flatMap((path) => writes(path)),
    ...(line.has("-O") ? urls.flatMap(({ word }) => savedAs(word, folder)) : []),
  ];
}

function sendsData(line: CommandLine): boolean {
  const data = line.values("-d --data-binary --data-raw --data-urlencode");
  // With `-G`, data is a part of the URL.
  const hasBody = data.length > 0 && (!line.has("-G") || line.has("--no-get --next"));
  const inRequest = [...data, ...line.values("--url-query -A -e --request-target -r")];
  return (
    hasBody ||
    line.has("--json -F --form-string -T -Q --mail-rcpt --variable --etag-compare -K") ||
    line.values("-X").some(isWritingMethod) ||
    line.values("-H --proxy-header").some(headerSendsData) ||
    inRequest.some((word) => hasUnknownText(word) || /^[^=]*@/.test(word.text))
  );
}

export function curlUses(line: CommandLine): Use[] {
  const expansions = urlsOf(line);
  const urls = expansions.map(({ word }) => word);
  const access = line.has("-T") ? "write" : "read";
  // `--expand-data` and its kin build any other option's value from variables.
  const isComputed = line.scan.options.some(({ spellings }) => spellings[0]?.startsWith("--expand-"));
  return [
    ...filesSent(line).flatMap((path) => reads(path)),
    ...line.values("-b").flatMap((cookies) => (cookies.text.includes("=") || !cookies.known ? [] : reads(cookies))),
    ...line
      .values("-E --proxy-cert")
      .flatMap((cert) => usesFile(derived(cert, cert.text.replace(/:(?![\\/]).*/s, "")))),
    ...line.values("--variable").flatMap((variable) => {
      const name = /^%([^=@]*)/.exec(variable.text)?.[1];
      return name ? showsVariable(derived(variable, name)) : [];
    }),
    ...requestUses(line, {
      urls,
      sends: sendsData(line),
      proxies: line.values(
        "-x --preproxy --proxy1.0 --socks4 --socks4a --socks5 --socks5-hostname --doh-url --ipfs-gateway",
      ),
      redirected:
        line.has("--resolve --connect-to --unix-socket --abstract-unix-socket --doh-url --dns-servers --alt-svc -K") ||
        hasUnlistedOption(line),
    }),
    ...(line.has("-K") || isComputed ? contacts(UNKNOWN, "write") : []),
    ...(isComputed ? unresolved("builds its options from variables", "read") : []),
    ...urls.flatMap((url) => [
      ...(access === "write" ? localUrl(url, access) : []),
      ...fileOnThisMachine(line, url, access),
    ]),
    ...filesSaved(line, expansions),
  ];
}
