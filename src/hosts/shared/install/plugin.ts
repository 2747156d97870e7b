import { asObject, asString, asStrings } from "../../../util/json";
import type { HookOptions } from "./command";

/** All that varies in a plugin's file. */
export interface PluginSettings {
  /** The URL of pdp's bundle for the host. */
  readonly bundle: string;
  readonly options: HookOptions;
}

/** How pdp is installed for a host that loads a file of code into its own process. */
export interface PluginInstaller {
  readonly kind: "plugin";
  /** The plugin's file, relative to the host's folder. */
  readonly file: string;
  /** The file in pdp's `dist` that the plugin loads. */
  readonly bundle: string;
  /** The plugin's text, which finds its `PluginSettings` in `settings`. */
  readonly code: string;
  /** The body of an async function that sends `plugin` the call in `probe`, and returns why it was blocked, if it was. */
  readonly probeScript: string;
  /** What the user has still to do after `pdp install`. */
  nextSteps(project: boolean): string;
}

const HEADER = "// Written by `pdp install`, and removed by `pdp uninstall`. Changes to it are not kept.";
const VERSION = 1;

export function pluginText(installer: PluginInstaller, { bundle, options }: PluginSettings): string {
  const { grant, observe, onAsk, policy, shell } = options;
  const settings = { version: VERSION, bundle, options: { grant, observe, onAsk, policy, shell } };
  return `${HEADER}\nconst settings = ${JSON.stringify(settings)};\n\n${installer.code}`;
}

export const isPluginText = (text: string): boolean => text.includes(HEADER);

/** The settings in a plugin's text, unless the line that holds them has been edited and can no longer be read. */
export function readPluginSettings(text: string): PluginSettings | undefined {
  try {
    const settings = asObject(JSON.parse(/^const settings = (.*);\r?$/m.exec(text)?.[1] ?? ""));
    const { grant, observe, onAsk, policy, shell } = asObject(settings.options);
    const options = {
      grant: grant === true || undefined,
      observe: observe === true || undefined,
      onAsk: asString(onAsk),
      policy: policy === undefined ? undefined : asStrings(policy),
      shell: shell === undefined ? undefined : asStrings(shell),
    };
    return typeof settings.bundle === "string" ? { bundle: settings.bundle, options } : undefined;
  } catch {
    return undefined;
  }
}
