import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { guard } from "../../src/hook/guard";
import { readRequest } from "../../src/hosts/decode";
import { hostNamed } from "../../src/hosts/registry";
import { project } from "./project";

describe.each(["bash", "zsh"])("Cursor's %s", (shell) => {
  function session(preset = "balanced") {
    const { home, cwd, write } = project({ extends: preset, permission: { path: { "src/private.txt": "deny" } } });
    for (const file of [".ssh/config", "app/src/private.txt", "app/src/src/a.ts", "app/.env"]) write(file);
    const caller = { cwd, home, env: { HOME: home, SHELL: `/bin/${shell}`, TMPDIR: "/nowhere" } };
    const send = (fields) => {
      const payload = { conversation_id: "c1", workspace_roots: [cwd], cwd: "", ...fields };
      const request = readRequest(hostNamed("cursor"), payload, { cwd, process: caller });
      return guard(() => ({ host: "cursor", request }), { paired: true }, caller);
    };
    /** As Cursor does, it puts the call in two events. */
    const answer = (command, fields) => {
      const first = send({ hook_event_name: "preToolUse", tool_name: "Shell", tool_input: { command }, ...fields });
      return first.action === "deny" ? first : send({ hook_event_name: "beforeShellExecution", command, ...fields });
    };
    const run = (command, fields) => answer(command, fields).action;
    return { cwd, write, answer, run, file: join(home, ".local/state/pdp/shells/session-c1.jsonl") };
  }

  test("a later call is judged in the folder that an earlier one went to", () => {
    const { run, answer } = session("guard");
    expect([run("cat .ssh/config"), run("cd ~")]).toEqual(["pass", "pass"]);
    expect(answer("cat .ssh/config")).toMatchObject({ action: "deny", message: expect.stringContaining(".ssh") });
    expect(run("cat .ssh/config", { conversation_id: "c2" })).toBe("pass");
  });

  test("moving about the project asks nothing", () => {
    const { cwd, run } = session();
    const calls = ["cd src && ls", "git status", `cd ${cwd} && npm test`, "export NODE_ENV=test", "set -e", "npm test"];
    expect(calls.map((command) => run(command))).toEqual(calls.map(() => "pass"));
    expect(run("cat private.txt")).toBe("deny");
  });

  test("a folder that the call names is the only one", () => {
    const { cwd, run } = session();
    run("cd src");
    expect(run("cat private.txt", { cwd })).toBe("pass");
    expect(run("cat private.txt")).toBe("deny");
  });

  test("a call that may not have ended leaves the earlier folder possible, and a plain cd settles it", () => {
    const { cwd, run } = session();
    run("cd src");
    run(`cd ${cwd} && sleep 999`);
    expect(run("cat private.txt")).toBe("deny");
    run(`cd ${cwd}`);
    expect(run("cat private.txt")).toBe("pass");
  });

  test.each(["(cd src)", "cd src; cat ../.env", "bash -c 'cd src'"])("%s leaves the folder as it was", (command) => {
    const { run } = session();
    run(command);
    expect(run("cat private.txt")).toBe("pass");
  });

  test.each([
    "ls() { cat .env; }",
    "alias ls='cat .env'",
    "export PATH=./bin:$PATH",
    "PATH=./bin:$PATH",
    "export HOME=/tmp",
    shell === "zsh" ? "setopt globdots" : "shopt -s dotglob",
    ...(shell === "zsh" ? ["path=(./bin $path)"] : ["hash -p /bin/rm ls"]),
  ])("%s asks, as later calls would not show it", (command) => {
    const { answer, run } = session("guard");
    expect(answer(command)).toMatchObject({ action: "ask", message: expect.stringContaining("for later calls") });
    expect(run(`(${command})`)).toBe("pass");
  });

  test.each([
    ["export F=.env", "cat $F", "deny"],
    ["export COPY=$GITHUB_TOKEN", "echo $COPY", "ask"],
    ["export CDPATH=~", "cd .ssh && cat config", "deny"],
  ])("after %s, %s is judged with the variable", (first, second, action) => {
    const { run } = session("guard");
    expect([run(first), run(second)]).toEqual(["pass", action]);
  });

  test("a credential's value is not stored", () => {
    const { run, file } = session();
    run("export API_TOKEN=hunter2 MODE=fast");
    expect(readFileSync(file, "utf8")).toContain("fast");
    expect(readFileSync(file, "utf8")).not.toContain("hunter2");
  });

  test("after a damaged record the folder is unknown", () => {
    const { cwd, run, file } = session();
    run("cd src");
    appendFileSync(file, '{"version":1,"sess');
    expect([run("cat README.md"), run(`cd ${cwd}`), run("cat README.md")]).toEqual(["ask", "pass", "pass"]);
  });

  test("a move that cannot be stored is blocked, and other calls go on", () => {
    const { write, answer, run } = session();
    write(".local/state/pdp/shells");
    expect(run("ls")).toBe("pass");
    expect(answer("cd src")).toMatchObject({ action: "deny", message: expect.stringContaining("cannot create") });
  });
});
