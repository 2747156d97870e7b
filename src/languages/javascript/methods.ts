// The properties and methods of JavaScript's values. Any property may be read, but only listed methods are followed.
import { ANY, hasGap } from "../../model/value";
import type { Evaluator } from "../inline/evaluator";
import { contentsOf, itemAt } from "../inline/heap";
import type { Invocation } from "../inline/invocation";
import { wordsOf } from "../inline/language";
import { type AbstractValue, type Container, DATA, UNKNOWN_TEXT, type Values } from "../inline/values";
import { callBack, NOTES } from "./callbacks";

const REFLECTION = /^(?:constructor|prototype|caller|callee|arguments|__\w+__)$/;
/** The language calls methods of these names by itself. */
const CALLED_IMPLICITLY = /^(?:toString|toLocaleString|valueOf|toJSON|then|exec|next|return)$/;

/** These call their first argument with each item. */
const ITERATING = new Set(wordsOf("every filter find findIndex findLast flatMap forEach map some"));
/** Other methods that call some of their arguments, by the first position that may be a function. */
const CALLBACK_POSITIONS: ReadonlyMap<string, number> = new Map([
  ...wordsOf("sort toSorted then catch finally").map((name) => [name, 0] as const),
  ...wordsOf("on once").map((name) => [name, 1] as const),
]);
/** Of texts, numbers, arrays, maps, sets, dates, buffers, hashes, file statistics, streams and responses. */
const RETURN_TEXT = new Set(
  wordsOf(`charAt charCodeAt codePointAt endsWith includes indexOf join lastIndexOf localeCompare normalize padEnd
    padStart repeat replace replaceAll search startsWith substr substring toLowerCase toUpperCase toString trim trimEnd
    trimStart toFixed toPrecision toLocaleString test has hasOwnProperty getTime getFullYear getMonth getDate getDay
    getHours getMinutes getSeconds toISOString toDateString toLocaleDateString toUTCString isFile isDirectory
    isSymbolicLink equals readUInt8 readUInt16BE readUInt16LE readUInt32BE readUInt32LE`),
);
const RETURN_DATA = new Set(
  wordsOf(`match matchAll split exec at concat entries fill flat keys pop push reverse shift slice splice toReversed
    unshift values add clear delete get set subarray decode encode update digest setEncoding resume read text json
    arrayBuffer reduce`),
);

const isMethodName = (name: string): boolean =>
  ITERATING.has(name) || CALLBACK_POSITIONS.has(name) || RETURN_TEXT.has(name) || RETURN_DATA.has(name);

export function property(receiver: AbstractValue, name: string, evaluator: Evaluator): Values {
  if (REFLECTION.test(name)) evaluator.recorder.doubt(`uses the property ${name}`);
  if (receiver.kind === "variable" && receiver.name === ANY) return [{ kind: "variable", name }];
  if (name === "length" && (receiver.kind === "list" || receiver.kind === "variable")) return UNKNOWN_TEXT;
  if (receiver.kind === "constant") return [];
  if (receiver.kind !== "record" && receiver.kind !== "list") return evaluator.escape([receiver]);
  // What is not an item may be a method that every object or array has.
  const isInherited = hasGap(name) || name in (receiver.kind === "list" ? [] : {});
  const isMissing = !receiver.slots.has(name);
  return [...itemAt(receiver, name), ...(isInherited ? DATA : isMissing ? evaluator.nothing : [])];
}

export function index(receiver: AbstractValue, key: string, evaluator: Evaluator): Values {
  if (hasGap(key)) evaluator.notes.add(NOTES.readsAnyKey);
  return property(receiver, key, evaluator);
}

export function checkStore(key: string, _isAttribute: boolean, values: Values, evaluator: Evaluator): void {
  if (REFLECTION.test(key)) evaluator.recorder.doubt(`sets the property ${key}`);
  const mayBeCalledUnseen = hasGap(key) || CALLED_IMPLICITLY.test(key);
  if (mayBeCalledUnseen) evaluator.escape(values.filter(({ kind }) => kind === "function" || kind === "library"));
  if ((mayBeCalledUnseen || isMethodName(key)) && values.some(({ kind }) => kind === "data"))
    evaluator.notes.add(NOTES.storesAsMethod);
}

function iterate(receiver: AbstractValue, name: string, call: Invocation): Values {
  const items = receiver.kind === "list" ? contentsOf(receiver) : call.evaluator.escape([receiver]);
  const results = callBack(call, 0, [items, receiver.kind === "list" ? UNKNOWN_TEXT : DATA, [receiver]]);
  if (name === "map") return call.listOf(results);
  if (name === "filter") return call.listOf(items);
  if (name === "find" || name === "findLast") return [...items, ...call.evaluator.nothing];
  return name === "flatMap" ? call.evaluator.escape(results) : UNKNOWN_TEXT;
}

function listMethod(list: Container, name: string, call: Invocation): Values | undefined {
  const { evaluator } = call;
  if (name === "push") {
    evaluator.heap.add(list.others, call.takeAll());
    return UNKNOWN_TEXT;
  }
  if (name !== "slice") return RETURN_TEXT.has(name) ? evaluator.render([list]) : undefined;
  const [start, other] = call.texts(0, "", "0");
  return evaluator.slice(list, other === undefined && /^\d+$/.test(start ?? "") ? Number(start) : undefined, call.site);
}

export function method(receiver: AbstractValue, name: string, call: Invocation): Values {
  const { evaluator } = call;
  if (receiver.kind === "constant" && /^(?:undefined|null)$/.test(receiver.text)) return [];
  if (receiver.kind === "variable" && name === "startsWith") return UNKNOWN_TEXT;
  const own = receiver.kind === "record" ? receiver.slots.get(name)?.values : undefined;
  if (own) return own.flatMap((callee) => evaluator.call(callee, call));
  if (ITERATING.has(name)) return iterate(receiver, name, call);
  const ofList = receiver.kind === "list" ? listMethod(receiver, name, call) : undefined;
  if (ofList) return ofList;

  if (!isMethodName(name)) evaluator.recorder.doubt(`calls the method ${name}`);
  const first = name === "reduce" ? 0 : (CALLBACK_POSITIONS.get(name) ?? call.args.length);
  const end = name === "reduce" ? 1 : call.args.length;
  for (let position = first; position < end; position++)
    evaluator.escape(callBack(call, position, [DATA, DATA, DATA, DATA]));
  evaluator.escape([receiver]);
  return RETURN_TEXT.has(name) ? UNKNOWN_TEXT : DATA;
}
