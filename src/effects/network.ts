import type { RunEffect, ToolEffect } from "../model/effect";
import type { NetworkUse } from "../model/use";
import { derived, type Value } from "../model/value";
import { parseAddress, withPort } from "../paths/address";
import type { EffectCollector } from "./collector";

function record(collector: EffectCollector, use: NetworkUse, actor: string, by?: RunEffect | ToolEffect): void {
  const { access, redirected } = use;
  const { host, port } = parseAddress(use.address.text);
  const requester = by?.kind === "run" ? by.plain : by?.subjects[0];
  collector.add(`network ${access} ${host} ${port} ${redirected} ${requester}`, {
    kind: "network",
    ...collector.origin(actor, use.address.span),
    host,
    port,
    access,
    redirected,
    by,
  });
}

/** Records that a command or a tool contacts an address. */
export const addRequest = (collector: EffectCollector, use: NetworkUse, by: RunEffect | ToolEffect): void =>
  record(collector, use, by.actor, by);

/** bash opens a socket for a redirection to `/dev/tcp/host/port`, and it can be written to whichever way it was opened. */
export function addSocketRequest(collector: EffectCollector, path: Value, actor: string): void {
  const [, host, port = ""] = /^\/dev\/(?:tcp|udp)\/([^/]*)\/?(.*)$/s.exec(path.text) ?? [];
  if (host === undefined) return;
  const address = withPort(derived(path, host), derived(path, port));
  record(collector, { kind: "network", address, access: "write" }, actor);
}
