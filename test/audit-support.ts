import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { readCalls } from "../src/transcripts/files";

export const FIXTURES = join(__dirname, "../fixtures/transcripts");
export const fixture = (name) => readFileSync(join(FIXTURES, name), "utf8");

export const jsonLines = (...records) => records.map((record) => `${JSON.stringify(record)}\n`).join("");

/** A folder that holds these files until the test ends. */
export function folderWith(files) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "pdp-audit-")));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

export async function read(path, options = {}) {
  const calls = [];
  const problems = [];
  for await (const call of readCalls([path].flat(), { ...options, onProblem: (problem) => problems.push(problem) })) {
    calls.push(call);
  }
  calls.sort((a, b) => a.file.localeCompare(b.file) || a.line - b.line);
  return { calls, problems };
}

export const readText = (text, options) => read(folderWith({ "t.jsonl": text }), options);

export const claudeCall = (id, command, fields = {}) => ({
  type: "assistant",
  sessionId: "s",
  cwd: "/home/dev/app",
  message: { content: [{ type: "tool_use", id, name: "Bash", input: { command } }] },
  ...fields,
});

export const claudeResult = (id, result = {}, fields = {}) => ({
  type: "user",
  sessionId: "s",
  message: { content: [{ type: "tool_result", tool_use_id: id, content: "", ...result }] },
  ...fields,
});

export const AUDIT_POLICY = {
  permission: {
    "*": "allow",
    path: { "*.env": "deny", "~/.ssh/*": "deny" },
    external_directory: "ask",
    bash: { "git push --force *": { action: "deny", reason: "It rewrites history" }, "npm publish *": "ask" },
  },
};
