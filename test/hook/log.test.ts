import { appendFileSync, chmodSync, existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { LOG_BYTES } from "../../src/system/decision-log";
import { POLICY, project } from "./project";

const LOGGING = { ...POLICY, log: true };

test("nothing is logged unless asked for", async () => {
  const { hook, bash, logFile, run } = project();
  await hook(bash("cat .env"));
  expect(existsSync(logFile)).toBe(false);
  expect(await run(["log"], "")).toEqual({ status: 0, stdout: "", stderr: expect.stringContaining('"log": true') });
});

test("--observe logs a deny and a failure in a private file, and blocks neither", async () => {
  const { hook, bash, logged, logFile, cwd, home } = project();
  expect((await hook(bash("cat .env"), "--observe", "--grant")).stdout).toBe("{}\n");
  chmodSync(logFile, 0o644);
  await hook("{", "--observe");
  expect(logged()).toMatchObject([
    {
      pdpLog: 1,
      host: "claude",
      session: "s1",
      verdict: "deny",
      reply: "pass",
      observed: true,
      rule: { surface: "path", pattern: "*.env", file: `${home}/.config/pdp/policy.json`, line: 1 },
      tool: "bash",
      input: { command: "cat .env" },
      cwd,
    },
    { verdict: "error", reply: "pass" },
  ]);
  expect(statSync(logFile).mode & 0o777).toBe(0o600);
});

test("no file contents and no secrets reach the log", async () => {
  const { hook, bash, logFile, logged } = project(LOGGING);
  const patch = "*** Begin Patch\n*** Add File: a\n+PRIVATE\n*** End Patch";
  const tool = (tool_name, tool_input) => ({ ...bash(""), tool_name, tool_input });
  const payloads = [
    tool("Write", { file_path: "a", content: "PRIVATE" }),
    tool("Edit", { file_path: "a", old_string: "PRIVATE", new_string: "PRIVATE" }),
    tool("apply_patch", { command: patch }),
    tool("mcp__fs__write", { path: "a", text: "PRIVATE" }),
    tool("other", { path: "a", body: "PRIVATE" }),
    tool("WebFetch", { url: "https://me:PRIVATE@a/?token=PRIVATE" }),
    bash("cat > a <<'EOF'\nPRIVATE\nEOF\nls"),
    bash(`apply_patch '${patch}'`),
    bash("API_KEY=PRIVATE deploy --token PRIVATE"),
  ];
  for (const payload of payloads) await hook(payload);
  await hook('{"content": PRIVATE}', "--observe");
  expect(logged()).toHaveLength(payloads.length + 1);
  expect(readFileSync(logFile, "utf8")).not.toContain("PRIVATE");
  expect(logged()).toContainEqual(
    expect.objectContaining({ input: { command: "cat > a <<'EOF'\nEOF\nls" }, cut: true }),
  );
});

test("concurrent hooks write whole lines, which check reads back to the same verdicts", async () => {
  const { hook, bash, logged, logFile, run } = project(LOGGING);
  const commands = ["echo", "deploy", "cat .env"].flatMap((name) =>
    [1, 2, 3, 4].map((n) => `${name} # ${"x".repeat(n * 1900)}`),
  );
  await Promise.all(commands.map((command) => hook(bash(command))));
  expect(
    logged()
      .map(({ input }) => input.command)
      .sort(),
  ).toEqual(commands.sort());
  const again = (await run(["check", "--batch"], readFileSync(logFile, "utf8"))).stdout.trim().split("\n");
  expect(again.map((line) => JSON.parse(line).verdict)).toEqual(logged().map(({ verdict }) => verdict));
});

test("a full log is moved aside, and pdp log reads across both files and past a torn line", async () => {
  const { hook, bash, logged, logFile, run } = project(LOGGING);
  await hook(bash("echo one"));
  appendFileSync(logFile, "x".repeat(LOG_BYTES));
  await hook(bash("deploy two"));
  await hook(bash("echo three"));
  expect(logged()).toHaveLength(1);
  const { stdout, stderr } = await run(["log", "-n", "2"], "");
  expect(stdout).toMatch(/^\S+Z {2}claude +ask .*deploy two.*\n.* allow .*echo three.*\n$/);
  expect(stderr).toBe("pdp: skipped 1 unreadable line\n");
  expect(JSON.parse((await run(["log", "--json", "--verdict", "ask"], "")).stdout).input.command).toBe("deploy two");
  expect((await run(["log", "-n", "x"], "")).status).toBe(1);
});

test("pdp log prints an edited entry as text", async () => {
  const { hook, bash, logged, logFile, run } = project(LOGGING);
  await hook(bash("ls"));
  writeFileSync(logFile, `\ufeff${JSON.stringify({ ...logged()[0], message: "\u001b[2J" })}\r\n\r\n`);
  expect((await run(["log"], "")).stdout).toMatch(/allow {2}\\u001b\[2J\n$/);
});

test("a log that cannot be written changes no reply", async () => {
  const { hook, bash, write } = project(LOGGING);
  write(".local/state/pdp/decisions.jsonl/in-the-way");
  const warned = { status: 0, stderr: expect.stringMatching(/was not logged/) };
  expect(await hook(bash("cat .env"))).toEqual({ ...warned, stdout: expect.stringContaining('"deny"') });
  expect(await hook(bash("ls"))).toEqual({ ...warned, stdout: "{}\n" });
});
