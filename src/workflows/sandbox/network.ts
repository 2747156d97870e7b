import { type Mismatch, mismatchFor, type PlanEntry, type SandboxPlan } from "../../hosts/shared/sandbox/target";
import type { Policy, Rule } from "../../model/policy";
import { parseHostPattern } from "../../policy/match/host-rules";
import { intersection } from "../../policy/match/intersection";
import { covers, isCatchAll } from "../../policy/match/wildcard";
import { SurfaceRules } from "./layers";

const hostOf = ({ pattern }: Rule): string => parseHostPattern(pattern).host;
const meet = (one: Rule, other: Rule): boolean => intersection(hostOf(one), hostOf(other))?.length !== 0;

function entriesOf(rule: Rule): PlanEntry[] {
  const { host, port = "*" } = parseHostPattern(rule.pattern);
  const names = host === "localhost" ? [host, "127.0.0.1"] : [host];
  return names.map((name) => ({ text: isCatchAll(port) ? name : `${name}:${port}`, rule }));
}

/** A sandbox sees the host that a program connects to, and not whether it reads or writes there. */
export function planHosts(policy: Policy): Pick<SandboxPlan, "allowHosts" | "denyHosts"> & { mismatches: Mismatch[] } {
  const reads = new SurfaceRules(policy, "network_read");
  const writes = new SurfaceRules(policy, "network_write");
  const allows = reads.specific("allow").filter(({ pattern }) => reads.permits(pattern));
  const isOpen = reads.permits("*");
  const meetsAllow = (rule: Rule, rules = reads): boolean =>
    isOpen || allows.some((allow) => meet(allow, rule) && !rules.overrides(allow, rule));
  // A deny outranks every allow of the sandbox. One that only has exceptions is left out, as other hosts are closed anyway.
  const hasException = (rule: Rule): boolean => allows.some((allow) => meet(allow, rule));
  const denies = [
    ...reads.specific("deny").filter((rule) => meetsAllow(rule) || !hasException(rule)),
    ...reads.specific("ask").filter((rule) => meetsAllow(rule)),
  ];
  const stopsWrite = [
    ...[...writes.specific("ask"), ...writes.specific("deny")].filter(
      (rule) => !reads.lists.flat().includes(rule) && meetsAllow(rule, writes),
    ),
    ...[...allows.map(({ pattern }) => pattern), ...(isOpen ? ["*"] : [])].flatMap((pattern) =>
      writes.permits(pattern) ? [] : (writes.ruleFor(pattern) ?? []),
    ),
  ];
  const closed = allows.filter((allow) => denies.some((deny) => covers(hostOf(deny), hostOf(allow))));
  const writeOnly = writes.specific("allow").filter((rule) => !reads.permits(rule.pattern));
  const mismatches = [
    ...mismatchFor(
      "looser",
      "it cannot tell reading from writing, so a host that may be read can be sent to",
      stopsWrite.map((rule) => ({ rule })),
    ),
    ...mismatchFor(
      "stricter",
      "a host is closed unless it may be read, and a deny has no exceptions",
      [...closed, ...writeOnly].map((rule) => ({ rule })),
    ),
  ];
  const everyHost = isOpen ? [{ text: "*", rule: reads.ruleFor("*") }] : [];
  return { allowHosts: [...everyHost, ...allows.flatMap(entriesOf)], denyHosts: denies.flatMap(entriesOf), mismatches };
}
