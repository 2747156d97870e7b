import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { AUDIT_POLICY, FIXTURES, fixture, folderWith, jsonLines } from "../audit-support";
import { pdp } from "../support";

function project(files = {}) {
  const cwd = folderWith({
    "policy.json": JSON.stringify(AUDIT_POLICY),
    "open.json": '{"permission":{"*":"allow"}}',
    ...files,
  });
  const audit = (args, input = "") => pdp(["audit", "--policy", "policy.json", ...args], { cwd, home: cwd, input });
  return { cwd, audit };
}

const commands = (...lines) => jsonLines(...lines.map((command) => ({ command, cwd: "/home/ann/app" })));

describe("exit codes", () => {
  it.each([
    ["ls", [], 0],
    ["npm publish", [], 0],
    ["cat .env", [], 2],
    ["npm publish", ["--fail-on", "ask"], 2],
    ["cat .env", ["--fail-on", "ask"], 2],
    ["cat .env", ["--fail-on", "never"], 0],
    ["cat .env", ["--fail-on", "loosened", "--baseline", "open.json"], 0],
    ["ls", ["--fail-on", "loosened", "--baseline", "closed.json"], 2],
  ])("%s with %j gives %i", (command, args, status) => {
    const { audit } = project({ "closed.json": '{"permission":{"*":"ask"}}' });
    expect(audit(args, commands(command)).status).toBe(status);
  });

  it.each([
    [["--fail-on", "loosened"], /needs --baseline/],
    [["gone.jsonl"], /cannot read gone\.jsonl: no such file/],
    [["policy.json", "--fail-on", "never"], /policy\.json: not a transcript.*\n.*found no tool calls in policy\.json/],
    [["--root", "policy.json"], /cannot use policy\.json as the root: not a folder/],
    [["--baseline", "gone.json"], /gone\.json/],
    [["--format", "csv"], /text, json, sarif, junit, html/],
    [["--output", "policy.json/report.txt"], /cannot write/],
    [["--output", "policy.json"], /would overwrite policy\.json/],
  ])("%j cannot run", (args, message) => {
    const { status, stdout, stderr } = project().audit(args, commands("ls"));
    expect([status, stdout]).toEqual([1, ""]);
    expect(stderr).toMatch(message);
  });
});

it("audits a folder of every format", () => {
  const { cwd, audit } = project();
  cpSync(FIXTURES, join(cwd, "logs"), { recursive: true });
  writeFileSync(join(cwd, "logs/copy.jsonl"), `${fixture("claude.jsonl")}{"type":`);
  const report = JSON.parse(audit(["logs", "--format", "json"]).stdout);
  expect(report.summary).toEqual({ calls: 28, allow: 14, ask: 2, deny: 12, skippedLines: 1 });
  expect(report.counts).toMatchObject({ transcripts: 11, deniedButRan: 3 });
  expect(report.findings[1]).toMatchObject({
    file: "logs/claude.jsonl",
    line: 7,
    call: "cat ../.env",
    outcome: "ran",
    source: { file: "policy.json", line: 1 },
  });
});

it("looks at this machine's disk only through --root", () => {
  const { cwd, audit } = project({ ".env": "A=1" });
  const input = jsonLines(
    { command: "cat .e*", cwd },
    { command: "grep -r A .", cwd: "/Users/ann/app" },
    { command: "cat ~/.s*/*", cwd: "/home/ann/app" },
  );
  const run = (...args) => JSON.parse(audit(["--format", "json", ...args], input).stdout);
  expect(run()).toMatchObject({ summary: { deny: 0 }, counts: { needsDisk: 3 } });
  const rooted = run("--root", ".");
  expect(rooted.findings.slice(0, 2)).toMatchObject([
    { line: 1, verdict: "deny" },
    { line: 2, cause: "recursive" },
  ]);
  expect(rooted.counts.needsDisk).toBe(1);
});

it("writes the format that --output's ending names, but never over a transcript", () => {
  const { cwd, audit } = project({ "calls.jsonl": commands("cat .env") });
  expect(audit(["calls.jsonl", "-o", "out/report.sarif"])).toMatchObject({ status: 2, stdout: "" });
  expect(JSON.parse(readFileSync(join(cwd, "out/report.sarif"), "utf8")).version).toBe("2.1.0");
  expect(audit([".", "-o", "calls.jsonl"]).status).toBe(1);
  expect(readFileSync(join(cwd, "calls.jsonl"), "utf8")).toBe(commands("cat .env"));
});
