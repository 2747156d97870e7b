import { LIMITS } from "../../../model/limits";
import { ANY, DIGITS, hasGap, type Value } from "../../../model/value";
import type { ArrayItem, Evaluation } from "../expand/evaluation";
import { separatorFor } from "../expand/fields";
import { parseReference, referenceIn } from "../expand/variables";
import type { Builtin, Builtins } from "../run/dialect";
import type { Interpreter } from "../run/interpreter";
import type { Outcomes } from "../run/outcomes";
import { type Descriptor, inputOf, isGapLine, type State, type Status, textOf, withDescriptor } from "../state";
import { type Flags, flagsOf } from "./flags";

interface Line {
  readonly text: string;
  readonly status: Status;
}

/** The records of the input, each with its delimiter; undefined when they cannot be known. */
function recordsOf(input: string, { flags }: Flags): string[] | undefined {
  const delimiter = flags.has("d") ? (flags.get("d")?.text[0] ?? "\0") : "\n";
  if (isGapLine(input)) return [input.charAt(0) + delimiter];
  if (input.includes(ANY) || hasGap(delimiter) || input.length > LIMITS.codeLength) return undefined;
  const records = input
    .split(delimiter)
    .map((record, index, all) => (index < all.length - 1 ? record + delimiter : record));
  return records.at(-1) === "" ? records.slice(0, -1) : records;
}

const withoutDelimiter = (record: string, { flags }: Flags): string =>
  record.endsWith(flags.has("d") ? (flags.get("d")?.text[0] ?? "\0") : "\n") ? record.slice(0, -1) : record;

/** Takes the next line from a descriptor. Once it is not known how far reading has got, that may be any line. */
function nextLine(run: Evaluation, given: Flags): Line {
  const number = given.flags.get("u")?.text ?? "0";
  const descriptor: Descriptor = run.state.descriptors.get(number) ?? {};
  const input = inputOf(run.state, number);
  const takesPart =
    ["n", "N", "t", "e"].some((flag) => given.flags.has(flag)) || (!given.flags.has("r") && input.includes("\\"));
  const records = takesPart ? undefined : recordsOf(input, given);
  const asLine = (record: string): Line => {
    const text = withoutDelimiter(record, given);
    return { text, status: text === record ? "failure" : "success" };
  };
  run.shell.runtime.spend(input.length / 400);
  run.noteTaint(descriptor.taint);
  // Only standard input is followed into subshells, where more may have been read.
  if (records && number === "0" && !descriptor.partlyRead && !hasGap(input)) {
    run.state = withDescriptor(run.state, number, { ...descriptor, input: records.slice(1).join("") });
    return asLine(records[0] ?? "");
  }
  if (!records && descriptor.input !== undefined)
    run.state = withDescriptor(run.state, number, { path: descriptor.path, taint: descriptor.taint });
  const record = records && run.choose([...new Set([...records, ""])]);
  return record === undefined ? { text: run.shell.noteComputed(ANY), status: "either" } : asLine(record);
}

/** At most `count` fields, the last of which keeps the rest of the line. */
function fieldsOf(line: string, ifs: string, count: number): string[] {
  const isBlank = (character: string | undefined): boolean =>
    !!character && " \t\n".includes(character) && ifs.includes(character);
  let [start, end] = [0, line.length];
  while (isBlank(line[start])) start++;
  while (end > start && isBlank(line[end - 1])) end--;
  const text = line.slice(start, end);
  const separator = separatorFor(ifs);
  const separators = separator ? [...text.matchAll(separator)] : [];
  const fields: string[] = [];
  let done = 0;
  for (const { index, 0: found } of separators) {
    if (fields.length === count - 1 && index + found.length < text.length) break;
    fields.push(text.slice(done, index));
    done = index + found.length;
  }
  return done < text.length ? [...fields, text.slice(done)] : fields;
}

function read(run: Evaluation, given: Flags): Status {
  const [first] = given.operands;
  if (!given.knows("adeinNprstu") || (first?.known && !parseReference(first.text))) return "failure";
  const { text, status } = nextLine(run, given);
  const array = given.flags.get("a");
  const ifs = textOf(run.state, "IFS") ?? " \t\n";
  const names = array ? [] : given.operands.length > 0 ? given.operands.map((word) => word.text) : ["REPLY"];
  const isWhole = (!array && given.operands.length === 0) || (names.length === 1 && hasGap(text));
  const isUnknown = text === ANY || (!isWhole && hasGap(text + ifs));
  const fields = isWhole ? [text] : fieldsOf(text, ifs, array ? Number.POSITIVE_INFINITY : names.length);
  const arrayName = array && referenceIn(run, array.text, "read")?.name;
  if (arrayName)
    run.assignArray(arrayName, isUnknown ? [{ text: ANY, splits: true }] : fields.map((field) => ({ text: field })));
  names.forEach((name, index) => {
    const reference = referenceIn(run, name, "read");
    if (reference) run.assign(reference, isUnknown ? run.shell.noteComputed(ANY) : (fields[index] ?? ""));
  });
  return status;
}

function itemsRead(run: Evaluation, given: Flags): ArrayItem[] {
  const number = given.flags.get("u")?.text ?? "0";
  const input = inputOf(run.state, number);
  const descriptor = run.state.descriptors.get(number);
  run.noteTaint(descriptor?.taint);
  const isWhole = !["n", "s", "O"].some((flag) => given.flags.has(flag));
  const records = isWhole && (!descriptor?.partlyRead || isGapLine(input)) ? recordsOf(input, given) : undefined;
  run.state = withDescriptor(run.state, number, { ...descriptor, partlyRead: true });
  if (!records) return [{ text: run.shell.noteComputed(ANY), splits: true }];
  const strips = given.flags.has("t") || given.flags.get("d")?.text === "";
  return records.map((record) => ({ text: strips ? withoutDelimiter(record, given) : record, splits: hasGap(record) }));
}

const mapfile: Builtin = {
  run(shell, state, args, name) {
    const given = flagsOf(args, "dnOsuCc");
    const callback = given.flags.get("C");
    if (callback) shell.via(`${name} -C`, () => shell.runCode(`${callback.text} ${DIGITS} ${ANY}`, state));
    return shell.perform(state, (run) => {
      const reference = referenceIn(run, given.operands[0]?.text ?? "MAPFILE", name);
      if (reference && given.knows("dnOsuCct")) run.assignArray(reference.name, itemsRead(run, given));
      return "either";
    });
  },
};

/** Any of the options in the arguments may be the next one. */
function getopts(shell: Interpreter, state: State, [letters, name, ...given]: readonly Value[]): Outcomes {
  const words = given.length > 0 ? given : state.parameters.slice(1);
  const isKnown = letters?.known && words.every(({ known }) => known);
  const found: (readonly [letter: string, argument: string])[] = [["?", ""]];
  words.forEach(({ text }, index) => {
    for (let at = 1; text[0] === "-" && at < text.length && isKnown; at++) {
      const letter = text.charAt(at);
      const takesValue = letters.text.includes(`${letter}:`);
      if (!letters.text.includes(letter)) found.push(["?", letter]);
      else found.push([letter, takesValue ? text.slice(at + 1) || (words[index + 1]?.text ?? "") : ""]);
      if (takesValue) break;
    }
  });
  return shell.perform(state, (run) => {
    const [letter, argument] = (isKnown ? run.choose(found) : undefined) ?? [ANY, shell.noteComputed(ANY)];
    const reference = name && referenceIn(run, name.text, "getopts");
    if (reference) run.assign(reference, letter);
    run.assign({ name: "OPTARG" }, argument);
    run.assign({ name: "OPTIND" }, DIGITS);
    return letter === "?" || letter === ANY ? "either" : "success";
  });
}

export const INPUT: Builtins = {
  read: { run: (shell, state, args) => shell.perform(state, (run) => read(run, flagsOf(args, "adinNptu"))) },
  mapfile,
  readarray: mapfile,
  getopts: { run: getopts },
};
