import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { allowCommand } from "../../src/hook/message";
import { HOOK_HOST_NAMES } from "../../src/hosts/registry";
import { payloadsOf } from "../hosts/payloads";
import { project } from "./project";

const why = expect.stringMatching(/^pdp /);
const shapeA = (permissionDecision) => ({
  hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision, permissionDecisionReason: why },
});
const requestShape = (decision) => ({ hookSpecificOutput: { hookEventName: "PermissionRequest", decision } });
const geminiShape = (decision) => ({ decision, reason: why });
const copilotShape = (permissionDecision) => ({ permissionDecision, permissionDecisionReason: why });
const cursorShape = (permission) => ({ permission, user_message: why, agent_message: why });

/** The replies to a denied call, to one that asks, and to an allowed one under --grant. */
function repliesOf(host, payload) {
  const event = payload.hook_event_name;
  if (event === "PermissionRequest")
    return [
      requestShape({ behavior: "deny", message: why }),
      {},
      host === "codex" ? {} : requestShape({ behavior: "allow" }),
    ];
  if (host === "codex") return [shapeA("deny"), shapeA("deny"), {}];
  if (host === "gemini") return ["deny", "deny", "allow"].map(geminiShape);
  if (host === "cursor")
    return [
      cursorShape("deny"),
      cursorShape(event === "beforeShellExecution" ? "ask" : "deny"),
      { permission: "allow" },
    ];
  return ["deny", "ask", "allow"].map(event ? shapeA : copilotShape);
}

async function replyOf(running) {
  const { status, stdout, stderr } = await running;
  expect([status, stderr]).toEqual([0, ""]);
  return JSON.parse(stdout);
}

const reasonOf = async (running) => (await replyOf(running)).hookSpecificOutput.permissionDecisionReason;

describe.each(HOOK_HOST_NAMES)("%s", (host) => {
  test("every recorded payload gets its reply, in the host's shape", async () => {
    const { home, hook } = project();
    const payloads = payloadsOf(host, home);
    const replies = [];
    for (const payload of payloads) replies.push(await replyOf(hook(payload)));
    const expected = payloads.map((payload) => {
      const [deny, ask] = repliesOf(host, payload);
      const text = JSON.stringify(payload);
      // What is typed into a bare shell is not known, so starting one asks.
      return text.includes("CASE_deny") ? deny : /CASE_ask|"bash --norc"/.test(text) ? ask : {};
    });
    expect(replies).toEqual(expected);
  });

  test("each of its events grants and asks in its own way", async () => {
    const [allowing, asking] = [project(), project({ permission: { "*": "ask" } })];
    const oneOfEach = ({ home }) =>
      new Map(
        payloadsOf(host, home)
          .reverse()
          .map((each) => [each.hook_event_name, each]),
      ).values();
    for (const payload of oneOfEach(allowing))
      expect(await replyOf(allowing.hook(payload, "--grant"))).toEqual(repliesOf(host, payload)[2]);
    for (const payload of oneOfEach(asking))
      expect(await replyOf(asking.hook(payload, "--grant"))).toEqual(repliesOf(host, payload)[1]);
  });
});

test("a deny names the rule, the part of the call and the reason", async () => {
  const { hook, bash } = project();
  expect(await reasonOf(hook(bash("ls && cat .env")))).toBe(
    'pdp denied this call: cat reads .env (path "*.env", ~/.config/pdp/policy.json:1). Use .env.example',
  );
});

test("--on-ask and --host override", async () => {
  const { hook, bash } = project();
  const asking = bash("deploy now");
  expect(await replyOf(hook(asking, "--on-ask", "deny"))).toEqual(shapeA("deny"));
  expect(await replyOf(hook(asking, "--on-ask=pass", "--grant"))).toEqual({});
  expect(await replyOf(hook(bash("cat .env"), "--on-ask", "pass"))).toEqual(shapeA("deny"));
  expect(await replyOf(hook(asking, "--host", "gemini"))).toEqual(geminiShape("deny"));
  expect(await replyOf(hook(asking, "--host", "gemini", "--on-ask", "ask"))).toEqual({
    ...geminiShape("ask"),
    systemMessage: why,
  });
});

test("--paired leaves to Cursor's other events only what they can do better", async () => {
  const { hook, cwd } = project({ permission: { "*": "ask", bash: { "rm *": "deny" } } });
  const reply = (tool_name, tool_input) =>
    replyOf(hook({ hook_event_name: "preToolUse", workspace_roots: [cwd], tool_name, tool_input }, "--paired"));
  expect(await reply("Shell", { command: "make" })).toEqual({});
  expect(await reply("MCP:get_note", {})).toEqual({});
  expect(await reply("Shell", { command: "rm a" })).toEqual(cursorShape("deny"));
  expect(await reply("Write", { file_path: "a" })).toEqual(cursorShape("deny"));
});

test("the root stays with the host's project after a cd", async () => {
  const { run, bash, home, cwd, write } = project();
  write("app/.pdp/policy.json", { permission: { bash: { "make *": "deny" } } });
  write("other/.git/HEAD");
  const from = join(home, "other");
  const running = run(["hook"], { ...bash("make"), cwd: from }, { from, env: { CLAUDE_PROJECT_DIR: cwd } });
  expect(await replyOf(running)).toEqual(shapeA("deny"));
});

test.each(["deploy now", "deploy \"it's\" '$(b)' '`c`' '!d'", "cat ../notes.txt ../b.txt"])(
  "the command offered for %s approves it, in that session only",
  async (command) => {
    const { hook, bash, run } = project();
    const offer = (await reasonOf(hook(bash(command), "--host", "codex"))).match(/For this session: (.*)/)[1];
    const echoed = execFileSync("bash", ["--norc", "-c", `pdp() { printf '%s\\0' "$@"; echo; }; ${offer}`], {
      encoding: "utf8",
      env: {},
    });
    for (const line of echoed.trim().split("\n")) expect((await run(line.split("\0").slice(0, -1), "")).status).toBe(0);
    expect(await replyOf(hook(bash(command)))).toEqual({});
    expect(await replyOf(hook({ ...bash(command), session_id: "s2" }))).toEqual(shapeA("ask"));
  },
);

test("an ask on account of a deny offers no rule against that deny", async () => {
  const { hook, bash, write } = project();
  write("app/.env");
  expect(await reasonOf(hook(bash("grep -r KEY .")))).toMatch(/^pdp asks: grep reads .*\(recursive[^\n]*$/);
});

test("Gemini's read_many_files reads all that is in a folder", async () => {
  const { hook, bash, write } = project({ extends: "balanced" });
  for (const file of ["app/conf.d/.env", "app/.env.example"]) write(file);
  const reply = (name) =>
    replyOf(
      hook({
        ...bash(""),
        hook_event_name: "BeforeTool",
        tool_name: "read_many_files",
        tool_input: { include: [name] },
      }),
    );
  for (const name of [".", "conf.d", "conf.d/"]) expect(await reply(name)).toEqual(geminiShape("deny"));
  for (const name of ["src", "README.md", ".env.example"]) expect(await reply(name)).toEqual({});
});

test("an ask offers both ways, and says when the project's policy is not trusted", async () => {
  const { hook, bash, write, run } = project({ extends: "balanced" });
  const lines = async (...flags) => (await reasonOf(hook(bash("tickets sync"), ...flags))).split("\n").slice(1);
  const session = expect.stringMatching(/^For this session: pdp allow bash 'tickets sync @execute' --session /);
  const both = ["To stop being asked:", session, "For good: pdp allow bash 'tickets sync @execute'"];
  expect(await lines()).toEqual(both);
  expect(await lines("--policy", "balanced")).toEqual(both.slice(0, 2));
  write("app/.pdp/policy.json", { permission: { bash: { "other *": "allow" } } });
  expect(await lines()).toEqual([expect.stringMatching(/is not trusted.*pdp trust$/), ...both.slice(0, 2)]);
  await run(["trust"], "");
  expect(await lines()).toEqual(both);
});

test("an offer is safe to show and to paste", () => {
  const offer = (pattern, flags) => allowCommand({ surface: "read", pattern }, flags);
  expect(offer("a\u001b[2J", ["--session", "x; y"])).toBe("pdp allow read 'a?[2J' --session 'x; y'");
  expect(offer("-a", ["--policy", "/p.json"])).toBe("pdp allow --policy /p.json -- read -a");
  expect(offer("~/a", [])).toBe("pdp allow read '~/a'");
});

test("a payload with a byte order mark, sent slowly and in pieces, is read whole", async () => {
  const { hook, bash } = project();
  const running = hook(undefined);
  const bytes = Buffer.from(`\ufeff${JSON.stringify(bash(`cat é.env # ${"x".repeat(100_000)}`))}\r\n`);
  const middle = bytes.indexOf("é") + 1;
  running.child.stdin.write(bytes.subarray(0, middle));
  setTimeout(() => running.child.stdin.end(bytes.subarray(middle)), 300);
  expect(await reasonOf(running)).toContain("é.env");
});

test("the hook is in the help", async () => {
  const { run } = project();
  expect((await run(["hook", "--help"], "")).stdout).toContain("--on-ask");
  expect((await run(["--help"], "")).stdout).toMatch(/^ +hook /m);
});
