import { Command } from "commander";
import { version } from "../../package.json";
import { messageOf } from "../model/errors";
import { register as audit } from "./audit";
import { register as check } from "./check";
import { register as explain } from "./explain";
import { register as hook } from "./hook-command";
import { register as log } from "./log";
import { printError } from "./options";
import { register as review } from "./review";
import { register as setup } from "./setup";

const program = new Command("pdp")
  .description(
    "Answers allow, ask or deny for a coding agent's tool call, by what it would really run, read and write.",
  )
  .version(version)
  .showHelpAfterError("Run it with --help for usage.")
  .addHelpText("after", "\nTo guard an agent:\n  pdp init && pdp install claude && pdp doctor");
for (const register of [check, explain, setup, hook, log, audit, review]) register(program);

// A reader that has gone, such as `head`, must not make a verdict's exit code look like success.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") printError(`cannot write the output: ${error.message}`);
  process.exit(error.code === "EPIPE" ? (process.exitCode ?? 1) : 1);
});

program.parseAsync().catch((error: unknown) => {
  printError(messageOf(error));
  process.exitCode = 1;
});
