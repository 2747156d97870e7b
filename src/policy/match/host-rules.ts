import type { NetworkEffect } from "../../model/effect";
import { normalHost } from "../../paths/address";
import { type Certainty, hasWildcard, isCatchAll, wildcardFor } from "./wildcard";

/** A pattern's host is spelled as the hosts of effects are, so that a rule for `127.0.0.1` is one for `localhost`. */
export function parseHostPattern(pattern: string): { host: string; port: string | undefined } {
  const [, host = pattern, port] = /^(\[.*\]|[^:]*):([\d*?]+)$/.exec(pattern) ?? [];
  if (hasWildcard(host)) return { host: host.toLowerCase(), port };
  return { host: normalHost(/^[\da-f]*:[\da-f]*:[\da-f:]*$/i.test(host) ? `[${host}]` : host), port };
}

/** Whether a `network` pattern, which is `host` or `host:port`, matches a request. */
export function matchesHost(
  pattern: string,
  request: Pick<NetworkEffect, "host" | "port">,
  certainty: Certainty,
): boolean {
  if (isCatchAll(pattern)) return true;
  const { host, port } = parseHostPattern(pattern);
  if (!wildcardFor(host)[certainty](request.host)) return false;
  if (port === undefined || isCatchAll(port)) return true;
  // A program that is given no port picks one by itself.
  return request.port === undefined ? certainty === "mayMatch" : wildcardFor(port)[certainty](request.port);
}
