import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { chownSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { open } from "node:fs/promises";
import { connect } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { copyInstallation } from "../project";
import { decisionOf, eventually, isAlive, resident } from "./support";

const isRoot = process.geteuid() === 0;
const NOBODY = 65534;
const callFiles = (folder) => readdirSync(folder).filter((name) => name.startsWith("call."));

/** Expects a deny now, and afterwards a new server that gives it too. */
async function expectRecovery({ bash, call, status, served }, { pid }) {
  expect(await call(bash("cat .env"))).toEqual({ status: 0, stderr: "", stdout: expect.stringContaining('"deny"') });
  expect((await status()).pid).not.toBe(pid);
  expect(decisionOf(await served(bash("cat .env")))).toBe("deny");
}

test("a server that was killed is replaced", async () => {
  const hook = await resident();
  const server = await hook.start();
  process.kill(server.pid, "SIGKILL");
  await expectRecovery(hook, server);
});

test("a call whose server is killed before it answers goes to the one-shot hook", async () => {
  const { start, call, bash, folder } = await resident();
  const { pid } = await start();
  process.kill(pid, "SIGSTOP");
  const answer = call(bash("cat .env"));
  await eventually(() => callFiles(folder)).toHaveLength(1);
  process.kill(pid, "SIGKILL");
  expect(decisionOf(await answer)).toBe("deny");
  expect(callFiles(folder)).toEqual([]);
});

test("a frozen server is passed over, ended and replaced", async () => {
  const hook = await resident();
  const server = await hook.start();
  process.kill(server.pid, "SIGSTOP");
  await expectRecovery(hook, server);
  expect(isAlive(server.pid)).toBe(false);
});

test("a server from an older build does not answer", async () => {
  const hook = await resident({ install: (home) => copyInstallation(join(home, "it's $pdp")) });
  const server = await hook.start();
  const dist = join(hook.home, "it's $pdp/dist");
  for (const file of readdirSync(dist).flatMap((name) => (name.endsWith(".js") ? join(dist, name) : [])))
    writeFileSync(file, readFileSync(file, "utf8").replaceAll('"denied"', '"refused"'));
  await expectRecovery(hook, server);
  expect((await hook.served(hook.bash("cat .env"))).stdout).toContain("pdp refused");

  rmSync(dist, { recursive: true });
  expect(decisionOf(await hook.call(hook.bash("ls")))).toBe("exit 2");
});

test("another process on the server's port learns nothing, and its answer does not count", async () => {
  const hook = await resident();
  const server = await hook.start();
  process.kill(server.pid, "SIGKILL");
  await eventually(() => isAlive(server.pid)).toBe(false);
  const code = `require("net").createServer((socket) => socket.on("data", (data) => {
    process.stdout.write(data);
    socket.end("\\nanswer\\0" + "0\\0{}\\n\\0\\0");
  }).on("error", () => {})).listen(${server.port}, "127.0.0.1", () => console.error("ready"))`;
  const other = spawn(process.execPath, ["-e", code], { cwd: "/", uid: isRoot ? NOBODY : undefined });
  onTestFinished(() => other.kill());
  let heard = "";
  other.stdout.on("data", (data) => (heard += data));
  await once(other.stderr, "data");
  // The worst case: the server's pid has gone to a living process of this user.
  writeFileSync(join(hook.folder, "server"), `${process.pid} ${server.port}\n`);
  await expectRecovery(hook, server);
  expect(heard).toMatch(/^call\.\d+\.\d+\n$/);
});

test.runIf(isRoot)("a folder of another user's is neither believed nor used", async () => {
  const { start, call, bash, status, folder } = await resident();
  const { pid } = await start();
  chownSync(folder, NOBODY, NOBODY);
  expect(decisionOf(await call(bash("cat .env")))).toBe("deny");
  expect(await status()).toMatchObject({ pid, calls: 0 });
});

const hasBubblewrap = spawnSync("bwrap", ["--dev-bind", "/", "/", "true"]).status === 0;

test.runIf(hasBubblewrap)("a hook that sees another disk than the server does is not answered by it", async () => {
  const { start, call, bash, write, home } = await resident();
  await start();
  write("strict/policy.json", { permission: "deny" });
  const wrapper = ["bwrap", "--dev-bind", "/", "/", "--bind", join(home, "strict"), join(home, ".config/pdp")];
  expect(decisionOf(await call(bash("ls"), { wrapper, env: { PATH: process.env.PATH } }))).toBe("deny");
  expect(decisionOf(await call(bash("ls")))).toBe("pass");
});

test.each(["\0\0\0", "some words\n"])("a record that is damaged to %j is replaced", async (text) => {
  const hook = await resident();
  const server = await hook.start();
  writeFileSync(join(hook.folder, "server"), text);
  await expectRecovery(hook, server);
  await eventually(() => isAlive(server.pid)).toBe(false);
});

test("quick calls beside a slow one are answered, and so is the slow one", async () => {
  const { start, call, bash, home } = await resident();
  const { pid } = await start();
  // A policy that comes through a pipe makes a call take as long as this test likes.
  const pipe = join(home, "pipe");
  spawnSync("mkfifo", [pipe]);
  const slow = call(bash("ls"), { more: `--policy ${pipe}` });
  const keepsServerWaiting = await open(pipe, "w");
  const quick = await Promise.all([call(bash("cat .env")), call(bash("ls"))]);
  expect(quick.map(decisionOf)).toEqual(["deny", "pass"]);
  await eventually(() => isAlive(pid)).toBe(false);
  // The write fails until the slow call's one-shot hook has opened the pipe.
  await eventually(() => keepsServerWaiting.write('{ "permission": "ask" }').catch(() => false)).toBeTruthy();
  await keepsServerWaiting.close();
  expect(decisionOf(await slow)).toBe("ask");
});

test("connections that send nothing, too much or a path do not disturb the server", async () => {
  const { start, served, bash, home, folder } = await resident();
  const { port } = await start();
  for (const text of ["", "x".repeat(100_000), "server\n", "../../../../app/README.md\n", "call.1.1\n"]) {
    const socket = connect(port, "127.0.0.1").on("error", () => {});
    onTestFinished(() => socket.destroy());
    await new Promise((resolve) => socket.write(text, resolve));
  }
  expect(decisionOf(await served(bash("cat .env")))).toBe("deny");
  expect([readdirSync(folder), readdirSync(join(home, "app"))]).toEqual([
    ["server"],
    expect.arrayContaining(["README.md"]),
  ]);
});
