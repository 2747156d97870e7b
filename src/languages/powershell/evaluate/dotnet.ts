// The part of .NET that only computes values. Every other type, constructor and method is unresolved.
import { ANY, DIGITS } from "../../../model/value";
import { baseName, extensionOf, folderName, withoutExtension } from "../cmdlets/path-text";
import {
  ANY_DATA,
  ANY_NUMBER,
  ANY_OBJECT,
  ANY_TEXT,
  type Choices,
  type Data,
  dataOf,
  EITHER,
  elementsOf,
  type Item,
  isArray,
  isPlain,
  leavesOf,
  listOf,
  manyOf,
  text,
  union,
} from "../data";
import type { Interpreter } from "../interpreter";
import { readEnvironment } from "./environment";
import { loseTrackOf } from "./tables";
import { asTexts, combine, knownText, rewrite, textsOf } from "./text";

const NUMBER_TYPE = /^(?:u?(?:int(?:16|32|64)?|long|short)|s?byte|double|float|single|decimal|bigint)$/;
const UNCHANGING_TYPE = /^(?:object|ordered|hashtable|ps(?:custom)?object|scriptblock|void)$/;
/** Making or converting to one of these opens nothing. A cast to `[IO.StreamWriter]` would. */
const VALUE_TYPE =
  /^(?:char|date(?:time(?:offset)?|only)|timespan|guid|version|semver|uri|regex|xml|random|securestring|consolecolor|string(?:comparison|splitoptions)|(?:\w*exception)|text\.(?:stringbuilder|\w*encoding|regularexpressions\.regex(?:options)?)|diagnostics\.stopwatch|collections\.(?:arraylist|hashtable|queue|stack|generic\.(?:list|hashset|queue|stack|dictionary)\[(?:(?:string|int|object|ps(?:custom)?object),?)+\]))$/;
/** None of their static methods reaches outside the process. */
const HELPER_TYPE = /^(?:math|string|convert|bitconverter|net\.webutility|web\.httputility|text\.encoding)$/;
const CONSOLE_SETTING = /^(?:console (?:out|in)putencoding|net\.servicepointmanager securityprotocol)$/;

export const isValueType = (type: string): boolean => VALUE_TYPE.test(type) || type === "hashtable";

export const isConsoleSetting = (type: string, property: string): boolean =>
  CONSOLE_SETTING.test(`${type} ${property.toLowerCase()}`);

export const staticProperty = (type: string): Item =>
  isValueType(type) || HELPER_TYPE.test(type) || NUMBER_TYPE.test(type) || /^(?:environment|io\.path)$/.test(type)
    ? ANY_DATA
    : ANY_OBJECT;

/** What a value becomes in a cast. */
export function convert(shell: Interpreter, type: string, choices: Choices): Choices {
  if (UNCHANGING_TYPE.test(type)) return choices;
  if (type === "string") return asTexts(textsOf(choices));
  if (/^(?:bool(?:ean)?|switch)$/.test(type)) return EITHER;
  if (type === "array" || type.endsWith("[]")) {
    const each = (element: Choices): Choices =>
      type === "array" ? element : convert(shell, type.slice(0, -2), element);
    return choices.map((item) =>
      item.kind === "list" ? listOf(item.elements.map(each)) : manyOf(each(elementsOf(item))),
    );
  }
  shell.failures++;
  if (NUMBER_TYPE.test(type)) return [ANY_NUMBER];
  if (!isValueType(type)) shell.unresolved("makes a .NET object that pdp does not know", `[${type}]`);
  loseTrackOf(shell, choices);
  return [isValueType(type) && isPlain(choices) ? ANY_DATA : ANY_OBJECT];
}

const PATH_PARTS: Readonly<Record<string, (path: string) => string>> = {
  getfilename: baseName,
  getdirectoryname: folderName,
  getextension: extensionOf,
  getfilenamewithoutextension: (path) => withoutExtension(baseName(path)),
};

function pathHelper(shell: Interpreter, method: string, args: readonly Choices[]): Choices | undefined {
  const part = Object.hasOwn(PATH_PARTS, method) ? PATH_PARTS[method] : undefined;
  const texts = args.map(textsOf);
  // These take a backslash for a separator only on Windows.
  const isPortable = shell.isWindows || !texts.flat().some((each) => each.includes("\\"));
  if (part)
    return isPortable ? asTexts((texts[0] ?? []).map((path) => rewrite(shell, path, method, part))) : [ANY_TEXT];
  if (method === "combine") {
    const startsOver = texts.slice(1).some((parts) => parts.some((each) => /^(?:[\\/\ufdd0-\ufdef]|\w:)/.test(each)));
    const isOpen = startsOver || texts.flat().includes("") || args.flat().some(isArray);
    return isOpen ? [ANY_TEXT] : asTexts(combine(texts, "/"));
  }
  if (method === "gettemppath")
    return asTexts(
      textsOf(readEnvironment(shell, shell.isWindows ? "TEMP" : "TMPDIR").items).map((temp) => `${temp || "/tmp"}/`),
    );
  return /^(?:get(?:fullpath|relativepath|pathroot|randomfilename)|changeextension|join|is\w+|hasextension)$/.test(
    method,
  )
    ? [ANY_TEXT]
    : undefined;
}

/** The result of `[type]::method(…)`; undefined when it may do more than compute a value. */
export function callStatic(
  shell: Interpreter,
  type: string,
  method: string,
  args: readonly Choices[],
): Data | undefined {
  if (type === "io.path") {
    const items = pathHelper(shell, method, args);
    return items && { items };
  }
  if (type === "environment" && method === "getenvironmentvariable") {
    const name = knownText(args[0]) ?? ANY;
    return args.length === 1 ? readEnvironment(shell, name) : { items: [ANY_TEXT], taint: [name] };
  }
  if (type === "environment" && method === "getfolderpath") return dataOf(ANY_TEXT);
  if (type === "guid" && method === "newguid") return dataOf(text(DIGITS));
  if (NUMBER_TYPE.test(type) || type === "math") return dataOf(ANY_NUMBER);
  // A script block, or an object that may be one, would be called back.
  if (leavesOf(args.flat()).some(({ kind }) => kind === "block" || (kind === "unknown" && type.endsWith("regex"))))
    return undefined;
  if (HELPER_TYPE.test(type)) return dataOf(ANY_DATA);
  return isValueType(type)
    ? { items: method === "new" ? convert(shell, type, union(args.flat())) : [ANY_DATA] }
    : undefined;
}
