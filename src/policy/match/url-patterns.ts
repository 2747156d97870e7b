import { hasWildcard, matches } from "./wildcard";

/** A URL or a pattern up to the end of its host and port. */
function originOf(text: string, ends: RegExp): string {
  const start = text.includes("://") ? text.indexOf("://") + 3 : 0;
  const length = text.slice(start).search(ends);
  return length < 0 ? text : text.slice(0, start + length);
}

/** The part of a pattern that stands for a URL's scheme and host, if that part has a wildcard. */
export function wildcardOrigin(pattern: string): string | undefined {
  const origin = originOf(pattern, /\//);
  const namesHost = origin.includes("://") || (origin !== pattern && origin.includes("."));
  return namesHost && hasWildcard(origin) ? origin : undefined;
}

/**
 * Whether a URL's own scheme and host match an origin pattern. An allow needs this besides the ordinary match, in which
 * the `*` of `https://*.docs.rs/` could cover another host and the start of its path, or a user's name before an `@`.
 */
export function matchesOrigin(origin: string, url: string): boolean {
  const actual = originOf(url, /[/?#\\]/);
  return matches(origin, actual) && matches(origin, actual.replace(/(?<=:\/\/).*@/s, ""));
}

/** A deny for a host holds on every port, so it is also matched against the text without its URLs' ports. */
export const withoutPorts = (text: string): string =>
  text.includes("://") ? text.replace(/(?<=:\/\/[^/\s]{1,300}):\d+(?=[/?#\s'"]|$)/g, "") : text;
