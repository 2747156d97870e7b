import { pi } from "../hosts/pi";
import { guardInProcess, type PluginOptions } from "./plugin";

interface Context {
  readonly cwd: string;
  readonly hasUI: boolean;
  readonly ui: { confirm(title: string, text: string): Promise<boolean> };
  readonly sessionManager?: { getSessionId?(): string };
}

type Block = { readonly block: true; readonly reason: string };

interface Api {
  on(event: "tool_call", handler: (event: unknown, context: Context) => Promise<Block | undefined>): void;
}

async function confirmed(context: Context, message: string): Promise<boolean> {
  try {
    return (await context.ui.confirm("Allow this call?", message)) === true;
  } catch {
    return false;
  }
}

/** A Pi extension. */
export function createExtension(options: PluginOptions = {}): (api: Api) => void {
  return (api) =>
    api.on("tool_call", async (event, context) => {
      const payload = () => ({
        event,
        ctx: { cwd: context.cwd, hasUI: context.hasUI, sessionId: context.sessionManager?.getSessionId?.() },
      });
      const { action, message } = guardInProcess(pi, payload, options);
      if (action === "deny") return { block: true, reason: message };
      if (action !== "ask" || (await confirmed(context, message))) return undefined;
      return { block: true, reason: `The user did not approve this call. ${message.split("\n")[0]}` };
    });
}
