import { type Command, Option } from "commander";
import type { LogEntry } from "../hosts/log-entry";
import { type Colors, colorsFor, paintAction } from "../report/terminal";
import { logFile, readLog } from "../system/decision-log";
import { thisProcess } from "../system/this-process";
import { counted } from "../util/counted";
import { printable } from "../util/printable";
import { wholeNumber } from "./shared/options";

interface LogOptions {
  readonly lines: number;
  readonly verdict?: string;
  readonly session?: string;
  readonly json?: boolean;
}

const EXAMPLES = `
The log is kept when a policy has "log": true, and under pdp hook --observe.

Examples:
  pdp log                    the latest 20 decisions, oldest first
  pdp log --verdict ask      what has been asking
  pdp log -n 1000 --json     whole entries, one JSON object a line`;

function lineOf({ time, verdict, host, observed, message }: LogEntry, colors: Colors): string {
  const label = paintAction(
    colors,
    verdict === "allow" || verdict === "ask" ? verdict : "deny",
    printable(verdict).padEnd(5),
  );
  const when = colors.dim(printable(time.replace(/\.\d+Z$/, "Z")));
  return `${when}  ${printable(`${host ?? "-"}`).padEnd(8)}  ${label}  ${printable(message)}${observed ? " (observed)" : ""}`;
}

function showLog({ lines, verdict, session, json }: LogOptions): void {
  const caller = thisProcess();
  const { entries, skipped } = readLog(caller);
  const shown = entries
    .filter((entry) => (!verdict || entry.verdict === verdict) && (!session || entry.session === session))
    .slice(-lines);
  const colors = colorsFor(process.stdout);
  process.stdout.write(shown.map((entry) => `${json ? JSON.stringify(entry) : lineOf(entry, colors)}\n`).join(""));
  if (skipped > 0) process.stderr.write(`pdp: skipped ${counted(skipped, "unreadable line")}\n`);
  if (shown.length > 0) return;
  process.stderr.write(
    entries.length > 0
      ? "No logged decision matches.\n"
      : `No decisions in ${printable(logFile(caller))}. Set "log": true in the policy, or run the hook with --observe.\n`,
  );
}

export function register(program: Command): void {
  program
    .command("log")
    .description("show the hook's latest decisions")
    .option("-n, --lines <count>", "how many to show", wholeNumber, 20)
    .addOption(new Option("--verdict <verdict>", "show only this verdict").choices(["allow", "ask", "deny", "error"]))
    .option("--session <id>", "show only this agent session")
    .option("--json", "print whole entries as JSON Lines")
    .addHelpText("after", EXAMPLES)
    .action(showLog);
}
