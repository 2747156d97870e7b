import Ajv from "ajv";
import { describe, expect, it, vi } from "vitest";
import schema from "../../schemas/audit.schema.json";
import { auditHtml } from "../../src/report/audit/html";
import { auditJson } from "../../src/report/audit/json";
import { auditJunit } from "../../src/report/audit/junit";
import { auditSarif, MOST_RESULTS } from "../../src/report/audit/sarif";
import { auditText } from "../../src/report/audit/text";
import { progressBar } from "../../src/report/progress";
import { colorsFor } from "../../src/report/terminal";
import { reportOn } from "../audit-report";
import { AUDIT_POLICY, claudeCall, claudeResult } from "../audit-support";

const text = (report, all = false) => auditText(report, { colors: colorsFor({}), all });
const VIEWS = {
  text: (report) => text(report, true),
  json: auditJson,
  sarif: auditSarif,
  junit: auditJunit,
  html: auditHtml,
};
const STRICT = { permission: { "*": "deny" } };
const sarifRun = (report) => JSON.parse(auditSarif(report)).runs[0];

describe.each(Object.entries(VIEWS))("%s", (_, view) => {
  it("masks secrets, also where a text is cut in the middle of one", async () => {
    const cutOff = [120, 135, 150, 280, 975].map(
      (at) => `curl ${"x".repeat(at)} https://ann:hunter2hunter2hunter2@example.com`,
    );
    const output = view(
      await reportOn(
        [
          ...cutOff,
          "deploy --password 'open hunter2'",
          "API_KEY=hunter2 deploy",
          { tool: "webfetch", input: { url: "https://example.com/?token=hunter2" } },
          { tool: "write", input: { path: "a", content: "hunter2" } },
          { tool: "apply_patch", input: { patch: "*** Begin Patch\n*** Add File: a\n+hunter2\n*** End Patch" } },
        ],
        { policy: STRICT, baseline: AUDIT_POLICY },
      ),
    );
    expect(output).toContain("REDACTED");
    expect(output).not.toContain("hunt");
  });

  it("writes nothing that a terminal or an XML parser would act on", async () => {
    const odd = "\x1b[2J\x07\x9b\r\u202e\ud800";
    const records = [`echo '${odd}'`, { tool: odd, input: {}, cwd: `/${odd}`, session: odd }, { tool: "bash" }];
    const output = view(await reportOn(records, { policy: STRICT, name: "\x1b[2J.jsonl" }));
    expect(output.replace(/[\n\t]/g, "")).not.toMatch(/[\p{Cc}\u202e]/u);
    expect(Buffer.from(output).toString().includes("echo")).toBe(true);
  });

  it("says how many calls it leaves out", async () => {
    const output = view(await reportOn(Array(19).fill("cat .env"), { mostListed: 6 }));
    expect(output).toMatch(/13 more|"unlistedFindings": 13/);
  });
});

it.each([auditHtml, auditJunit])("keeps markup as text (%#)", async (view) => {
  const hostile = `</script><b a="1">]]>&\uffff`;
  const policy = { permission: { "*": "allow", bash: { [`echo ${hostile}*`]: { action: "deny", reason: hostile } } } };
  const output = view(await reportOn([`echo '${hostile}'`], { policy, name: '"><b>.jsonl' }));
  expect(output).toContain("&lt;/script&gt;&lt;b a=&quot;1&quot;&gt;]]&gt;&amp;\ufffd");
  expect(output).not.toMatch(/<b[ >]|]]>|\uffff/);
});

it("prints JSON that its schema describes", async () => {
  const validate = new Ajv({ allowUnionTypes: true }).compile(schema);
  const records = [
    claudeCall("a", "cat .env", { timestamp: "2026-01-01T00:00:00Z" }),
    claudeResult("a"),
    "x=1",
    "ls",
    7,
  ];
  for (const baseline of [undefined, STRICT]) {
    const data = JSON.parse(auditJson(await reportOn(records, { baseline })));
    expect(validate(data) || validate.errors).toBe(true);
    expect(data.summary).toEqual({ calls: 3, allow: 2, ask: 0, deny: 1, skippedLines: 1 });
    expect(Object.keys(data)).toEqual(schema.required);
  }
});

it("tells in text which denied calls ran, and the policy's reason", async () => {
  const output = text(await reportOn([claudeCall("a", "git push -f"), claudeResult("a")]));
  expect(output).toMatch(
    /^deny {2}bash "git push --force \*" .*: 1 call\n {2}It rewrites history\n.*t\.jsonl:1 {2}git push -f {2}\[ran]/,
  );
  expect(output).toContain("1 denied call ran.");
});

it.each([
  ["deny", 'tests="3" failures="1" errors="0" skipped="1"'],
  ["ask", 'tests="3" failures="2" errors="0" skipped="0"'],
])("fails in JUnit what --fail-on %s fails", async (failOn, counts) => {
  expect(auditJunit(await reportOn(["ls", "cat .env", "npm publish"], { failOn }))).toContain(`"pdp audit" ${counts}`);
});

describe("SARIF", () => {
  it("points at the transcript by a relative URI, with a declared rule", async () => {
    const { tool, results } = sarifRun(
      await reportOn(["ls", "npm publish", "cat .env"], { name: "my logs/a#1.jsonl" }),
    );
    expect(results.map(({ level, locations }) => [level, locations[0].physicalLocation])).toEqual([
      ["error", { artifactLocation: { uri: "my%20logs/a%231.jsonl" }, region: { startLine: 3 } }],
      ["warning", { artifactLocation: { uri: "my%20logs/a%231.jsonl" }, region: { startLine: 2 } }],
    ]);
    expect(results.map(({ ruleIndex }) => tool.driver.rules[ruleIndex].id)).toEqual(
      results.map(({ ruleId }) => ruleId),
    );
  });

  it("keeps an alert's identity when lines and rules move, and tells equal calls apart", async () => {
    const identities = (report) =>
      sarifRun(report).results.map((each) => each.ruleId + each.partialFingerprints.primaryLocationLineHash);
    const before = identities(await reportOn(["cat .env", "cat .env"]));
    const policy = `\n\n${JSON.stringify(AUDIT_POLICY)}`;
    expect(identities(await reportOn(["ls", "cat .env", "cat .env"], { policy }))).toEqual(before);
    expect(new Set(before).size).toBe(2);
  });

  it("lets no command make a placeholder or a link", async () => {
    const { results } = sarifRun(await reportOn(["cat .env '{0} [a](1) \\[b](2)'"]));
    expect(results[0].message.text).toContain(String.raw`{{0}} \[a\](1) \\\[b\](2)`);
  });

  it("stays within GitHub's limit, without losing a rule", async () => {
    const records = [...Array(MOST_RESULTS + 10).fill("cat .env"), "npm publish"];
    const { results, invocations } = sarifRun(await reportOn(records, { mostListed: Number.POSITIVE_INFINITY }));
    expect([results.length, results.at(-1).level]).toEqual([MOST_RESULTS, "warning"]);
    expect(invocations[0].toolExecutionNotifications[0].message.text).toMatch(/^11 more results/);
  });
});

it.each([
  [true, ["\r\x1b[K████████████░░░░░░░░░░░░ 50% of 100 MB", "\r\x1b[K"]],
  [false, []],
])("draws progress only in a long run on a terminal (%s)", (isTTY, expected) => {
  const written = [];
  let time = 0;
  vi.stubEnv("TERM", "xterm");
  const bar = progressBar({ isTTY, write: (part) => written.push(part) }, () => time);
  vi.unstubAllEnvs();
  for (time of [100, 1000, 1010]) bar.update(time * 50_000, 100e6);
  bar.clear();
  expect(written).toEqual(expected);
});
