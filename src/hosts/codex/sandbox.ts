// A permission profile in the project's `config.toml`. pdp owns the lines that it marks, and keeps all others as they are.
import { parse, stringify } from "smol-toml";
import { messageOf, PdpError } from "../../model/errors";
import { asObject, type JsonObject } from "../../util/json";
import { isGlob, mismatchFor, type PlanEntry, type SandboxTarget } from "../shared/sandbox/target";

const PROFILE = "pdp";
const LINE_MARK = " # pdp sandbox";
const BLOCK_START = "# pdp sandbox: written from the policy, down to the end mark. Changes here are not kept.";
const BLOCK_END = "# pdp sandbox: end";
/** On Linux, Codex looks this many folders deep for the files that a pattern with `**` denies. */
const SCAN_DEPTH = 12;
/** It takes a name, or `*.` and a name, and no port. */
const HOST = /^(?:\*|(?:\*\.)?[\w-]+(?:\.[\w-]+)*)$/;

function parseToml(text: string, file: string): JsonObject {
  try {
    return parse(text.replace(/^\ufeff/, ""));
  } catch (error) {
    throw new PdpError(`${file}: ${messageOf(error).split("\n")[0]}`);
  }
}

const isProjectEntry = ({ text }: PlanEntry): boolean => text === "." || text.startsWith("./");

/** On Linux, Codex cannot start when two listed paths lie in one missing folder. So a host's whole folder is listed. */
const withSettingsFolder = (entry: PlanEntry): PlanEntry =>
  entry.rule ? entry : { text: entry.text.replace(/^(\.\/\.[^/]+)\/.*/, "$1") };

const compile: SandboxTarget["compile"] = (plan) => {
  const isWritable = (entry: PlanEntry): boolean =>
    isProjectEntry(entry) || plan.allowWrite.some(({ text }) => entry.text.startsWith(`${text}/`));
  const readOnly = plan.denyWrite.filter((entry) => !isGlob(entry) && isWritable(entry)).map(withSettingsFolder);
  // Of two entries for one path, the later and stricter one stays.
  const access = [
    ...plan.allowWrite.map((entry) => ({ ...entry, access: "write" })),
    ...readOnly.map((entry) => ({ ...entry, access: "read" })),
    ...plan.denyRead.map((entry) => ({ ...entry, access: "deny" })),
  ];
  const table = (entries: typeof access): JsonObject =>
    Object.fromEntries(entries.map(({ text, access }) => [text.replace(/^\.\//, ""), access]));
  const writesProject = plan.allowWrite.some(({ text }) => text === ".");
  const fits = ({ text }: PlanEntry): boolean => HOST.test(text);
  // A deny for one port closes the whole host.
  const denied = plan.denyHosts.map((entry) => ({ ...entry, text: entry.text.replace(/:[\d*?]+$/, "") }));
  const domains = Object.fromEntries([
    ...plan.allowHosts.filter(fits).map(({ text }) => [text, "allow"]),
    ...denied.filter((entry) => fits(entry) && entry.text !== "*").map(({ text }) => [text, "deny"]),
  ]);
  const profile = {
    extends: writesProject ? ":workspace" : ":read-only",
    filesystem: {
      glob_scan_max_depth: SCAN_DEPTH,
      ...table(access.filter((entry) => !isProjectEntry(entry))),
      ":workspace_roots": table(access.filter(isProjectEntry)),
    },
    network: { enabled: plan.allowHosts.some(fits), domains },
  };
  const unread = new Set(plan.denyRead.map(({ rule }) => rule));
  const mismatches = [
    ...mismatchFor(
      "looser",
      `on Linux a pattern covers only the files that exist when a command starts, ${SCAN_DEPTH} folders deep`,
      plan.denyRead.filter(isGlob),
    ),
    ...mismatchFor(
      "looser",
      "it takes no patterns for writes",
      plan.denyWrite.filter((one) => isGlob(one) && !unread.has(one.rule)),
    ),
    ...mismatchFor(
      "looser",
      "it has no such pattern for hosts, so an allowed host that matches stays open",
      denied.filter((one) => !fits(one) || one.text === "*"),
    ),
    ...mismatchFor("stricter", "it has no exceptions to a denied path", plan.allowRead),
    ...mismatchFor(
      "stricter",
      "it takes only named hosts and `*.example.com`, without ports",
      plan.allowHosts.filter((one) => !fits(one)),
    ),
  ];
  // Without the proxy, a profile with the network on reaches every host.
  const settings = {
    default_permissions: PROFILE,
    features: { network_proxy: true },
    permissions: { [PROFILE]: profile },
  };
  return { settings, mismatches };
};

/** The file's lines without pdp's own. Codex may have added tables of its own inside the block, and those stay. */
function usersLines(text: string): string[] {
  let isOwn = false;
  return text.split(/\r?\n/).filter((line) => {
    if (line === BLOCK_START || line === BLOCK_END) isOwn = false;
    else if (/^\s*\[/.test(line)) isOwn = new RegExp(`^\\s*\\[permissions\\.${PROFILE}[.\\]]`).test(line);
    return !isOwn && line !== BLOCK_START && line !== BLOCK_END && !line.endsWith(LINE_MARK);
  });
}

const edit: SandboxTarget["edit"] = (text, settings, file) => {
  parseToml(text, file);
  const lines = usersLines(text.replace(/^\ufeff/, ""));
  const userSettings = parseToml(lines.join("\n"), file);
  const conflicting = ["sandbox_mode", "default_permissions"].find(
    (key) => userSettings[key] !== undefined && userSettings[key] !== PROFILE,
  );
  if (conflicting)
    throw new PdpError(`${file} sets ${conflicting}, which would take the place of pdp's profile: remove it first`);

  const features = lines.findIndex((line) => /^\s*\[features\]/.test(line));
  const needsProxy = asObject(userSettings.features).network_proxy !== true;
  if (needsProxy && features >= 0) lines.splice(features + 1, 0, `network_proxy = true${LINE_MARK}`);
  const top = [
    ...(userSettings.default_permissions ? [] : [`default_permissions = "${PROFILE}"${LINE_MARK}`]),
    ...(needsProxy && features < 0 ? [`features.network_proxy = true${LINE_MARK}`] : []),
  ];
  const block = [BLOCK_START, stringify({ permissions: settings.permissions }).trim(), BLOCK_END, ""];
  const edited = [[...top, ...lines].join("\n").trimEnd(), "", ...block].join("\n");
  parseToml(edited, `${file} has [features] or [permissions] in a form that pdp cannot add to`);
  const mark = text.startsWith("\ufeff") ? "\ufeff" : "";
  return mark + (text.includes("\r\n") ? edited.replaceAll("\n", "\r\n") : edited);
};

export const sandbox: SandboxTarget = {
  title: "Codex's sandbox",
  file: ".codex/config.toml",
  compile,
  print: (settings) => `${stringify(settings).trim()}\n`,
  parse: parseToml,
  edit,
  switches: ["config.toml"],
  isOn({ sandbox_mode: mode, default_permissions: profile }) {
    const chosen = mode ?? profile;
    return typeof chosen === "string" ? !chosen.endsWith("danger-full-access") : undefined;
  },
  overriddenBy: ({ sandbox_mode: mode }) => (mode === undefined ? undefined : "sandbox_mode"),
  nextSteps:
    "Start Codex without --sandbox, and trust the project. A sandbox_mode in any config.toml overrides the profile.",
};
