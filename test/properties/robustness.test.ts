import fc from "fast-check";
import { expect, test } from "vitest";
import { project } from "../hook/project";
import * as any from "./arbitraries";
import { bash, judge, runs } from "./arbitraries";

const token = fc.constantFrom(
  ..."'\"`\\$(){}[]<>|&;#*?~=!%:-, \n\r\0\ufdd0\ufdd2\ud800",
  ...["$(", "${", "$((", "))", "<<", "<<<", "[[ ", " ]]", "$'", "<(", ";;", "..", "if ", "fi", "do ", "case ", " in "],
  ...["__proto__", "constructor", "toString", "cat ", "eval ", "a"],
);

const damagedLine = fc
  .tuple(any.line, fc.array(fc.tuple(fc.nat(), fc.nat(3), token), { maxLength: 4 }))
  .map(([line, edits]) =>
    edits.reduce((text, [place, length, by]) => {
      const start = place % (text.length + 1);
      return text.slice(0, start) + by + text.slice(start + length);
    }, line),
  );

const anyLine = fc.oneof(damagedLine, fc.string({ unit: token, maxLength: 20 }), fc.string({ unit: "binary" }));

const field = fc.constantFrom(
  ...["command", "workdir", "shell", "path", "paths", "file_path", "glob", "exclude", "pattern", "patch", "removes"],
  ...["server", "tool", "arguments", "url", "name", "agent"],
);
const input = fc.dictionary(
  field,
  fc.oneof(fc.jsonValue({ maxDepth: 2 }), anyLine, fc.array(anyLine, { maxLength: 3 })),
);
const tool = fc.oneof(
  fc.constantFrom("bash", "read", "write", "edit", "ls", "grep", "find", "apply_patch", "mcp", "webfetch", "task"),
  token,
);

/** `decide` turns a crash into a deny, which is safe but still a fault. */
function expectAnalysed({ verdict, effects }) {
  expect(["allow", "ask", "deny"]).toContain(verdict);
  expect(effects.map(({ why }) => why).join()).not.toContain("could not be analysed");
}

test("no line makes decide throw", () => {
  const property = fc.property(anyLine, any.policy, (line, policy) => expectAnalysed(judge(bash(line), policy)));
  fc.assert(property, runs(1000));
});

test("no tool call makes decide throw", () => {
  const property = fc.property(fc.record({ tool, input }), any.policy, (call, policy) =>
    expectAnalysed(judge(call, policy)),
  );
  fc.assert(property, runs(500));
});

test("no input makes the hook exit with anything but 0 or 2", async () => {
  const { hook, cwd } = project();
  const payload = fc.record({
    hook_event_name: fc.constantFrom("PreToolUse", "BeforeTool", "preToolUse", "beforeShellExecution", null),
    tool_name: fc.oneof(fc.constantFrom("Bash", "Read", "run_shell_command", "mcp__a__b"), tool, fc.jsonValue()),
    tool_input: fc.oneof(fc.record({ command: anyLine }), input, fc.jsonValue()),
    cwd: fc.oneof(fc.constant(cwd), fc.constant(cwd), fc.jsonValue({ maxDepth: 1 })),
  });
  const whole = payload.map((each) => JSON.stringify(each));
  const cutShort = fc.tuple(whole, fc.nat(80)).map(([text, length]) => text.slice(0, length));
  const stdin = fc.oneof({ weight: 4, arbitrary: whole }, cutShort, fc.json(), anyLine);
  const property = fc.asyncProperty(stdin, async (text) => {
    const { status, stdout, stderr } = await hook(text);
    expect([0, 2]).toContain(status);
    if (status === 0) expect(JSON.parse(stdout)).toBeTypeOf("object");
    else expect(stderr).toMatch(/^pdp /);
    expect(stderr).not.toContain("internal error");
  });
  await fc.assert(property, runs(40));
});
