import type { Action } from "../../../model/policy";
import { type Draft, type DraftRule, type NativeRule, rulesOn } from "./draft";

const SCHEMES = ["https", "http"];

function allowRules(draft: Draft, host: string, native: NativeRule): DraftRule[] {
  const pages = SCHEMES.map((scheme) => `${scheme}://${host}/*`);
  if (/^[\w.:-]+$/.test(host)) return rulesOn(["webfetch"], pages, { action: "allow", native });
  if (!/^\*\.[\w.-]+$/.test(host)) {
    draft.report("dropped", native, "a wildcard here could match another site; only a leading *. is carried over");
    return [];
  }
  const comment = "that name in the path of another site";
  return [
    ...rulesOn(["webfetch"], pages, { action: "allow", native }),
    { surface: "webfetch", pattern: `*://*/${host}/*`, action: "ask", comment },
  ];
}

/** Rules for every URL on a host, which may hold `*`. */
export function domainRules(draft: Draft, domain: string, action: Action, native: NativeRule): DraftRule[] {
  const host = domain.trim().toLowerCase().replace(/\.$/, "");
  if (host === "*") return rulesOn(["webfetch"], ["*"], { action, native });
  if (action === "allow") return allowRules(draft, host, native);
  if (host.includes("*")) draft.report("widened", native, "it also holds where that name is in the path of a URL");
  const users = host.startsWith("*") ? [""] : ["", "*@"];
  const patterns = users.flatMap((user) => ["/*", ":*", "./*", ".:*"].map((rest) => `*://${user}${host}${rest}`));
  return rulesOn(["webfetch"], patterns, { action, native });
}
