import { expect, test } from "vitest";
import { decide } from "../../../src/index";
import { bash, CWD, policyFrom, samplePolicy, tool, world, worldWith } from "../../support";

const patch = (...lines) => ["*** Begin Patch", ...lines, "*** End Patch"].join("\n");

test("a patch's new files are writes, and its others edits", () => {
  const verdict = (...lines) =>
    tool("apply_patch", { patch: patch(...lines) }, { permission: { write: "allow", edit: "deny" } }).verdict;
  expect([verdict("*** Add File: a"), verdict("*** Update File: a"), verdict("*** Delete File: a")]).toEqual([
    "allow",
    "deny",
    "deny",
  ]);
});

test.each([
  [["*** Update File: README.md", "*** Move to: .env"], "deny"],
  [["*** Add File: notes.txt\r"], "deny"],
  [["*** Add File: a", "+*** Add File: .env"], "allow"],
])("the patch %j is %s, as a tool and in a shell", (lines, verdict) => {
  expect(tool("apply_patch", { patch: patch(...lines) }).verdict).toBe(verdict);
  expect(bash(`apply_patch <<'E'\n${patch(...lines)}\nE`).verdict).toBe(verdict);
});

test.each([
  [{ path: "api" }, "ask"],
  [{ path: "api", glob: "*.ts" }, "allow"],
  [{ path: "api", glob: "*.{ts,local}" }, "ask"],
  [{ path: "api", glob: "*.ts,*.local" }, "ask"],
  [{ path: "api", glob: "!.env*" }, "allow"],
  [{ glob: "api/**" }, "ask"],
  [{ glob: "src/**" }, "allow"],
  [{}, "ask"],
])("a search with %j is %s", (input, verdict) =>
  expect(tool("grep", { pattern: "x", ...input }).verdict).toBe(verdict),
);

test("a search honours .gitignore, but searches an ignored folder that it names", () => {
  const world = worldWith({ files: { "app/.git/": "", "app/.gitignore": "api/\nsecrets\n*.env" } });
  expect([
    tool("grep", {}, samplePolicy, world).verdict,
    tool("grep", { path: "api" }, samplePolicy, world).verdict,
  ]).toEqual(["allow", "ask"]);
});

test("a glob tool lists names, in the folder that its pattern starts from", () => {
  expect(["**/*.env", "../.ssh/*", "/etc/**"].map((pattern) => tool("find", { pattern }).verdict)).toEqual([
    "allow",
    "deny",
    "ask",
  ]);
});

test.each([
  ["https://docs.rs/serde", "allow"],
  ["HTTPS://Docs.RS.", "allow"],
  ["https://docs.rs@example.com/", "ask"],
  ["https://docs.rs/a/../private/x", "deny"],
  ["file:///home/dev/app/.env", "deny"],
])("fetching %s is %s", (url, verdict) => {
  const permission = {
    path: { "*.env": "deny" },
    webfetch: { "https://docs.rs/*": "allow", "https://docs.rs/private/*": "deny" },
  };
  expect(tool("webfetch", { url }, { permission }).verdict).toBe(verdict);
});

test.each([
  [{ server: "my_notes", tool: "get" }, "deny"],
  [{ tool: "my-notes_get" }, "deny"],
  [{ connect: "my-notes" }, "deny"],
  [{ search: "notes" }, "allow"],
  [{}, "ask"],
])("the MCP call %j is %s", (input, verdict) => {
  expect(tool("mcp", input, { permission: { mcp: { mcp_search: "allow", "my-notes": "deny" } } }).verdict).toBe(
    verdict,
  );
});

test("a shell's workdir, argv and language all count", () => {
  const inputs = [
    { command: "cat .env.local", workdir: "api" },
    { command: "ls", workdir: "~/notes" },
    { command: ["bash", "-lc", "git push"] },
    { command: "Get-Content .env", shell: "powershell" },
    { command: "ls", shell: "fish" },
  ];
  expect(inputs.map((input) => tool("bash", input).verdict)).toEqual(["deny", "ask", "deny", "deny", "ask"]);
});

test.each([
  ["exec", { command: "cat .env" }, "deny"],
  ["exec", { input: "1 + 1" }, "allow"],
  ["BASH", { command: "cat .env" }, "deny"],
])("the tool %s with %j is %s", (name, input, verdict) => {
  expect(decide({ tool: name, input, cwd: CWD }, policyFrom({ extends: "balanced" }), world).verdict).toBe(verdict);
});

test.each(["Read", "Write", "Edit", "read_file", "NotebookEdit"])(
  "%s with no path that pdp knows is blocked",
  (name) => {
    const answer = decide(
      { tool: name, input: { filename: ".env", path: name === "Edit" ? "" : undefined }, cwd: CWD },
      policyFrom({ permission: "allow" }),
      world,
    );
    expect(answer).toMatchObject({ verdict: "deny", message: expect.stringContaining("no path") });
  },
);

test.each([
  ["ci.yml", "x", "deny"],
  ["workflows/ci.yml", "x", "deny"],
  ["other/ci.yml", "x", "allow"],
  ["ci.yml", "", "allow"],
  ["README.md", "x", "allow"],
])(
  "Gemini's replace of %s (old text %j) is %s, as it searches for a missing file",
  (file_path, old_string, verdict) => {
    const payload = {
      hook_event_name: "BeforeTool",
      tool_name: "replace",
      tool_input: { file_path, old_string },
      cwd: CWD,
    };
    const policy = policyFrom({ permission: { "*": "allow", path: { ".github/*": "deny" } } });
    const disk = worldWith({ files: ["app/.github/workflows/ci.yml", "app/.github/README.md"] });
    expect(decide(payload, policy, disk).verdict).toBe(verdict);
  },
);

test.each([
  [{ extends: "balanced" }, "ask"],
  [{ extends: "guard" }, "allow"],
  [{ extends: "readonly" }, "deny"],
  [{ extends: "balanced@1" }, "allow"],
])("leaving the sandbox has the class bypass, so under %j it is %s", (policy, verdict) => {
  const call = { tool: "Bash", input: { command: "timeout 5 ls", dangerouslyDisableSandbox: true }, cwd: CWD };
  expect(decide(call, policyFrom(policy), world).verdict).toBe(verdict);
});
