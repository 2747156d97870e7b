// Loads the modules of a host's folder that the hook never needs. They are found by their file names, which the
// bundler expands to every matching file. So only a bundle that imports this module holds them.
import type { Host } from "./host";
import type { PluginInstaller } from "./shared/install/plugin";
import type { SettingsInstaller } from "./shared/install/settings";
import type { RuleImporter } from "./shared/rules/importer";
import type { SandboxTarget } from "./shared/sandbox/target";
import type { TranscriptFormat } from "./shared/transcript/format";

export type Installer = SettingsInstaller | PluginInstaller;

export const loadInstaller = async ({ name }: Host): Promise<Installer> =>
  (await import(`./${name}/install.ts`)).installer;

export const loadTranscriptFormat = async ({ name }: Host): Promise<TranscriptFormat> =>
  (await import(`./${name}/transcript.ts`)).transcriptFormat;

/** Only for a host that has `importsRules`. */
export const loadRuleImporter = async ({ name }: Host): Promise<RuleImporter> =>
  (await import(`./${name}/rules.ts`)).ruleImporter;

/** Only for a host that has `hasSandbox`. */
export const loadSandbox = async ({ name }: Host): Promise<SandboxTarget> =>
  (await import(`./${name}/sandbox.ts`)).sandbox;
