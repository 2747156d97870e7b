import fc from "fast-check";
import { expect, test } from "vitest";
import { STRICTNESS } from "../../src/model/policy";
import * as any from "./arbitraries";
import { bash, judge, runs } from "./arbitraries";

function expectNoLooser(changed, original) {
  const message = `${original.verdict} became ${changed.verdict}`;
  expect(STRICTNESS[changed.verdict], message).toBeGreaterThanOrEqual(STRICTNESS[original.verdict]);
}

const single = (text) => `'${text.replaceAll("'", "'\\''")}'`;

const deniedRule = fc.oneof(
  fc.tuple(fc.constantFrom(...any.PATH_SURFACES, "read", "grep"), any.pathPattern),
  fc.tuple(fc.constant("bash"), any.commandPattern),
);

test("appending a deny to a file never loosens", () => {
  const property = fc.property(any.call, any.policy, deniedRule, (call, policy, [surface, pattern]) => {
    const { [pattern]: _, ...earlier } = policy.permission[surface] ?? {};
    const permission = { ...policy.permission, [surface]: { ...earlier, [pattern]: "deny" } };
    expectNoLooser(judge(call, { ...policy, permission }), judge(call, policy));
  });
  fc.assert(property, runs(300));
});

test("appending a file with a deny never loosens", () => {
  const property = fc.property(any.call, any.policy, deniedRule, (call, policy, [surface, pattern]) => {
    expectNoLooser(judge(call, policy, { permission: { [surface]: { [pattern]: "deny" } } }), judge(call, policy));
  });
  fc.assert(property, runs(300));
});

test("appending a command never loosens", () => {
  // An exit trap runs after the appended command, which may really change what it does.
  const first = any.line.filter((line) => !line.includes("trap"));
  const property = fc.property(first, any.line, any.policy, (line, more, policy) => {
    expectNoLooser(judge(bash(`${line}\n${more}`), policy), judge(bash(line), policy));
  });
  fc.assert(property, runs(300));
});

test("a command joined to another is judged no more loosely than either", () => {
  const joint = fc.constantFrom("; ", " && ", " || ", " | ", " & ", "\n");
  const property = fc.property(any.simpleCommand, joint, any.simpleCommand, any.policy, (left, by, right, policy) => {
    for (const part of [left, right]) expectNoLooser(judge(bash(left + by + right), policy), judge(bash(part), policy));
  });
  fc.assert(property, runs(200));
});

test.each([
  ["bash -c", any.line, (line) => `bash -c ${single(line)}`],
  ["a subshell", any.line, (line) => `( ${line}\n)`],
  // These builtins really do mean something else in a function.
  ["a function", any.line.filter((line) => !/return|local/.test(line)), (line) => `wrap() { ${line}\n}; wrap`],
  ["env", any.simpleCommand, (line) => `env ${line}`],
  ["env and bash -c", any.line, (line) => `env A=1 bash -c ${single(line)}`],
])("wrapping in %s never loosens", (_, lines, wrap) => {
  const property = fc.property(lines, any.policy, (line, policy) => {
    expectNoLooser(judge(bash(wrap(line)), policy), judge(bash(line), policy));
  });
  fc.assert(property, runs(200));
});

test("the cases above meet every verdict often", () => {
  const verdicts = fc.sample(fc.tuple(any.call, any.policy), runs(200)).map((each) => judge(...each).verdict);
  for (const verdict of Object.keys(STRICTNESS)) {
    expect(verdicts.filter((each) => each === verdict).length, verdict).toBeGreaterThan(verdicts.length / 10);
  }
});
