// Keeps a sandbox's settings file in step with the policy. Where users add entries to the same lists, a record beside
// the policy tells pdp's entries from theirs, so that a rule which is gone takes its entry with it and nothing else.
import { join } from "node:path";
import { parseJson, printJson } from "../hosts/shared/sandbox/json-settings";
import type { SandboxTarget } from "../hosts/shared/sandbox/target";
import { readSaved, writeAtomically } from "../system/saved-files";
import { asObject, asStrings, isObject, type JsonObject } from "../util/json";
import { ignoreInGit } from "./git-files";

const RECORD_FILE = ".pdp/sandbox.json";

/** Each setting as one line, `network.allowedDomains: "npmjs.org"`, with a line for each item of a list. */
const linesOf = (data: unknown, key = ""): string[] =>
  isObject(data)
    ? Object.entries(data).flatMap(([name, value]) => linesOf(value, key ? `${key}.${name}` : name))
    : [data].flat().map((item) => `${key}: ${JSON.stringify(item)}`);

const keyOfLine = (line: string): string => line.slice(0, line.indexOf(": "));

export class SandboxSettings {
  readonly file: string;
  private readonly text: string;
  private readonly present: JsonObject;
  private readonly recordFile: string;
  private readonly record: JsonObject;

  constructor(
    private readonly name: string,
    private readonly target: SandboxTarget,
    private readonly root: string,
  ) {
    this.file = join(root, target.file);
    this.recordFile = join(root, RECORD_FILE);
    this.record = parseJson(readSaved(this.recordFile) ?? "", this.recordFile);
    this.text = readSaved(this.file) ?? "";
    this.present = target.parse(this.text, this.file);
  }

  /** Whether `pdp sandbox --write` has been run for this target in this project. */
  static isWritten(name: string, target: SandboxTarget, root: string): boolean {
    if (target.isLocal) return readSaved(join(root, target.file)) !== undefined;
    const file = join(root, RECORD_FILE);
    return name in parseJson(readSaved(file) ?? "", file);
  }

  /** How the file differs from these settings. Entries that were the user's own at the last write are no difference. */
  drift(settings: JsonObject): string[] {
    const wanted = linesOf(settings);
    const present = linesOf(this.present);
    const rewritten = linesOf(this.target.parse(this.target.edit(this.text, settings, this.file), this.file));
    const kept = this.recorded("kept");
    return [
      ...wanted.filter((line) => !present.includes(line)).map((line) => `lacks ${line}`),
      ...present.filter((line) => !rewritten.includes(line) && !kept.includes(line)).map((line) => `has ${line}`),
    ];
  }

  /** Returns whether the file changed, and the user's own entries that stay in pdp's lists. */
  write(settings: JsonObject): { changed: boolean; kept: string[] } {
    const { sharedLists = [] } = this.target;
    const isShared = (line: string): boolean => sharedLists.includes(keyOfLine(line));
    const wanted = linesOf(settings);
    const [earlier, own] = [this.recorded("written"), this.recorded("kept")];
    const kept = linesOf(this.present).filter(
      (line) => isShared(line) && (own.includes(line) || !earlier.includes(line)),
    );
    const withKept = (data: unknown, key: string): unknown => {
      if (isObject(data))
        return Object.fromEntries(
          Object.entries(data).map(([name, value]) => [name, withKept(value, key ? `${key}.${name}` : name)]),
        );
      const items = kept
        .filter((line) => keyOfLine(line) === key)
        .map((line) => JSON.parse(line.slice(key.length + 2)));
      return Array.isArray(data) ? [...new Set([...items, ...data])] : data;
    };
    const text = this.target.edit(this.text, asObject(withKept(settings, "")), this.file);
    if (text !== this.text) writeAtomically(this.file, text);
    if (this.target.isLocal) ignoreInGit(this.file, this.root);
    else
      writeAtomically(
        this.recordFile,
        printJson({ ...this.record, [this.name]: { written: wanted.filter(isShared), kept } }),
      );
    return { changed: text !== this.text, kept: kept.filter((line) => !wanted.includes(line)) };
  }

  private recorded(list: "written" | "kept"): string[] {
    return asStrings(asObject(this.record[this.name])[list]);
  }
}
