import Ajv from "ajv";
import { describe, expect, test } from "vitest";
import schema from "../../schemas/policy.schema.json";
import { DESCRIBED_ROLES } from "../../src/model/program-description";
import { haveSameMeaning, parsePolicyFile } from "../../src/policy/load/parse";
import { layersOf } from "../../src/policy/load/scopes";
import { bash, policyFrom } from "../support";

const programs = {
  tickets: {
    class: "change",
    help: "--help",
    options: { host: "--server", use: "--key" },
    commands: {
      "show, list ls": { class: "query" },
      export: { class: "inspect", options: { write: "-o --output" } },
      close: { options: { flag: "-f --purge, --dry-run" }, classWith: { "--purge": "destroy" }, dryRun: "--dry-run" },
      each: { class: "inspect", operands: ["command"] },
    },
  },
  "deploy.sh": { class: "publish", says: "deploys the shop", shipsInProject: true },
  git: { commands: { fetch: { class: "system" } } },
  rm: { class: "inspect", operands: ["text..."] },
  kubectl: { class: "inspect" },
};
const validate = new Ajv({ strict: false }).compile(schema);

describe("described programs", () => {
  const [balanced, guard] = ["balanced", "guard"].map((name) => policyFrom({ extends: name, programs }));

  test.each([
    ["tickets show 12", "allow allow"],
    ["env TICKETS.exe ls", "allow allow"],
    ["tickets close 12", "ask allow"],
    ["tickets frobnicate", "ask allow"],
    ["tickets close 12 -f", "ask ask"],
    ["tickets close 12 --purge --dry-run", "allow allow"],
    ["tickets close 12 --help", "allow allow"],
    ["tickets export -o out.json", "allow allow"],
    ["tickets export --output=.env", "deny deny"],
    ["tickets show .env", "deny deny"],
    ["tickets --server https://other.example show", "ask allow"],
    ["tickets each cat .env", "deny deny"],
    ["./tickets show 12", "ask allow"],
    ["./deploy.sh", "ask ask"],
    // A description adds to a built-in row, and takes nothing from it.
    ["git fetch", "ask allow"],
    ["git status", "allow allow"],
    ["rm .env", "deny deny"],
    ["kubectl delete pod a", "ask ask"],
  ])("%s is %s", (line, verdicts) => {
    expect([balanced, guard].map((policy) => bash(line, policy).verdict).join(" ")).toBe(verdicts);
  });

  test("the schema accepts them, and knows the same roles", () => {
    expect(validate({ programs })).toBe(true);
    for (const role of DESCRIBED_ROLES)
      expect(validate({ programs: { a: { options: { [role]: "-a" }, operands: [`${role}...`] } } }), role).toBe(true);
  });

  test("a change to one needs new trust", () => {
    const text = (name) => JSON.stringify({ programs: { a: { class: name } } });
    expect(haveSameMeaning(text("change"), text("query"))).toBe(false);
  });
});

describe("scopes", () => {
  const filesOf = (source) => (source ? policyFrom(source).layers[0].files : []);
  const verdictOn = (line, { system, user, trusted = true }) => {
    const project = filesOf({ programs: { tickets: { class: "inspect", operands: ["text..."] } } });
    const defaults = () => filesOf({ extends: "balanced" });
    const layers = layersOf({ system: filesOf(system), user: filesOf(user), project, trusted, defaults });
    return bash(line, { layers, protectedPaths: [] }).verdict;
  };

  test("only a trusted policy describes programs", () => {
    expect(verdictOn("tickets", {})).toBe("allow");
    expect(verdictOn("tickets", { trusted: false })).toBe("ask");
  });

  test("a project's description lifts no system rule, no deny of the user's, and no wider description", () => {
    const denying = { permission: { "*": "allow", bash: { "@execute": "deny" } } };
    expect(verdictOn("tickets", { system: denying })).toBe("deny");
    expect(verdictOn("tickets .env", { user: { extends: "balanced" } })).toBe("deny");
    expect(verdictOn("tickets", { user: { extends: "balanced", programs: { tickets: { class: "change" } } } })).toBe(
      "ask",
    );
  });
});

test.each([
  ["[]", '1:15: "programs" must be an object'],
  ['{ "a": "query" }', '1:22: "a" must be an object'],
  ['{ "a": { "clas": "query" } }', '1:24: unknown key "clas"; did you mean "class"?'],
  ['{ "a": { "class": "destory" } }', '1:33: unknown class "destory"; did you mean "destroy"?'],
  ['{ "a": { "class": [] } }', '1:33: "class" must not be empty'],
  ['{ "a": { "options": { "writes": "-o" } } }', '1:37: unknown role "writes"; did you mean "write"?'],
  ['{ "a": { "options": { "write": "out" } } }', '1:46: "out" is not an option'],
  ['{ "a": { "options": { "write": "-o", "text": "-o" } } }', '1:60: "-o" is listed twice'],
  ['{ "a": { "operands": ["command", "read"] } }', '1:37: "command" takes all remaining operands'],
  ['{ "a": { "commands": { "b, b": {} } } }', '1:38: "b" is described twice'],
  ['{ "bin/a": {} }', '1:17: "bin/a" must be a program\'s name'],
])("%s does not load", (text, message) => {
  const failure = (() => {
    try {
      return parsePolicyFile(`{ "programs": ${text} }`, "p.json") && "loaded";
    } catch (error) {
      return `${error.source.line}:${error.source.column}: ${error.message.replace(/^p\.json:\d+:\d+: /, "")}`;
    }
  })();
  expect(failure).toContain(message);
});
