import { existsSync, readFileSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { project } from "../hook/project";
import { eventually, isAlive, resident } from "../hook/resident/support";

test("--status gives the server's pid, and --stop ends even a frozen one", async () => {
  const { pdp, start, folder } = await resident();
  const status = async () => JSON.parse((await pdp("serve", "--status", "--json")).stdout);
  expect(await status()).toEqual({ running: false, pid: null });
  const { pid } = await start();
  expect(await status()).toMatchObject({ running: true, pid, calls: 0 });
  expect(statSync(folder).mode & 0o777).toBe(0o700);
  process.kill(pid, "SIGSTOP");
  expect(await pdp("serve", "--stop")).toMatchObject({ status: 0, stdout: `Stopped the server (pid ${pid}).\n` });
  expect([isAlive(pid), existsSync(folder)]).toEqual([false, false]);
  expect(await pdp("serve", "--stop")).toMatchObject({ status: 0, stdout: "No server is running.\n" });
});

test("--stop leaves alone a process that has been given the server's pid", async () => {
  const { run, write } = project();
  const bystander = run(["check", "--batch"], undefined);
  write(".local/state/pdp/resident/server", `${bystander.child.pid} 1\n`);
  expect((await run(["serve", "--stop"], "")).stdout).toBe("No server is running.\n");
  expect(isAlive(bystander.child.pid)).toBe(true);
  bystander.child.stdin.end();
  await bystander;
});

test("a second server takes the place of the first, and exits when idle", async () => {
  const { pdp, start, status } = await resident();
  const { pid } = await start();
  expect(await pdp("serve", "--idle", "0.5")).toMatchObject({ status: 0, stdout: expect.stringMatching(/^Serving/) });
  expect([isAlive(pid), await status()]).toEqual([false, undefined]);
});

test("calls that all find no server start only one", async () => {
  const { call, bash, status } = await resident();
  const servers = await Promise.all([1, 2, 3, 4, 5, 6].map(() => call(bash("ls")).then(status)));
  expect(new Set(servers.map(({ pid }) => pid)).size).toBe(1);
});

test("a start that never finished does not keep the next from starting", async () => {
  const { start, write, folder } = await resident();
  write(".local/state/pdp/resident/starting");
  utimesSync(join(folder, "starting"), 0, 0);
  expect(isAlive((await start()).pid)).toBe(true);
});

test("doctor proves the server, installing again changes nothing, and uninstall ends it", async () => {
  const { pdp, status, home, folder } = await resident();
  const doctor = await pdp("doctor");
  const { pid } = await status();
  expect(doctor).toMatchObject({ status: 0, stdout: expect.stringContaining(`resident server (pid ${pid}) answered`) });
  expect((await pdp("install", "claude", "--resident")).stdout).toContain("already installed");
  expect((await pdp("uninstall", "claude")).stdout).toContain("Removed");
  expect(readFileSync(join(home, ".claude/settings.json"), "utf8")).not.toContain("pdp");
  expect([isAlive(pid), existsSync(folder)]).toEqual([false, false]);
});

test("doctor says when only the one-shot hook answers", async () => {
  const { pdp, write, folder } = await resident();
  write(folder.slice(folder.indexOf(".local")), "a file in the folder's place");
  expect(await pdp("doctor")).toMatchObject({ status: 0, stdout: expect.stringContaining("server did not answer") });
});

test("installing without --resident goes back to the one-shot hook", async () => {
  const { pdp, start, home } = await resident();
  const { pid } = await start();
  expect((await pdp("install", "claude")).stderr).toContain('had "--resident"');
  expect(readFileSync(join(home, ".claude/settings.json"), "utf8").match(/pdp[\w.-]* hook|pdp-client/g)).toEqual([
    "pdp.js hook",
  ]);
  await eventually(() => isAlive(pid)).toBe(false);
});

test.each([
  [["opencode"], /already keeps pdp loaded/],
  [["claude", "--project"], /one-shot hook is used instead.*shared/],
  [["claude", "--managed"], /one-shot hook is used instead.*administrator/],
])("install %j --resident says why it installs the usual entry", async (args, why) => {
  const { run } = project();
  const { status, stdout, stderr } = await run(["install", ...args, "--resident", "--dry-run"], "");
  expect({ status, stderr }).toEqual({ status: 0, stderr: expect.stringMatching(why) });
  expect(stdout).toBe((await run(["install", ...args, "--dry-run"], "")).stdout);
});
