import { describe, expect, test } from "vitest";
import { decodeCall, hookHostOf } from "../../src/hosts/decode";
import { HOOK_HOST_NAMES, HOST_NAMES } from "../../src/hosts/registry";
import { payloadsOf } from "./payloads";

const APP = "/home/dev/app";
const decode = (payload, process?) => decodeCall(payload, { cwd: APP, process });

const TOOLS = {
  claude: "bash edit find grep mcp read task webfetch write",
  codex: "apply_patch bash list_mcp_resources mcp read",
  gemini: "bash edit find grep ls mcp read webfetch write",
  copilot: "apply_patch bash edit find grep mcp read write",
  cursor: "bash edit grep ls mcp read webfetch write",
  opencode: "apply_patch bash edit find grep mcp read task webfetch write",
  pi: "bash codemode edit grep ls mcp read write",
};

test.each(HOOK_HOST_NAMES)("every recorded payload of %s is told from the others'", (host) => {
  expect(new Set(payloadsOf(host).map((payload) => hookHostOf(payload).name))).toEqual(new Set([host]));
});

describe.each(HOST_NAMES)("the recorded payloads of %s", (host) => {
  const calls = payloadsOf(host).map((payload) => decode(payload));

  test("are all in the vocabulary", () => {
    expect([...new Set(calls.map((call) => call.tool))].sort().join(" ")).toBe(TOOLS[host]);
  });

  test("keep their command and their file", () => {
    expect(calls.map((call) => call.input)).toContainEqual({ command: "echo hi" });
    for (const call of calls.filter(({ tool }) => ["read", "write", "edit"].includes(tool)))
      expect(call.input.path).toMatch(/(README\.md|notes\.txt|x\.png|a\.ts)$/);
  });
});

test.each([
  ["claude", [["my-notes", "get_note"]]],
  ["codex", [["my_notes", "get_note"]]],
  ["gemini", [["my-notes", "get_note"]]],
  [
    "cursor",
    [
      [undefined, "get_note"],
      ["my-notes", "get_note"],
    ],
  ],
])("%s names the MCP server as far as it can", (host, names) => {
  const calls = payloadsOf(host).map((payload) => decode(payload));
  expect(calls.filter(({ tool }) => tool === "mcp").map(({ input }) => [input.server, input.tool])).toEqual(names);
});

test("a server whose name holds two underscores keeps it", () => {
  const payload = { tool_name: "mcp__a__b__c", tool_input: {}, mcp_server: { name: "a__b" } };
  expect(decode(payload).input).toMatchObject({ server: "a__b", tool: "c" });
});

test("the project is the host's own, wherever the agent has gone", () => {
  const process = {
    cwd: "/launch",
    env: { CLAUDE_PROJECT_DIR: "/c", GEMINI_PROJECT_DIR: "/g", COPILOT_PROJECT_DIR: "/p" },
  };
  expect(HOOK_HOST_NAMES.map((host) => decode(payloadsOf(host)[0], process).project)).toEqual([
    "/c",
    "/launch",
    "/g",
    "/p",
    APP,
  ]);
});

test("Codex's cwd is a folder that the command enters", () => {
  const call = decode(
    { turn_id: "1", cwd: "/etc", tool_name: "Bash", tool_input: { command: "ls" } },
    { cwd: APP, env: {} },
  );
  expect(call).toMatchObject({ cwd: APP, input: { command: "ls", workdir: "/etc" } });
});

test("in a Cursor workspace of several folders, the project is the one that holds the file", () => {
  const payload = { hook_event_name: "beforeReadFile", workspace_roots: ["/a", "/ab"], file_path: "/ab/x" };
  expect(decode(payload)).toMatchObject({ project: "/ab", cwd: "/ab" });
});

test("a subagent's type selects the policy's agent", () => {
  expect(payloadsOf("claude").flatMap((payload) => decode(payload).agent ?? [])).toEqual(["general-purpose"]);
});

test("a plain call takes a cwd from the default one", () => {
  expect(decode({ tool: "mcp__s__t", cwd: "src" })).toMatchObject({ tool: "mcp", cwd: `${APP}/src` });
});

test.each([
  [[], /must be a JSON object/],
  [{}, /names no tool/],
  [{ tool: 1 }, /"tool" must be a string/],
  [{ tool: "read", cwd: 1 }, /"cwd" must be a string/],
  [{ hook_event_name: "PreToolUse" }, /names no tool/],
  [{ toolName: "view", toolArgs: { path: "a" }, tool_input: { path: "b" } }, /two different inputs/],
  [{ hook_event_name: "PostToolUse", tool_name: "Read" }, /PostToolUse is not an event that comes before/],
  [{ hook_event_name: "beforeShellExecution", cursor_version: "1" }, /needs a string/],
])("%j is an error", (payload, message) => {
  expect(() => decode(payload)).toThrow(message);
});
