import { setFlagsFromString } from "node:v8";
import { type Command, InvalidArgumentError, Option } from "commander";
import { ResidentServer } from "../hook/resident/server";
import { PdpError } from "../model/errors";
import { serverStatus, stopServer } from "../system/resident/control";
import { thisProcess } from "../system/this-process";
import { counted } from "../util/counted";
import { say } from "./shared/output";

interface Options {
  readonly status?: boolean;
  readonly stop?: boolean;
  readonly json?: boolean;
  readonly idle: number;
}

const IDLE_SECONDS = 300;
const NOT_RUNNING = "No server is running.";

function seconds(text: string): number {
  if (!(Number(text) > 0)) throw new InvalidArgumentError("It must be a number above 0.");
  return Number(text);
}

async function printStatus(home: string, json: boolean | undefined): Promise<void> {
  const status = await serverStatus(home);
  if (json) say(JSON.stringify({ running: status !== undefined, pid: null, ...status }));
  else if (!status) say(NOT_RUNNING);
  else if (status.calls === undefined)
    say(`The server (pid ${status.pid}) does not answer. The next call replaces it.`);
  else say(`The server (pid ${status.pid}) has answered ${counted(status.calls, "call")}.`);
}

async function stop(home: string, json: boolean | undefined): Promise<void> {
  const stopped = await stopServer(home);
  if (json) say(JSON.stringify({ stopped: stopped !== undefined, pid: stopped?.pid ?? null }));
  else say(stopped ? `Stopped the server (pid ${stopped.pid}).` : NOT_RUNNING);
}

async function run(home: string, idleSeconds: number): Promise<void> {
  // Left to itself, V8 lets garbage pile up to several times what the server needs.
  setFlagsFromString("--semi-space-growth-factor=1");
  setFlagsFromString("--heap-growing-percent=30");
  const { pid } = await new ResidentServer({ home, idleSeconds }).start();
  say(`Serving as pid ${pid}, until no call has come for ${counted(idleSeconds, "second")}.`);
}

async function serve(options: Options): Promise<void> {
  const { home } = thisProcess();
  if (options.status) return printStatus(home, options.json);
  if (options.stop) return stop(home, options.json);
  if (options.json) throw new PdpError("--json goes with --status or --stop");
  if (process.platform === "win32") throw new PdpError("the resident hook does not run on Windows");
  return run(home, options.idle);
}

const EXAMPLES = `
After pdp install HOST --resident, the first tool call starts the server, so there is no need to run it by hand.

Examples:
  pdp serve --status
  pdp serve --status --json | jq .pid
  pdp serve --stop`;

export function register(program: Command): void {
  program
    .command("serve")
    .description("run, look at or stop the server of the resident hook")
    .option("--status", "say whether your server is running")
    .addOption(new Option("--stop", "end it; the next tool call starts another").conflicts("status"))
    .option("--json", "with --status or --stop, print JSON")
    .option("--idle <seconds>", "exit when no call has come for this long", seconds, IDLE_SECONDS)
    .addHelpText("after", EXAMPLES)
    .action(serve);
}
