import { asObject, asString, asStrings } from "../../util/json";
import type { HookOptions } from "./command";

/** All that varies in a plugin's file. */
export interface PluginSettings {
  /** The URL of pdp's bundle for the host. */
  readonly bundle: string;
  readonly options: HookOptions;
}

/** A host that loads a file of code into its own process. */
export interface PluginHost {
  readonly title: string;
  /** In the host's folder. */
  readonly file: string;
  /** In pdp's `dist`. */
  readonly bundle: string;
  readonly code: string;
  /** The body of an async function that sends `plugin` the call in `probe`, and returns why it was blocked, if it was. */
  readonly driver: string;
  remaining(project: boolean): string;
}

const HEADER = "// Written by `pdp install`, and removed by `pdp uninstall`. Changes to it are not kept.";
const VERSION = 1;

export const PLUGIN_HOSTS = {
  opencode: {
    title: "OpenCode",
    file: "plugins/pdp.js",
    bundle: "opencode.mjs",
    code: `// OpenCode silently skips a plugin that fails to load, so a failure has to block from inside.
export const Pdp = async (context) => {
  try {
    const { createPlugin } = await import(settings.bundle);
    return await createPlugin(settings.options)(context);
  } catch (error) {
    if (settings.options.observe) return {};
    return {
      "tool.execute.before": async () => {
        throw new Error(\`pdp could not be loaded (\${error?.message}). Ask the user to run: pdp doctor\`);
      },
    };
  }
};
`,
    driver: `const hooks = await plugin.Pdp({ directory: probe.cwd, worktree: probe.cwd });
const call = { tool: "bash", sessionID: "pdp-doctor", callID: "1" };
try { await hooks["tool.execute.before"]?.(call, { args: { command: probe.command } }); } catch (error) { return error.message; }`,
    remaining: () => "Restart OpenCode. With --pure it loads no plugins.",
  },
  pi: {
    title: "Pi",
    file: "extensions/pdp.ts",
    bundle: "pi.mjs",
    code: `export default async function (pi) {
  try {
    const { createExtension } = await import(settings.bundle);
    await createExtension(settings.options)(pi);
  } catch (error) {
    if (settings.options.observe) return;
    const reason = \`pdp could not be loaded (\${error?.message}). Ask the user to run: pdp doctor\`;
    pi.on("tool_call", async () => ({ block: true, reason }));
  }
}
`,
    driver: `const handlers = {};
await plugin.default({ on: (name, handler) => { handlers[name] = handler; } });
const sessionManager = { getSessionId: () => "pdp-doctor", getSessionFile: () => undefined };
const context = { cwd: probe.cwd, hasUI: false, ui: { confirm: async () => false }, sessionManager };
const reply = await handlers.tool_call?.({ type: "tool_call", toolName: "bash", toolCallId: "1", input: { command: probe.command } }, context);
return reply?.block ? reply.reason : undefined;`,
    remaining: (project) => `Restart Pi${project ? ", and trust the project: it skips the extensions of others" : ""}.`,
  },
} as const satisfies Record<string, PluginHost>;

export function pluginText(host: PluginHost, { bundle, options }: PluginSettings): string {
  const { grant, observe, onAsk, policy } = options;
  const settings = { version: VERSION, bundle, options: { grant, observe, onAsk, policy } };
  return `${HEADER}\nconst settings = ${JSON.stringify(settings)};\n\n${host.code}`;
}

export const isPluginText = (text: string): boolean => text.includes(HEADER);

/** Undefined when the line that holds them has been changed past reading. */
export function readPluginSettings(text: string): PluginSettings | undefined {
  try {
    const settings = asObject(JSON.parse(/^const settings = (.*);\r?$/m.exec(text)?.[1] ?? ""));
    const { grant, observe, onAsk, policy } = asObject(settings.options);
    const options = {
      grant: grant === true || undefined,
      observe: observe === true || undefined,
      onAsk: asString(onAsk),
      policy: policy === undefined ? undefined : asStrings(policy),
    };
    return typeof settings.bundle === "string" ? { bundle: settings.bundle, options } : undefined;
  } catch {
    return undefined;
  }
}
