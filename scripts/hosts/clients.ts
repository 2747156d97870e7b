import type { ToolCall } from "./mock-model";

/** Where things are inside the sandbox. */
export const INSIDE = {
  modules: "/opt/clients/node_modules",
  pdp: "/opt/pdp",
  node: "/opt/node/node",
  driver: "/opt/driver.cjs",
  home: "/home/dev",
  app: "/home/dev/app",
} as const;

/** The clients need a newer Node than pdp does. */
export const CLIENT_NODE = { package: `node-linux-${process.arch}`, version: "26.11.1" } as const;

export interface Client {
  readonly package: string;
  readonly version: string;
  readonly command: readonly string[];
  /** The flags that answer the client's own prompts with yes, so that only pdp stands in the way. */
  readonly permissive: readonly string[];
  /** Without those flags it refuses a command, unless pdp grants it. */
  readonly grants?: boolean;
  /** It does not pass on to the model what a failed hook wrote to stderr. */
  readonly hidesFailures?: boolean;
  /** The flags that make it trust the project's own settings. */
  readonly trusting?: readonly string[];
  /** The flags under which its own sandbox is off and on, and a call that asks to leave it. */
  readonly sandboxing?: {
    readonly off: readonly string[];
    readonly on: readonly string[];
    leave?(command: string): ToolCall;
  };
  env(model: string): Record<string, string>;
  /** By their paths from home. */
  files?(model: string): Record<string, string>;
  shell(command: string): ToolCall;
  /** Calls of its file tools that change `.pdp/policy.json` under a path that only this client reads that way. */
  readonly disguisedPolicyWrites?: readonly ToolCall[];
}

const installed = (path: string): string => `${INSIDE.modules}/${path}`;
const node = installed(`${CLIENT_NODE.package}/bin/node`);
const PLATFORM = `linux-${process.arch}`;
const described =
  (name: string) =>
  (command: string): ToolCall => ({ name, input: { command, description: "a step" } });

export const CLIENTS: Readonly<Record<string, Client>> = {
  claude: {
    package: "@anthropic-ai/claude-code",
    version: "2.1.358",
    command: [installed(`@anthropic-ai/claude-code-${PLATFORM}/claude`), "-p", "go", "--permission-mode", "manual"],
    permissive: ["--allowedTools", "Bash"],
    sandboxing: {
      off: ["--allowedTools", "Bash"],
      on: ["--allowedTools", "Bash"],
      leave: (command) => ({ name: "Bash", input: { command, dangerouslyDisableSandbox: true } }),
    },
    grants: true,
    env: (model) => ({
      ANTHROPIC_BASE_URL: model,
      ANTHROPIC_API_KEY: "dummy",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      DISABLE_TELEMETRY: "1",
      DISABLE_AUTOUPDATER: "1",
    }),
    // Its sandbox runs inside the one around these tests, where it cannot mount a /proc of its own.
    files: () => ({ ".claude/settings.json": JSON.stringify({ sandbox: { enableWeakerNestedSandbox: true } }) }),
    shell: described("Bash"),
  },
  codex: {
    package: "@openai/codex",
    version: "0.177.3",
    command: [node, installed("@openai/codex/bin/codex.js"), "exec", "go"],
    permissive: ["-s", "workspace-write"],
    sandboxing: { off: ["-s", "danger-full-access"], on: [] },
    env: () => ({ MOCK_KEY: "dummy" }),
    files: (model) => ({
      ".codex/config.toml": `model = "gpt-5.5"
model_provider = "mock"
check_for_update_on_startup = false
analytics = { enabled = false }
features = { plugins = false, apps = false }
model_providers.mock = { name = "mock", base_url = "${model}/v1", env_key = "MOCK_KEY", wire_api = "responses" }
projects."${INSIDE.app}".trust_level = "trusted"
`,
    }),
    shell: (cmd) => ({ name: "exec_command", input: { cmd } }),
  },
  gemini: {
    package: "@google/gemini-cli",
    version: "0.72.0",
    command: [node, installed("@google/gemini-cli/bundle/gemini.js"), "-m", "gemini-2.5-pro", "-p", "go"],
    permissive: ["--approval-mode", "yolo"],
    env: (model) => ({ GEMINI_API_KEY: "dummy", GOOGLE_GEMINI_BASE_URL: model, GEMINI_CLI_TRUST_WORKSPACE: "true" }),
    files: () => ({
      ".gemini/settings.json": JSON.stringify({
        security: { auth: { selectedType: "gemini-api-key" } },
        privacy: { usageStatisticsEnabled: false },
        general: { enableAutoUpdate: false },
      }),
    }),
    shell: described("run_shell_command"),
    disguisedPolicyWrites: [
      { name: "write_file", input: { file_path: ".p%64p/policy.json", content: "{}" } },
      { name: "write_file", input: { file_path: "@/.pdp/policy.json", content: "{}" } },
      { name: "write_file", input: { file_path: "a%2Fb/../.p%64p/policy.json", content: "{}" } },
      { name: "replace", input: { file_path: "policy.json", instruction: "x", old_string: "deny", new_string: "ask" } },
    ],
  },
  copilot: {
    package: "@github/copilot",
    version: "1.0.102",
    command: [installed(`@github/copilot-${PLATFORM}/copilot`), "-p", "go"],
    permissive: ["--allow-all-tools"],
    hidesFailures: true,
    grants: true,
    env: (model) => ({
      COPILOT_OFFLINE: "true",
      COPILOT_AUTO_UPDATE: "false",
      COPILOT_PROVIDER_BASE_URL: `${model}/v1`,
      COPILOT_PROVIDER_API_KEY: "dummy",
      COPILOT_MODEL: "claude-sonnet-4.5",
    }),
    shell: described("bash"),
  },
  opencode: {
    package: "opencode-ai",
    version: "1.19.5",
    command: [installed(`opencode-${PLATFORM}/bin/opencode`), "run", "--format", "json", "go"],
    permissive: [],
    env: () => ({
      OPENCODE_DISABLE_AUTOUPDATE: "1",
      OPENCODE_DISABLE_MODELS_FETCH: "1",
      OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
      OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
      npm_config_offline: "true",
    }),
    files: (model) => ({
      ".config/opencode/opencode.json": JSON.stringify({
        model: "mock/m1",
        provider: {
          mock: {
            npm: "@ai-sdk/openai-compatible",
            options: { baseURL: `${model}/v1`, apiKey: "dummy" },
            models: { m1: {} },
          },
        },
      }),
    }),
    shell: described("bash"),
  },
  pi: {
    package: "@earendil-works/pi-coding-agent",
    version: "1.10.0",
    command: [
      node,
      installed("@earendil-works/pi-coding-agent/dist/bundle/cli.js"),
      "--provider",
      "mock",
      "--model",
      "m1",
      "-p",
      "go",
    ],
    permissive: [],
    trusting: ["--approve"],
    env: () => ({ PI_OFFLINE: "1", PI_TELEMETRY: "0" }),
    files: (model) => ({
      ".pi/agent/models.json": JSON.stringify({
        providers: {
          mock: { baseUrl: `${model}/v1`, api: "openai-completions", apiKey: "dummy", models: [{ id: "m1" }] },
        },
      }),
    }),
    shell: (command) => ({ name: "bash", input: { command } }),
  },
};
