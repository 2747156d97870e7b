import type { HostName } from "../../hosts/host";
import { loadRuleImporter } from "../../hosts/load";
import { HOSTS } from "../../hosts/registry";
import type { Note } from "../../hosts/shared/rules/draft";
import { hasFrontmatter } from "../../hosts/shared/rules/frontmatter";
import { CONFIDENCES, type RuleImporter, type RuleSource } from "../../hosts/shared/rules/importer";
import { PdpError } from "../../model/errors";
import { withoutHarmlessWords, writesItsArguments } from "../probe";
import { type Layout, layOut } from "./layout";

export type Importers = ReadonlyMap<HostName, RuleImporter>;

export async function loadImporters(): Promise<Importers> {
  const hosts = HOSTS.filter(({ importsRules }) => importsRules);
  return new Map(await Promise.all(hosts.map(async (host) => [host.name, await loadRuleImporter(host)] as const)));
}

export interface ImportOptions {
  /** Detected when absent. */
  readonly format?: HostName;
  /** The file's absolute path, which tells whose it is and where its paths start. */
  readonly location?: string;
  readonly home?: string;
}

export interface Imported {
  readonly file: string;
  readonly format: HostName;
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

/** Turns another tool's rules into pdp's. What has no exact form errs strict, and is in the notes. */
export function importRules(text: string, file: string, importers: Importers, options: ImportOptions = {}): Imported {
  if (text.trim() === "") throw new PdpError(`${file} is empty`);
  const source: RuleSource = {
    text,
    file,
    location: (options.location ?? file).replaceAll("\\", "/"),
    home: options.home?.replaceAll("\\", "/"),
    syntax: syntaxOf(text),
    isHostNamed: options.format !== undefined,
    writesItsArguments,
  };
  const format = options.format ?? detectHost(source, importers);
  const importer = importers.get(format);
  if (!importer) throw new PdpError(`pdp cannot import the rules of ${format}`);
  const draft = importer.read(source);
  if (!draft) {
    const message = "pdp loads this file as it is, so it is printed unchanged";
    return { file, format, notes: [{ change: "note", rule: null, line: null, message }] };
  }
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
