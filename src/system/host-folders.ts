import { join } from "node:path";
import { configHome, piFolder, placeFrom, SYSTEM_CONFIG, type Variables } from "./locations";

export interface HostFolders {
  /** The user's settings folder. */
  user(home: string, env?: Variables): string;
  /** The project's settings folder, from the project. */
  readonly project: string;
  /** What, in either folder, can add, change or switch off a hook. */
  readonly hookFiles: readonly string[];
  /** The same, from the project's own folder. */
  readonly projectFiles?: readonly string[];
  /** The administrator's folder: its name in the system's settings on Linux, then on macOS and Windows. */
  readonly system?: readonly [linux: string, elsewhere: string];
  /** Variables that name further settings. */
  readonly variables?: readonly string[];
}

export const HOST_FOLDERS = {
  claude: {
    user: (home, env?: Variables) => placeFrom("CLAUDE_CONFIG_DIR", home, env) ?? join(home, ".claude"),
    project: ".claude",
    hookFiles: ["settings.json", "settings.local.json"],
    system: ["claude-code", "ClaudeCode"],
  },
  codex: {
    user: (home, env?: Variables) => placeFrom("CODEX_HOME", home, env) ?? join(home, ".codex"),
    project: ".codex",
    hookFiles: ["hooks.json", "config.toml"],
    system: ["codex", "OpenAI/Codex"],
  },
  gemini: {
    user: (home, env?: Variables) => join(placeFrom("GEMINI_CLI_HOME", home, env) ?? home, ".gemini"),
    project: ".gemini",
    hookFiles: ["settings.json", "trustedFolders.json"],
    system: ["gemini-cli", "GeminiCli"],
    variables: ["GEMINI_CLI_SYSTEM_SETTINGS_PATH", "GEMINI_CLI_SYSTEM_DEFAULTS_PATH"],
  },
  copilot: {
    user: (home, env?: Variables) => placeFrom("COPILOT_HOME", home, env) ?? join(home, ".copilot"),
    project: ".github",
    hookFiles: ["hooks", "settings.json", "config.json"],
    projectFiles: [".github/copilot/settings.json", ".github/copilot/settings.local.json"],
    system: ["github-copilot", "GitHubCopilot"],
  },
  cursor: {
    user: (home) => join(home, ".cursor"),
    project: ".cursor",
    hookFiles: ["hooks.json"],
    system: ["cursor", "Cursor"],
  },
  opencode: {
    user: (home, env?: Variables) => join(configHome(home, env), "opencode"),
    project: ".opencode",
    hookFiles: ["plugin", "plugins", "opencode.json", "opencode.jsonc"],
    projectFiles: ["opencode.json", "opencode.jsonc"],
    system: ["opencode", "opencode"],
    variables: ["OPENCODE_CONFIG", "OPENCODE_CONFIG_DIR"],
  },
  pi: { user: piFolder, project: ".pi", hookFiles: ["extensions", "settings.json"] },
} as const satisfies Record<string, HostFolders>;

export function systemFolders({ system }: HostFolders): string[] {
  if (!system) return [];
  const [linux, elsewhere] = system;
  if (process.platform === "darwin") return [join("/Library/Application Support", elsewhere), join("/etc", linux)];
  return (process.platform === "win32" ? system : [linux]).map((name) => join(SYSTEM_CONFIG, name));
}
