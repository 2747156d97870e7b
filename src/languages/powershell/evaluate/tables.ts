import { joinTaints } from "../../../model/taint";
import { ANY, hasGap } from "../../../model/value";
import { remember } from "../../../util/remember";
import {
  ANY_DATA,
  type Choices,
  contentsOf,
  covers,
  type Data,
  isPlain,
  leavesOf,
  NULL,
  type TableItem,
  union,
  withoutLengths,
  withoutTexts,
} from "../data";
import type { Interpreter } from "../interpreter";

/** With more values than this under one key, their texts are forgotten, so that a loop that stores them settles. */
const MOST_EXACT = 24;
const MOST_KEYS = 200;

function grown(shell: Interpreter, old: Choices, added: Choices): Choices {
  const all = union([...old, ...added]);
  const hasForgotten = leavesOf(old).some((item) => "text" in item && item.text === ANY);
  const wider = hasForgotten || leavesOf(all).length > MOST_EXACT ? withoutTexts(all) : withoutLengths(all);
  if (covers({ items: old }, { items: added }) || covers({ items: old }, { items: wider })) return old;
  shell.tableChanges++;
  return wider;
}

function noteKey(shell: Interpreter, { keys }: TableItem, key: string): void {
  const { size } = keys;
  keys.add(size > MOST_KEYS ? ANY : key);
  if (keys.size > size) shell.tableChanges++;
}

/** The table that a place in the code makes, which now may also hold these entries. */
export function tableAt(
  shell: Interpreter,
  place: object,
  entries: readonly (readonly [string, Choices])[],
): TableItem {
  const isNew = !shell.tables.has(place);
  const table = remember(
    shell.tables,
    place,
    (): TableItem => ({
      kind: "table",
      entries: new Map(),
      keys: new Set(),
      others: [],
      taint: undefined,
      isChanged: false,
    }),
  );
  for (const [written, choices] of entries) {
    const key = written.toLowerCase();
    noteKey(shell, table, written);
    const old = table.entries.get(key);
    if (hasGap(key)) table.others = grown(shell, table.others, choices);
    else table.entries.set(key, isNew && !old ? choices : grown(shell, old ?? [NULL], choices));
  }
  return table;
}

export function store(shell: Interpreter, table: TableItem, key: string, { items, taint }: Data): void {
  const name = key.toLowerCase();
  if (!table.isChanged || joinTaints(table.taint, taint) !== table.taint) shell.tableChanges++;
  table.isChanged = true;
  noteKey(shell, table, key);
  table.taint = joinTaints(table.taint, taint);
  if (hasGap(key)) table.others = grown(shell, table.others, items);
  else table.entries.set(name, grown(shell, table.entries.get(name) ?? [NULL], items));
}

export function lookUp({ entries, others }: TableItem, key: string): Choices {
  const named = hasGap(key) ? [NULL, ...[...entries.values()].flat()] : (entries.get(key.toLowerCase()) ?? [NULL]);
  return union([...named, ...others]);
}

/** The tables in a value have become part of data that pdp does not follow, through which they may be changed. */
export function loseTrackOf(shell: Interpreter, choices: Choices): void {
  for (const item of contentsOf(choices)) if (item.kind === "table") store(shell, item, ANY, { items: [ANY_DATA] });
}

/** Puts a value into data whose contents pdp does not follow. */
export function storeInData(shell: Interpreter, { items, taint }: Data): void {
  if (!isPlain(items)) shell.unresolved("stores an object where pdp cannot follow it");
  loseTrackOf(shell, items);
  shell.runtime.show(taint);
}
