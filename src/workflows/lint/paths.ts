import type { Rule } from "../../model/policy";
import { covers, isCatchAll } from "../../policy/match/wildcard";
import type { Fault } from "./problem";

const ABSOLUTE = /^(?:[/\\*?]|\.\.(?:[/\\]|$)|[a-z]:|~|\$)/i;
const VARIABLE = /^(?:~[\w-]+(?=\/|$)|\$(?!HOME\b|TMPDIR\/|\{HOME\})\{?[A-Za-z_]\w*\}?(?=[/\\]|$)|%\w+%|\{env:\w+\})/;
const KNOWN_FOLDER = /(?:^|\/)\.(?:ssh|aws|gnupg|kube)$|^\/tmp$/;

export function unexpanded({ pattern }: Rule): Fault | undefined {
  const found = VARIABLE.exec(pattern)?.[0];
  if (found === undefined) return undefined;
  return {
    code: "unexpanded",
    message: `takes ${found} as plain text: only ~, $HOME and $TMPDIR/ are expanded`,
    fix: "write the path out; one in the project can start from its root",
  };
}

export function relativeOutside({ pattern }: Rule, surface: string): Fault | undefined {
  if (!surface.startsWith("external_directory") || ABSOLUTE.test(pattern)) return undefined;
  return {
    code: "relative-outside",
    message: "is a path in the project, but this surface judges only files outside it",
    fix: 'start it with / or ~/, or move it to "path"',
  };
}

export function folderAlone({ pattern }: Rule, surface: string, siblings: readonly Rule[]): Fault | undefined {
  const takesFolders = ["ls", "find", "grep"].includes(surface);
  const isFolder = /[^*/]\/$/.test(pattern) || KNOWN_FOLDER.test(pattern);
  if (takesFolders || !isFolder) return undefined;
  const contents = `${pattern.replace(/\/$/, "")}/*`;
  if (siblings.some((other) => other.pattern.replace(/\*+$/, "*") === contents)) return undefined;
  return {
    code: "missing-wildcard",
    message: "matches the folder itself and nothing in it",
    fix: `write "${contents}"`,
  };
}

const HOST = /^(?:[^/]*:\/\/)?([^/]*)(\/)?/;

export function urlFault({ pattern, action }: Rule, _: string, siblings: readonly Rule[]): Fault | undefined {
  if (isCatchAll(pattern)) return undefined;
  const [, host = "", slash] = HOST.exec(pattern) ?? [];
  const site = host.replace(/^\*+\.?|[.:]?\*+$/g, "");
  if (!/^(?:[*?]|[a-z*?]+[:*])/i.test(pattern)) {
    return {
      code: "missing-scheme",
      message: "never matches: the whole URL is matched, from its scheme on",
      fix: `write "https://${slash ? pattern : `${pattern.replace(/\*+$/, "")}/*`}"`,
    };
  }
  if (action !== "allow" || !/\w\.\w|localhost/.test(site) || !(host.includes("*") || pattern.startsWith("*")))
    return undefined;
  const otherSite = host.endsWith("*")
    ? `https://${site}${host.endsWith(":*") ? ":x@" : "."}evil.example/`
    : `https://evil.example/${host.replaceAll("*", "x")}/`;
  if (
    siblings.some((other) => other.action !== "allow" && !isCatchAll(other.pattern) && covers(other.pattern, otherSite))
  )
    return undefined;
  return {
    code: "open-host",
    message: `also admits other sites, such as ${host.includes("*") ? otherSite : `https://evil.example/x://${site}/`}`,
    fix: `name the scheme and each host in full, then a slash: "https://${site}/*"`,
  };
}
