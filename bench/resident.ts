// Follows the resident server's memory over many calls, which are handed to it as its client hands them.
// Usage, after `npm run build`: tsx bench/resident.ts [COMMANDS.jsonl]

import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync, readFileSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { residentFolder } from "../src/system/locations";
import { LOOPBACK, serverStatus, stopServer } from "../src/system/resident/control";
import { readCommands, withFolders } from "./inputs";
import { PDP, sampleHome } from "./sample-home";

const CALLS = Number(process.env.PDP_BENCH_CALLS ?? 100_000);
const SAMPLES = 10;
const OWN_COMMANDS = ["git status && grep -rn TODO src | head", "cat .env", "curl https://example.com/ | jq ."];

const { home, cwd } = sampleHome();
const commands: readonly string[] = process.argv[2]
  ? readCommands(process.argv[2]).map((command) => withFolders(command, cwd, home))
  : OWN_COMMANDS;

async function call(port: number, index: number): Promise<void> {
  // No two calls have the same text, folder names or session, so that whatever the server kept would add up.
  const command = `${commands[index % commands.length]}\nls folder-${index}`;
  const payload = {
    session_id: `s${index}`,
    cwd,
    hook_event_name: "PreToolUse",
    tool_name: "Bash",
    tool_input: { command },
  };
  const fields = [
    "HOME\nSHELL\n",
    home,
    "/bin/bash",
    process.execPath,
    PDP,
    cwd,
    JSON.stringify(payload),
    "hook",
    "end",
  ];
  const name = `call.${process.pid}.${index}`;
  const file = join(residentFolder(home), name);
  writeFileSync(file, `${fields.join("\0")}\0`);
  const descriptor = openSync(file, "r");
  await once(connect(port, LOOPBACK).end(`${name}\n`).resume(), "close");
  if (!readFileSync(descriptor, "utf8").includes("end\0answer\u00000\0"))
    throw new Error(`call ${index} got no answer`);
  closeSync(descriptor);
}

async function measure(): Promise<void> {
  const server = spawn(process.execPath, [PDP, "serve"], { env: { HOME: home }, stdio: ["ignore", "pipe", "inherit"] });
  await once(server.stdout, "data");
  const port = (await serverStatus(home))?.port ?? 0;
  const rows = [];
  for (let index = 0; index < CALLS; ) {
    for (const end = index + CALLS / SAMPLES; index < end; index++) await call(port, index);
    const { calls, memoryBytes = NaN } = (await serverStatus(home)) ?? {};
    rows.push({ calls, "server MB": Math.round(memoryBytes / 1e6) });
  }
  console.table(rows);
}

measure().finally(() => stopServer(home));
