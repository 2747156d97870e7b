import { expect, test } from "vitest";
import { imported } from "./support";

const claude = (permissions) => [{ permissions }, "settings.json"];
const openCode = (bash) => [{ permission: { bash } }, "opencode.json"];

/** The verdicts must not depend on the order of the files. */
function inBothOrders(one, other, commands, options = {}) {
  const [forward, backward] = [
    [one, other],
    [other, one],
  ].map(([first, second]) => imported(...first, { more: [second], ...options }));
  const verdicts = commands.map((command) => forward.bash(command));
  expect(commands.map((command) => backward.bash(command))).toEqual(verdicts);
  return { verdicts, ...forward };
}

test("each file's rules hold, and the stricter wins", () => {
  const { verdicts } = inBothOrders(
    claude({ allow: ["Bash(git:*)", "Bash(npm publish:*)"], deny: ["Bash(make clean:*)"] }),
    claude({ allow: ["Bash(make:*)"], ask: ["Bash(git push:*)"], deny: ["Bash(npm publish:*)"] }),
    ["git log", "make", "git push", "make clean", "npm publish", "other"],
  );
  expect(verdicts).toEqual(["allow", "allow", "ask", "deny", "deny", "ask"]);
});

test("one tool's default neither hides nor loosens another's rules", () => {
  const commands = ["make", "git log", "wipe x", "other"];
  const rules = claude({ allow: ["Bash(make:*)"] });
  expect(inBothOrders(rules, openCode({ "*": "ask", "git *": "allow" }), commands).verdicts).toEqual([
    "allow",
    "allow",
    "ask",
    "ask",
  ]);
  expect(inBothOrders(rules, openCode({ "wipe *": "deny" }), commands).verdicts).toEqual([
    "allow",
    "ask",
    "deny",
    "ask",
  ]);
});

test("an exception stays, unless it could lift another file's rule", () => {
  const { verdicts, notes } = inBothOrders(
    openCode({ "git *": "deny", "git log *": "allow", "git push *": "allow" }),
    claude({ ask: ["Bash(git push:*)"] }),
    ["git log", "git push", "git gc"],
  );
  expect(verdicts).toEqual(["allow", "deny", "deny"]);
  expect(notes).toContainEqual(expect.objectContaining({ change: "dropped", file: "opencode.json" }));
});

test("with the rules only, the preset decides the rest", () => {
  const { verdicts, edit } = inBothOrders(
    claude({ allow: ["Bash(tickets:*)"] }),
    openCode({ "make *": "deny" }),
    ["tickets", "make", "ls > out.txt", "cat .env", "other"],
    { rulesOnly: true, bases: ["balanced"] },
  );
  expect([...verdicts, edit("README.md")]).toEqual(["allow", "deny", "allow", "deny", "ask", "allow"]);
});
