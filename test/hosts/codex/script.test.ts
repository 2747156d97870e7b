import { describe, expect, test } from "vitest";
import { callsInScript } from "../../../src/hosts/codex/script";
import { callText } from "../../../src/report/audit/describe";
import { jsonLines, readText } from "../../audit-support";

const run = (cmd) => `await tools.exec_command({ cmd: ${cmd} });`;

test.each([
  ['await tools.exec_command({"cmd":"ls"})', ["ls"]],
  ['text(await tools["exec_command"]({ cmd: "l" + `s`, yield_time_ms: wait }))', ["ls"]],
  [
    `const dir = "a"; let base = { workdir: "x" }; await tools.exec_command({ ...base, cmd: \`ls \${dir}\` })`,
    ["ls a"],
  ],
  [run("String.raw`grep '\\d' f`"), ["grep '\\d' f"]],
  [run('["a", "b"].join(" && ")'), ["a && b"]],
  [`const out = []; for (const cmd of ["a", "b"]) out.push(await tools.exec_command({ cmd }))`, ["a", "b"]],
  [`await Promise.all([{ c: "a" }, { c: "b" }].map(({ c }) => tools.exec_command({ cmd: c })))`, ["a", "b"]],
  [`if (x) { ${run('"a"')} } else try { ${run('"b"')} } catch {} return 1`, ["a", "b"]],
  [`const c = "a"; { const c = "b"; ${run("c")} } ${run("c")}`, ["b", "a"]],
  [`// ${run('"a"')}\ntext('${run('"b"')}'); text(other.tools)`, []],
])("%s runs %j", (source, commands) => {
  const { calls, unreadable } = callsInScript(source);
  expect([calls.map(({ input }) => input.cmd), unreadable]).toEqual([commands, 0]);
});

test.each([
  run("computed()"),
  `let c = "ls"; c += " -l"; ${run("c")}`,
  `const a = { cmd: "ls" }; const b = a; b.cmd = "rm"; await tools.exec_command(a)`,
  `const list = []; list.push("a"); for (const c of list) ${run("c")}`,
  `const c = "ls"; const f = async (c) => { ${run("c")} }`,
  `await tools.exec_command({ cmd: "ls", workdir: where })`,
  `await tools.exec_command({ cmd: "ls", ...more })`,
  `const { exec_command } = tools; await exec_command({ cmd: "ls" })`,
  `await tools[name]({ cmd: "ls" })`,
  `eval(code)`,
  `await tools.exec_command({ cmd: "ls"`,
  "[".repeat(100_000),
  `const a0 = "x";${Array.from({ length: 60 }, (_, n) => `const a${n + 1} = a${n} + a${n};`).join("")}${run("a60")}`,
  `const a0 = ["x"];${Array.from({ length: 60 }, (_, n) => `const a${n + 1} = [a${n}, a${n}];`).join("")}${run("a60")}`,
])("script %# cannot be read", (source) => {
  expect(callsInScript(source)).toEqual({ calls: [], unreadable: 1 });
});

describe("in a transcript", () => {
  const item = (payload) => ({ type: "response_item", payload });
  const session = { type: "session_meta", payload: { id: "s", cwd: "/home/dev/app" } };
  const script = (input) => item({ type: "custom_tool_call", name: "exec", call_id: "a", input });
  const output = (text) => item({ type: "custom_tool_call_output", call_id: "a", output: text });
  const ran = (line, id = line) => ({
    type: "event_msg",
    payload: {
      type: "item_completed",
      item: { type: "CommandExecution", id, command: ["sh", "-lc", line], cwd: "file:///home/dev/app" },
    },
  });
  const done = output("Script completed");
  const both = script(run('"a"') + run('"b"'));

  test.each([
    ["no records", [both, done], ["a unknown", "b unknown"], 0],
    ["one record", [both, ran("b"), done], ["a unknown", "sh -lc b ran"], 0],
    ["a record after the script's end", [both, ran("a"), done, ran("b")], ["sh -lc a ran", "sh -lc b ran"], 0],
    ["a second copy", [both, ran("b"), done, session, both, ran("b"), done], ["a unknown", "sh -lc b ran"], 0],
    ["a refusal", [both, ran("a"), output("Command blocked by PreToolUse hook: no")], ["b blocked", "sh -lc a ran"], 0],
    ["a computed call that is recorded", [script(run("x")), ran("c"), done], ["sh -lc c ran"], 0],
    ["a computed call that is not", [script(run('"a"') + run("x")), ran("a"), done], ["sh -lc a ran"], 1],
    ["a computed call in a script that never ends", [script(run("x"))], [], 1],
  ])("with %s, each call counts once", async (_, records, expected, gaps) => {
    const { calls, problems } = await readText(jsonLines(session, ...records));
    expect(calls.map(({ call, outcome }) => `${callText(call)} ${outcome ?? "unknown"}`).sort()).toEqual(expected);
    expect(problems.map(({ kind }) => kind)).toEqual(Array(gaps).fill("gap"));
  });

  test("a command is read in the shell that the session records, or else as bash and as zsh", async () => {
    const state = { environments: { environments: { local: { shell: "zsh" } } } };
    const shellsAfter = async (...records) =>
      (await readText(jsonLines(session, ...records, both))).calls[0].call.shells;
    expect(await shellsAfter({ type: "world_state", payload: { state } })).toEqual(["zsh"]);
    expect(await shellsAfter()).toEqual(["bash", "zsh"]);
  });
});
