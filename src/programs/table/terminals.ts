import type { Use } from "../../model/use";
import { derived, type Value, value } from "../../model/value";
import type { CommandLine } from "../command-line";
import { each, type ProgramRow } from "../row";
import { runs, runsScript, showsVariable, unresolved } from "../uses";

/** One word is shell code, and several are a command. */
const commandOrScript = (words: readonly Value[], via: string): Use[] =>
  words.length === 1 ? runsScript(words[0], { via, inUsersShell: true }) : runs(words, { via });

/** A `;` starts another tmux command. */
function tmuxUses(line: CommandLine, own: (words: readonly Value[]) => Use[]): Use[] {
  const end = line.operands.findIndex((word) => word.text === ";");
  if (end < 0) return own(line.operands);
  return [...own(line.operands.slice(0, end)), ...runs([value("tmux"), ...line.operands.slice(end + 1)])];
}

function typedKeys(keys: readonly Value[]): Use[] {
  const named = (key: string): string => {
    if (/^(Enter|KPEnter|C-[mj])$/.test(key)) return "\n";
    return key === "Space" ? " " : key.replace(/^([CM]-.|Escape|Tab|BSpace|Up|Down|Left|Right)$/, "");
  };
  const [first] = keys;
  return first
    ? runsScript(
        derived(
          first,
          keys
            .map((key) => named(key.text))
            .join("")
            .trim(),
        ),
        { via: "tmux send-keys", inUsersShell: true },
      )
    : [];
}

const TMUX_TARGET = "-t, -s, -n, -F, -x, -y, -e, -l, -w";

export const TERMINAL_ROWS: readonly ProgramRow[] = [
  {
    names: ["tmux"],
    options: { text: "-L, -S, -T", read: "-f", script: "-c" },
    stopsAt: 1,
    commands: [
      ...each("new-session new, new-window neww, split-window splitw, respawn-pane respawnp, display-popup popup", {
        options: { text: `${TMUX_TARGET}, -p`, folder: "-c" },
        stopsAt: 1,
        operands: ["text..."],
        uses: (line) => tmuxUses(line, (words) => commandOrScript(words, "tmux")),
      }),
      ...each("run-shell run, if-shell if, pipe-pane pipep", {
        options: { text: "-t, -d" },
        stopsAt: 1,
        operands: ["script", "opaque..."],
      }),
      {
        names: ["send-keys", "send"],
        options: { flag: "-l, -R", text: "-t, -N" },
        stopsAt: 1,
        operands: ["text..."],
        uses: (line) => tmuxUses(line, typedKeys),
      },
      ...each("load-buffer loadb, source-file source", { options: { text: "-b, -t" }, operands: ["read..."] }),
      { names: ["save-buffer", "saveb"], options: { text: "-b" }, operands: ["write"] },
      ...each(
        "capture-pane capturep, display-message display, has-session has, list-sessions ls, list-panes lsp, list-windows lsw, list-clients lsc, kill-session, kill-window killw, kill-pane killp, kill-server",
        {
          class: ({ scan }) => (scan.subcommands[0]?.text.startsWith("kill") ? "system" : "inspect"),
          options: { text: "-t, -F, -S, -E, -f" },
          stopsAt: 1,
          operands: ["text..."],
          otherOptionsAreText: true,
          uses: (line) => [
            ...tmuxUses(line, () => []),
            // A format falls back on the environment for a name that tmux does not have.
            ...line.argv.flatMap(({ text }) =>
              [...text.matchAll(/#\{([A-Z_\d]+)\}/g)].flatMap(([, name = ""]) => showsVariable(value(name))),
            ),
            ...(line.argv.some(({ text }) => text.includes("#(")) ? unresolved("runs a command from a format") : []),
          ],
        },
      ),
    ],
    class: "execute",
    examples: {
      "tmux new -d -s work 'ls src'": ["shell ls src"],
      "tmux send-keys -t work 'ls src' Enter": ["shell ls src"],
      "tmux display -p '#{A_TOKEN}'": ["show $A_TOKEN"],
      "tmux ls ';' run date": ["run tmux run date"],
    },
  },
  {
    names: ["screen"],
    options: { flag: "-d, -m, -X, -r, -ls -list", text: "-S, -t, -p, -T, -h", read: "-c", write: "-Logfile" },
    stopsAt: 1,
    operands: ["command"],
    operandsWith: { "-X": ["text", "joinedScript"], "-r -ls": ["text..."] },
    class: "execute",
    examples: { "screen -dmS work ls -l": ["run ls -l"], "screen -S work -X stuff 'ls src'": ["shell ls src"] },
  },
];
