import type { Use } from "../model/use";
import { ANY, isNameGap, type Value } from "../model/value";
import type { CommandLine } from "./command-line";
import { REST_ROLES, type RestRole, ROLES, type Role } from "./roles";
import type { Operand } from "./row";
import { guesses, HERE, isOpen } from "./uses";

/** Everything a scanned command does with its words, by its row. */
export function usesOf(line: CommandLine): Use[] {
  const asText = line.scan.doubtful.size > 0 ? new Set(line.scan.doubtful) : undefined;
  const uses = optionUses(line, asText).concat(operandUses(line, asText), ownUses(line));
  if (asText?.size && !line.inherited("otherOptionsAreText")) {
    const used = new Set(uses.map(subjectOf));
    for (const word of asText) if (!used.has(word)) uses.push(...guesses(word));
  }
  return line.argv.some(spills) ? uses.concat(spilledUses(line, uses)) : uses;
}

const ownUses = (line: CommandLine): Use[] =>
  line.scan.rows.reduceRight<Use[]>((uses, row) => (row.uses ? uses.concat(row.uses(line)) : uses), []);

/** A change of folder comes first, as programs make it before they open anything. */
function optionUses(line: CommandLine, asText?: Set<Value>): Use[] {
  const folders: Use[] = [];
  const others: Use[] = [];
  for (const { roles, values, spellings } of line.scan.options) {
    values.forEach((word, index) => {
      const role = roles?.[index];
      if (role === undefined || role === "text") return;
      asText?.delete(word);
      const uses = ROLES[role](word, { line, via: `${line.program} ${spellings.at(-1)}` });
      (role === "folder" ? folders : others).push(...uses);
    });
  }
  return folders.concat(others);
}

function formOf(line: CommandLine): readonly Operand[] {
  const { operands = [], operandsWith } = line.scan.row;
  for (const options in operandsWith) if (line.has(options)) return operandsWith[options] ?? [];
  return operands;
}

function operandUses(line: CommandLine, asText?: Set<Value>): Use[] {
  const form = formOf(line);
  const context = { line, walk: line.walk };
  const uses: Use[] = [];
  let next = 0;
  form.forEach((operand, index) => {
    const many = operand.endsWith("...");
    const isRest = operand in REST_ROLES;
    const end = isRest || many ? Math.max(next, line.operands.length - (form.length - index - 1)) : next + 1;
    let words = line.operands.slice(next, end);
    const role = (many ? operand.slice(0, -3) : operand) as Role;
    // Of several names, one may be the pattern and the others files: `grep $(ls)`.
    if (role !== "text" || many || !words.some(isManyNames)) next = end;
    if (role === "text") return;
    for (const word of words) asText?.delete(word);
    if (many && words.length === 0 && impliesHere(line)) words = [HERE];
    if (isRest) uses.push(...REST_ROLES[operand as RestRole](words));
    else for (const word of words) uses.push(...ROLES[role](word, context));
  });
  for (const word of line.operands.slice(next)) uses.push(...guesses(word));
  return uses;
}

function impliesHere(line: CommandLine): boolean {
  const implies = line.scan.row.impliesHere;
  return typeof implies === "function" ? implies(line) : implies === true;
}

const isManyNames = (word: Value): boolean => word.splits === true && [...word.text].some(isNameGap);
const spills = (word: Value): boolean => word.splits === true && isOpen(word);

/** An unquoted unknown may be several words, which then fill the operands after it: `head -n $X` may read anything. */
function spilledUses(line: CommandLine, uses: readonly Use[]): Use[] {
  const option = line.scan.options.find(({ values }) => values.some(spills));
  const source = option?.values.find(spills) ?? line.operands.find(spills);
  if (!source) return [];
  const position = option?.position ?? line.operands.indexOf(source);
  const spill: Value = { text: ANY, known: false, span: source.span };
  const { dashesAt } = line.scan;
  const widened = line.withOperands(
    [...line.operands.slice(0, position), spill, spill, spill],
    dashesAt !== undefined && dashesAt <= position && !option ? dashesAt : undefined,
  );
  const seen = new Set(uses.map(unknownKind));
  return [...operandUses(widened), ...ownUses(widened)].filter((use) => {
    const kind = unknownKind(use);
    return kind !== undefined && !seen.has(kind) && seen.add(kind);
  });
}

/** What sort of wholly unknown thing a use is, if it is one. */
function unknownKind(use: Use): string | undefined {
  if (use.kind !== "unresolved" && subjectOf(use)?.text[0] !== ANY) return undefined;
  return `${use.kind} ${"access" in use ? use.access : ""}`;
}

function subjectOf(use: Use): Value | undefined {
  if ("path" in use) return use.path;
  if ("word" in use) return use.word;
  if ("code" in use) return use.code;
  if ("argv" in use) return use.argv[0];
  return "destination" in use ? use.destination : undefined;
}
