import { ANY, DIGITS, derived, hasGap, type Value } from "../model/value";

/** Where a request goes. Both parts may hold gaps. */
export interface Address {
  readonly host: string;
  readonly port?: string;
}

const DEFAULT_PORTS: Readonly<Record<string, string>> = { http: "80", https: "443", ws: "80", wss: "443", ssh: "22" };
const LOOPBACK = /^(?:(?:.+\.)?localhost|127(?:\.\d+){3}|0\.0\.0\.0|\[::1?\]|\[::ffff:7f[\da-f]{2}:[\da-f]+\])$/;

/** A host as a browser would read it, so that `0x7f.1`, capitals or a final dot cannot disguise it. */
export function normalHost(written: string): string {
  const url = `http://${written}`;
  const host = (!hasGap(written) && URL.canParse(url) ? new URL(url).hostname : written.toLowerCase()).replace(
    /\.$/,
    "",
  );
  return LOOPBACK.test(host) && !hasGap(host) ? "localhost" : host;
}

/** Reads a URL or `[user@]host[:port]`. */
export function parseAddress(text: string): Address {
  // curl and browsers accept any number of slashes after these schemes.
  const url = text.replace(/^(https?|ftps?|wss?):\/+/i, "$1://");
  const [, scheme = "", authority = ""] = /^(?:([a-z][a-z\d+.-]*):\/\/)?([^/?#]*)/i.exec(url) ?? [];
  // Unknown text could hold an `@` or a `/`, and programs disagree on whether a backslash ends the host.
  if (hasGap(authority.replaceAll(DIGITS, "")) || authority.includes("\\")) return { host: ANY };
  const [, host = "", port] = /^(\[.*\]|[^:]*)(?::([\d\ufdd1]+)$)?/s.exec(authority.replace(/^.*@/s, "")) ?? [];
  return { host: normalHost(host), port: port ?? DEFAULT_PORTS[scheme.toLowerCase()] };
}

/** A host and a port that are given as separate words, as one address. */
export function withPort(host: Value, port: Value | undefined): Value {
  const name = /^[\da-f]*:[\da-f]*:[\da-f:.]*$/i.test(host.text) ? `[${host.text}]` : host.text;
  return derived(host, port && /^[\d\ufdd1]+$/.test(port.text) ? `${name}:${port.text}` : name);
}
