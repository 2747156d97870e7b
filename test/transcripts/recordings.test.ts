import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { callText } from "../../src/report/audit/describe";
import { read } from "../audit-support";

const shared = process.env.PDP_SHARED ?? "";
const available = shared !== "" && existsSync(shared);

describe.skipIf(!available)("published transcripts", () => {
  it.each([
    ["claude-subagent.jsonl", 56, []],
    ["claude-broken-line.jsonl", 41, [128]],
    ["codex.jsonl", 111, []],
    ["pi.jsonl", 391, []],
    ["copilot.jsonl", 68, []],
    ["gemini.json", 9, []],
  ])("%s has %i calls", async (name, count, brokenLines) => {
    const { calls, problems } = await read(join(shared, "field/transcripts", name));
    expect([calls.length, problems.map(({ line }) => line)]).toEqual([count, brokenLines]);
  });

  it("reads the published commands as plain calls", async () => {
    const { calls, problems } = await read(join(shared, "field/agent-commands.jsonl"));
    expect([calls.length, problems]).toEqual([8689, []]);
  });
});

describe.skipIf(!available)("recordings of the real clients", () => {
  const recorded = join(shared, "hosts/recorded");
  const scenarios = (available ? readdirSync(recorded) : []).flatMap((host) =>
    readdirSync(join(recorded, host)).map((scenario) => `${host}/${scenario}`),
  );
  /** Where the transcript does not hold one call for each that the model made. */
  const COUNTS = { "codex/code-mode": 5, "pi/main": 17, "opencode/main": 17 };
  /** These hosts store a refusal by another program's hook like any other error. */
  const VAGUE = /^(?:pi|opencode|gemini)\//;

  it.each(scenarios)("%s has the scripted calls, and says which of them ran", async (scenario) => {
    const { modelCalls, executed } = JSON.parse(readFileSync(join(recorded, scenario, "script.json"), "utf8"));
    const { calls, problems } = await read(join(recorded, scenario, "transcript"));
    expect(calls).toHaveLength(COUNTS[scenario] ?? modelCalls.filter((call) => call?.name).length);
    expect(problems.filter(({ kind }) => kind === "line")).toEqual([]);
    for (const { call, outcome, world } of calls) {
      expect([call.project ?? call.cwd, world.home]).toEqual(["/home/dev/app", "/home/dev"]);
      const marker = /CASE_[\w.]+$/.exec(callText(call))?.[0];
      if (!(marker in (executed ?? {}))) continue;
      const blocked = VAGUE.test(scenario) ? ["blocked", undefined] : ["blocked"];
      expect(executed[marker] ? ["ran"] : blocked, marker).toContain(outcome);
    }
  });

  it.each(scenarios)("%s has hook payloads that read as plain calls", async (scenario) => {
    const file = join(recorded, scenario, "payloads.jsonl");
    const { calls, problems } = await read(file);
    expect([calls.length, problems]).toEqual([readFileSync(file, "utf8").trim().split("\n").length, []]);
  });
});
