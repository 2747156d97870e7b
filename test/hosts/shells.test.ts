import { describe, expect, test } from "vitest";
import { decodeCall, readRequest } from "../../src/hosts/decode";
import { hostNamed } from "../../src/hosts/registry";
import { replyAction } from "../../src/hosts/reply";
import { toCall } from "../../src/hosts/tools";

const MAC = "/Users/dev/app";
const WINDOWS = "C:\\Users\\dev\\app";

test.each([
  ["claude", "Bash", MAC, { SHELL: "/bin/zsh" }, "zsh"],
  ["claude", "Bash", MAC, { SHELL: "/opt/homebrew/bin/bash" }, "bash"],
  ["claude", "Bash", MAC, { SHELL: "/bin/bash", CLAUDE_CODE_SHELL: "/bin/zsh" }, "zsh"],
  ["claude", "Bash", MAC, { SHELL: "/usr/bin/fish" }, "bash zsh"],
  ["claude", "Bash", MAC, {}, "bash zsh"],
  ["claude", "Bash", WINDOWS, {}, "bash"],
  ["claude", "PowerShell", WINDOWS, { SHELL: "bash" }, "powershell"],
  ["codex", "Bash", MAC, { SHELL: "/bin/bash" }, "bash zsh"],
  ["codex", "Bash", WINDOWS, {}, "powershell"],
  ["gemini", "run_shell_command", MAC, { SHELL: "/bin/zsh" }, "bash"],
  ["gemini", "run_shell_command", WINDOWS, {}, "powershell"],
  ["copilot", "bash", MAC, { SHELL: "/bin/zsh" }, "bash"],
  ["copilot", "bash", WINDOWS, {}, "bash"],
  ["copilot", "Bash", WINDOWS, {}, "powershell"],
  ["copilot", "powershell", MAC, {}, "powershell"],
  ["cursor", "Shell", MAC, { SHELL: "/bin/zsh" }, "zsh"],
  ["cursor", "Shell", MAC, {}, "bash zsh"],
  ["cursor", "Shell", WINDOWS, {}, "powershell"],
  ["cursor", "Shell", WINDOWS, { SHELL: "C:\\Program Files\\Git\\bin\\bash.exe" }, "bash"],
  ["opencode", "bash", MAC, { SHELL: "/usr/local/bin/pwsh" }, "powershell"],
  ["opencode", "bash", MAC, { SHELL: "/usr/bin/nu" }, "bash zsh"],
  ["opencode", "bash", WINDOWS, {}, "bash powershell"],
  ["pi", "bash", MAC, { SHELL: "/bin/zsh" }, "bash"],
  ["pi", "powershell", WINDOWS, {}, "powershell"],
])("%s runs %s in %s with %j in %s", (host, tool, cwd, env, shells) => {
  expect(toCall(tool, { command: "ls" }, { host, cwd, env }).shells.join(" ")).toBe(shells);
});

test("a plain call is bash, whatever the user's shell is", () => {
  const process = { cwd: MAC, env: { SHELL: "/bin/zsh" } };
  expect(decodeCall({ tool: "bash", input: { command: "ls" } }, { cwd: MAC, process }).shells).toBeUndefined();
});

test("--shell replaces the host's choice, but not a shell that the call names", () => {
  const shellsOf = (tool_name, more) =>
    decodeCall({ tool_name, tool_input: { command: "ls", ...more } }, { cwd: MAC, shells: ["zsh"] }).shells;
  expect([shellsOf("Bash"), shellsOf("PowerShell"), shellsOf("exec_command", { shell: "/bin/bash" })]).toEqual([
    ["zsh"],
    ["powershell"],
    ["bash"],
  ]);
});

test("a plain call may list its shells, as the decision log does", () => {
  const call = (shells) => decodeCall({ tool: "bash", input: { command: "ls" }, shells }, { cwd: MAC });
  expect(call(["zsh", "bash"]).shells).toEqual(["bash", "zsh"]);
  for (const shells of [[], ["zsh", "fish"], 3]) expect(() => call(shells)).toThrow(/"shells" takes bash, zsh/);
});

describe("--grant", () => {
  const granted = (host, tool_name, input, more = {}) => {
    const payload = { tool_name, tool_input: { command: "ls", ...input }, ...more };
    const request = readRequest(hostNamed(host), payload, { cwd: MAC });
    return [replyAction("allow", request, { grant: true }), request.call.leavesSandbox === true];
  };
  const prompting = { hook_event_name: "PermissionRequest" };

  test.each([
    ["claude", "Bash", { dangerouslyDisableSandbox: true }],
    ["claude", "PowerShell", { dangerouslyDisableSandbox: "true" }],
    ["claude", "Bash", { dangerouslyDisableSandbox: true }, prompting],
    ["codex", "exec_command", { sandbox_permissions: "require_escalated" }],
    ["codex", "shell", { with_escalated_permissions: true }],
    ["codex", "Bash", { description: "to reach the network" }, prompting],
    ["gemini", "run_shell_command", { additional_permissions: { network: true } }],
    ["copilot", "bash", { requestSandboxBypass: true }],
    ["cursor", "Shell", { required_permissions: ["all"] }],
  ])("leaves the sandbox's prompt to %s for %s %j", (host, tool, input, more) => {
    expect(granted(host, tool, input, more)).toEqual(["pass", true]);
  });

  test.each(["Bash", "apply_patch"])("leaves Codex's prompt for %s alone, as any may be an escalation", (tool) => {
    expect(granted("codex", tool, {}, prompting)).toEqual(["pass", false]);
  });

  test.each([
    ["claude", "Bash", { dangerouslyDisableSandbox: false }],
    ["codex", "mcp__notes__get", { description: "x" }, prompting],
    ["cursor", "Shell", { required_permissions: [] }],
  ])("approves %s's %s %j", (host, tool, input, more) => {
    expect(granted(host, tool, input, more)).toEqual(["allow", false]);
  });
});
