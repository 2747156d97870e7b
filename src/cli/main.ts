import { Command } from "commander";
import { version } from "../../package.json";
import { messageOf } from "../model/errors";
import { register as allow } from "./allow";
import { register as audit } from "./audit";
import { register as check } from "./check";
import { register as completion } from "./completion";
import { register as diff } from "./diff";
import { register as doctor } from "./doctor";
import { register as explain } from "./explain";
import { register as hook } from "./hook";
import { register as importRules } from "./import";
import { register as init } from "./init";
import { register as install } from "./install";
import { register as lint } from "./lint";
import { register as log } from "./log";
import { register as review } from "./review";
import { register as sandbox } from "./sandbox";
import { register as serve } from "./serve";
import { printError } from "./shared/output";
import { register as suggest } from "./suggest";
import { register as test } from "./test";
import { register as trust } from "./trust";

const program = new Command("pdp")
  .description(
    "Answers allow, ask or deny for a coding agent's tool call, by what it would really run, read and write.",
  )
  .version(version)
  .showHelpAfterError("Run it with --help for usage.")
  .addHelpText("after", "\nTo guard an agent:\n  pdp init && pdp install claude && pdp doctor");

/** In the order that the help lists them. */
const COMMANDS = [
  check,
  explain,
  init,
  install,
  doctor,
  sandbox,
  trust,
  allow,
  review,
  hook,
  serve,
  log,
  audit,
  test,
  lint,
  diff,
  suggest,
  importRules,
  completion,
];
for (const register of COMMANDS) register(program);

// A reader that has gone, such as `head`, must not make a verdict's exit code look like success.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") printError(`cannot write the output: ${error.message}`);
  process.exit(error.code === "EPIPE" ? (process.exitCode ?? 1) : 1);
});

program.parseAsync().catch((error: unknown) => {
  printError(messageOf(error));
  process.exitCode = 1;
});
