import { readFileSync } from "node:fs";
import Ajv from "ajv";
import { expect, test } from "vitest";
import { runSuites } from "../../src/workflows/test/run";
import { parseSuite } from "../../src/workflows/test/suite";
import { policyFrom } from "../support";

const validate = new Ajv({ strict: false }).compile(
  JSON.parse(readFileSync("schemas/policy-test.schema.json", "utf8")),
);
const policy = policyFrom({
  permission: {
    "*": "allow",
    path: { "*.env": "deny", "~/.ssh/*": "deny" },
    bash: { "git push *": "ask", "npm *": "deny" },
  },
  agents: { reviewer: { permission: { write: "deny" } } },
});
const parse = (suite) => parseSuite(JSON.stringify(suite, null, 1), "a.test.json");

function run(suite) {
  expect(validate(suite), JSON.stringify(validate.errors)).toBe(true);
  return runSuites([{ policy, cases: parse(suite) }]);
}

test("cases see the described files and links, and no others", () => {
  const { results } = run({
    version: 1,
    files: [".env", "src/", "~/.ssh/id_rsa"],
    links: { keys: "~/.ssh" },
    cases: [
      { command: "cat keys/id_rsa", expect: "deny", rule: "~/.ssh/*", surface: "path" },
      { command: "cat .e*", expect: "deny" },
      { command: "cat notes", cwd: "src", links: { "src/notes": "../.env" }, expect: "deny" },
      { command: "cat notes", cwd: "src", expect: "allow" },
      { command: "rg --hidden a", files: { ".gitignore": ".env" }, expect: "allow" },
      { command: "rg --hidden a", expect: ["ask", "deny"] },
      { call: { tool: "write", input: { path: "a" } }, agent: "reviewer", expect: "deny" },
      { call: { tool_name: "Read", tool_input: { file_path: ".env" } }, expect: "deny" },
    ],
  });
  expect(results.map(({ wrong }) => wrong)).toEqual(Array(8).fill(undefined));
});

test("the wrong verdict, rule or surface fails", () => {
  const { results } = run({
    cases: [
      { command: "npm i", expect: "allow" },
      { command: "npm i", expect: "deny", rule: "*.env" },
      { command: "npm i", expect: "deny", surface: "path" },
      { command: "git push; npm i", expect: "deny", rule: "git push *" },
      { command: "cat .env; npm i", expect: "deny", rule: "npm *" },
    ],
  });
  expect(results.map(({ wrong }) => wrong)).toEqual(["verdict", "rule", "rule", "rule", undefined]);
});

test("a rule that matched but was outranked decided nothing", () => {
  const { undecided } = run({ cases: [{ command: "git push; npm i", expect: "deny" }] });
  expect(undecided.map(({ surface, pattern }) => `${surface} ${pattern}`)).toEqual([
    "* *",
    "path *.env",
    "path ~/.ssh/*",
    "bash git push *",
    "write *",
  ]);
});

test.each([
  [{ cases: [] }, 'a.test.json:1:1: there are no "cases"'],
  [{}, 'there are no "cases"'],
  [[], "a test file must be an object"],
  [{ version: 2, cases: [{ command: "ls", expect: "allow" }] }, 'a.test.json:2:2: this pdp reads only "version": 1'],
  [{ cases: [{ command: "ls", expected: "allow" }] }, 'a.test.json:5:4: unknown key "expected"'],
  [{ cases: [{ command: "ls" }] }, 'a.test.json:3:3: a case needs "expect"'],
  [{ cases: [{ command: "ls", expect: "block" }] }, 'a.test.json:5:4: "expect" must be'],
  [{ cases: [{ expect: "allow" }] }, 'either "command" or "call"'],
  [{ cases: [{ command: "ls", call: {}, expect: "allow" }] }, 'either "command" or "call"'],
  [{ cases: [{ command: 1, expect: "allow" }] }, '"command" must be a string'],
  [{ cases: [{ call: "ls", expect: "allow" }] }, "a.test.json:4:4: "],
  [{ files: "a", cases: [{ command: "ls", expect: "allow" }] }, '"files" must be a list'],
])("%j is refused, by the schema too", (suite, message) => {
  expect(() => parse(suite)).toThrow(message);
  expect(validate(suite)).toBe(false);
});

test("nothing in a test file is passed over", () => {
  expect(() => parseSuite('{"cases": [], "cases": []}', "a")).toThrow('a:1:15: "cases" is given twice');
  expect(() => parse({ files: ["keys/a"], links: { keys: "/x" }, cases: [] })).toThrow("is a link");
});
