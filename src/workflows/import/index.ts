import { PdpError } from "../../model/errors";
import { asString } from "../../util/json";
import { withoutHarmlessWords } from "../probe";
import { childOf, jsonTree, type Tree } from "../tree";
import { importClaude } from "./claude";
import { importCodex } from "./codex";
import type { Draft, Note } from "./draft";
import { FORMATS, type Format } from "./formats";
import { frontmatterTree, hasFrontmatter } from "./frontmatter";
import { importGemini } from "./gemini";
import { type Layout, layOut } from "./layout";
import { importOpenCode, importOpenCodeAgent } from "./opencode";
import { importPi } from "./pi";

export interface ImportOptions {
  /** Detected when absent. */
  readonly format?: Format;
  /** The file's absolute path, which tells whose it is and where its paths start. */
  readonly location?: string;
  readonly home?: string;
}

export interface Imported {
  readonly file: string;
  readonly format: Format;
  /** Absent when the file is a policy that pdp loads as it is. */
  readonly layout?: Layout;
  readonly notes: readonly Note[];
}

const OPENCODE_KEY = /^(?:agent|mode|tools|mcp|model|small_model|provider|plugin|instructions|keybinds|theme)$/;
const PDP_KEY = /^(?:extends|agents|yoloMode|unresolved|recursive|shellTools|debugLog|permissionReviewLog|_comment)$/;
const PDP_SURFACE = /^(?:path|path_(?:read|write)|external_directory_(?:read|write)|mcp)$/;

const hasKey = (tree: Tree | undefined, key: RegExp): boolean =>
  tree?.children.some((one) => key.test(one.key)) ?? false;

const isOpenCodeConfig = (tree: Tree): boolean =>
  hasKey(tree, OPENCODE_KEY) ||
  hasKey(childOf(tree, "permission"), /^doom_loop$/) ||
  /opencode/.test(asString(childOf(tree, "$schema")?.value) ?? "");

const inOpenCodeFolder = (location: string): boolean => /opencode(?:\/(?:agents?\/)?[^/]*|\.jsonc?)$/.test(location);

function detectJson(tree: Tree, location: string): Format {
  if (childOf(tree, "permissions")) return "claude";
  if (isOpenCodeConfig(tree) && (childOf(tree, "permission") || !location.includes(".claude/"))) return "opencode";
  if (hasKey(tree, PDP_KEY) || hasKey(childOf(tree, "permission"), PDP_SURFACE)) return "pi";
  if (childOf(tree, "permission")) return "opencode";
  throw new PdpError(`found no "permissions" or "permission" in ${tree.source.file}`);
}

function detect(text: string, file: string, location: string): Format {
  if (hasFrontmatter(text)) return inOpenCodeFolder(location) ? "opencode" : "pi";
  if (/^\s*(?:\{|\/[/*])/.test(text)) return detectJson(jsonTree(text, file), location);
  if (file.endsWith(".toml") || /^\s*\[\[\s*rule\s*]]/m.test(text)) return "gemini";
  if (file.endsWith(".rules") || /\bprefix_rule\s*\(/.test(text)) return "codex";
  throw new PdpError(`cannot tell whose rules are in ${file}; name the tool with --from ${FORMATS.join("|")}`);
}

function draftOf(text: string, file: string, format: Format, options: ImportOptions, location: string): Draft {
  if (format === "codex") return importCodex(text, file);
  if (format === "gemini") return importGemini(text, file);
  if (format === "pi") return importPi(frontmatterTree(text, file));
  if (format === "opencode" && hasFrontmatter(text)) return importOpenCodeAgent(frontmatterTree(text, file));
  const tree = jsonTree(text, file);
  if (format === "claude") {
    return importClaude(tree, location === `${options.home?.replaceAll("\\", "/")}/.claude/settings.json`);
  }
  return importOpenCode(tree, options.format !== undefined || isOpenCodeConfig(tree) || inOpenCodeFolder(location));
}

/** Turns another tool's rules into pdp's. What has no exact form errs strict, and is in the notes. */
export function importRules(text: string, file: string, options: ImportOptions = {}): Imported {
  if (text.trim() === "") throw new PdpError(`${file} is empty`);
  const location = (options.location ?? file).replaceAll("\\", "/");
  const format = options.format ?? detect(text, file, location);
  if (format === "pi" && !hasFrontmatter(text)) {
    const message = "pdp loads this file as it is, so it is printed unchanged";
    return { file, format, notes: [{ change: "note", rule: null, line: null, message }] };
  }
  const draft = draftOf(text, file, format, options, location);
  const rules = draft.allRules;
  for (const { surface, pattern, action, native } of rules) {
    const plain = surface === "bash" && action === "allow" ? withoutHarmlessWords(pattern) : undefined;
    if (plain) draft.report("narrowed", native, `it never matches, as pdp reads such a command as "${plain}"`);
  }
  if (!rules.some(({ native }) => native) && !draft.notes.some(({ rule }) => rule !== null)) {
    draft.report("note", undefined, "the file has no rules of its own");
  }
  if (draft.rules.length === 0 && draft.agents.size > 0) {
    const [agent] = draft.agents.keys();
    draft.report(
      "note",
      undefined,
      `these rules hold for calls made by "${agent}", as with pdp check --agent ${agent}`,
    );
  }
  const layout = layOut(draft);
  const notes = [...new Map(draft.notes.map((note) => [JSON.stringify(note), note])).values()];
  return {
    file,
    format,
    layout,
    notes: notes.sort((a, b) => (a.line ?? Number.MAX_VALUE) - (b.line ?? Number.MAX_VALUE)),
  };
}
