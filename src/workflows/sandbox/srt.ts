import { editJson, parseJson, printJson } from "../../hosts/shared/sandbox/json-settings";
import { runtimeSettings } from "../../hosts/shared/sandbox/runtime";
import type { SandboxTarget } from "../../hosts/shared/sandbox/target";

/** Anthropic's sandbox-runtime, which wraps any command. */
export const SRT: SandboxTarget = {
  title: "sandbox-runtime",
  file: ".pdp/srt-settings.json",
  isLocal: true,
  // It reads `./` as the folder that it starts in, which need not be the project's root.
  compile: (plan) =>
    runtimeSettings(plan, (path) => path.replace(/^\.(?=\/|$)/, () => plan.root).replace(/^~/, () => plan.home)),
  print: printJson,
  parse: parseJson,
  edit: editJson,
  switches: [],
  isOn: () => undefined,
  nextSteps: "Run a command in it with: srt --settings .pdp/srt-settings.json COMMAND",
};
