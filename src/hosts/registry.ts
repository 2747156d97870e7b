import { PdpError } from "../model/errors";
import { claude } from "./claude";
import { codex } from "./codex";
import { copilot } from "./copilot";
import { cursor } from "./cursor";
import { gemini } from "./gemini";
import type { HookHost, Host } from "./host";
import { opencode } from "./opencode";
import { pi } from "./pi";

/**
 * Every host that pdp knows. Hosts copy the payloads and transcripts of older ones and add fields of their own, so
 * when several recognise the same input, the one that is later in this list gets it.
 */
export const HOSTS: readonly Host[] = [claude, codex, gemini, copilot, cursor, opencode, pi];

/** The hosts that start `pdp hook`. The others load pdp into their own process. */
export const HOOK_HOSTS: readonly HookHost[] = HOSTS.filter((host): host is HookHost => "encode" in host);

export const HOST_NAMES: readonly string[] = HOSTS.map(({ name }) => name);
export const HOOK_HOST_NAMES: readonly string[] = HOOK_HOSTS.map(({ name }) => name);

export function hostNamed(name: string): Host {
  const host = HOSTS.find((each) => each.name === name);
  if (!host) throw new PdpError(`there is no host "${name}": choose from ${HOST_NAMES.join(", ")}`);
  return host;
}
