import { expect, test } from "vitest";
import { decide } from "../../src/engine";
import { explain } from "../../src/report/explanation";
import { colorsFor } from "../../src/report/terminal";
import { CWD, policyFrom, world } from "../support";

const NARROW = "To allow it\n  Narrow the call so that it leaves out what is denied.";
const SPELL_OUT = 'To allow it\n  Spell out what is computed, or set "unresolved": "allow".';
const ALLOW_ENV = 'To allow it, add last\n  "path_read": { ".env": "allow" }';

test.each([
  ["grep -r x .", "deny", "ask", NARROW],
  ["grep -r x .", "deny", "deny", NARROW],
  [`perl -e 'open F, ".env"'`, "deny", "ask", NARROW],
  ['git push origin "$X"', "deny", "ask", SPELL_OUT],
  ["cat .env", "deny", "ask", ALLOW_ENV],
  ["grep -r x .", "ask", "ask", ALLOW_ENV],
])("the advice on %s, with .env at %s and walks at %s", (command, action, recursive, advice) => {
  const permission = { "*": "allow", path: { ".env": action }, bash: { "git push --force *": "deny" } };
  const policy = policyFrom({ permission, recursive });
  const call = { tool: "bash", input: { command }, cwd: CWD };
  const text = explain(decide(call, policy, world), call, policy, world, colorsFor({}));
  expect(text.split("\n\n").at(-1)).toBe(advice);
});
