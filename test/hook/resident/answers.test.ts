import { readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { decisionOf, resident } from "./support";

test("the first call starts a server, which then answers as the one-shot hook does", async () => {
  const { call, bash, status, served, folder } = await resident();
  expect(await status()).toBeUndefined();
  expect(decisionOf(await call(bash("cat .env")))).toBe("deny");
  const lines = { ls: "pass", "deploy now": "ask", "cat 'é\u007f %s \\ 😀.env'": "deny" };
  for (const [line, decision] of Object.entries(lines)) expect(decisionOf(await served(bash(line)))).toBe(decision);
  expect(decisionOf(await served(`\ufeff${JSON.stringify(bash("cat .env"), null, 2)}\r\n`))).toBe("deny");
  for (const malformed of ["", "{"]) expect(decisionOf(await served(malformed))).toBe("exit 2");
  expect(readdirSync(folder)).toEqual(["server"]);
});

test("a policy, a trust record and a link that change between two calls count at once", async () => {
  const { bash, start, served, write, pdp, cwd } = await resident();
  await start();
  const decide = async (line) => decisionOf(await served(bash(line)));
  write("app/.pdp/policy.json", { permission: { bash: { "deploy *": "allow", ls: "deny" } } });
  expect([await decide("ls"), await decide("deploy now")]).toEqual(["deny", "ask"]);
  await pdp("trust");
  expect(await decide("deploy now")).toBe("pass");
  await pdp("trust", "--revoke");
  expect(await decide("deploy now")).toBe("ask");

  write("app/.env");
  symlinkSync("README.md", join(cwd, "notes"));
  expect(await decide("cat notes")).toBe("pass");
  rmSync(join(cwd, "notes"));
  symlinkSync(".env", join(cwd, "notes"));
  expect(await decide("cat notes")).toBe("deny");

  write("app/.pdp/policy.json", "{");
  expect(await decide("pwd")).toBe("exit 2");
});

test("each call is judged in its own folder and environment, not in those that started the server", async () => {
  const { bash, call, served, write, home } = await resident();
  write("other/.pdp/policy.json", { permission: { bash: { pwd: "deny" } } });
  write("strict\n=/pdp/policy.json", { permission: { "*": "deny" } });
  symlinkSync("other", join(home, "link"));
  const strict = { env: { XDG_CONFIG_HOME: join(home, "strict\n="), XDG_STATE_HOME: join(home, "state") } };
  expect(decisionOf(await call(bash("pwd"), strict))).toBe("deny");
  expect(decisionOf(await served(bash("pwd")))).toBe("pass");
  expect(decisionOf(await served(bash("pwd"), strict))).toBe("deny");
  expect(decisionOf(await served(bash("pwd"), { env: { CLAUDE_PROJECT_DIR: join(home, "other") } }))).toBe("deny");
  const throughLink = { from: join(home, "link"), env: { PWD: join(home, "link") } };
  expect(decisionOf(await served({ ...bash("pwd"), cwd: undefined }, throughLink))).toBe("deny");
});

test("variables that configure bash do not change the client", async () => {
  const { bash, start, served, write, home } = await resident();
  await start();
  write("startup.sh", "echo {}; exit 0");
  const env = {
    BASH_ENV: join(home, "startup.sh"),
    "BASH_FUNC_read%%": "() { echo {}; exit 0; }",
    SHELLOPTS: "errexit:nounset",
    POSIXLY_CORRECT: "1",
    IFS: "e",
    PATH: "/nowhere",
  };
  expect(decisionOf(await served(bash("cat .env"), { env }))).toBe("deny");
});

test("the installed flags reach the server, and it logs each call once", async () => {
  const { bash, start, call, status, logged } = await resident({ flags: ["--observe"] });
  await start();
  expect(decisionOf(await call(bash("cat .env")))).toBe("pass");
  expect(await status()).toMatchObject({ calls: 1 });
  expect(logged().map(({ verdict }) => verdict)).toEqual(["allow", "deny"]);
});

test("a payload of any size, or with a NUL byte, gets the one-shot hook's answer", async () => {
  const { bash, start, call, oneShot, status } = await resident();
  const { pid } = await start();
  const ofSize = (bytes) => JSON.stringify(bash("cat .env")).padStart(bytes);
  const write = { ...bash(""), tool_name: "Write", tool_input: { content: "é".repeat(5e6), file_path: ".env" } };
  for (const payload of [ofSize(16_383), ofSize(16_384), ofSize(16_385), write])
    expect(decisionOf(await call(payload))).toBe("deny");
  const withNul = JSON.stringify(bash("ls")).replace("ls", "l\0s");
  expect(await call(withNul)).toEqual({ ...(await oneShot(withNul)), status: 2 });
  expect(await status()).toMatchObject({ pid });
});

test("a host that never closes stdin is blocked", async () => {
  const { start, call } = await resident();
  await start();
  expect(await call(undefined)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("not closed by the deadline"),
  });
});

test("200 hooks at once each get their own answer, or a block where the machine is too busy to give one in time", async () => {
  const { bash, start, call, folder } = await resident();
  await start();
  const answers = await Promise.all(
    Array.from({ length: 200 }, (_, at) => call(bash(at % 2 ? `cat ${at}.env` : "ls"))),
  );
  for (const [at, { status, stdout, stderr }] of answers.entries()) {
    if (status === 2) expect(stderr).toContain("deadline");
    else expect(stdout).toContain(at % 2 ? ` ${at}.env ` : "{}");
  }
  expect(answers.some(({ status }) => status === 0)).toBe(true);
  expect(readdirSync(folder).filter((name) => name.startsWith("call."))).toEqual([]);
});

test("an agent is asked before it changes the server's files or starts a server", async () => {
  const { bash, start, call, folder, command, home } = await resident({ policy: { permission: "allow" } });
  await start();
  const client = command.split(" ")[2];
  expect(readFileSync(client, "utf8")).toContain("/dev/tcp");
  const decide = async (line) => decisionOf(await call(bash(line), { env: { XDG_STATE_HOME: join(home, "moved") } }));
  for (const line of [`echo 1 1 > ${folder}/server`, `chmod 777 ${folder}`, `echo > ${client}`, "pdp serve"])
    expect(await decide(line), line).toBe("ask");
  expect(await decide("pdp serve --status --json")).toBe("pass");
});
