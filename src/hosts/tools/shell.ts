import { PdpError } from "../../model/errors";
import { isSystemProgram } from "../../paths/system-program";
import { asObject, asString, type JsonObject } from "../../util/json";
import { quoteWord } from "../../util/quote";
import { soleString, stringsAt } from "../fields";
import { type Mapped, type Reader, type Readers, takingText } from "./reader";

type Command = string | readonly string[];

export const WORKDIR_KEYS = ["workdir", "cwd", "working_directory", "dir_path", "directory"];

const isBashLike = (shell: string): boolean =>
  /^(?:ba|da|k|z)?sh$/.test(isSystemProgram(shell) ? shell.slice(shell.lastIndexOf("/") + 1) : shell);

const isCommand = (data: unknown): data is Command =>
  typeof data === "string" ||
  (Array.isArray(data) && data.length > 0 && data.every((word) => typeof word === "string"));

const lineOf = (command: Command): string => (typeof command === "string" ? command : command.map(quoteWord).join(" "));

/** One line that runs every command in every folder, each in a subshell so that none can hide the next. */
function everyReading(commands: readonly Command[], workdirs: readonly string[]): string {
  const entrances = workdirs.length > 0 ? workdirs.map((folder) => `cd -- ${quoteWord(folder)} && `) : [""];
  return entrances
    .flatMap((entrance) => commands.map((command) => `(${entrance}eval ${quoteWord(lineOf(command))})`))
    .join("\n");
}

function shellCall(input: JsonObject, shell = soleString(input, ["shell"])): Mapped {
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
      shell: shell === undefined || isBashLike(shell) ? undefined : shell,
    },
  };
}

/** Keys sent to a running shell. With no text the tool only polls or interrupts. */
const typedText: Reader = (input) => {
  const [command, cmd] = stringsAt(input, ["chars", "input"])
    .filter((text) => /[^\s\p{Cc}]/u.test(text))
    .map((text) => text.replace(/\r\n?|\{enter\}/g, "\n"));
  return command === undefined ? undefined : shellCall({ command, cmd });
};

const monitor: Reader = (input) => {
  const url = asString(asObject(input.ws).url);
  if (url === undefined) return shellCall(input);
  if (input.command) throw new PdpError('a Monitor call takes "command" or "ws", not both');
  return { tool: "webfetch", input: { url } };
};

/** In Codex it takes JavaScript, whose own tool calls are hooked. Elsewhere the name means a shell. */
const exec = takingText(
  () => true,
  (input) => ((input.command ?? input.cmd) === undefined ? undefined : shellCall(input)),
);

export const SHELL_TOOLS: Readers = {
  "bash Bash Shell shell shell_command exec_command container.exec run_shell_command run_terminal_cmd": (input) =>
    shellCall(input),
  "local_shell local_shell_call": (input) => shellCall({ ...input, ...asObject(input.action) }),
  "powershell PowerShell": (input) => shellCall(input, "powershell"),
  "write_stdin write_bash WriteShellStdin": typedText,
  exec,
  Monitor: monitor,
};
