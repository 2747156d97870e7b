import { parseArgs } from "node:util";
import { shellsFrom } from "../hosts/decode";
import type { HostName } from "../hosts/host";
import { HOOK_HOST_NAMES } from "../hosts/registry";
import { ON_ASK } from "../hosts/reply";
import { messageOf, PdpError } from "../model/errors";
import type { GuardOptions } from "./guard";

export interface HookFlags extends GuardOptions {
  readonly host?: HostName;
}

const OPTIONS = {
  policy: { type: "string", multiple: true },
  shell: { type: "string", multiple: true },
  host: { type: "string" },
  "on-ask": { type: "string" },
  grant: { type: "boolean" },
  observe: { type: "boolean" },
  paired: { type: "boolean" },
} as const;

export function oneOf<Name extends string>(flag: string, names: readonly Name[], given?: string): Name | undefined {
  const name = names.find((each) => each === given);
  if (name !== given) throw new PdpError(`${flag} takes one of ${names.join(", ")}, not "${given}"`);
  return name;
}

export function parseFlags(args: readonly string[]): HookFlags {
  if (args.length === 0) return {};
  try {
    const { host, shell, "on-ask": onAsk, ...rest } = parseArgs({ args: [...args], options: OPTIONS }).values;
    return {
      ...rest,
      shell: shellsFrom(shell, "--shell"),
      host: oneOf("--host", HOOK_HOST_NAMES, host),
      onAsk: oneOf("--on-ask", ON_ASK, onAsk),
    };
  } catch (error) {
    throw new PdpError(`${messageOf(error).replace(/\.\s.*/s, "")} (see pdp hook --help)`);
  }
}
