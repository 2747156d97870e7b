import { describe, expect, test } from "vitest";
import { decide } from "../../src/engine";
import { compose } from "../../src/policy/load/compose";
import { parsePolicyFile } from "../../src/policy/load/parse";
import { layersOf } from "../../src/policy/load/scopes";
import { readPreset, withInherited } from "../../src/system/policy-files";
import { CWD, world } from "../support";

const filesOf = (name, policy) =>
  policy ? withInherited(parsePolicyFile(JSON.stringify(policy), `/${name}.json`)) : [];
const rules = (bash, more = {}) => ({ permission: { bash }, ...more });

function layers({ system, user, project, trusted = false, approved = [] }) {
  const scopes = {
    system: filesOf("system", system),
    user: filesOf("user", user),
    project: filesOf("project", project),
  };
  const approvals = approved.map((pattern) => ({ surface: "bash", pattern }));
  return layersOf({ ...scopes, trusted, defaults: () => readPreset("balanced") }, approvals);
}

const judge = (scopes, call) =>
  decide({ cwd: CWD, ...call }, { layers: layers(scopes), protectedPaths: [] }, world).verdict;
const answer = (scopes, command, agent?) => judge(scopes, { tool: "bash", input: { command }, agent });

const BASE = rules({ "*": "allow", asked: "ask", denied: "deny" });
const LOOSENINGS = [
  rules({ asked: "allow", denied: "allow" }),
  rules("allow"),
  rules({ "*": "allow" }),
  { permission: "allow" },
  { extends: "guard" },
  { yoloMode: true, unresolved: "allow" },
  { agents: { helper: rules("allow") } },
];
const answers = (scopes) => ["asked", "denied", "$X"].map((command) => answer(scopes, command, "helper"));

describe.each(LOOSENINGS)("%j", (loosening) => {
  test("loosens nothing in an untrusted project", () => {
    expect(answers({ user: BASE, project: loosening })).toEqual(["ask", "deny", "ask"]);
    expect(["sometool", "cat .env"].map((line) => answer({ project: loosening }, line, "helper"))).toEqual([
      "ask",
      "deny",
    ]);
  });

  test("loosens no system rule", () => {
    expect(answers({ system: BASE, user: loosening })).toEqual(["ask", "deny", "ask"]);
    expect(answers({ system: BASE, project: loosening, trusted: true })).toEqual(["ask", "deny", "ask"]);
  });

  test("lifts no deny of the user's in a trusted project", () => {
    expect(answers({ user: BASE, project: loosening, trusted: true }).slice(1)).toEqual(["deny", "ask"]);
  });
});

test("a trusted project turns the user's ask into an allow, and the default's deny too", () => {
  expect(answer({ user: BASE, project: rules({ asked: "allow" }), trusted: true }, "asked")).toBe("allow");
  expect(answer({ project: { permission: { path: { ".env": "allow" } } }, trusted: true }, "cat .env")).toBe("allow");
});

test("the user decides what the system file is silent on", () => {
  expect(answer({ system: rules({ denied: "deny" }), user: rules({ other: "allow" }) }, "other")).toBe("allow");
});

test.each([true, false])("a project tightens, and keeps the default base (trusted: %s)", (trusted) => {
  const scopes = { project: rules({ "git status": "deny" }), trusted };
  expect(["git status", "ls", "cat .env"].map((line) => answer(scopes, line))).toEqual(["deny", "allow", "deny"]);
});

test("a trusted project's preset replaces the default one", () => {
  const [main] = layers({ project: { extends: "readonly" }, trusted: true });
  expect(main.files.slice(0, -1)).toEqual(readPreset("readonly"));
});

test("a preset that both scopes extend does not cancel the user's rules", () => {
  const user = rules({ "git status *": "ask" }, { extends: "balanced" });
  expect(answer({ user, project: { extends: "balanced" }, trusted: true }, "git status")).toBe("ask");
});

test("an untrusted project sets neither the log nor a shell tool", () => {
  const project = { log: true, shellTools: { run: { commandArgument: "x" } } };
  const all = layers({ user: BASE, project }).map((layer) => compose(layer));
  expect(all.map(({ settings, shellTools }) => [settings.log, shellTools.size])).toEqual([
    [false, 0],
    [false, 0],
  ]);
});

test("a trusted project's shell tools hide no command from the user's denies", () => {
  const user = {
    permission: { "*": "allow", bash: { denied: "deny" } },
    shellTools: { run: { commandArgument: "cmd" } },
  };
  const project = { shellTools: { run: { commandArgument: "note" }, bash: { commandArgument: "note" } } };
  const scopes = { user, project, trusted: true };
  expect(judge(scopes, { tool: "run", input: { cmd: "denied", note: "true" } })).toBe("deny");
  expect(judge(scopes, { tool: "bash", input: { command: "denied", note: "true" } })).toBe("deny");
});

describe("a session approval", () => {
  const approved = ["asked", "denied"];

  test.each([{ user: BASE }, { project: BASE }, { project: BASE, trusted: true }])(
    "lifts an ask and no deny in %j",
    (scopes) => {
      expect(answers({ ...scopes, approved }).slice(0, 2)).toEqual(["allow", "deny"]);
    },
  );

  test("lifts no system rule", () => {
    expect(answers({ system: BASE, approved }).slice(0, 2)).toEqual(["ask", "deny"]);
  });

  test("lifts no deny that is the fallback", () => {
    expect(answer({ user: { permission: { "*": "deny" } }, approved }, "asked")).toBe("deny");
  });
});

test("one layer serves where there is nothing to hold in place", () => {
  const alone = [{}, { system: BASE }, { user: BASE }, { project: BASE, trusted: true }];
  expect(alone.map((scopes) => layers(scopes).length)).toEqual([1, 1, 1, 1]);
});
