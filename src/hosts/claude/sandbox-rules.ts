import { PdpError } from "../../model/errors";
import { childOf, childrenOf, type Tree } from "../../policy/load/tree";
import { domainRules } from "../shared/rules/domains";
import { type Draft, type DraftRule, type NativeRule, rulesOn } from "../shared/rules/draft";
import { pathPatterns } from "./path-rules";

const PATH_SURFACES: ReadonlyMap<string, string> = new Map([
  ["sandbox.filesystem.denyRead", "path_read"],
  ["sandbox.filesystem.denyWrite", "path_write"],
]);
const DENIED_DOMAINS = "sandbox.network.deniedDomains";
const KEEP_IT = "pdp cannot see inside a program, so keep the sandbox too";

/** The sandbox starts `/x` at the top of the disk and `x` beside the settings. A permission rule writes `//x` and `/x`. */
const asPermissionPath = (path: string): string => (/^(?:\/\/|~)/.test(path) ? path : `/${path.replace(/^\.\//, "")}`);

function denyRules(draft: Draft, setting: string, { value, source }: Tree, settingsBase: string): DraftRule[] {
  if (typeof value !== "string") throw new PdpError(`an entry of ${setting} must be a string`, source);
  const native: NativeRule = { text: `${setting}: ${value}`, line: source.line };
  const surface = PATH_SURFACES.get(setting);
  if (surface === undefined) {
    draft.report("note", native, `it is kept as a deny for web fetches; ${KEEP_IT}`);
    return domainRules(draft, value, "deny", native);
  }
  draft.report("note", native, `it is kept as a deny for every tool; ${KEEP_IT}`);
  const { patterns, inexact } = pathPatterns(asPermissionPath(value), "deny", settingsBase);
  if (inexact) draft.report("widened", native, inexact);
  return rulesOn([surface], patterns, { action: "deny", native });
}

/** What the `sandbox` settings deny, as rules. Each of its other settings is reported as dropped. */
export function sandboxRules(draft: Draft, sandbox: Tree | undefined, settingsBase: string): DraftRule[] {
  if (!sandbox) return [];
  if (childOf(sandbox, "enabled")?.value === false) {
    draft.report("dropped", { text: "sandbox", line: sandbox.source.line }, "it is switched off");
    return [];
  }
  function visit(tree: Tree, setting: string): DraftRule[] {
    if (PATH_SURFACES.has(setting) || setting === DENIED_DOMAINS)
      return childrenOf(tree, "list").flatMap((item) => denyRules(draft, setting, item, settingsBase));
    if (tree.kind === "map") return tree.children.flatMap((child) => visit(child, `${setting}.${child.key}`));
    draft.report("dropped", { text: setting, line: tree.source.line }, "pdp is no sandbox: keep this in Claude Code");
    return [];
  }
  return visit(sandbox, "sandbox");
}
