import type { Use } from "../model/use";
import { ANY, isNameGap, makeValue, type Value } from "../model/value";
import type { CommandLine } from "./command-line";
import type { Slot } from "./option-table";
import { REST_ROLES, ROLES } from "./roles";
import { guesses, HERE, hasUnknownText } from "./uses";

/** Everything a scanned command does with its words, by its row. */
export function usesOf(line: CommandLine): Use[] {
  const { optionTable, possibleValues, options } = line.scan;
  // Possible values of unknown options are guessed at as files, unless a role claims them first.
  const unclaimed = possibleValues.length > 0 && !optionTable.otherOptionsAreText ? new Set(possibleValues) : undefined;
  const uses = options.length > 0 ? optionUses(line, unclaimed) : [];
  addOperandUses(uses, line, unclaimed);
  addOwnUses(uses, line);
  if (unclaimed?.size) {
    const used = new Set(uses.map(subjectOf));
    for (const word of unclaimed) if (!used.has(word)) add(uses, guesses(word));
  }
  return line.argv.some(maySplit) ? uses.concat(usesOfSplitWord(line, uses)) : uses;
}

/** Appends in place. Spreading into `push` would overflow the stack on a very long list. */
function add(uses: Use[], more: readonly Use[]): void {
  for (let index = 0; index < more.length; index++) uses.push(more[index] as Use);
}

function addOwnUses(uses: Use[], line: CommandLine): void {
  line.scan.optionTable.uses.forEach((own) => void add(uses, own(line)));
}

/** A change of folder comes first, as programs make it before they open anything. */
function optionUses(line: CommandLine, unclaimed?: Set<Value>): Use[] {
  const folders: Use[] = [];
  const others: Use[] = [];
  line.scan.options.forEach(({ roles, values, spellings }) => {
    values.forEach((word, index) => {
      const role = roles?.[index];
      if (role === undefined || role === "text") return;
      unclaimed?.delete(word);
      const context = { line, walk: undefined, via: `${line.program} ${spellings.at(-1)}` };
      add(role === "folder" ? folders : others, ROLES[role](word, context));
    });
  });
  return folders.length > 0 ? folders.concat(others) : others;
}

function slotsOf(line: CommandLine): readonly Slot[] {
  const { slots, slotsWith } = line.scan.optionTable;
  return slotsWith.find(({ options }) => line.has(options))?.slots ?? slots;
}

function addOperandUses(uses: Use[], line: CommandLine, unclaimed?: Set<Value>): void {
  const { operands } = line;
  const slots = slotsOf(line);
  let next = 0;
  for (let index = 0; index < slots.length; index++) {
    const { takes, role } = slots[index] as Slot;
    const end = takes === "one" ? next + 1 : Math.max(next, operands.length - (slots.length - index - 1));
    if (role === "text") {
      // Of several names, one may be the pattern and the others files: `grep $(ls)`.
      if (takes === "many" || !isManyNames(operands[next])) next = end;
      continue;
    }
    let words = operands.slice(next, end);
    next = end;
    if (unclaimed) for (const word of words) unclaimed.delete(word);
    if (takes === "many" && words.length === 0 && defaultsToWorkingFolder(line)) words = [HERE];
    if (takes === "rest") add(uses, REST_ROLES[role](words));
    else if (words.length > 0) {
      const context = { line, walk: line.walk, via: undefined };
      words.forEach((word) => void add(uses, ROLES[role](word, context)));
    }
  }
  for (; next < operands.length; next++) add(uses, guesses(operands[next] as Value));
}

function defaultsToWorkingFolder(line: CommandLine): boolean {
  const implies = line.scan.optionTable.row.defaultsToWorkingFolder;
  return typeof implies === "function" ? implies(line) : implies === true;
}

const isManyNames = (word: Value | undefined): boolean => word?.splits === true && [...word.text].some(isNameGap);
const maySplit = (word: Value): boolean => word.splits === true && hasUnknownText(word);

/** An unquoted unknown may be several words, which then fill the operands after it: `head -n $X` may read anything. */
function usesOfSplitWord(line: CommandLine, uses: readonly Use[]): Use[] {
  const option = line.scan.options.find(({ values }) => values.some(maySplit));
  const source = option?.values.find(maySplit) ?? line.operands.find(maySplit);
  if (!source) return [];
  const position = option?.position ?? line.operands.indexOf(source);
  const extra = makeValue(ANY, false, undefined, undefined, source.span);
  const { dashesAt } = line.scan;
  const widened = line.withOperands(
    [...line.operands.slice(0, position), extra, extra, extra],
    dashesAt !== undefined && dashesAt <= position && !option ? dashesAt : undefined,
  );
  const seen = new Set(uses.map(unknownKind));
  const wider: Use[] = [];
  addOperandUses(wider, widened);
  addOwnUses(wider, widened);
  return wider.filter((use) => {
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
