import type { PluginInstaller } from "../shared/install/plugin";

export const installer: PluginInstaller = {
  kind: "plugin",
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
  probeScript: `const hooks = await plugin.Pdp({ directory: probe.cwd, worktree: probe.cwd });
const call = { tool: "bash", sessionID: "pdp-doctor", callID: "1" };
try { await hooks["tool.execute.before"]?.(call, { args: { command: probe.command } }); } catch (error) { return error.message; }`,
  nextSteps: () => "Restart OpenCode. With --pure it loads no plugins.",
};
