import { readRequest, shellsFrom } from "../hosts/decode";
import type { Host } from "../hosts/host";
import { ON_ASK } from "../hosts/reply";
import type { JsonObject } from "../util/json";
import { choice } from "./flags";
import { type Answer, type GuardOptions, guard } from "./guard";

/** `grant` changes nothing: neither host lets a plugin skip a prompt. */
export type PluginOptions = Omit<GuardOptions, "paired">;

/** Answers inside the host's own process. The options come from a file that users edit, so they are checked too. */
export function guardInProcess(host: Host, payload: () => JsonObject, options: PluginOptions): Answer {
  return guard(() => {
    choice("onAsk", ON_ASK, options.onAsk);
    const cwd = process.cwd();
    const defaults = { cwd, process: { cwd, env: process.env }, shells: shellsFrom(options.shell, "shell") };
    return { host: host.name, request: readRequest(host, payload(), defaults) };
  }, options);
}
