import { readRequest, shellsFrom } from "../hosts/decode";
import type { Host } from "../hosts/host";
import { ON_ASK } from "../hosts/reply";
import { thisProcess } from "../system/this-process";
import type { JsonObject } from "../util/json";
import { oneOf } from "./flags";
import { type GuardOptions, guard, type HookAnswer } from "./guard";

/** `grant` changes nothing: neither host lets a plugin skip a prompt. */
export type PluginOptions = Omit<GuardOptions, "paired">;

/** Answers inside the host's own process. The options come from a file that users edit, so they are checked too. */
export function guardInProcess(host: Host, payload: () => JsonObject, options: PluginOptions): HookAnswer {
  const caller = thisProcess();
  return guard(
    () => {
      oneOf("onAsk", ON_ASK, options.onAsk);
      const defaults = { cwd: caller.cwd, process: caller, shells: shellsFrom(options.shell, "shell") };
      return { host: host.name, request: readRequest(host, payload(), defaults) };
    },
    options,
    caller,
  );
}
