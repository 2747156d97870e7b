// What cmdlets do on the drives that hold no files: `Env:`, the registry, `Alias:` and `Function:`.
import { joinTaints, type Taint } from "../../../model/taint";
import type { Use } from "../../../model/use";
import { ANY } from "../../../model/value";
import { addsClass } from "../../../programs/uses";
import { ANY_DATA, ANY_OBJECT, type Data, dataOf, NULL } from "../data";
import { readEnvironment, writeEnvironment } from "../evaluate/environment";
import { type Stream, sequence, several, withTaint } from "../stream";
import type { Invocation } from "./invocation";
import type { DriveItem } from "./paths";
import { hasWildcard } from "./wildcards";

/** Looking at them shows nothing by itself. The values of variables are followed through the output. */
export const looksAtDrive = ({ drive }: DriveItem): Use[] | undefined => (drive === "other" ? undefined : []);

export const changesRegistry = ({ drive }: DriveItem): Use[] | undefined =>
  drive === "registry" ? addsClass("system", "changes the registry") : undefined;

function changeItem(item: DriveItem, { shell }: Invocation, data: Data): Use[] | undefined {
  if (item.drive !== "environment") return changesRegistry(item);
  if (!item.word.known || hasWildcard(item.word.text) || item.word.text === "") return undefined;
  writeEnvironment(shell, item.word.text, data);
  return [];
}

export const removesItem = (item: DriveItem, call: Invocation): Use[] | undefined =>
  changeItem(item, call, dataOf(NULL));

export const setsItem = (item: DriveItem, call: Invocation): Use[] | undefined =>
  call.has("Name") && item.drive === "environment"
    ? undefined
    : changeItem(item, call, call.data("Value") ?? dataOf(NULL));

function taintOf({ drive, word }: DriveItem, { shell }: Invocation): Taint | undefined {
  if (drive !== "environment") return undefined;
  const isOne = word.known && word.text !== "" && !hasWildcard(word.text);
  return isOne ? readEnvironment(shell, word.text).taint : [word.text.replace(/[*?[].*|^$/s, ANY)];
}

/** Adds the items that a cmdlet found on other drives to what it puts out for files. */
export function withDriveItems(call: Invocation, ofFiles: Stream): Stream {
  const items = call.onOtherDrives;
  if (items.length === 0) return ofFiles;
  const taint = items.reduce<Taint | undefined>((all, item) => joinTaints(all, taintOf(item, call)), undefined);
  const kind = items.every(({ drive }) => drive === "environment") ? ANY_DATA : ANY_OBJECT;
  return withTaint(sequence([ofFiles, several(kind)]), taint);
}
