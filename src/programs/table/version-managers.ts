// Programs that install versions of a language, and run commands under one of them.

import { value } from "../../model/value";
import {
  CHANGES_SETTINGS,
  INSPECTS,
  INSTALLS,
  mostlyChanges,
  PRINTS_SHELL_SETUP,
  QUERIES_REGISTRY,
  type RowFields,
  RUNS_COMMAND,
} from "../grammars/packages";
import { verbs } from "../grammars/verbs";
import { ALL_TEXT, each, type ProgramRow, type Row } from "../row";
import { runs } from "../uses";

const MANAGER: RowFields = { ...INSTALLS, help: "-h --help", classAlone: "inspect" };

const COMMANDS: readonly Row[] = [
  ...each(
    "list ls, versions, version, version-name, current, which, where, whence, prefix, root, shims, info, help",
    INSPECTS,
  ),
  ...each("env, init, virtualenv-init", PRINTS_SHELL_SETUP),
  ...each("list-remote ls-remote, latest", QUERIES_REGISTRY),
  ...each("install, uninstall", INSTALLS),
  // These choose a version for the shell that they run in.
  ...verbs("use, shell, deactivate", "inspect"),
  ...verbs("rehash, reshim", "edit"),
  ...verbs("local, set, pin", "edit", { classAlone: "inspect", classWith: { "-u --home": CHANGES_SETTINGS } }),
  ...verbs("global, default, alias", CHANGES_SETTINGS, { classAlone: "inspect" }),
];

export const VERSION_MANAGER_ROWS: readonly ProgramRow[] = [
  {
    names: ["rbenv", "pyenv", "asdf", "nodenv", "goenv", "jenv", "sdk", "tfenv"],
    ...MANAGER,
    commands: [...COMMANDS, { names: ["exec"], ...RUNS_COMMAND }, ...mostlyChanges("plugin", "install", "list")],
    examples: { "pyenv exec pytest": ["run pytest"] },
    classExamples: { "pyenv versions": "inspect", "pyenv global 3.12": "system", "asdf install": "install" },
  },
  {
    names: ["fnm"],
    ...MANAGER,
    alsoWith: { "--install-if-missing": "install" },
    commands: [...COMMANDS, { names: ["exec"], ...RUNS_COMMAND, options: { text: "--using" } }],
    examples: { "fnm exec --using=22 npm test": ["run npm test"] },
  },
  {
    names: ["nvm"],
    ...MANAGER,
    commands: [
      ...COMMANDS,
      ...each("exec, run", {
        ...RUNS_COMMAND,
        options: { flag: "--silent, --lts" },
        operands: ["text..."],
        uses: ({ operands, scan }) => {
          const words = operands.slice(/^(v?\d|lts\b|(default|stable|system)$)/.test(operands[0]?.text ?? "") ? 1 : 0);
          return runs(scan.subcommands[0]?.text === "run" ? [value("node"), ...words] : words);
        },
      }),
    ],
    examples: { "nvm exec 22 npm test": ["run npm test"], "nvm run 22 a": ["run node a"] },
    classExamples: { "nvm use 22": "inspect", "nvm install 22": "install" },
  },
  {
    names: ["volta"],
    ...MANAGER,
    commands: [
      ...COMMANDS,
      { names: ["run"], ...RUNS_COMMAND, options: { text: "--node, --npm, --pnpm, --yarn", opaque: "--env" } },
    ],
    examples: { "volta run --node 22 npm test": ["run npm test"] },
  },
  {
    names: ["direnv"],
    ...ALL_TEXT,
    class: "execute",
    commands: [
      { names: ["exec"], role: "wrapper", stopsAt: 1, operands: ["read", "command"] },
      ...each("status, version, help", INSPECTS),
      ...verbs("allow permit grant, deny block revoke", "system"),
    ],
    examples: { "direnv exec . ls -l": ["read .", "run ls -l"] },
  },
];
