// What the rows of package managers have in common.
import type { Consequence } from "../../model/classes";
import type { Use } from "../../model/use";
import { derived, type Value, value } from "../../model/value";
import type { CommandLine } from "../command-line";
import { ALL_TEXT, each, type Row } from "../row";
import { contacts } from "../uses";
import { destroys, publishes, reveals } from "./verbs";

export type RowFields = Omit<Row, "names">;

/**
 * For `eval "$(fnm env)"` and its like. The code sets up the tool's own variables and functions, and is trusted like the
 * tool, so it counts as a command that does nothing. Some of these tools copy their arguments into that code.
 */
export const PRINTS_SHELL_SETUP: RowFields = {
  ...ALL_TEXT,
  class: "inspect",
  prints: ({ argv }) => (argv.every(({ text }) => /^[\w./=-]+$/.test(text)) ? value(":\n") : undefined),
};

export const PUBLISHES_PACKAGE = publishes("publishes a package");
export const WITHDRAWS_PACKAGE = destroys("withdraws a published package");
export const PRINTS_REGISTRY_TOKEN = reveals("prints settings that may hold a registry's token");
export const CHANGES_SETTINGS: Consequence = { class: "system", says: "changes a tool's settings or logins" };
export const CLEARS_CACHE: Consequence = { class: "system", says: "clears a cache that every project shares" };
export const SKIPS_VERIFICATION: Consequence = { class: "bypass", says: "does not verify what it downloads" };

/** `prettier@3`, `black==24.1` and `rails:7` all name a package and its version. */
export function withoutVersion(word: Value): Value {
  const name = /^(@?[\w./-]+?)(?:@|[=<>~!]=|[<>]|:(?=[\d^~]))/.exec(word.text)?.[1];
  return name === undefined ? word : derived(word, name);
}

/** A rule that stops a package also stops each of its versions. */
function withoutVersions({ argv, operands }: CommandLine): Value[][] {
  const bare = argv.map((word) => (operands.includes(word) ? withoutVersion(word) : word));
  return bare.some((word, index) => word !== argv[index]) ? [bare] : [];
}

/** A package may be given by its address: `https://…/a.tgz`, `git+ssh://…`, `name@https://…`. */
const packageHosts = ({ operands }: CommandLine): Use[] =>
  operands.flatMap((word) => {
    const url = /(?:https?|ssh|git|ftp):\/\/.*/s.exec(word.text)?.[0];
    return url === undefined ? [] : contacts(derived(word, url));
  });

export const INSTALLS: RowFields = {
  class: "install",
  operands: ["target..."],
  otherOptionsAreText: true,
  uses: packageHosts,
  equivalents: withoutVersions,
};

export const REMOVES: RowFields = { ...INSTALLS, says: "removes packages" };
export const PUBLISHES: RowFields = { class: PUBLISHES_PACKAGE, operands: ["target..."], dryRun: "--dry-run" };

/** Reads what is installed. */
export const INSPECTS: RowFields = { class: "inspect", ...ALL_TEXT, writesWorkingFolder: false };
/** Reads from the registry. */
export const QUERIES_REGISTRY: RowFields = { ...INSPECTS, class: "query", uses: packageHosts };

/** Runs a command that is already installed, in the project's environment. */
export const RUNS_COMMAND: RowFields = { role: "wrapper", stopsAt: 1, operands: ["command"] };

/** A subcommand such as `cache`, which changes something unless one of the `looking` verbs follows. */
export const mostlyChanges = (names: string, classes: Row["class"], looking: string, row: RowFields = {}): Row[] =>
  each(names, { ...ALL_TEXT, class: classes, commands: each(looking, INSPECTS), ...row });

/** Whether a setting's name, or an unknown word in its place, suggests a credential. */
export const namesCredential = (word: Value): boolean =>
  !word.known ||
  /auth|token|passw|secret|credential|api.?key|http-basic|bearer|^\/\/|^npm(Registries|Scopes)/i.test(word.text);

/** `config get NAME`, which prints a credential if that is what it names. */
export const GETS_SETTING: RowFields = {
  ...INSPECTS,
  class: ({ operands }) => (operands.some(namesCredential) ? PRINTS_REGISTRY_TOKEN : "inspect"),
};
