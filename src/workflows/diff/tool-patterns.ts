// The patterns of tools' surfaces: plain names, URLs and MCP names.
import type { Rule } from "../../model/policy";
import { intersection } from "../../policy/match/intersection";
import { parseMcpPattern } from "../../policy/match/name-rules";
import { wildcardOrigin } from "../../policy/match/url-patterns";
import { covers, hasWildcard } from "../../policy/match/wildcard";
import type { Conflict, PatternLanguage } from "./conflicts";
import { patternsIn, type SampleCall, samplesOf } from "./suspect";

/** For a tool whose call goes by one name, such as a skill's. */
export const NAMES: PatternLanguage = {
  covers: (wider, narrower) => covers(wider.pattern, narrower.pattern),
  overlap: (before, after) => intersection(before.pattern, after.pattern)?.map((pattern) => ({ ...before, pattern })),
};

/** Texts that both rules match, and then texts that each one does. */
export function commonNames(conflict: Conflict, filler?: string): string[] {
  const { before, after } = conflict;
  const common = (before && after && intersection(before.pattern, after.pattern)) || [];
  return [...common.slice(0, 4), ...patternsIn(conflict), "*"].flatMap((pattern) => samplesOf(pattern, filler));
}

const FIXED_ORIGIN = /^\w+:\/\/[\w.:-]+(?=\/|$)/;

/** What the scheme and host of every URL that a rule matches look like. Only an allow is held to its own origin. */
const originOf = ({ pattern, action }: Rule): string | undefined =>
  FIXED_ORIGIN.exec(pattern)?.[0] ?? (action === "allow" ? wildcardOrigin(pattern) : undefined);

/** A deny holds on every port, so ports tell no two rules apart. Whatever could be part of one is left open. */
function siteOf(origin: string): string {
  const site = origin.replace(/:[\d*?]+$/, "");
  return hasWildcard(site) ? site.replace(/[\d?:]+$/, "*") : site;
}

function areApart(one: Rule, other: Rule): boolean {
  const [a, b] = [originOf(one), originOf(other)];
  const meet = (x: string, y: string): boolean => intersection(x, y)?.length !== 0;
  const site = (origin: string | undefined, { pattern }: Rule): string =>
    origin === undefined ? `${/^\w*(?::\/\/[\w.-]*)?/.exec(pattern)?.[0]}*` : siteOf(origin);
  if (!meet(site(a, one), site(b, other))) return true;
  if (a === undefined || b === undefined) return false;
  // A site's own address goes by two names, with and without its slash.
  const [path, otherPath] = [one.pattern.slice(a.length), other.pattern.slice(b.length)];
  return FIXED_ORIGIN.test(one.pattern) && FIXED_ORIGIN.test(other.pattern) && !meet(path || "/", otherPath || "/");
}

export const URLS: PatternLanguage = {
  covers(wider, narrower) {
    if (!covers(wider.pattern, narrower.pattern)) return false;
    if (wider.action !== "allow") return true;
    const [wide, narrow] = [wildcardOrigin(wider.pattern), originOf(narrower)];
    return narrower.action === "allow" && (wide === undefined || (narrow !== undefined && covers(wide, narrow)));
  },
  overlap: (before, after) => (areApart(before, after) ? [] : undefined),
};

export function fetchesFor(conflict: Conflict): SampleCall[] {
  const { before, after } = conflict;
  // An old rule with a wildcard in its host also matches that host's name in another site's path.
  const nested = before && after ? [samplesOf(after.pattern)[0] ?? "", samplesOf(before.pattern)[0]].join("/") : [];
  const urls = commonNames(conflict)
    .concat(nested)
    .map((text) => (URL.canParse(text) ? text : `https://${text.includes(".") ? "" : "example.com/"}${text}`));
  const onOtherPort = urls.map((url) => url.replace(/^\w+:\/\/[^/:]+(?=\/|$)/, "$&:8443"));
  return [...urls, ...onOtherPort].map((url) => ({ tool: "webfetch", input: { url } }));
}

/** An MCP call goes by several names at once, its server's and its tool's among them, so any two rules may meet. */
export const MCP_NAMES: PatternLanguage = {
  covers(wider, narrower) {
    const [a, b] = [parseMcpPattern(wider.pattern), parseMcpPattern(narrower.pattern)];
    const isAlike = (wider.action === "allow") === (narrower.action === "allow");
    const hasSameCondition = isAlike && a.argument?.name === b.argument?.name && a.argument?.text === b.argument?.text;
    return (!a.argument || hasSameCondition) && covers(a.name.replaceAll("-", "_"), b.name.replaceAll("-", "_"));
  },
  overlap: () => undefined,
};

export function mcpCallsFor(conflict: Conflict): { plain: SampleCall[]; other: SampleCall[] } {
  const parsed = patternsIn(conflict).map(parseMcpPattern);
  const conditions = parsed.flatMap(({ argument }) => argument ?? []);
  const given = conditions.map(({ name, text }) => {
    const rival = conditions.find((other) => other.name === name && other.text !== text)?.text ?? "*";
    return [samplesOf(name)[0], samplesOf(intersection(text, rival)?.[0] ?? text)[0]];
  });
  const call = (server: string, tool: string): SampleCall => ({
    tool: `mcp__${server}__${tool}`,
    input: Object.fromEntries(given),
  });
  const named = (name: string): SampleCall[] => {
    const [server = "", tool] = name.split(/:(.*)/);
    return tool === undefined ? [call(name, "x"), call("x", name)] : [call(server || "x", tool || "x")];
  };
  const [first = "*", second = "*"] = parsed.map(({ name }) => name);
  const [ones, others] = [samplesOf(first), samplesOf(second)];
  const common = (intersection(first, second) ?? []).slice(0, 4).flatMap((pattern) => samplesOf(pattern));
  const serverOf = (name = ""): string => name.split(":")[0] || "x";
  return {
    plain: [...common, ...ones, ...others].flatMap(named),
    other: [call(serverOf(ones[0]), others[0] ?? "x"), call(serverOf(others[0]), ones[0] ?? "x")],
  };
}
