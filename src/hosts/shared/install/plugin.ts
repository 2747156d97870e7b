import { asObject, asString, asStrings } from "../../../util/json";
import { type HookOptions, NOT_INSTALLED, ON_PATH } from "./command";

/** All that varies in a plugin's file. */
export interface PluginSettings {
  /** The URL of pdp's bundle for the host, or `ON_PATH` in a file that a team shares. */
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

/** Makes `settings.bundle` ask the `pdp` on PATH, which may be a version manager's shim, where its bundle is. */
const findsBundle = ({ bundle }: PluginInstaller): string => `import { execSync } from "node:child_process";
Object.defineProperty(settings, "bundle", {
  get() {
    try {
      return execSync("pdp bundle-url ${bundle}", { encoding: "utf8", stdio: "pipe" }).trim();
    } catch {
      throw new Error(${JSON.stringify(NOT_INSTALLED)});
    }
  },
});

`;

export function pluginText(installer: PluginInstaller, { bundle, options }: PluginSettings): string {
  const { grant, observe, onAsk, policy, shell } = options;
  const settings = { version: VERSION, bundle, options: { grant, observe, onAsk, policy, shell } };
  const lookup = bundle === ON_PATH ? findsBundle(installer) : "";
  return `${HEADER}\nconst settings = ${JSON.stringify(settings)};\n\n${lookup}${installer.code}`;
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
