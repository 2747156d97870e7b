// The attributes and methods of Python's values. Only listed names are followed, since others lead to frames, globals
// and modules.
import { ANY, hasGap } from "../../model/value";
import type { Evaluator } from "../inline/evaluator";
import { contentsOf, itemAt, keysOf } from "../inline/heap";
import type { Invocation } from "../inline/invocation";
import { wordsOf } from "../inline/language";
import { type AbstractValue, type Container, DATA, isContainer, type Values } from "../inline/values";
import { getVariable } from "./library";
import { PATH_METHODS, pathProperty } from "./paths";

/** Of texts, numbers, collections, open files, matches, dates, hashes, errors, processes and responses. */
const HARMLESS_NAMES = new Set(
  wordsOf(`capitalize casefold center count decode encode endswith expandtabs find fromhex hex index isalnum isalpha
    isascii isdecimal isdigit islower isnumeric isprintable isspace isupper join ljust lower lstrip partition
    removeprefix removesuffix rfind rindex rjust rpartition rsplit rstrip split splitlines startswith strip swapcase
    title translate upper zfill bit_length to_bytes from_bytes is_integer quantize
    add append appendleft clear difference discard elements extend fromkeys from_iterable get insert intersection
    isdisjoint issubset issuperset items keys most_common pop popitem popleft remove reverse setdefault sort subtract
    symmetric_difference total union update values
    buffer close flush getvalue name read readline readlines reconfigure seek tell truncate write writelines writerow
    writerows writeheader fieldnames raw_decode
    end findall finditer fullmatch group groupdict groups match pattern search span start sub subn ratio
    astimezone date day days fromisoformat fromtimestamp hour isoformat minute month now second seconds strftime strptime
    time timestamp today total_seconds utc utcfromtimestamp utcnow weekday year
    digest hexdigest major minor micro st_size st_mtime st_mode hostname netloc path port query scheme
    attrib findtext iter tag text suffix stem parts
    args colno errno lineno msg pos reason communicate returncode stderr stdout wait code headers json ok status
    status_code content`),
);

/** A field such as `{0.name}` reads attributes. */
const READS_ATTRIBUTES = /\{[^}:]*\./;

const isPlainValue = (value: AbstractValue): boolean =>
  value.kind === "constant" || (value.kind === "text" && !hasGap(value.text));

export function property(receiver: AbstractValue, name: string, evaluator: Evaluator): Values {
  const ofPath = receiver.kind === "path" ? pathProperty(receiver.text, name) : undefined;
  if (ofPath) return ofPath;
  // Reading a path's attribute from a text or from `None` only raises an error.
  if (isPlainValue(receiver) && pathProperty("", name)) return [];
  if (!HARMLESS_NAMES.has(name)) evaluator.recorder.doubt(`uses the attribute ${name}`);
  return evaluator.escape([receiver]);
}

export function index(receiver: AbstractValue, key: string, evaluator: Evaluator): Values {
  if (!isContainer(receiver)) return evaluator.escape([receiver]);
  // `True` and `1` are one key, though they are written differently.
  return itemAt(receiver, /^(?:True|False|[01])$/.test(key) && receiver.kind === "record" ? ANY : key);
}

function containerMethod(container: Container, name: string, call: Invocation): Values | undefined {
  const { heap, nothing } = call.evaluator;
  if (call.spreads) return undefined;
  if (container.kind === "list") {
    if (name !== "append" && name !== "add") return undefined;
    heap.add(container.others, call.takeAll());
    return nothing;
  }
  if (name === "keys") return call.listOf(keysOf(container));
  if (name === "values") return call.listOf(contentsOf(container));
  if (name === "items") return call.listOfPairs(keysOf(container), contentsOf(container));
  if (name !== "get") return undefined;
  return [...call.texts(0).flatMap((key) => index(container, key, call.evaluator)), ...(call.take(1) ?? nothing)];
}

/** Unknown data may be a path, whose `replace` and `copy` move and copy the file. They differ in their arguments. */
function isHarmlessCall(receiver: AbstractValue, name: string, { args, named, spreads }: Invocation): boolean {
  if (name === "replace") return !spreads && args.length !== 1 && !named.has("target");
  if (name === "copy") return args.length + named.size === 0;
  if (name !== "format") return HARMLESS_NAMES.has(name);
  return receiver.kind === "text" && !hasGap(receiver.text) && !READS_ATTRIBUTES.test(receiver.text);
}

export function method(receiver: AbstractValue, name: string, call: Invocation): Values {
  const { evaluator, recorder } = call;
  // `None` has no methods, and a number's are harmless.
  if (receiver.kind === "constant") return receiver.text === "None" ? [] : DATA;
  if (receiver.kind === "variable" && receiver.name === ANY) {
    if (name === "get") return getVariable(call);
    if (name === "keys") return DATA;
    if (name !== "items" && name !== "values" && name !== "copy") recorder.doubt("changes its environment");
  } else if (receiver.kind === "variable" && name === "startswith") return DATA;

  const ofPath = receiver.kind === "path" ? PATH_METHODS.get(name) : undefined;
  if (ofPath && receiver.kind === "path") {
    if (call.spreads) recorder.doubt("gives unpacked arguments to a function with effects");
    return ofPath(call, receiver.text);
  }
  const ofContainer = isContainer(receiver) ? containerMethod(receiver, name, call) : undefined;
  if (ofContainer) return ofContainer;
  // Where one name holds a text and then a path, each method is meant for only one of them.
  if (isPlainValue(receiver) && name !== "replace" && PATH_METHODS.has(name)) return [];

  if (!isHarmlessCall(receiver, name, call))
    recorder.doubt(PATH_METHODS.has(name) ? "uses a path that pdp cannot work out" : `calls the method ${name}`);
  if (receiver.kind === "text" && name === "join") return evaluator.render(call.takeAll());
  return evaluator.escape([receiver]);
}
