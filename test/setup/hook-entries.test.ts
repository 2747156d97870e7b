import { describe, expect, test } from "vitest";
import { loadInstaller } from "../../src/hosts/load";
import { HOOK_HOSTS } from "../../src/hosts/registry";
import { entriesFor } from "../../src/hosts/shared/install/settings";
import { whyHostRejects, withEntries, withoutEntries } from "../../src/setup/hook-entries";

const INSTALLERS = Object.fromEntries(
  await Promise.all(HOOK_HOSTS.map(async (host) => [host.name, await loadInstaller(host)])),
);
const PROGRAM = ["/usr/bin/node", "/opt/pdp/bin/pdp.js"];
const COMMAND = "/usr/bin/node /opt/pdp/bin/pdp.js hook";
const settings = (name, text) => ({ installer: INSTALLERS[name], file: "settings.json", text });
const install = (name, text, options = {}) =>
  withEntries(settings(name, text), entriesFor(INSTALLERS[name], PROGRAM, options, false));
const uninstall = (name, text) => withoutEntries(settings(name, text));

const theirs = { type: "command", command: "./lint.sh" };
const ours = { type: "command", command: COMMAND, timeout: 10, onFailure: "block" };
const grouped = (...groups) => JSON.stringify({ hooks: { PreToolUse: groups } }, null, 2);

describe.each(Object.keys(INSTALLERS))("%s", (name) => {
  const [event] = INSTALLERS[name].events({});
  test.each([
    '{\n  "version": 1\n}\n',
    '\ufeff{\r\n\t// mine\r\n\t"version": 1, // and this\r\n\r\n\t"n": 1.50,\r\n}\r\n',
    `{ "version": 1, "hooks": { "Stop": [{ "command": "x" }] } }`,
    `${JSON.stringify({ version: 1, hooks: { [event]: [{ matcher: "Bash", hooks: [theirs] }] } }, null, 4)}\n`,
  ])("installs once in %j, and uninstalls to the same bytes", (text) => {
    const installed = install(name, text, { grant: true });
    expect(installed).toContain(`${COMMAND} --grant`);
    expect(install(name, installed, { grant: true })).toBe(installed);
    expect(/[^\r]\n/.test(installed) && text.includes("\r")).toBe(false);
    expect(uninstall(name, installed)).toBe(text);
  });

  test.each(["[]", '{"hooks": []}', `{"hooks": {"${event}": {}}}`, '{"a": }'])("refuses %s", (text) => {
    expect(() => install(name, text)).toThrow("settings.json");
  });
});

test("an older entry is updated where it stands, and keeps the user's own keys", () => {
  const old = { type: "command", command: "pdp hook", statusMessage: "Checking", async: true };
  const groups = JSON.parse(install("claude", grouped({ matcher: "Bash", hooks: [old] }, { hooks: [theirs] })));
  expect(groups.hooks.PreToolUse).toEqual([
    { matcher: "*", hooks: [{ ...ours, statusMessage: "Checking" }] },
    { hooks: [theirs] },
  ]);
});

test("an entry moves out of a narrow group that it shares", () => {
  expect(install("claude", grouped({ matcher: "Bash", hooks: [ours, theirs] }))).toBe(
    grouped({ matcher: "Bash", hooks: [theirs] }, { matcher: "*", hooks: [ours] }),
  );
});

test("repeated entries become one", () => {
  expect(install("claude", grouped({ hooks: [ours, ours] }, { hooks: [ours] }))).toBe(grouped({ hooks: [ours] }));
});

test("Codex has PermissionRequest only with --grant", () => {
  const granted = install("codex", "{}", { grant: true });
  expect(Object.keys(JSON.parse(granted).hooks)).toEqual(["PreToolUse", "PermissionRequest"]);
  expect(install("codex", granted)).toBe(install("codex", "{}"));
});

test("each host is made to fail closed, unless the hook only observes", () => {
  const marks = {
    claude: '"onFailure": "block"',
    codex: '"onFailure": "block"',
    gemini: "|| exit 2",
    cursor: '"failClosed": true',
  };
  for (const [name, mark] of Object.entries(marks)) {
    expect(install(name, "{}")).toContain(mark);
    expect(install(name, install(name, "{}"), { observe: true })).not.toContain(mark);
  }
});

test("Cursor gets its version and all four events", () => {
  const entry = (command) => [{ command, timeout: 10, failClosed: true }];
  expect(JSON.parse(install("cursor", "{}"))).toEqual({
    version: 1,
    hooks: {
      preToolUse: entry(`${COMMAND} --paired`),
      beforeShellExecution: entry(COMMAND),
      beforeMCPExecution: entry(COMMAND),
      beforeReadFile: entry(COMMAND),
    },
  });
});

test.each([
  ["claude", '\ufeff{"a": "// no comment,]"}\r\n', undefined],
  ["claude", '{"a": 1, /* c */}', "comments and trailing commas"],
  ["codex", "\ufeff{}", "a byte order mark"],
  ["gemini", "{} // c", undefined],
])("what %s makes of %j", (name, text, fault) => {
  expect(whyHostRejects(settings(name, text), name)?.split("while it has ")[1]).toBe(fault);
});

describe("on Windows", () => {
  const program = ["C:\\Program Files\\nodejs\\node.exe", "C:\\pdp\\bin\\pdp.js"];
  const onWindows = (name, text) => withEntries(settings(name, text), entriesFor(INSTALLERS[name], program, {}, true));

  test("Claude Code's entry needs no shell, and takes the place of an older one", () => {
    expect(JSON.parse(onWindows("claude", install("claude", "{}"))).hooks.PreToolUse).toEqual([
      {
        matcher: "*",
        hooks: [{ ...ours, command: "C:/Program Files/nodejs/node.exe", args: ["C:/pdp/bin/pdp.js", "hook"] }],
      },
    ]);
  });

  test("Cursor's line does not start with the call operator", () => {
    expect(JSON.parse(onWindows("cursor", "{}")).hooks.beforeReadFile[0].command).toBe(
      "C:/Program` Files/nodejs/node.exe 'C:/pdp/bin/pdp.js' 'hook'; exit $LASTEXITCODE",
    );
  });

  test.each(Object.keys(INSTALLERS))("%s's entry is found again", (name) => {
    const text = onWindows(name, "{}");
    expect(onWindows(name, text)).toBe(text);
    expect(uninstall(name, text)).not.toContain("pdp");
  });
});
