import { opencode } from "../hosts/opencode";
import { guardInProcess, type PluginOptions } from "./plugin";

type Plugin = (context: { readonly directory?: string }) => Promise<{
  "tool.execute.before"(input: unknown, output: unknown): Promise<void>;
}>;

/** An OpenCode plugin. Throwing is its only way to stop a call, and it has none to ask. */
export function createPlugin(options: PluginOptions = {}): Plugin {
  const settings: PluginOptions = { ...options, onAsk: options.onAsk === "ask" ? "deny" : options.onAsk };
  return async (context) => ({
    async "tool.execute.before"(input, output) {
      const answer = guardInProcess(opencode, () => ({ input, output, directory: context.directory }), settings);
      if (answer.action === "deny") throw new Error(answer.message);
    },
  });
}
