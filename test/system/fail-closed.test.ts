import { chmodSync } from "node:fs";
import { expect, test } from "vitest";
import { decide, realWorld, virtualWorld } from "../../src/index";
import { trustRecordFile } from "../../src/system/trust";
import { machine, PROJECT, rules, USER } from "../cli/setup/machine";
import { pdp, policyFrom } from "../support";

test.each([
  ["is for another path", (record) => ({ ...record, policy: "/elsewhere/.pdp/policy.json" })],
  ["holds a text that does not load", (record) => ({ ...record, texts: ["{"] })],
  ["holds no text", (record) => ({ ...record, texts: [] })],
])("a trust record that %s trusts nothing", (_, change) => {
  const box = machine({ [PROJECT]: rules({ deploy: "allow" }) });
  box.run("trust");
  const record = trustRecordFile(box.path(PROJECT), box.caller).slice(box.home.length);
  box.write(record, change(JSON.parse(box.read(record))));
  expect(box.answer("deploy")).toBe("ask");
});

test.each([
  ["nested too deeply", { [USER]: `{"x": ${"[".repeat(100_000)}` }],
  ["is not a policy file", { [USER]: { extends: "/dev/null" } }],
  ["over 100 files", { [USER]: { extends: Array(102).fill("./empty.json") }, ".config/pdp/empty.json": {} }],
])("a policy is refused: %s", (cause, files) => expect(() => machine(files).answer("ls")).toThrow(cause));

test("a malformed call to the library is denied", () => {
  expect(decide({}, policyFrom({ permission: "allow" }), virtualWorld({ home: "/h" })).verdict).toBe("deny");
});

test("an ask that cannot be put to the user is blocked even when it cannot be recorded", () => {
  const box = machine({ ".local/state/pdp/blocked": "in the way" });
  const payload = { hook_event_name: "BeforeTool", tool_name: "run_shell_command", tool_input: { command: "deploy" } };
  const reply = JSON.parse(pdp(["hook"], { cwd: box.app, home: box.home, input: JSON.stringify(payload) }).stdout);
  expect(reply).toEqual({ decision: "deny", reason: expect.not.stringContaining("pdp review") });
});

test("a name that the user may not look at is not taken for a missing one", () => {
  const box = machine({ "app/closed/a": "" });
  chmodSync(box.path("app/closed"), 0);
  // Permissions do not bind root.
  const isRoot = process.geteuid?.() === 0;
  if (isRoot) process.seteuid("nobody");
  try {
    expect(realWorld(box.home).entry(box.path("app/closed/a"))).toEqual({ kind: "unreadable" });
  } finally {
    if (isRoot) process.seteuid(0);
    chmodSync(box.path("app/closed"), 0o700);
  }
});
