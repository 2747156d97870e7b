import { readRequest, shellsFrom } from "../hosts/decode";
import type { Host } from "../hosts/host";
import { ON_ASK } from "../hosts/reply";
import { thisProcess } from "../system/this-process";
import type { JsonObject } from "../util/json";
import { choice } from "./flags";
import { type Answer, type GuardOptions, guard } from "./guard";

/** `grant` changes nothing: neither host lets a plugin skip a prompt. */
export type PluginOptions = Omit<GuardOptions, "paired">;

/** Answers inside the host's own process. The options come from a file that users edit, so they are checked too. */
export function guardInProcess(host: Host, payload: () => JsonObject, options: PluginOptions): Answer {
  const caller = thisProcess();
  return guard(
    () => {
      choice("onAsk", ON_ASK, options.onAsk);
      const defaults = { cwd: caller.cwd, process: caller, shells: shellsFrom(options.shell, "shell") };
      return { host: host.name, request: readRequest(host, payload(), defaults) };
    },
    options,
    caller,
  );
}
