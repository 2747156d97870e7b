import { expect, it } from "vitest";
import { withSecondThread } from "../../src/cli/audit-thread";
import { describer } from "../../src/report/audit/describe";
import { audit } from "../../src/workflows/audit";
import { AUDIT_POLICY, folderWith, jsonLines, readText } from "../audit-support";
import { policyFrom } from "../support";

it("gives the same result with a second thread as without", async () => {
  const root = folderWith({ ".env": "A=1" });
  const commands = ["ls", "cat .e*", "npm publish", "cat ~/.ssh/*", "git push -f", "echo > .pdp/policy.json"];
  const records = [...commands.map((command) => ({ command })), { tool: "read", input: { path: ".env" } }];
  const { calls } = await readText(jsonLines(...records).repeat(100), { root, home: "/home/ann" });
  const policies = { policy: policyFrom(AUDIT_POLICY), baseline: policyFrom({ permission: { "*": "ask" } }) };
  const options = { ...policies, mostListed: 1000, describe: describer(root) };

  const copies = calls.map((call) => ({ ...call }));
  const shared = await audit(withSecondThread(copies, { ...policies, root, home: "/home/ann" }, 10), options);
  expect(copies.filter(({ judgements }) => judgements).length).toBeGreaterThan(100);
  expect(shared).toEqual(await audit(calls, options));
});
