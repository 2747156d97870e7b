import { describe, expect, it } from "vitest";
import { FingerprintSet } from "../../src/hosts/shared/transcript/fingerprints";
import { claudeCall, claudeResult, fixture, folderWith, jsonLines, read, readText } from "../audit-support";

const countIn = async (files) => (await read(folderWith(files))).calls.length;

describe("a call counts once", () => {
  it.each([
    ["claude.jsonl", 5],
    ["codex.jsonl", 4],
    ["gemini.jsonl", 2],
    ["copilot.jsonl", 2],
    ["cursor.jsonl", 3],
    ["pi.jsonl", 3],
    ["log.jsonl", 2],
  ])("in copies of %s stored as it grew", async (name, calls) => {
    const lines = fixture(name).split(/(?<=\n)/);
    const copies = lines.map((_, index) => [`commit-${index}/${index}.jsonl`, lines.slice(0, index + 1).join("")]);
    expect(await countIn(Object.fromEntries(copies))).toBe(calls);
  });

  it("with the outcome that only a later copy has", async () => {
    const call = claudeCall("a", "ls");
    const { calls } = await read(
      folderWith({ "1.jsonl": jsonLines(call), "2.jsonl": jsonLines(call, claudeResult("a")) }),
    );
    expect(calls).toMatchObject([{ file: expect.stringMatching(/1\.jsonl$/), outcome: "ran" }]);
  });

  it("in its last version, where the host stores each", async () => {
    const version = (command, status) => ({
      type: "gemini",
      toolCalls: [{ id: "a", name: "run_shell_command", args: { command }, status }],
    });
    const { calls } = await readText(jsonLines(version("ls", "scheduled"), version("ls -l", "success")));
    expect(calls).toMatchObject([{ call: { input: { command: "ls -l" } }, outcome: "ran" }]);
  });

  it("when thousands never get a result", async () => {
    const text = jsonLines(...Array.from({ length: 4500 }, (_, index) => claudeCall(`t${index}`, "ls")));
    expect(await countIn({ "1.jsonl": text, "2.jsonl": text })).toBe(4500);
  });
});

describe("calls count apart", () => {
  const content = [{ type: "toolCall", id: "call_0", name: "bash", arguments: { command: "ls" } }];
  const piTurn = (id) => ({ type: "message", id, message: { role: "assistant", content } });

  it.each([
    ["with the same text", [claudeCall("a", "ls"), claudeCall("b", "ls")]],
    ["with the same id in two sessions", [claudeCall("a", "ls"), claudeCall("a", "ls", { sessionId: "other" })]],
    ["when an id is used again for another command", [claudeCall("a", "ls"), claudeCall("a", "cat .env")]],
    ["when ids start anew in each turn", [piTurn("1"), piTurn("2")]],
    ["with an empty id", [claudeCall("", "ls"), claudeCall("", "ls")]],
    ["as equal plain lines", [{ command: "ls" }, { command: "ls" }]],
  ])("%s", async (_, records) => {
    expect((await readText(jsonLines(...records))).calls).toHaveLength(2);
  });

  it("in two Cursor sessions that went the same way", async () => {
    const text = fixture("cursor.jsonl");
    expect(await countIn({ "agent-transcripts/a/a.jsonl": text, "agent-transcripts/b/b.jsonl": text })).toBe(6);
  });
});

it("tells 300,000 similar keys apart, and remembers each as the set grows", () => {
  const set = new FingerprintSet();
  const keys = Array.from({ length: 300_000 }, (_, index) => `session-${index % 700}\0call_${Math.floor(index / 700)}`);
  expect(keys.every((key) => set.add(key))).toBe(true);
  expect(keys.every((key) => set.has(key) && !set.add(key))).toBe(true);
  expect(set.has("another")).toBe(false);
});
