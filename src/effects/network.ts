import type { RunEffect, ToolEffect } from "../model/effect";
import type { NetworkUse } from "../model/use";
import { parseAddress } from "../paths/address";
import type { EffectCollector } from "./collector";

/** Records that a command or a tool contacts an address. */
export function addRequest(collector: EffectCollector, use: NetworkUse, by: RunEffect | ToolEffect): void {
  const { access, redirected } = use;
  const { host, port } = parseAddress(use.address.text);
  const requester = by.kind === "run" ? by.plain : by.subjects[0];
  collector.add(`network ${access} ${host} ${port} ${redirected} ${requester}`, {
    kind: "network",
    ...collector.origin(by.actor, use.address.span),
    host,
    port,
    access,
    redirected,
    by,
  });
}
