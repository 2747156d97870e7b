import { afterEach, expect, test, vi } from "vitest";
import { hostNamed } from "../../src/hosts/registry";
import { flagRemarks } from "../../src/setup/hook-flags";

const remarks = (flags, systemPolicy) =>
  flagRemarks(hostNamed("claude"), flags, systemPolicy).map(({ level, text }) => `${level}: ${text}`);

afterEach(() => vi.unstubAllEnvs());

test("a hook with --policy is a problem where there is a system policy", () => {
  expect(remarks({ policy: ["guard"] }, __filename)[1]).toMatch(/^problem: --policy bypasses the system policy/);
  expect(remarks({ policy: [__filename, "guard"] }, __filename)[1]).toMatch(/^problem:/);
  expect(remarks({ policy: [__filename] }, __filename)[1]).toMatch(/^note:/);
  expect(remarks({ policy: ["guard"] }, undefined)[1]).toMatch(/^note:/);
  expect(remarks({ policy: [] }, __filename)).toHaveLength(1);
});

test("the shell that a hook assumes is the user's, unless --shell names another", () => {
  vi.stubEnv("SHELL", "/bin/zsh");
  vi.stubEnv("CLAUDE_CODE_SHELL", "");
  expect(remarks({})).toEqual(["ok: reads commands as zsh"]);
  expect(remarks({ shell: ["bash"] })).toEqual(["ok: reads commands as bash, as --shell says"]);
});
