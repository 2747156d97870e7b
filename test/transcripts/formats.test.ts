import { createHash } from "node:crypto";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { callText } from "../../src/report/audit/describe";
import { claudeCall, claudeResult, FIXTURES, fixture, folderWith, jsonLines, read, readText } from "../audit-support";

const EXPECTED = {
  "claude.jsonl": [
    "2 cd src: ran",
    "4 read /home/dev/app/README.md: ran",
    "7 cat ../.env: ran",
    "9 task reviewer: ran",
    "10 git push --force origin café: blocked",
  ],
  "codex.jsonl": [
    "2 git status: ran",
    "5 bash -lc cat ~/.ssh/id_rsa: blocked",
    "8 /bin/bash -lc npm publish: ran",
    "9 apply_patch /home/dev/app/a.txt /home/dev/app/.env: ran",
  ],
  "gemini.jsonl": ["2 ls: ran", "5 read .env: blocked"],
  "gemini.json": ["11 ls: ran", "26 read .env: blocked"],
  "copilot.jsonl": ["3 read /home/dev/app/README.md: ran", "5 git push -f: blocked"],
  "cursor.jsonl": ["2 npm test: unknown", "3 npm test: unknown", "3 read /home/dev/app/.env: unknown"],
  "pi.jsonl": ["2 npm test: ran", "2 codemode: ran", "4 read ~/.ssh/config: ran"],
  "opencode.json": ["27 git log: ran", "38 write .env: blocked"],
  "calls.jsonl": ["1 git status: unknown", "2 read .env: unknown", "3 npm publish: unknown"],
  "log.jsonl": ["1 ls: unknown", "2 cat .env: blocked"],
};

const brief = ({ line, call, outcome }) => `${line} ${callText(call)}: ${outcome ?? "unknown"}`;
const unnumbered = (text) => text.replace(/^\d+ /, "");

describe.each(Object.entries(EXPECTED))("%s", (name, expected) => {
  const text = fixture(name);

  it("gives each call with its line and outcome", async () => {
    const { calls, problems } = await read(join(FIXTURES, name));
    expect(calls.map(brief)).toEqual(expected);
    expect(new Set(calls.map(({ format }) => format))).toEqual(new Set([name.split(".")[0]]));
    expect(problems).toEqual([]);
  });

  it.each([
    ["a byte order mark and CRLF", `\ufeff${text.replaceAll("\n", "\r\n")}`],
    ["no last line break", text.trimEnd()],
  ])("reads the same with %s", async (_, variant) => {
    const { calls, problems } = await readText(variant);
    expect([calls.map(brief), problems]).toEqual([expected, []]);
  });

  const records = name.endsWith(".json")
    ? [JSON.parse(text)]
    : text
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line));
  it.each([
    ["blank lines", `\n${text.replaceAll("\n", "\n \r\n")}`],
    ["each record pretty-printed", records.map((record) => JSON.stringify(record, null, "\t")).join("\n")],
    ["the records in a list", JSON.stringify(records, null, 2)],
    ["the records in a list on one line", JSON.stringify(records)],
    ["comments", `// Saved by hand\n# in March\n${text.replaceAll("}\n", "} // end\n")}`],
    ["trailing commas", text.replace(/}(\n|$)/g, name.endsWith(".json") ? "}$1" : ",},$1").replace(/"\n/g, '",\n')],
    ["no indentation", JSON.stringify(records, null, 1).replace(/^ +/gm, "")],
  ])("finds the same calls with %s", async (_, variant) => {
    const { calls, problems } = await readText(variant);
    expect([calls.map(brief).map(unnumbered).sort(), problems]).toEqual([expected.map(unnumbered).sort(), []]);
  });
});

it("reads transcripts of every format joined into one stream", async () => {
  const { calls, problems } = await readText(Object.keys(EXPECTED).map(fixture).join("\ufeff"));
  expect(calls.map(brief).map(unnumbered)).toEqual(Object.values(EXPECTED).flat().map(unnumbered));
  expect(problems).toEqual([]);
});

describe("Claude Code", () => {
  it("keeps the project when the cwd moves, and names a subagent's type", async () => {
    const { calls } = await read(join(FIXTURES, "claude.jsonl"));
    expect(calls.at(-1).call).toMatchObject({ cwd: "/home/dev/app/src", project: "/home/dev/app", agent: "reviewer" });
    expect(calls[0].call.agent).toBeUndefined();
  });

  it("gives a subagent's own file the project of its session", async () => {
    const { calls } = await read(
      folderWith({
        "s.jsonl": jsonLines(claudeCall("a", "cd src")),
        "s/subagents/agent-1.jsonl": jsonLines(claudeCall("b", "ls", { cwd: "/home/dev/app/src", isSidechain: true })),
        "s/subagents/agent-1.meta.json": '{"agentType": "Explore"}',
      }),
    );
    expect(calls.find(({ call }) => call.agent === "Explore").call.project).toBe("/home/dev/app");
  });

  it("takes the project from the folder's name when the transcript starts elsewhere", async () => {
    const record = claudeCall("a", "ls", { cwd: "/home/dev/my.app/src" });
    const { calls } = await read(folderWith({ "-home-dev-my-app/s.jsonl": jsonLines(record) }));
    expect(calls[0].call.project).toBe("/home/dev/my.app");
  });

  it("reads the stream that `claude -p` prints", async () => {
    const call = claudeCall("a", "ls", { cwd: undefined, sessionId: undefined, session_id: "s" });
    const { calls } = await readText(
      jsonLines({ type: "system", subtype: "init", session_id: "s", cwd: "/root/x" }, call),
    );
    expect(calls[0].call.cwd).toBe("/root/x");
  });

  it.each([
    [{ content: "Exit code 1\nPermission to use it was denied" }, {}, "ran"],
    [{ content: "The user doesn't want to proceed with this tool use." }, {}, "blocked"],
    [{ content: "no" }, { toolDenialKind: "permission-rule" }, "blocked"],
    [{ content: "something else" }, {}, undefined],
  ])("reads the error %j %j as %s", async (result, fields, outcome) => {
    const { calls } = await readText(
      jsonLines(claudeCall("a", "ls"), claudeResult("a", { is_error: true, ...result }, fields)),
    );
    expect(calls[0].outcome).toBe(outcome);
  });
});

describe("Codex", () => {
  const item = (payload) => ({ type: "response_item", payload });

  it("runs a code-mode command in its own folder", async () => {
    const { calls } = await read(join(FIXTURES, "codex.jsonl"));
    expect(calls[2].call).toMatchObject({ cwd: "/home/dev/app", input: { workdir: "/home/dev/app/my lib" } });
  });

  it("says so when a script's calls were not recorded", async () => {
    const { problems } = await readText(
      jsonLines(
        item({ type: "custom_tool_call", name: "exec", call_id: "a", input: "await tools.exec_command({cmd})" }),
        item({ type: "custom_tool_call_output", call_id: "a", output: "Script completed" }),
      ),
    );
    expect(problems).toMatchObject([{ kind: "gap", line: 2 }]);
  });

  it("does not take a program's output for a refusal", async () => {
    const output = "Wall time: 1 seconds\nOutput:\nCommand blocked by PreToolUse hook: no";
    const { calls } = await readText(
      jsonLines(
        item({ type: "local_shell_call", call_id: "a", action: { command: ["cat", "log"] } }),
        item({ type: "function_call_output", call_id: "a", output }),
      ),
    );
    expect(calls.map(brief)).toEqual(["1 cat log: ran"]);
  });

  it("reports arguments that are not JSON", async () => {
    const { problems } = await readText(jsonLines(item({ type: "function_call", name: "shell", arguments: '{"comm' })));
    expect(problems).toMatchObject([{ kind: "line", message: "the arguments of shell are not valid JSON" }]);
  });
});

describe("hosts that record no folder", () => {
  it("finds Gemini's beside the transcript", async () => {
    const folder = folderWith({ "app/.project_root": "/home/dev/app\n", "app/chats/s.jsonl": fixture("gemini.jsonl") });
    const { calls, problems } = await read(folder);
    expect([calls[0].call.cwd, problems]).toEqual(["/home/dev/app", []]);
  });

  it("finds Gemini's from its hash and a path in a call", async () => {
    const projectHash = createHash("sha256").update("/Users/dev/app").digest("hex");
    const toolCalls = [{ id: "a", name: "read_file", args: { file_path: "/Users/dev/app/src/a.ts" } }];
    const { calls } = await readText(
      jsonLines({ sessionId: "s", projectHash, messages: [{ type: "gemini", toolCalls }] }),
    );
    expect(calls[0].call.cwd).toBe("/Users/dev/app");
  });

  it("finds Cursor's from its slug and a path in a call", async () => {
    const content = [{ type: "tool_use", name: "Shell", input: { command: "cat /Users/dev/my-app/src/a.ts" } }];
    const text = jsonLines({ role: "assistant", message: { content } });
    const { calls } = await read(folderWith({ "Users-dev-my-app/agent-transcripts/x/x.jsonl": text }));
    expect(calls[0].call.cwd).toBe("/Users/dev/my-app");
  });

  it("otherwise takes the one given, or a stand-in", async () => {
    const text = fixture("gemini.json");
    expect((await readText(text, { cwd: "/srv/app" })).calls[0].call.cwd).toBe("/srv/app");
    expect((await readText(text)).calls[0].call.cwd).toBe("/project");
  });
});
