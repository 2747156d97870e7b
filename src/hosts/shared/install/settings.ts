import { asObject, type JsonObject } from "../../../util/json";
import { forPowerShell, forShell, type HookOptions, hookArguments, ON_PATH, withPathCheck } from "./command";

export const TIMEOUT_SECONDS = 10;

/** A shell call that `pdp doctor` sends to a hook. */
export interface Probe {
  readonly command: string;
  readonly cwd: string;
}

/** What people save in a JSON file although JSON does not allow it. */
export type JsonExtension = "a byte order mark" | "comments" | "trailing commas";

/** An installed entry, and the means to look at the host's other settings. */
export interface InstalledEntry {
  readonly file: string;
  /** The entry's group in its event's list, and the entry's own position in that group. */
  readonly position: readonly [group: number | undefined, entry: number | undefined];
  readonly userFolder: string;
  /** Undefined for a file that does not exist. */
  readFile(file: string): string | undefined;
  isSameFile(one: string, other: string): boolean;
}

/** How pdp is installed for a host that runs a command named in a JSON settings file. */
export interface SettingsInstaller {
  readonly kind: "settings";
  /** Relative to the host's folder. `pdp install` writes the first, and the host reads them all. */
  readonly files: readonly [string, ...string[]];
  /** The file in the administrator's folder whose hooks hold for every user. */
  readonly managedFile?: string;
  /** Entries stand in groups, each with a matcher. */
  readonly grouped: boolean;
  /** What the host does not accept in the file. Most hosts then silently skip the file's hooks. */
  readonly rejects: readonly JsonExtension[];
  /** Top-level keys that the file must have. */
  readonly required?: JsonObject;
  /** A hook's allow can skip the host's own prompt. */
  readonly grants: boolean;
  /** The entry's key that makes a failed hook block. */
  readonly failClosed?: string;
  events(options: HookOptions): readonly [string, ...string[]];
  /** Flags that the hook takes for one event only. */
  readonly eventFlags?: Readonly<Record<string, readonly string[]>>;
  /** The entry that runs `argv`. A key whose value is undefined must be absent from the file. */
  entry(argv: readonly string[], blocks: boolean, windows: boolean): JsonObject;
  /** The payload in which the host would send the probe. */
  probePayload(probe: Probe): JsonObject;
  /** The action in the hook's reply to that payload. */
  decision(reply: JsonObject): unknown;
  /** The setting, if any, by which this file stops pdp's hook from running. */
  switchedOff?(settings: JsonObject): string | undefined;
  /** Why the host would skip a user's or a project's entry, for reasons that lie outside these files. */
  whySkipped?(entry: InstalledEntry): string | undefined;
  /** What the user has still to do after `pdp install`. */
  nextSteps(project: boolean): string;
}

/** An entry in the form that goes with the `PreToolUse` event. */
export const commandEntry = (command: string, blocks: boolean): JsonObject => ({
  type: "command",
  command,
  timeout: TIMEOUT_SECONDS,
  onFailure: blocks ? "block" : undefined,
  async: undefined,
});

export const preToolUsePayload = ({ command, cwd }: Probe): JsonObject => ({
  session_id: "pdp-doctor",
  transcript_path: "",
  cwd,
  hook_event_name: "PreToolUse",
  tool_name: "Bash",
  tool_input: { command },
});

export const preToolUseDecision = (reply: JsonObject): unknown => asObject(reply.hookSpecificOutput).permissionDecision;

export const forPlatformShell = (argv: readonly string[], windows: boolean): string =>
  windows ? forPowerShell(argv) : forShell(argv);

export const allHooksDisabled = (settings: JsonObject): string | undefined =>
  settings.disableAllHooks === true ? '"disableAllHooks" is true' : undefined;

/** The entry for each of the host's events. `program` is the words that start pdp. */
export function entriesFor(
  installer: SettingsInstaller,
  program: readonly string[],
  options: HookOptions,
  windows: boolean,
): Map<string, JsonObject> {
  const words = [...program.map((path) => (windows ? path.replaceAll("\\", "/") : path)), ...hookArguments(options)];
  const entry = (event: string): JsonObject =>
    installer.entry([...words, ...(installer.eventFlags?.[event] ?? [])], !options.observe, windows);
  return new Map(installer.events(options).map((event) => [event, entry(event)]));
}

const LINE_KEYS: readonly string[] = ["command", "bash", "powershell"];

/** The entries for a file that a team shares. They name no path of this machine, and say so where pdp is missing. */
export function portableEntriesFor(
  installer: SettingsInstaller,
  options: HookOptions,
  windows: boolean,
): Map<string, JsonObject> {
  // Only a shell finds the `pdp.cmd` that npm installs on Windows.
  const isShellLine = installer.entry([ON_PATH], true, windows).args === undefined;
  const checked = ([key, value]: [string, unknown]): [string, unknown] => [
    key,
    LINE_KEYS.includes(key) ? withPathCheck(String(value), !options.observe) : value,
  ];
  const entries = [...entriesFor(installer, [ON_PATH], options, windows && isShellLine)];
  return new Map(entries.map(([event, entry]) => [event, Object.fromEntries(Object.entries(entry).map(checked))]));
}
