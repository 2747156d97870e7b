import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Ajv from "ajv";
import { parse } from "jsonc-parser";
import { describe, expect, test } from "vitest";
import schema from "../../schemas/policy.schema.json";
import { parsePolicyFile } from "../../src/policy/load/parse";
import { diskStore, readPolicyFiles } from "../../src/system/policy-files";
import { PRESETS, presetFile } from "../../src/system/presets";
import { thisProcess } from "../../src/system/this-process";
import { bash, scratch } from "../support";

const fitsSchema = new Ajv({ strict: false }).compile(schema);
const read = (text) => parsePolicyFile(text, "p.json");

test.each([
  ['{\n  "permission": { "bash": "alow" }\n}', 'p.json:2:27: expected "allow", "ask" or "deny", not "alow"'],
  ['{ "permission": { "bash": { "ls": true } } }', "p.json:1:35: expected"],
  ['{ "permission": { "bash": { "ls": { "reason": "x" } } } }', 'has no "action"'],
  ['{ "permissions": {} }', 'p.json:1:3: unknown key "permissions"; did you mean "permission"?'],
  ['{ "permission": [] }', "must be an object"],
  ['{ "yoloMode": "yes" }', "must be true or false"],
  ['{ "extends": [1] }', "must be a name or a list of names"],
  ['{ "shellTools": { "run": {} } }', 'has no "commandArgument"'],
  ['{ "version": 2 }', "reads only"],
])("the parser and the schema both refuse %s", (text, message) => {
  expect(() => read(text)).toThrow(message);
  expect(fitsSchema(parse(text))).toBe(false);
});

test.each([
  ['{ "permission": { "path_wrote": "deny" } }', 'did you mean "path_write"'],
  ['{ "permission": { "paths": "deny" } }', 'did you mean "path"'],
  ['{ "permission": { "bsah": "deny" } }', 'did you mean "bash"'],
  ['{ "permission": { "externalDirectory": "deny" } }', 'did you mean "external_directory"'],
  ['{ "permission": { "external_dir": "deny" } }', 'did you mean "external_directory"'],
  ['{ "bash": { "rm *": "deny" } }', 'belongs inside "permission"'],
  ['{ "agents": { "a": { "write": "deny" } } }', 'belongs inside "permission"'],
  ['{ "permission": {}\n  "extends": "guard" }', "p.json:2:3: comma expected"],
  ["// nothing\n", "the file is empty"],
  ["[".repeat(100_000), "nested too deeply"],
])("a mistake that would leave rules dead is an error (%#)", (text, message) => {
  expect(() => read(text)).toThrow(message);
});

test("real tools with names close to a surface's load", () => {
  expect(
    read('{ "permission": { "patch": "ask", "batch": "ask", "hash": "ask", "websearch": "ask" } }').permission,
  ).toHaveLength(4);
});

test("unknown keys warn, and Pi's interface settings do not", () => {
  const { warnings } = read('{ "$schema": "", "_comment": 1, "debugLog": true, "promptMaxRows": 1, "colour": "red" }');
  expect(warnings.map(({ message }) => message)).toEqual(['unknown key "colour" is ignored']);
});

test("integer-like keys keep their place", () => {
  expect(bash("7", '{ "permission": { "bash": { "*": "allow", "7": "deny" } } }').verdict).toBe("deny");
  expect(bash("7", '{ "permission": { "bash": { "7": "deny", "*": "allow" } } }').verdict).toBe("allow");
});

test("a file with a BOM, CRLF, comments and trailing commas reads like a clean one", () => {
  const file = join(scratch().cwd, "policy.json");
  writeFileSync(file, '\ufeff// ours\r\n{\r\n\r\n  "permission": { /* no */ "bash": { "rm *": "deny", }, },\r\n}\r\n');
  expect(readPolicyFiles(file, diskStore(thisProcess()))[0].permission[0].rules).toEqual([
    { surface: "bash", pattern: "rm *", action: "deny", reason: null, source: { file, line: 4, column: 38 } },
  ]);
});

test.each([
  ["policy.json", "goes in a circle"],
  ["missing.json", "policy.json:1:13: cannot read"],
  ["balansed", "neither a file nor a preset"],
  ["/dev/zero", "not a policy file"],
])("extending %s is an error", (base, message) => {
  const file = join(scratch().cwd, "policy.json");
  writeFileSync(file, `{"extends": "${base}"}`);
  expect(() => readPolicyFiles(file, diskStore(thisProcess()))).toThrow(message);
});

test.each([...PRESETS.keys()])("the %s preset fits the schema", (name) => {
  expect(fitsSchema(parse(presetFile(name).text)), JSON.stringify(fitsSchema.errors)).toBe(true);
});

const field = join(process.env.PDP_SHARED ?? "", "field/policies/pi");
describe.runIf(process.env.PDP_SHARED && existsSync(field))("pi-permission-system users' files", () => {
  test("load without a warning, and fit the schema", () => {
    for (const name of readdirSync(field)) {
      expect(readPolicyFiles(join(field, name), diskStore(thisProcess()))[0].warnings).toEqual([]);
      expect(fitsSchema(parse(readFileSync(join(field, name), "utf8")))).toBe(true);
    }
  });
});
