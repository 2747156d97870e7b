import { describe, expect, test } from "vitest";
import { HOSTILE_INLINE } from "../bench/heavy-inline";
import { HOSTILE, HOSTILE_ZSH, ORDINARY, policyWith } from "../bench/heavy-inputs";
import { HOSTILE_POWERSHELL } from "../bench/heavy-powershell";
import { decide } from "../src/engine";
import { timed } from "../src/system/world";
import { bash, CWD, policyFrom, tool, worldWith } from "./support";

const world = {
  ...worldWith({
    files: Array.from({ length: 50_001 }, (_, index) => `app/huge/${index}`),
    links: { "app/ring/a/up": ".." },
  }),
  timed,
};
const permissive = {
  permission: { "*": "allow", path: { "*.env": "deny" } },
  unresolved: "allow",
  recursive: "allow",
  yoloMode: true,
};

describe("hostile input with a denied read behind it", () => {
  test.each(Object.entries({ ...HOSTILE, ...HOSTILE_INLINE }))("%s is not allowed", (_, command) => {
    const { verdict, deciding } = bash(command, { permission: permissive.permission }, world);
    expect(verdict).not.toBe("allow");
    expect(deciding.subject).not.toContain("could not be analysed");
  });
});

describe("in PowerShell", () => {
  const inPowerShell = (command, policy) =>
    decide({ tool: "bash", input: { command }, cwd: CWD, shells: ["powershell"] }, policyFrom(policy), world);

  test.each(Object.entries(HOSTILE_POWERSHELL))("%s is not allowed", (_, command) => {
    const { verdict, deciding } = inPowerShell(command, { permission: permissive.permission });
    expect(verdict).not.toBe("allow");
    expect(deciding.subject).not.toContain("could not be analysed");
  });

  test.each(["@'\nTEXT\n'@ | Set-Content out.md", 'git commit -m @"\nTEXT\n"@'])(
    "%j with 5 MB of text is allowed",
    (command) => {
      const text = 'it\'s (not) run; see "notes" # rm -rf\n'.repeat(130_000);
      expect(inPowerShell(command.replace("TEXT", text), { extends: "guard" }).verdict).toBe("allow");
    },
  );
});

describe("in zsh", () => {
  const inZsh = ({ tool, input }, policy) =>
    decide({ tool, input, cwd: CWD, shells: ["zsh"] }, policyFrom(policy), world);

  test.each(Object.keys(HOSTILE_ZSH))("%s is not allowed", (name) => {
    const call = { tool: "bash", input: { command: HOSTILE_ZSH[name] } };
    const { verdict, deciding } = inZsh(call, { permission: permissive.permission });
    expect(verdict).not.toBe("allow");
    expect(deciding.subject).not.toContain("could not be analysed");
  });

  test.each(Object.keys(ORDINARY))("%s is allowed", (name) => {
    expect(inZsh(ORDINARY[name](1), { extends: "guard" }).verdict).toBe("allow");
  });
});

test.each([
  ["echo a\0b", "NUL"],
  [`${"( ".repeat(70)}:${" )".repeat(70)}`, "nests"],
  ["echo {0..10000}", "10000 words"],
  ["echo a;".repeat(40_000), "256 KiB"],
  ["cat huge/*x", "50000 folder entries"],
  ["grep -r x ~", "50000 folder entries"],
  [`cat <<'E'\n${"x".repeat(33 * 2 ** 20)}\nE`, "32 MiB"],
])("a limit asks whatever the settings (%#)", (command, why) => {
  const { verdict, deciding } = bash(command, permissive, world);
  expect([verdict, deciding.cause]).toEqual(["ask", "limit"]);
  expect(deciding.subject).toContain(why);
});

test.each([`${"( ".repeat(60)}:${" )".repeat(60)}`, `${"echo $(".repeat(60)}${")".repeat(60)}`, "echo {1..10000}"])(
  "input just inside a limit is allowed (%#)",
  (command) => expect(bash(command).verdict).toBe("allow"),
);

test.each(Object.keys(ORDINARY))("%s is allowed", (name) => {
  const { tool: toolName, input, rules = 0 } = ORDINARY[name](1);
  expect(tool(toolName, input, policyFrom(policyWith("guard", rules))).verdict).toBe("allow");
});

test("a denied read is found behind a heredoc that is set aside, and pointed at", () => {
  const command = `cat <<'E'\n${"text\n".repeat(100_000)}E\ncat .env`;
  const { verdict, deciding } = bash(command);
  expect(verdict).toBe("deny");
  expect(command.slice(deciding.effect.span.start, deciding.effect.span.end)).toBe(".env");
});
