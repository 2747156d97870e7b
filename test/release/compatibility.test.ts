import { readFileSync } from "node:fs";
import { join } from "node:path";
import Ajv from "ajv";
import { parse } from "jsonc-parser";
import { describe, expect, test } from "vitest";
import facts from "../../fixtures/release/facts.json";
import homeFiles from "../../fixtures/release/home.json";
import { Installation } from "../../scripts/release/installation";
import {
  commandFacts,
  exportFacts,
  jsonLines,
  outputFacts,
  schemaFacts,
  verdictFacts,
} from "../../scripts/release/observe";
import {
  CALLS,
  HOSTS,
  hookPayload,
  INVOCATIONS,
  linkPackage,
  POLICIES,
  PRESETS,
  runConsumer,
  SESSION,
} from "../../scripts/release/scenario";
import { scratch } from "../support";

const CHECKOUT = join(__dirname, "../..");
const LOG = ".local/state/pdp/decisions.jsonl";

/** Today's build, in a home folder that the release set up. */
function upgraded() {
  const installation = new Installation(CHECKOUT, scratch().home);
  installation.writeFiles(homeFiles);
  return installation;
}

const missing = (recorded, current) => recorded.filter((fact) => !current.includes(fact));

describe("the release's interface", () => {
  test("every command, flag and choice is still there", () => {
    expect(missing(facts.commands, commandFacts(upgraded()))).toEqual([]);
  });

  test.each(Object.entries(facts.outputs))("%s with the same exit code and JSON fields", (name, recorded) => {
    expect(missing(recorded, outputFacts(upgraded(), INVOCATIONS[name]))).toEqual([]);
  });

  test("the schemas keep their properties and values", () => {
    expect(missing(facts.schemas, schemaFacts(upgraded()))).toEqual([]);
  });

  test("the library keeps its exports, and a program written for the release compiles and runs", () => {
    const installation = upgraded();
    linkPackage(installation);
    expect(missing(facts.exports, exportFacts(installation))).toEqual([]);
    expect(runConsumer(installation)).toBe(facts.consumer);
  });
});

describe("the release's policies", () => {
  test.each(POLICIES)("%s gives the same verdicts", (policy) => {
    expect(verdictFacts(upgraded(), policy, CALLS)).toEqual(facts.verdicts[policy]);
  });

  test.each(PRESETS)("the preset %s gives the same verdicts under its frozen name", (preset) => {
    expect(verdictFacts(upgraded(), `${preset}@1`, CALLS)).toEqual(facts.verdicts[preset]);
  });

  test.each([
    ...[...POLICIES, ".pdp/policy.json", "../.config/pdp/policy.json"].map((file) => [file, "policy"]),
    ["passing-cases.json", "policy-test"],
  ])("%s fits today's %s schema", (file, kind) => {
    const schema = JSON.parse(readFileSync(join(CHECKOUT, `schemas/${kind}.schema.json`), "utf8"));
    const validate = new Ajv({ strict: false }).compile(schema);
    validate(parse(homeFiles[join("app", file)]));
    expect(validate.errors).toBeNull();
  });
});

describe("the release's stored state", () => {
  test("rules that `pdp allow` added hold, and the project's only through its trust record", () => {
    const installation = upgraded();
    const statuses = () => ["user-tool x", "project-tool x"].map((line) => installation.pdp(["check", line]).status);
    expect(statuses()).toEqual([0, 0]);
    installation.pdp(["trust", "--revoke"]);
    expect(statuses()).toEqual([0, 3]);
  });

  test("trust lasts through `pdp allow`, and ends when an extended file changes", () => {
    const installation = upgraded();
    installation.pdp(["allow", "bash", "new-tool *"]);
    expect(installation.pdp(["check", "new-tool x && project-tool x"]).status).toBe(0);
    installation.writeFiles({ "app/.pdp/team.json": '{ "permission": { "bash": "allow" } }' });
    expect(installation.pdp(["check", "project-tool x"]).status).toBe(3);
  });

  test("an approval holds for its own session only", () => {
    const installation = upgraded();
    const decisionIn = (session) => {
      const { stdout } = installation.pdp(
        ["hook", "--grant"],
        installation.localize(hookPayload("session-tool x", session)),
      );
      return JSON.parse(stdout).hookSpecificOutput.permissionDecision;
    };
    expect([decisionIn(SESSION), decisionIn("another")]).toEqual(["allow", "ask"]);
  });

  test("the decision log is read whole, and continued", () => {
    const installation = upgraded();
    installation.pdp(["hook"], installation.localize(hookPayload("pwd")));
    const { stdout, stderr } = installation.pdp(["log", "--json"]);
    const recorded = jsonLines(installation.localize(homeFiles[LOG]));
    expect(jsonLines(stdout)).toMatchObject([...recorded, { verdict: "allow" }]);
    expect(stderr).toBe("");
  });
});

describe("the release's installed hooks", () => {
  const filesOf = (host, files = homeFiles) =>
    Object.entries(files).filter(([name]) => new RegExp(`^\\.(?:config/)?${host}/`).test(name));

  /** A payload recorded from the host, for a shell command that the project's policy allows or denies. */
  const payloadFor = (installation, host, verdict) =>
    readFileSync(join(CHECKOUT, `fixtures/payloads/${host}.jsonl`), "utf8")
      .split("\n")
      .map((line) => installation.localize(line))
      .find((line) => /touch CASE_\w+\.ran/.test(line))
      .replace(/CASE_\w+/g, `CASE_${verdict}`);

  test.each(["claude", "codex", "gemini", "copilot", "cursor"])("%s's command lines allow and deny", (host) => {
    const installation = upgraded();
    const [[, settings]] = filesOf(host);
    const commands = new Set(installation.localize(settings).match(/(?<="(?:command|bash)": ")[^"]+/g));
    expect(commands.size).toBeGreaterThan(0);
    for (const command of commands) {
      const [allowed, denied] = ["allow", "deny"].map((verdict) =>
        installation.run("sh", ["-c", command], payloadFor(installation, host, verdict)),
      );
      expect([allowed.status, denied.status]).toEqual([0, 0]);
      expect(allowed.stdout).not.toMatch(/"(?:deny|ask)"/);
      expect(denied.stdout).toContain('"deny"');
    }
  });

  // Each script calls `plugin` as its host does, and prints why the call was blocked, if it was.
  test.each([
    [
      "opencode",
      `const hooks = await plugin.Pdp({ directory: process.cwd() });
       await hooks["tool.execute.before"](payload.input, payload.output).catch((error) => console.log(error.message));`,
    ],
    [
      "pi",
      `const handlers = {};
       await plugin.default({ on: (name, handler) => { handlers[name] = handler; } });
       const reply = await handlers.tool_call(payload.event, payload.ctx);
       if (reply?.block) console.log(reply.reason);`,
    ],
  ])("%s's plugin file loads its bundle, and allows and denies", (host, script) => {
    const installation = upgraded();
    const [[, code]] = filesOf(host);
    installation.writeFiles({
      "app/plugin.mjs": code,
      "app/host.mjs": `import * as plugin from "./plugin.mjs";\nconst payload = JSON.parse(process.argv[2]);\n${script}`,
    });
    const [allowed, denied] = ["allow", "deny"].map((verdict) =>
      installation.run(process.execPath, ["host.mjs", payloadFor(installation, host, verdict)]),
    );
    expect([allowed.status, allowed.stdout]).toEqual([0, ""]);
    expect(denied.stdout).toContain("touch *CASE_deny*");
  });

  test.each(HOSTS)("%s's entry is replaced by a new install, and removed by uninstall", (host) => {
    const installation = upgraded();
    const settings = () => JSON.stringify(filesOf(host, installation.readFiles()));
    expect(installation.pdp(["install", host, "--observe"]).status).toBe(0);
    expect(settings()).toContain("observe");
    expect(settings()).not.toMatch(/pdp\.js hook(?![^"]*--observe)/);
    installation.writeFiles(homeFiles);
    expect(installation.pdp(["uninstall", host]).status).toBe(0);
    expect(settings()).not.toContain("{PDP}");
  });
});
