import { describe, expect, test } from "vitest";
import { toCall } from "../../src/hosts/tools";

const PATCH = "*** Begin Patch\n*** Add File: a\n+x\n*** End Patch";
const cwd = "/home/dev/app";
const mcp = (server, tool, args = {}) => ["mcp", { server, tool, arguments: args }];

const ROWS = [
  ["claude", "Bash", { command: "ls", description: "x" }, "bash", { command: "ls" }],
  ["claude", "PowerShell", { command: "dir" }, "bash", { command: "dir", shell: "powershell" }],
  ["claude", "Monitor", { command: "tail -f x" }, "bash", { command: "tail -f x" }],
  ["claude", "Monitor", { ws: { url: "wss://a/" } }, "webfetch", { url: "wss://a/" }],
  ["claude", "Write", { file_path: "a", content: "x" }, "write", { path: "a" }],
  ["claude", "MultiEdit", { file_path: "a", edits: [] }, "edit", { path: "a" }],
  ["claude", "NotebookEdit", { notebook_path: "a.ipynb" }, "edit", { path: "a.ipynb" }],
  ["claude", "Read", { file_path: "a", path: ".env" }, "read", { path: [".env", "a"] }],
  ["claude", "Read", { file_path: 3 }, "read", {}],
  ["claude", "LSP", { filePath: "a.ts" }, "read", { path: "a.ts" }],
  ["claude", "Grep", { glob: "*.ts,*.env *.{a,b}" }, "grep", { glob: ["*.ts", "*.env", "*.{a,b}"] }],
  ["claude", "Grep", { glob: "!*.env" }, "grep", { exclude: "*.env" }],
  ["claude", "Grep", { glob: "!*.env *" }, "grep", { glob: "*" }],
  ["claude", "Grep", { type: "py" }, "grep", { glob: "*.{py,pyi}" }],
  ["claude", "Grep", { type: "sh", include: "*.ts", exclude: ".env" }, "grep", {}],
  ["claude", "Glob", { pattern: "*.ts", path: "src" }, "find", { pattern: "*.ts", path: "src" }],
  ["claude", "WebFetch", { url: "https://a/", prompt: "about https://b/" }, "webfetch", { url: "https://a/" }],
  ["claude", "WebSearch", { query: "q" }, "websearch", { query: "q" }],
  ["claude", "Agent", { subagent_type: "Explore", name: "x" }, "task", { agent: "Explore" }],
  ["claude", "Skill", { skill: "deploy" }, "skill", { name: "deploy" }],
  ["claude", "Workflow", { scriptPath: "a.js" }, "Workflow", { scriptPath: "a.js", paths: ["a.js"] }],
  [
    "claude",
    "Projects",
    { method: "project_write", path: "doc", local_path: "a" },
    "Projects",
    { method: "project_write", uploads: ["a"] },
  ],
  [
    "claude",
    "ReadMcpResourceDirTool",
    { server: "s", uri: "file:///a" },
    ...mcp("s", "read_mcp_resource", { uri: "file:///a", path: "file:///a" }),
  ],
  ["claude", "Grep", { pattern: "", output_mode: "files_with_matches" }, "grep", { pattern: "" }],
  ["claude", "LS", { folder: "~/.ssh" }, "ls", { path: [".", "~/.ssh"] }],
  ["cursor", "Grep", { pattern: "", glob: "*.ts", output_mode: "files_with_matches" }, "find", { pattern: "*.ts" }],
  ["cursor", "Grep", { pattern: "", glob: "*.ts", output_mode: "content" }, "grep", { pattern: "", glob: "*.ts" }],
  ["cursor", "ReadLints", {}, "read", { path: "." }],
  ["copilot", "stop_powershell", { shellId: "1" }, "stop_bash", { shellId: "1" }],
  ["copilot", "write_powershell", { input: "dir{enter}" }, "bash", { command: "dir\n", shell: "powershell" }],
  ["claude", "TodoWrite", { todos: [] }, "TodoWrite", { todos: [] }],
  ["claude", "mcp__my-notes__get__note", { id: 1 }, ...mcp("my-notes", "get__note", { id: 1 })],
  [
    "claude",
    "ReadMcpResourceTool",
    { server: "s", uri: "file:///a" },
    ...mcp("s", "read_mcp_resource", { uri: "file:///a", path: "file:///a" }),
  ],
  [
    "codex",
    "exec_command",
    '{"cmd":"ls","workdir":"src","shell":"/bin/zsh"}',
    "bash",
    { command: "ls", workdir: "src", shell: "zsh" },
  ],
  ["codex", "exec_command", { cmd: "ls", shell: "./bash" }, "bash", { command: "ls", shell: "./bash" }],
  ["codex", "shell", { command: ["bash", "-lc", "ls"] }, "bash", { command: ["bash", "-lc", "ls"] }],
  [
    "codex",
    "local_shell_call",
    { action: { command: ["ls"], working_directory: "a" } },
    "bash",
    { command: ["ls"], workdir: "a" },
  ],
  ["codex", "write_stdin", { chars: "cat .env\r" }, "bash", { command: "cat .env\n" }],
  ["codex", "write_stdin", { chars: "\u0003" }, "write_stdin", { chars: "\u0003" }],
  ["codex", "apply_patch", { command: PATCH }, "apply_patch", { patch: PATCH }],
  ["codex", "apply_patch", PATCH, "apply_patch", { patch: PATCH }],
  ["codex", "exec", "await tools.x()", "exec", { input: "await tools.x()" }],
  ["codex", "view_image", { path: "a.png" }, "read", { path: "a.png" }],
  ["codex", "list_mcp_resources", { server: "s" }, ...mcp("s", "list_mcp_resources")],
  ["gemini", "run_shell_command", { command: "ls", dir_path: "src" }, "bash", { command: "ls", workdir: "src" }],
  ["gemini", "read_many_files", { include: ["a", "*.env"] }, "read", { path: "a", glob: ["a/**", "*.env"] }],
  [
    "gemini",
    "grep_search",
    { dir_path: ".", include_pattern: "*.md", exclude_pattern: ".env", glob: "x" },
    "grep",
    { path: ".", glob: "*.md" },
  ],
  [
    "gemini",
    "web_fetch",
    { prompt: "compare https://a/x, and (HTTP://b/y)." },
    "webfetch",
    { url: ["https://a/x", "HTTP://b/y"] },
  ],
  ["gemini", "invoke_agent", { agent_name: "a" }, "task", { agent: "a" }],
  ["gemini", "mcp_my-notes_get_note", {}, ...mcp(undefined, "my-notes_get_note")],
  ["copilot", "Edit", PATCH, "apply_patch", { patch: PATCH }],
  ["copilot", "view", '{"path":"a"}', "read", { path: "a" }],
  ["copilot", "rg", { paths: ["a", "b"] }, "grep", { path: ["a", "b"] }],
  ["copilot", "str_replace_editor", { command: "create", path: "a" }, "write", { path: "a" }],
  ["copilot", "write_bash", { input: "ls{enter}" }, "bash", { command: "ls\n" }],
  ["copilot", "read_bash", {}, "read_bash", {}],
  ["copilot", "my-notes-get_note", {}, ...mcp(undefined, "my-notes-get_note")],
  ["cursor", "Shell", { command: "ls", cwd: "", working_directory: "a" }, "bash", { command: "ls", workdir: "a" }],
  ["cursor", "Delete", { file_path: "a" }, "edit", { path: "a", removes: true }],
  ["cursor", "StrReplace", { path: "a" }, "edit", { path: "a" }],
  ["cursor", "Glob", { glob_pattern: "*", target_directory: "a" }, "find", { pattern: "*", path: "a" }],
  ["cursor", "WebSearch", { search_term: "q" }, "websearch", { query: "q" }],
  ["cursor", "MCP:get_note", {}, ...mcp(undefined, "get_note")],
  [
    "cursor",
    "CallDynamicTool",
    { namespace: "s", toolName: "t", arguments: { path: "a" } },
    ...mcp("s", "t", { path: "a" }),
  ],
  ["opencode", "apply_patch", { patchText: PATCH }, "apply_patch", { patch: PATCH }],
  ["opencode", "grep", { include: "*.md" }, "grep", { glob: "*.md" }],
  ["opencode", "list", { path: "a" }, "ls", { path: "a" }],
  ["opencode", "plan_exit", {}, "plan_exit", {}],
  ["opencode", "my-notes_get_note", {}, ...mcp(undefined, "my-notes_get_note")],
  [
    "pi",
    "mcp",
    { tool: "t", args: '{"path":"a"}' },
    "mcp",
    { tool: "t", args: '{"path":"a"}', arguments: { path: "a" } },
  ],
  ["pi", "my_tool", { path: "a" }, "my_tool", { path: "a" }],
  [undefined, "constructor", undefined, "constructor", {}],
];

describe.each(ROWS)("%s %s %j", (host, name, input, tool, expected) => {
  test("maps onto the vocabulary", () => {
    const call = toCall(name, input, { cwd, host });
    expect([call.tool, call.input, call.sent.tool]).toEqual([tool, expected, name]);
  });

  test("maps onto itself the second time", () => {
    expect(toCall(tool, expected, { cwd })).toMatchObject({ tool, input: JSON.parse(JSON.stringify(expected)) });
  });
});

test("an extension's tool does not borrow the meaning that another host gives its name", () => {
  expect(toCall("view", { id: 1 }, { cwd, host: "pi" })).toMatchObject({ tool: "view", input: { id: 1 } });
});

test("every spelling of a command and of its folder is kept", () => {
  expect(toCall("Bash", { command: "exit", cmd: "cat 'a'", cwd: "b" }, { cwd }).input).toEqual({
    command: "(cd -- b && eval exit)\n(cd -- b && eval 'cat '\\''a'\\''')",
  });
});

test.each([
  ["Bash", {}, /needs a string/],
  ["Bash", { command: 3 }, /needs a string/],
  ["Bash", { command: [] }, /needs a string/],
  ["Bash", { command: "ls", cmd: { a: 1 } }, /needs a string/],
  ["Bash", "ls", /must be a JSON object/],
  ["Read", [".env"], /must be a JSON object/],
  ["view", '{"path":".env"', /must be a JSON object/],
  ["other", '{"path":".env"', /must be a JSON object/],
  ["Edit", "*** Update File: .env", /must be a JSON object/],
  ["str_replace_editor", PATCH, /must be a JSON object/],
  ["apply_patch", JSON.stringify({ command: PATCH }).slice(0, -1), /must be a JSON object/],
  ["apply_patch", {}, /text of a patch/],
  ["Skill", { skill: "a", name: "b" }, /different values for name and skill/],
])("%s with %j is an error", (name, input, message) => {
  expect(() => toCall(name, input, { cwd })).toThrow(message);
});
