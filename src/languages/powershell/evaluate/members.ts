import { joinTaints, type Taint, taintOfAll, WHOLE_ENVIRONMENT } from "../../../model/taint";
import { ANY, hasGap } from "../../../model/value";
import { baseName, extensionOf, folderName, withoutExtension } from "../cmdlets/path-text";
import {
  ANY_DATA,
  ANY_NUMBER,
  ANY_OBJECT,
  ANY_TEXT,
  type Choices,
  type Data,
  EITHER,
  elementsOf,
  type Item,
  isArray,
  leavesOf,
  listOf,
  madeFrom,
  manyOf,
  NULL,
  type TableItem,
  text,
  union,
} from "../data";
import type { Interpreter } from "../interpreter";
import { runForEachObject } from "../run/blocks";
import { asArray, enumerate, someOf } from "../stream";
import { lookUp, store, storeInData } from "./tables";
import { asTexts, knownText, rewrite, textsOf } from "./text";

const SIZE = /^(?:count|length)$/;
const FILE_FACT = /time(?:utc)?$|^(?:psiscontainer|exists|mode|attributes|isreadonly|linktype|versioninfo|unixmode)$/;
const FILE_NAME_PARTS: Readonly<Record<string, (path: string) => string>> = {
  name: baseName,
  pschildname: baseName,
  extension: extensionOf,
  directoryname: folderName,
  psparentpath: folderName,
};

/** They give a yes, a no or a position, and so show nothing of the text. */
const TEST_METHOD =
  /^(?:contains(?:key|value)?|(?:starts|ends)with|equals|compareto|(?:last)?indexof(?:any)?|ismatch)$/;
/** No .NET class that a script can reach without an unresolved call changes anything with these. */
const READING_METHOD =
  /^(?:to(?:string|(?:lower|upper)(?:invariant)?|chararray|array|(?:local|universal)time|unixtime\w+|(?:short|long)\w+string)|trim(?:start|end)?|substring|split|pad(?:left|right)|normalize|get(?:type|hashcode|enumerator|bytes|string|bytecount)|add(?:ticks|(?:milli)?seconds|minutes|hours|days|months|years)|subtract)$/;
/** These are harmless on text and on data. A file's `Replace` overwrites another file. */
const DATA_METHOD =
  /^(?:replace|remove|insert|match(?:es)?|select(?:singlenode|nodes)|getattribute|peek|next|stop|(?:re)?start)$/;
const STORING_METHOD =
  /^(?:add(?:range)?|append(?:line)?|enqueue|dequeue|push|pop|clear|insert|remove(?:at)?|sort|reverse|setattribute)$/;

function fileProperty(shell: Interpreter, path: string, name: string): Choices {
  const part = Object.hasOwn(FILE_NAME_PARTS, name) ? FILE_NAME_PARTS[name] : undefined;
  if (part) return [text(rewrite(shell, path, name, part))];
  if (name === "fullname" || name === "pspath") return [text(path)];
  if (name === "directory" || name === "parent")
    return [{ kind: "file", text: rewrite(shell, path, name, folderName) }];
  // A folder's base name keeps what looks like an extension.
  if (name === "basename")
    return asTexts([
      rewrite(shell, path, name, (each) => withoutExtension(baseName(each))),
      rewrite(shell, path, "name", baseName),
    ]);
  return [FILE_FACT.test(name) ? ANY_DATA : ANY_OBJECT];
}

function tableProperty(table: TableItem, name: string): Choices {
  const own = lookUp(table, name);
  if (name === "values") return [...own, manyOf(lookUp(table, ANY))];

  if (name === "keys") return [...own, manyOf([...table.keys].map(text))];
  if (SIZE.test(name)) return [...own, ANY_NUMBER];
  return /^(?:ps(?:object|base|adapted|extended|typenames)|syncroot)$/.test(name) || hasGap(name) ? [ANY_OBJECT] : own;
}

/** `name` is in lower case. On an array, it is each element's property. */
export function propertyOf(shell: Interpreter, choices: Choices, name: string): Choices {
  const ofItem = (item: Item): Choices => {
    if (item.kind === "table") return tableProperty(item, name);
    if (SIZE.test(name)) return [ANY_NUMBER];
    if (isArray(item))
      return name === "syncroot" ? [ANY_OBJECT] : [manyOf(leavesOf(propertyOf(shell, leavesOf([item]), name)))];
    if (item.kind === "file") return fileProperty(shell, item.text, name);
    if (item.kind === "location") return [/^(?:provider)?path$/.test(name) ? text(item.text) : ANY_OBJECT];
    if (item.kind === "null") return [NULL];
    return [madeFrom([item])];
  };
  return union(choices.flatMap(ofItem));
}

export function readProperty(shell: Interpreter, target: Data, name: string): Data {
  const items = propertyOf(shell, target.items, name);
  if (SIZE.test(name) && items.every(({ kind }) => kind === "number" || kind === "null")) return { items };
  const mayBeEnvironment = /^environment(?:variables)?$/.test(name) && items.includes(ANY_OBJECT);
  return { items, taint: joinTaints(target.taint, mayBeEnvironment ? WHOLE_ENVIRONMENT : undefined) };
}

export function readIndex(target: Choices, index: Choices): Choices {
  const isSlice = index.some(({ kind }) => kind === "list" || kind === "many" || kind === "data" || kind === "unknown");
  const position = /^-?\d+$/.exec(knownText(index) ?? "")?.[0];
  const ofItem = (item: Item): Choices => {
    if (item.kind === "table") return textsOf(leavesOf(index)).flatMap((key) => lookUp(item, key));
    if (item.kind === "list" && position) return item.elements.at(Number(position)) ?? [NULL];
    if (item.kind === "list") return elementsOf(item);
    // One text that came without an array gives a character.
    if (item.kind === "many")
      return [...item.element, ...item.element.filter(({ kind }) => kind === "text").flatMap(ofItem)];
    if (item.kind !== "text") return [item];
    return [position && !hasGap(item.text) ? text(item.text.at(Number(position)) ?? "") : ANY_TEXT];
  };
  const found = union(target.flatMap(ofItem));
  return isSlice ? [manyOf(found)] : found;
}

/** `target.key = value` or `target[key] = value`. */
export function writeMember(shell: Interpreter, target: Choices, keys: readonly string[], value: Data): void {
  const isOpen = (item: Item): boolean => item.kind === "data" || (item.kind === "text" && item.text === ANY);
  for (const item of target) {
    if (item.kind === "table") for (const key of keys) store(shell, item, key, value);
    else if (item.kind === "data" || (isArray(item) && elementsOf(item).every(isOpen))) storeInData(shell, value);
    else if (item.kind !== "null" && item.kind !== "text")
      shell.unresolved("changes an object that pdp does not follow");
  }
}

function trimmed(content: string, method: string, characters: string): string {
  const isCut = (character = ""): boolean => (characters ? characters.includes(character) : /\s/.test(character));
  let [start, end] = [0, content.length];
  while (method !== "trimend" && start < end && isCut(content[start])) start++;
  while (method !== "trimstart" && start < end && isCut(content[end - 1])) end--;
  return content.slice(start, end);
}

/** The string methods that scripts build paths with. */
function textFunction(method: string, args: readonly string[]): ((content: string) => string) | undefined {
  const [first = "", second = ""] = args;
  if (method === "tostring" && args.length === 0) return (content) => content;
  if (method.startsWith("tolower")) return (content) => content.toLowerCase();
  if (method.startsWith("toupper")) return (content) => content.toUpperCase();
  if (method.startsWith("trim") && args.every(({ length }) => length === 1))
    return (content) => trimmed(content, method, args.join(""));
  if (method === "replace" && args.length === 2 && first !== "" && second.length < 256)
    return (content) => (content.length > 4096 ? ANY : content.split(first).join(second));
  if (method === "substring" && args.every((each) => /^\d+$/.test(each)))
    return (content) => content.slice(Number(first), second ? Number(first) + Number(second) : undefined);
  return undefined;
}

function callOnText(shell: Interpreter, content: string, method: string, args: readonly Choices[]): Item {
  if (method === "split" || method === "tochararray") return manyOf([ANY_TEXT]);
  const known = args.map((choices) => (choices.some(isArray) ? undefined : knownText(choices)));
  const change = known.every((each) => each !== undefined) ? textFunction(method, known) : undefined;
  if (change) return text(rewrite(shell, content, `${method} ${JSON.stringify(known)}`, change));
  return method.startsWith("get") ? ANY_OBJECT : ANY_TEXT;
}

function callOnItem(shell: Interpreter, item: Item, method: string, args: readonly Data[]): Choices | undefined {
  const given = args.map(({ items }) => items);
  const [key, value] = args;
  if (item.kind === "null") return [];
  if (TEST_METHOD.test(method)) return /index|compare/.test(method) ? [ANY_NUMBER] : EITHER;
  if (isArray(item)) {
    if (method === "getenumerator" || method === "toarray") return [manyOf([...elementsOf(item), madeFrom([item])])];
    if (method === "clear") return undefined;
    const results = leavesOf([item]).map((element) => callOnItem(shell, element, method, args));
    if (results.includes(undefined)) return undefined;
    return [
      manyOf([...leavesOf(results.flatMap((result) => result ?? [])), ...(method === "tostring" ? [ANY_TEXT] : [])]),
    ];
  }
  if (item.kind === "table" && /^(?:add|remove|clear)$/.test(method)) {
    for (const name of key ? textsOf(key.items) : [ANY]) store(shell, item, name, value ?? { items: [NULL] });
    return [NULL];
  }
  if (item.kind === "data" && STORING_METHOD.test(method)) {
    for (const argument of args) storeInData(shell, argument);
    return [ANY_DATA];
  }
  const isText = item.kind === "text" || (method === "tostring" && (item.kind === "file" || item.kind === "location"));
  if (!READING_METHOD.test(method) && !(DATA_METHOD.test(method) && (isText || item.kind === "data"))) return undefined;
  if (isText) return [callOnText(shell, item.text, method, given)];
  return [method === "tostring" ? ANY_TEXT : method === "gettype" ? ANY_OBJECT : madeFrom([item])];
}

/** `.ForEach({ … })` and `.Where({ … })`. */
function callWithBlock(shell: Interpreter, target: Data, method: string, block: Choices): Data {
  const input = enumerate(target);
  const output = runForEachObject(shell, block, method === "where" ? someOf(input) : input);
  return asArray(method === "where" ? someOf(input) : output);
}

/** `method` is in lower case. */
export function callMethod(shell: Interpreter, target: Data, method: string, args: readonly Data[]): Data {
  shell.failures++;
  const given = args.flatMap(({ items }) => items);
  const takesBlock = leavesOf(given).some(({ kind }) => kind === "block");
  if ((method === "foreach" || method === "where") && args.length === 1 && takesBlock)
    return callWithBlock(shell, target, method, given);
  const results = target.items.map((item) => callOnItem(shell, item, method, args));
  if (takesBlock || results.includes(undefined)) {
    shell.unresolved("calls a .NET method that pdp does not know", `.${method}()`);
    return { items: [ANY_OBJECT], taint: target.taint };
  }
  const taint: Taint | undefined = TEST_METHOD.test(method) ? undefined : taintOfAll([target, ...args]);
  const items = union(results.flatMap((result) => result ?? []));
  return { items: items.length > 0 ? items : [listOf([])], taint };
}
