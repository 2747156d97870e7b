import type { HostName } from "../../hosts/host";
import { loadRuleImporter } from "../../hosts/load";
import { HOSTS } from "../../hosts/registry";
import type { Draft, Note } from "../../hosts/shared/rules/draft";
import { hasFrontmatter } from "../../hosts/shared/rules/frontmatter";
import { CONFIDENCES, type RuleImporter, type RuleSource } from "../../hosts/shared/rules/importer";
import { PdpError } from "../../model/errors";
import type { Action } from "../../model/policy";
import { withoutHarmlessWords, writesItsArguments } from "../probe";
import { type Layout, layOut } from "./layout";
import { mergeDrafts, namingFile, withoutHostDefaults } from "./merge";

export type Importers = ReadonlyMap<HostName, RuleImporter>;

export async function loadImporters(): Promise<Importers> {
  const hosts = HOSTS.filter(({ importsRules }) => importsRules);
  return new Map(await Promise.all(hosts.map(async (host) => [host.name, await loadRuleImporter(host)] as const)));
}

/** A file of another tool's rules. */
export interface RuleFile {
  readonly text: string;
  /** Its name in messages. */
  readonly file: string;
  /** Its absolute path, which tells whose it is and where its paths start. */
  readonly location?: string;
  /** Detected when absent. */
  readonly format?: HostName;
}

export interface ImportOptions {
  readonly home?: string;
  /** Leaves out what the other tool does by default, so that the rules can go over a preset. */
  readonly rulesOnly?: boolean;
}

export interface Imported {
  /** In the order that they were given. */
  readonly files: readonly { readonly file: string; readonly format: HostName }[];
  /** Absent when the file is a policy that pdp loads as it is. */
  readonly layout?: Layout;
  readonly notes: readonly Note[];
}

function syntaxOf(text: string): RuleSource["syntax"] {
  if (hasFrontmatter(text)) return "frontmatter";
  return /^\s*(?:\{|\/[/*])/.test(text) ? "json" : "other";
}

function detectHost(source: RuleSource, importers: Importers): HostName {
  const answers = [...importers].map(([name, importer]) => ({ name, confidence: importer.recognises(source) }));
  const [surest] = CONFIDENCES.flatMap((level) => answers.filter(({ confidence }) => confidence === level));
  if (surest) return surest.name;
  const { file, syntax } = source;
  if (syntax === "json") throw new PdpError(`found no "permissions" or "permission" in ${file}`);
  throw new PdpError(
    `cannot tell whose rules are in ${file}; name the tool with --from ${[...importers.keys()].join("|")}`,
  );
}

/** The draft is undefined for a file that pdp loads as it is. */
function readDraft(
  { text, file, location = file, format: named }: RuleFile,
  importers: Importers,
  home: string | undefined,
): { format: HostName; draft: Draft | undefined } {
  if (text.trim() === "") throw new PdpError(`${file} is empty`);
  const source: RuleSource = {
    text,
    file,
    location: location.replaceAll("\\", "/"),
    home: home?.replaceAll("\\", "/"),
    syntax: syntaxOf(text),
    isHostNamed: named !== undefined,
    writesItsArguments,
  };
  const format = named ?? detectHost(source, importers);
  const importer = importers.get(format);
  if (!importer) throw new PdpError(`pdp cannot import the rules of ${format}`);
  return { format, draft: importer.read(source) };
}

/** How many rules of each kind the file's author wrote, not counting those that pdp cannot carry over. */
export function writtenRuleCounts(source: RuleFile, importers: Importers, home: string): Record<Action, number> {
  const rules = source.text.trim() === "" ? [] : (readDraft(source, importers, home).draft?.allRules ?? []);
  const counts = { allow: 0, ask: 0, deny: 0 };
  // One written rule may become several, of which the first has its action.
  for (const { action } of new Map(
    rules.toReversed().flatMap((rule) => (rule.native ? [[rule.native, rule]] : [])),
  ).values())
    counts[action]++;
  return counts;
}

function reportSurprises(draft: Draft): void {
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
}

/** Each note once, by file and then by line. */
function sortedNotes(notes: readonly Note[], { files }: Pick<Imported, "files">): Note[] {
  const position = ({ file }: Note): number => files.findIndex((one) => one.file === file);
  const lineOf = ({ line }: Note): number => line ?? Number.MAX_SAFE_INTEGER;
  const distinct = [...new Map(notes.map((note) => [JSON.stringify(note), note])).values()];
  return distinct.sort((a, b) => position(a) - position(b) || lineOf(a) - lineOf(b));
}

/** Turns other tools' rules into pdp's. What has no exact form errs strict, and is in the notes. */
export function importFiles(sources: readonly RuleFile[], importers: Importers, options: ImportOptions = {}): Imported {
  const read = sources.map((source) => ({ file: source.file, ...readDraft(source, importers, options.home) }));
  const files = read.map(({ file, format }) => ({ file, format }));
  if (read.length === 1 && !read[0]?.draft) {
    const message = "pdp loads this file as it is, so it is printed unchanged";
    return { files, notes: [{ change: "note", rule: null, line: null, message }] };
  }
  const drafts = read.map(({ file, draft }) => {
    if (!draft) throw new PdpError(`${file} is a pdp policy already: name it with --policy instead`);
    reportSurprises(draft);
    const own = options.rulesOnly ? withoutHostDefaults(draft) : draft;
    return read.length > 1 ? namingFile(own, file) : own;
  });
  const [first, ...others] = drafts;
  const draft = first && others.length === 0 ? first : mergeDrafts(drafts);
  const layout = layOut(draft);
  return { files, layout, notes: sortedNotes(draft.notes, { files }) };
}
