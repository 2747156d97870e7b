import { expect, test } from "vitest";
import { imported } from "../../workflows/import/support";

const opencode = (config) => imported(config, "opencode.json");
const HOST = { host: "opencode" };

test("its defaults allow all but .env files and other folders", () => {
  const { bash, read, write } = opencode({ permission: {} });
  expect([bash("make"), write("a"), read("a.env.example")]).toEqual(["allow", "allow", "allow"]);
  expect([read("a.env"), read("a.env.local"), read("/etc/hosts")]).toEqual(["ask", "ask", "ask"]);
});

test("the last match wins, across keys too", () => {
  const bash = { "git *": "allow", "git push *": "deny" };
  const first = opencode({ permission: { "*": "ask", bash } });
  expect(["git log", "git push", "make"].map((line) => first.bash(line))).toEqual(["allow", "deny", "ask"]);
  const last = opencode({ permission: { bash, "*": "ask" } });
  expect(last.bash("git log")).toBe("ask");
  expect(last.changes).toContain('dropped bash "git *": allow');
});

test("one action stands for everything", () => {
  expect(opencode({ permission: "deny" }).read("a.env.example")).toBe("deny");
  expect(opencode({ permission: "allow" }).read("/etc/hosts")).toBe("allow");
});

test("edit covers writes and patches", () => {
  const { edit, write, call } = opencode({ permission: { edit: { "*": "deny", "docs/**": "allow" } } });
  const patchText = "*** Begin Patch\n*** Add File: a.txt\n+a\n*** End Patch";
  expect([edit("a"), write("a"), call("apply_patch", { patchText }), write("docs/a/b")]).toEqual([
    "deny",
    "deny",
    "deny",
    "allow",
  ]);
});

test("a path allow that would match more in pdp is dropped", () => {
  const { edit, changes } = opencode({
    permission: { edit: { "*": "ask", "/home/dev/*": "allow", "*dev*": "allow", "*.md": "allow" } },
  });
  expect([edit("a"), edit("a.md")]).toEqual(["ask", "allow"]);
  expect(changes).toEqual(['dropped edit "/home/dev/*": allow', 'dropped edit "*dev*": allow']);
});

test("a widened ask does not lift a deny", () => {
  const { call, changes } = opencode({ permission: { grep: { "*": "deny", TODO: "ask" } } });
  expect(call("grep", { pattern: "a", path: "src" })).toBe("deny");
  expect(changes).toContain('widened grep "TODO": ask');
});

test("tools switch MCP tools and editors, and permission overrides them", () => {
  const { call, write, bash } = opencode({
    mcp: { linear: {} },
    tools: { "linear*": false, linear_get_issue: true, write: false, bash: false },
    permission: { bash: { ls: "allow" } },
  });
  expect([call("linear_get_issue", {}, HOST), call("other_tool", {}, HOST), bash("ls")]).toEqual([
    "allow",
    "allow",
    "allow",
  ]);
  expect([call("linear_delete", {}, HOST), call("mcp__linear__delete", {}), write("a"), bash("pwd")]).toEqual(
    Array(4).fill("deny"),
  );
});

test("an agent's rules come last, catch-alls included", () => {
  const { bash, read } = opencode({
    permission: { bash: { "*": "ask", "make *": "allow" }, read: "allow" },
    agent: {
      plan: { permission: { bash: { "*": "deny", "git diff *": "allow" } } },
      mute: { permission: { "*": "deny" } },
    },
  });
  expect([bash("make"), bash("make", "plan"), bash("git diff", "plan")]).toEqual(["allow", "deny", "allow"]);
  expect([bash("make", "mute"), read("a", "mute"), read("a", "plan")]).toEqual(["deny", "deny", "allow"]);
});

test("a file that may be a pdp policy does not get OpenCode's default allow", () => {
  const config = { permission: { bash: { "make *": "allow" } } };
  expect(imported(config, "rules.json").bash("whoami")).toBe("ask");
  expect(imported(config, "rules.json", { format: "opencode" }).bash("whoami")).toBe("allow");
});

test("an agent's Markdown file", () => {
  const { write, format } = imported("---\ntools:\n  write: false\n---\nText", ".opencode/agents/docs.md");
  expect([format, write("a", "docs"), write("a")]).toEqual(["opencode", "deny", "ask"]);
});

test("a bad action is an error with its place", () => {
  expect(() => opencode({ permission: { bash: "never" } })).toThrow('opencode.json:3:3: "bash" must be');
});

test("wildcard keys that overlap keep their order", () => {
  const { call } = opencode({ permission: { "plugin_get_*": "allow", "*_key": "deny" } });
  expect([call("plugin_get_key", {}), call("plugin_get_name", {})]).toEqual(["deny", "allow"]);
});

test("the permissions list is read, for agents too, and other settings are named", () => {
  const rule = (action, resource, effect) => ({ action, resource, effect });
  const config = {
    permissions: [rule("bash", "*", "ask"), rule("bash", "git *", "allow"), rule("bash", "git push *", "deny")],
    agents: { plan: { permissions: [rule("edit", "*", "deny")] } },
    share: "disabled",
  };
  const { format, bash, edit, text } = imported(config, "rules.json");
  expect([format, bash("ls"), bash("git log"), bash("git push")]).toEqual(["opencode", "ask", "allow", "deny"]);
  expect([edit("a"), edit("a", "plan")]).toEqual(["allow", "deny"]);
  expect(text).toContain('are left out: "share"');
  expect(() => imported({ permissions: [{ action: "bash" }] }, "rules.json")).toThrow(/rules.json:3:3: a rule needs/);
});
