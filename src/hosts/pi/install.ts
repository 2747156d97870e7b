import type { PluginInstaller } from "../shared/install/plugin";

export const installer: PluginInstaller = {
  kind: "plugin",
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
  probeScript: `const handlers = {};
await plugin.default({ on: (name, handler) => { handlers[name] = handler; } });
const sessionManager = { getSessionId: () => "pdp-doctor", getSessionFile: () => undefined };
const context = { cwd: probe.cwd, hasUI: false, ui: { confirm: async () => false }, sessionManager };
const reply = await handlers.tool_call?.({ type: "tool_call", toolName: "bash", toolCallId: "1", input: { command: probe.command } }, context);
return reply?.block ? reply.reason : undefined;`,
  nextSteps: (project) => `Restart Pi${project ? ", and trust the project: it skips the extensions of others" : ""}.`,
};
