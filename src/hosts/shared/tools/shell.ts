import { PdpError } from "../../../model/errors";
import { isSystemProgram } from "../../../paths/system-program";
import type { JsonObject } from "../../../util/json";
import { quoteWord } from "../../../util/quote";
import { soleString, stringsAt } from "../../fields";
import type { MappedCall, ToolMapper } from "./mapper";

type Command = string | readonly string[];

export const WORKDIR_KEYS = ["workdir", "cwd", "working_directory", "dir_path", "directory"];

/** A shell in one of the system's folders goes by its name. Any other path may be a program that only looks like one. */
const shellName = (program: string): string =>
  isSystemProgram(program) ? program.slice(program.lastIndexOf("/") + 1) : program;

const isCommand = (data: unknown): data is Command =>
  typeof data === "string" ||
  (Array.isArray(data) && data.length > 0 && data.every((word) => typeof word === "string"));

const lineOf = (command: Command): string => (typeof command === "string" ? command : command.map(quoteWord).join(" "));

/** One line that runs every command in every folder, each in a subshell so that none can hide the next. */
function everyReading(commands: readonly Command[], workdirs: readonly string[]): string {
  const prefixes = workdirs.length > 0 ? workdirs.map((folder) => `cd -- ${quoteWord(folder)} && `) : [""];
  return prefixes
    .flatMap((prefix) => commands.map((command) => `(${prefix}eval ${quoteWord(lineOf(command))})`))
    .join("\n");
}

export function shellCall(input: JsonObject, program = soleString(input, ["shell"])): MappedCall {
  const commands = [input.command, input.cmd === input.command ? undefined : input.cmd].filter(
    (data) => data !== undefined && data !== null,
  );
  if (commands.length === 0 || !commands.every(isCommand))
    throw new PdpError('a shell call needs a string in "command"');
  const workdirs = stringsAt(input, WORKDIR_KEYS).filter((folder) => folder !== "");
  const single = commands.length === 1 && workdirs.length <= 1;
  return {
    tool: "bash",
    input: {
      command: single ? commands[0] : everyReading(commands, workdirs),
      workdir: single ? workdirs[0] : undefined,
      shell: program && shellName(program),
    },
  };
}

export const shell: ToolMapper = (input) => shellCall(input);
export const powerShell: ToolMapper = (input) => shellCall(input, "powershell");

/** For a tool that types into a running shell. With no text it only polls or interrupts, and keeps its own name. */
export const typedInto =
  (program?: string): ToolMapper =>
  (input) => {
    const [command, cmd] = stringsAt(input, ["chars", "input"])
      .filter((text) => /[^\s\p{Cc}]/u.test(text))
      .map((text) => text.replace(/\r\n?|\{enter\}/g, "\n"));
    return command === undefined ? undefined : shellCall({ command, cmd }, program);
  };
