// The settings of Anthropic's sandbox-runtime, which some hosts have built in.
import { isDeepStrictEqual } from "node:util";
import { getNodeValue, type Node } from "jsonc-parser";
import { expectType, insertChild, memberOf, parseSaved, replaceValue } from "../../../policy/load/jsonc-edit";
import { asObject, isObject, type JsonObject } from "../../../util/json";
import { type Gap, gapFor, isGlob, type PlanEntry, type SandboxPlan } from "./target";

/** It takes a name with a dot, `localhost`, an address, or `*.` and two labels, each with an optional port. */
const HOST = /^(?:localhost|\[[\da-f:]+\]|(?:\*\.)?[\w-]+(?:\.[\w-]+)+)(?::\d+)?$/;

const textsOf = (entries: readonly PlanEntry[], spell = (text: string): string => text): string[] => [
  ...new Set(entries.map(({ text }) => spell(text))),
];

/** `spell` writes a path as the settings' reader expects it. */
export function runtimeSettings(
  plan: SandboxPlan,
  spell?: (path: string) => string,
): { settings: JsonObject; gaps: Gap[] } {
  const fits = ({ text }: PlanEntry): boolean => HOST.test(text);
  const unfit = (entries: readonly PlanEntry[]): PlanEntry[] => entries.filter((entry) => !fits(entry));
  const allowedDomains = textsOf(plan.allowHosts.filter(fits));
  const settings = {
    filesystem: {
      denyRead: textsOf(plan.denyRead, spell),
      allowRead: textsOf(plan.allowRead, spell),
      allowWrite: textsOf(plan.allowWrite, spell),
      denyWrite: textsOf(plan.denyWrite, spell),
    },
    network: {
      allowedDomains,
      deniedDomains: textsOf(plan.denyHosts.filter(fits)),
      // Without this, a test on macOS cannot start a server.
      allowLocalBinding: allowedDomains.includes("localhost"),
    },
  };
  const unread = new Set(plan.denyRead.map(({ rule }) => rule));
  const [hidden, others] = [true, false].map((is) =>
    plan.denyWrite.filter((one) => isGlob(one) && unread.has(one.rule) === is),
  );
  const gaps = [
    ...gapFor("looser", "on Linux a pattern covers only the files that exist when a command starts", [
      ...plan.denyRead.filter(isGlob),
      ...(hidden ?? []),
    ]),
    ...gapFor("looser", "on Linux it takes no patterns for writes", others ?? []),
    ...gapFor(
      "looser",
      "it has no such pattern for hosts, so an allowed host that matches stays open",
      unfit(plan.denyHosts),
    ),
    ...gapFor("stricter", "it takes only named hosts and `*.example.com`", unfit(plan.allowHosts)),
  ];
  return { settings, gaps };
}

export const printJson = (settings: JsonObject): string => `${JSON.stringify(settings, null, 2)}\n`;

const rootOf = (text: string, file: string): Node =>
  expectType(parseSaved(text, file), "object", "the top level", file);

export const parseJson = (text: string, file: string): JsonObject =>
  text.trim() ? asObject(getNodeValue(rootOf(text, file))) : {};

/** One edit that brings an object nearer to holding the wanted members. */
function nextEdit(text: string, object: Node, wanted: JsonObject, file: string): string | undefined {
  for (const [key, value] of Object.entries(wanted)) {
    const present = memberOf(object, key);
    if (!present) return insertChild(text, object, { key, value });
    if (isObject(value)) {
      const edited = nextEdit(text, expectType(present, "object", `"${key}"`, file), value, file);
      if (edited !== undefined) return edited;
    } else if (!isDeepStrictEqual(getNodeValue(present), value)) {
      return replaceValue(text, Array.isArray(value) ? expectType(present, "array", `"${key}"`, file) : present, value);
    }
  }
  return undefined;
}

export function editJson(text: string, settings: JsonObject, file: string): string {
  if (!text.trim()) return printJson(settings);
  const edited = nextEdit(text, rootOf(text, file), settings, file);
  return edited === undefined ? text : editJson(edited, settings, file);
}
