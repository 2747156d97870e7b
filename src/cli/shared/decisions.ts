import { once } from "node:events";
import { resolve } from "node:path";
import type { Command } from "commander";
import { getNodeValue } from "jsonc-parser";
import { decide } from "../../engine";
import { decodeCall } from "../../hosts/decode";
import type { Shell } from "../../model/call";
import { messageOf, PdpError } from "../../model/errors";
import type { Action, Policy } from "../../model/policy";
import type { World } from "../../model/world";
import { parseJsonc } from "../../policy/load/jsonc";
import { answerOf, failedAnswer } from "../../report/answer";
import { loadPolicy } from "../../system/discovery";
import { realWorld, thisProcess } from "../../system/this-process";
import { remember } from "../../util/remember";
import type { DecidedCall } from "../../workflows/offers";
import { tuneForLongRun } from "./long-run";
import { policyOption, shellOption } from "./options";
import { printError, printWarnings } from "./output";
import { readInput, readLines, tooLong } from "./stdin";

interface Options {
  readonly policy?: string[];
  readonly cwd?: string;
  readonly root?: string;
  readonly agent?: string;
  readonly shell?: readonly Shell[];
  readonly json?: boolean;
  readonly batch?: boolean;
}

/** How a command shows one decision. */
export interface DecisionView {
  text(decision: DecidedCall): string;
  data?(decision: DecidedCall): object;
}

const EXIT_CODES: Readonly<Record<Action, number>> = { allow: 0, deny: 2, ask: 3 };

/** Comment lines may come first, if bash could run nothing in them. */
const OPENS_A_CALL = /^\s*(?:\/\/ [^\n;&|<>$`]*\n\s*)*\{\s*"/;
const MOST_PRINTED_ERRORS = 10;
const CALLS_FOR_ONE_WORLD = 10_000;

function parseCall(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    // The slower parser takes comments and trailing commas, and says where an error is.
    return getNodeValue(parseJsonc(text, "the call").root);
  }
}

/** A batch's line is parsed by itself, so the position in a syntax error gives way to the line's number. */
const lineError = (line: number, error: unknown): string =>
  `line ${line}: ${messageOf(error).replace(/^the call:\d+:(\d+): /, "column $1: ")}`;

class Decider {
  private readonly policies = new Map<string, Policy>();
  private readonly cwd: string;
  private readonly root: string | undefined;

  constructor(
    private readonly options: Options,
    private readonly view: DecisionView,
  ) {
    this.cwd = resolve(options.cwd ?? ".");
    this.root = options.root === undefined ? undefined : resolve(options.root);
  }

  async one(command: string | undefined): Promise<number> {
    const text = command ?? (await readInput()).replace(/\r?\n$/, "");
    if (command === undefined && text.trim() === "") throw new PdpError("no command or tool call on standard input");
    const decision = this.decide(
      OPENS_A_CALL.test(text) ? parseCall(text) : { tool: "bash", input: { command: text } },
      realWorld(),
    );
    process.stdout.write(`${this.options.json ? this.json(decision) : this.view.text(decision)}\n`);
    return EXIT_CODES[decision.verdict.verdict];
  }

  async batch(): Promise<number> {
    let errors = 0;
    let world = realWorld();
    let lineNumber = 0;
    let renewedAt = 0;
    for await (const { lines, hasMore } of readLines()) {
      let output = "";
      for (const line of lines) {
        tuneForLongRun(++lineNumber);
        try {
          if (line === undefined) throw tooLong();
          if (line.trim() !== "") output += `${this.json(this.decide(parseCall(line), world))}\n`;
        } catch (error) {
          const message = lineError(lineNumber, error);
          output += `${JSON.stringify(failedAnswer(message))}\n`;
          if (++errors <= MOST_PRINTED_ERRORS) printError(message);
        }
      }
      if (!process.stdout.write(output)) await once(process.stdout, "drain");
      // The disk may change while pdp waits for more, and what is remembered of it must not grow without end.
      if (!hasMore || lineNumber - renewedAt > CALLS_FOR_ONE_WORLD) [world, renewedAt] = [realWorld(), lineNumber];
    }
    if (errors > MOST_PRINTED_ERRORS)
      printError(`${errors} lines could not be decided; each has its "error" in the output`);
    return errors > 0 ? 1 : 0;
  }

  private decide(payload: unknown, world: World): DecidedCall {
    const { options, root } = this;
    const decoded = decodeCall(payload, { cwd: this.cwd, shells: options.shell });
    const call = root || options.agent ? { ...decoded, root, agent: options.agent ?? decoded.agent } : decoded;
    const cwd = call.project ?? call.cwd;
    const policy = remember(this.policies, cwd, () => {
      const loaded = loadPolicy({ files: options.policy, cwd, root, caller: thisProcess() });
      if (this.policies.size === 0) printWarnings(loaded);
      return loaded;
    });
    return { call, policy, world, verdict: decide(call, policy, world) };
  }

  private json(decision: DecidedCall): string {
    const answer = answerOf(decision.verdict, decision.world.home);
    return JSON.stringify(this.view.data ? { ...answer, ...this.view.data(decision) } : answer);
  }
}

/** Gives a command the inputs, flags and exit codes that `check` and `explain` share. */
export function withDecisionAction(command: Command, view: DecisionView): Command {
  return command
    .argument("[command]", "a bash line, or a tool call as JSON; standard input when left out")
    .addOption(policyOption())
    .option("--cwd <dir>", "the folder the call runs in, unless it names its own")
    .option("--root <dir>", "the project root, rather than the nearest folder with .pdp or .git")
    .option("--agent <name>", "also apply this entry of the policy's agents")
    .addOption(shellOption("the shell that runs the line, instead of bash or the payload's host's own"))
    .option("--json", "print one line of JSON")
    .option("--batch", "answer one JSON call a line with one line of JSON")
    .addHelpText("after", "\nExit codes: 0 allow, 2 deny, 3 ask, 1 could not decide.")
    .action(async (text: string | undefined, options: Options) => {
      if (text === undefined && process.stdin.isTTY) command.help({ error: true });
      if (text !== undefined && options.batch) throw new PdpError("--batch reads standard input, and takes no command");
      const decider = new Decider(options, view);
      try {
        process.exitCode = await (options.batch ? decider.batch() : decider.one(text));
      } catch (error) {
        if (options.json) process.stdout.write(`${JSON.stringify(failedAnswer(messageOf(error)))}\n`);
        throw error;
      }
    });
}
