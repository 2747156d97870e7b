import { chmodSync, cpSync, mkdirSync, readdirSync, readFileSync, statSync, symlinkSync, utimesSync } from "node:fs";
import { dirname } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { filesOf } from "../../src/policy/load/compose";
import { readApprovals, recordApproval } from "../../src/system/approvals";
import { discoverScopes, loadPolicy } from "../../src/system/discovery";
import { thisProcess } from "../../src/system/this-process";
import { trustRecordFile } from "../../src/system/trust";
import { recordTrust } from "../../src/system/trust-records";
import { machine, PROJECT, rules, USER } from "../cli/setup/machine";

const PI = "extensions/pi-permission-system/config.json";
const STATE = ".local/state/pdp";
const DEPLOY = rules({ deploy: "allow" });
const fixture = (name) => readFileSync(`fixtures/state/v1/${name}`, "utf8");

function trusted(files) {
  const box = machine(files);
  recordTrust(discoverScopes(box.app, box.caller).project, box.caller);
  return { ...box, record: trustRecordFile(box.path(PROJECT), box.caller).slice(box.home.length) };
}

describe("scopes", () => {
  test("are found from a folder below the root", () => {
    const box = machine({ [PROJECT]: rules({ ls: "deny" }), "app/src/a": "" });
    expect(box.answer("ls", { cwd: box.path("app/src") })).toBe("deny");
  });

  test.each([
    [`.pi/agent/${PI}`, USER],
    [`app/.pi/${PI}`, PROJECT],
  ])("%s serves until there is a %s", (pis, own) => {
    const box = machine({ [pis]: rules({ ls: "deny" }) });
    expect(box.answer("ls")).toBe("deny");
    box.write(own, rules({ ls: "ask" }));
    expect(box.answer("ls")).toBe("ask");
  });

  test.each([
    ["XDG_CONFIG_HOME", "pdp/policy.json"],
    ["PI_CODING_AGENT_DIR", PI],
  ])("%s moves the user's", (variable, file) => {
    const box = machine({ [`moved/${file}`]: DEPLOY });
    vi.stubEnv(variable, box.path("moved"));
    expect(box.answer("deploy")).toBe("allow");
  });

  test("given files replace them, and the later one wins", () => {
    const box = machine({
      [USER]: "broken",
      "a.json": rules({ x: "deny", y: "deny" }),
      "b.json": rules({ x: "allow" }),
    });
    const files = [box.path("a.json"), box.path("b.json")];
    expect(["x", "y", "ls"].map((line) => box.answer(line, { files }))).toEqual(["allow", "deny", "ask"]);
  });

  describe.each([USER, PROJECT])("%s is an error", (file) => {
    test.each([
      ["as a folder", (path) => mkdirSync(path)],
      ["as a dangling link", (path) => symlinkSync("nowhere", path)],
      ["as a link to itself", (path) => symlinkSync(path, path)],
    ])("%s", (_name, make) => {
      const box = machine();
      mkdirSync(dirname(box.path(file)), { recursive: true });
      make(box.path(file));
      expect(() => box.answer("ls")).toThrow(`cannot read ${box.path(file)}`);
    });

    test("in a folder that is a dangling link", () => {
      const box = machine({ ".config/other": "" });
      symlinkSync("nowhere", dirname(box.path(file)));
      expect(() => box.answer("ls")).toThrow("a link leads nowhere");
    });

    test.skipIf(process.getuid?.() === 0)("without permission", () => {
      const box = machine({ [file]: {} });
      chmodSync(box.path(file), 0);
      expect(() => box.answer("ls")).toThrow("permission denied");
    });
  });
});

describe("trust", () => {
  test("is missed with a warning", () => {
    const box = machine({ [PROJECT]: DEPLOY });
    const warnings = filesOf(loadPolicy({ cwd: box.app, caller: box.caller })).flatMap((file) => file.warnings);
    expect(warnings).toMatchObject([{ message: expect.stringContaining("pdp trust") }]);
    expect(box.answer("deploy")).toBe("ask");
  });

  test.each([PROJECT, "app/team.json"])("ends when the meaning of %s changes", (file) => {
    const box = trusted({ [PROJECT]: '{\n"extends": "../team.json"}', "app/team.json": `${JSON.stringify(DEPLOY)}\n` });
    box.write(file, `\ufeff${box.read(file).replaceAll("\n", "\r\n")}`);
    expect(box.answer("deploy")).toBe("allow");
    box.write(file, box.read(file).replace("{", '{ // a note\n\t"$comment": "another",'));
    expect(box.answer("deploy")).toBe("allow");
    box.write(file, box.read(file).replace("{", '{ "unresolved": "allow",'));
    expect(box.answer("deploy")).toBe("ask");
  });

  test("follows a link to the project, but not a copy or a link to its policy", () => {
    const box = trusted({ [PROJECT]: DEPLOY });
    symlinkSync(box.app, box.path("same"));
    cpSync(box.app, box.path("copy"), { recursive: true });
    mkdirSync(box.path("borrower"));
    symlinkSync(box.path("app/.pdp"), box.path("borrower/.pdp"));
    const answers = ["same", "copy", "borrower"].map((name) => box.answer("deploy", { cwd: box.path(name) }));
    expect(answers).toEqual(["allow", "ask", "ask"]);
  });

  test.each([
    () => "",
    () => "null",
    (text) => text.slice(0, -9),
    (text) => text.replace('"version": 1', '"version": 2'),
  ])("is lost with a damaged record (%#)", (damage) => {
    const box = trusted({ [PROJECT]: DEPLOY });
    box.write(box.record, damage(box.read(box.record)));
    expect(box.answer("deploy")).toBe("ask");
  });

  test("version 1 is written privately, under a fixed name, and read", () => {
    const box = trusted({ [PROJECT]: DEPLOY });
    expect(trustRecordFile("/home/dev/app/.pdp/policy.json", thisProcess("/home/dev"))).toBe(
      `/home/dev/${STATE}/trust/a4776191.json`,
    );
    const stored = fixture("trust.json").replace("/home/dev", box.home);
    expect(box.read(box.record)).toBe(stored);
    expect(statSync(box.path(box.record)).mode & 0o777).toBe(0o600);
    box.write(box.record, stored);
    expect(box.answer("deploy")).toBe("allow");
  });
});

describe("approvals", () => {
  const rule = { surface: "bash", pattern: "deploy *" };
  const file = `${STATE}/approvals/session-4f1c9a.jsonl`;

  test("version 1 is read for its session alone, and written privately", () => {
    const box = machine({ [file]: fixture("session-4f1c9a.jsonl") });
    expect(["4f1c9a", "other", undefined].map((session) => box.answer("deploy", { session }))).toEqual([
      "allow",
      "ask",
      "ask",
    ]);
    const fresh = machine();
    recordApproval("4f1c9a", rule, fresh.caller);
    expect(fresh.read(file)).toBe(box.read(file));
    expect(statSync(fresh.path(file)).mode & 0o777).toBe(0o600);
  });

  test.each(["../../../escape", "a/b", "\0", "x".repeat(5000)])(
    "an odd id stays in the folder, and to itself (%#)",
    (id) => {
      const { caller, path } = machine();
      recordApproval(id, rule, caller);
      expect(readdirSync(path(`${STATE}/approvals`))).toHaveLength(1);
      expect(readApprovals(id, caller)).toEqual([rule]);
      expect(readApprovals(`${id.slice(0, -1)}_`, caller)).toEqual([]);
    },
  );

  test("a torn line or a later version approves nothing, and spoils no other", () => {
    const box = machine({
      [file]: '{"version":2,"session":"4f1c9a","surface":"bash","pattern":"*"}\n{"version":1,"ses',
    });
    recordApproval("4f1c9a", rule, box.caller);
    expect(readApprovals("4f1c9a", box.caller)).toEqual([rule]);
  });

  test("old ones are removed", () => {
    const box = machine({ [file]: fixture("session-4f1c9a.jsonl") });
    utimesSync(box.path(file), 0, 0);
    recordApproval("new", rule, box.caller);
    expect(readdirSync(box.path(`${STATE}/approvals`))).toEqual(["session-new.jsonl"]);
  });
});

test("a home folder spelled through a folder that is not there still gives the user's policy", () => {
  const box = machine({ [USER]: rules({ ls: "deny" }) });
  expect(discoverScopes(box.app, thisProcess(`${box.home}/absent/..`)).user?.file).toBe(box.path(USER));
});
