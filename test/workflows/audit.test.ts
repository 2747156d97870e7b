import { expect, it } from "vitest";
import { TimeTally } from "../../src/workflows/audit/timeline";
import { reportOn } from "../audit-report";
import { claudeCall } from "../audit-support";

const bashRules = (bash) => ({ permission: { "*": "allow", bash } });

it("groups changes by rule, with lifted denies first", async () => {
  const { changes } = await reportOn(["a", "b 1", "b 2", "c", "d", "e"], {
    baseline: bashRules({ "b *": "ask", c: "deny", d: "deny", e: "ask" }),
    policy: bashRules({ a: "deny", c: "ask", e: "ask" }),
  });
  const brief = ({ direction, before, basis, findings }) =>
    `${direction} ${before.verdict}>${basis.verdict} ${findings.map(({ call }) => call)}`;
  expect(changes.map(brief)).toEqual([
    "loosened deny>allow d",
    "loosened deny>ask c",
    "loosened ask>allow b 1,b 2",
    "tightened allow>deny a",
  ]);
});

it("counts every call past the cap, and still lists a rare rule", async () => {
  const { tally, groups } = await reportOn([...Array(30).fill("cat .env"), "git push -f"], { mostListed: 10 });
  expect(tally.deny).toBe(31);
  expect(groups.map(({ calls, findings }) => [calls, findings.length])).toEqual([
    [30, 10],
    [1, 1],
  ]);
});

it("reuses a verdict only for a call that is the same in every way", async () => {
  const policy = {
    permission: { "*": "allow", path: { "~/.ssh/*": "deny" }, external_directory: "ask", bash: { "rm *": "deny" } },
    agents: { reviewer: { permission: { bash: "deny" } } },
    shellTools: { Read: { commandArgument: "script" } },
  };
  const cat = { command: "cat ../config", cwd: "/home/dev/app/src", project: "/home/dev/app" };
  const read = (script) => ({ tool: "Read", input: { file_path: "a", script } });
  const { groups } = await reportOn(
    [
      cat,
      { ...cat, cwd: "/home/dev/.ssh/x" },
      { ...cat, project: undefined },
      { ...cat, agent: "reviewer" },
      read("ls"),
      read("rm a"),
      cat,
    ],
    { policy },
  );
  const found = groups.flatMap(({ findings }) => findings.map(({ line, basis }) => `${line} ${basis.verdict}`));
  expect(found.sort()).toEqual(["2 deny", "3 ask", "4 deny", "6 deny"]);
});

it("judges in the recorded project, home and platform", async () => {
  const { groups } = await reportOn([
    claudeCall("a", "cd src"),
    claudeCall("b", "cat ../README.md", { cwd: "/home/dev/app/src" }),
    claudeCall("c", "cat /Users/ann/.ssh/id_rsa", { sessionId: "mac", cwd: "/Users/ann/app" }),
    claudeCall("d", "cat /c/Users/Ann/.SSH/id_rsa", { sessionId: "windows", cwd: "C:\\Users\\Ann\\app" }),
    claudeCall("e", "echo {} > .claude/settings.json", { sessionId: "mac", cwd: "/Users/ann/app" }),
  ]);
  const found = groups.flatMap(({ findings }) =>
    findings.map(({ line, basis }) => `${line} ${basis.verdict} ${basis.cause}`),
  );
  expect(found).toEqual(["3 deny rule", "4 deny rule", "5 ask protection"]);
});

it("counts calls under the command that matters", async () => {
  const { commands } = await reportOn(["cd src && git -C . status", "timeout 5 git status", "ls; cat .env"]);
  expect(commands).toEqual([
    { name: "git status", tally: { allow: 2, ask: 0, deny: 0 } },
    { name: "cat", tally: { allow: 0, ask: 0, deny: 1 } },
  ]);
});

it("widens the timeline's periods without losing a call", () => {
  const times = new TimeTally();
  for (let hour = 1000; hour > 0; hour--) times.add(hour * 3_600_000, hour % 10 === 0 ? "deny" : "allow");
  const { period, periods } = times.timeline;
  expect([period, periods.length]).toEqual([86_400_000, 42]);
  expect(periods[1]).toEqual({ start: 86_400_000, tally: { allow: 22, ask: 0, deny: 2 } });
  expect(periods.reduce((sum, { tally }) => sum + tally.allow + tally.deny, 0)).toBe(1000);
});
