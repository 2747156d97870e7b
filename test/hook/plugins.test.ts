import { afterEach, describe, expect, test, vi } from "vitest";
import { createPlugin } from "../../dist/opencode.mjs";
import { createExtension } from "../../dist/pi.mjs";
import { payloadsOf } from "../hosts/payloads";
import { POLICY, project } from "./project";

afterEach(() => vi.unstubAllEnvs());

function inProject() {
  const made = project();
  vi.stubEnv("HOME", made.home);
  for (const name of ["XDG_CONFIG_HOME", "XDG_STATE_HOME"]) vi.stubEnv(name, "");
  return made;
}

/** Each gives a function from a payload to the reason it was blocked for, if it was. */
const HOSTS = {
  async opencode(directory, options) {
    const before = (await createPlugin(options)({ directory }))["tool.execute.before"];
    return ({ input, output }) => before(input, output).catch((error) => error.message);
  },
  async pi(_, options) {
    const handlers = new Map();
    createExtension(options)({ on: (name, handler) => handlers.set(name, handler) });
    const handler = handlers.get("tool_call");
    return async ({ event, ctx }) => {
      const result = await handler(event, { ...ctx, sessionManager: { getSessionId: () => ctx.sessionId } });
      return result?.block ? result.reason : undefined;
    };
  },
};

const bash = (cwd, command, ctx = {}) => ({
  input: { tool: "bash", sessionID: "s1" },
  output: { args: { command } },
  event: { toolName: "bash", input: { command } },
  ctx: { cwd, hasUI: false, sessionId: "s1", ...ctx },
});

describe.each(Object.keys(HOSTS))("%s", (host) => {
  test("blocks the recorded calls that the policy stops, and no others", async () => {
    const { home, cwd } = inProject();
    const blocks = await HOSTS[host](cwd);
    for (const payload of payloadsOf(host, home))
      expect((await blocks(payload)) !== undefined).toBe(/CASE_(deny|ask)/.test(JSON.stringify(payload)));
  });

  test("with nobody to ask, says how to approve", async () => {
    const { cwd } = inProject();
    expect(await (await HOSTS[host](cwd))(bash(cwd, "deploy a"))).toMatch(/pdp allow bash 'deploy a' --session s1$/m);
    expect(await (await HOSTS[host](cwd, { onAsk: "ask" }))(bash(cwd, "deploy a"))).toBeDefined();
    expect(await (await HOSTS[host](cwd, { onAsk: "pass" }))(bash(cwd, "deploy a"))).toBeUndefined();
  });

  test("sees each change to the disk and the policy, and fails closed", async () => {
    const { cwd, write } = inProject();
    const blocks = await HOSTS[host](cwd);
    expect(await blocks(bash(cwd, "cat src/*"))).toBeUndefined();
    write("app/src/a.env");
    expect(await blocks(bash(cwd, "cat src/*"))).toMatch(/denied/);
    write(".config/pdp/policy.json", "{");
    expect(await blocks(bash(cwd, "ls"))).toMatch(/could not decide.*policy\.json:1/);
    write(".config/pdp/policy.json", POLICY);
    expect(await blocks(bash(cwd, undefined))).toMatch(/needs a string/);
    expect(await (await HOSTS[host](cwd, { onAsk: "yes" }))(bash(cwd, "ls"))).toMatch(/onAsk takes one of/);
  });

  test("only logs when observing", async () => {
    const { cwd, logged } = inProject();
    const blocks = await HOSTS[host](cwd, { observe: true });
    expect([await blocks(bash(cwd, "cat .env")), await blocks(bash(cwd, 3))]).toEqual([undefined, undefined]);
    expect(logged()).toMatchObject([{ host, verdict: "deny" }, { verdict: "error" }]);
  });
});

test("Pi runs an ask only when the user says yes", async () => {
  const { cwd } = inProject();
  const blocks = await HOSTS.pi(cwd);
  const asked = (confirm, command = "deploy a") => blocks(bash(cwd, command, { hasUI: true, ui: { confirm } }));
  expect(await asked(async () => true)).toBeUndefined();
  expect(await asked(async () => false)).toMatch(/did not approve/);
  expect(await asked(() => Promise.reject(new Error("closed")))).toMatch(/did not approve/);
  expect(await asked(async () => true, "cat .env")).toMatch(/denied/);
});
