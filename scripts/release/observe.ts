// Each function lists facts about an installation's public interface, as strings. A later version is compatible when
// its list includes the release's list, so additions never count as a change.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Installation } from "./installation";

const distinct = (facts: readonly string[]): string[] => [...new Set(facts)].sort();

export const jsonLines = (text: string): Record<string, unknown>[] =>
  text
    .split("\n")
    .filter((line) => line.trim() !== "")
    .map((line) => JSON.parse(line));

/** Every command, its flags and their choices, from `--help`: `audit --format <value>`, `audit --format json`. */
export function commandFacts(installation: Installation): string[] {
  const overview = installation.pdp(["--help"]).stdout;
  const listed = overview.split("Commands:\n")[1]?.split("\n\n")[0] ?? "";
  const commands = (listed.match(/(?<=^ {2})[a-z]+/gm) ?? []).filter((name) => name !== "help");
  return distinct([
    ...helpFacts("pdp", overview),
    ...commands.flatMap((command) => [command, ...helpFacts(command, installation.pdp([command, "--help"]).stdout)]),
  ]);
}

function helpFacts(command: string, help: string): string[] {
  const sections = help.split("\n\n").filter((section) => /^(?:Arguments|Options):/.test(section));
  const entries = sections.flatMap((section) => section.split(/\n {2}(?=\S)/).slice(1));
  return entries.flatMap((entry) => {
    const [term = ""] = entry.split(/ {2,}/);
    const flags: string[] = term.match(/(?<=^| )--?[\w-]+/g) ?? [];
    const choices = /choices:\s+((?:"[^"]+",?\s*)+)/.exec(entry)?.[1]?.match(/[\w@-]+/g) ?? [];
    return [
      ...flags.map((flag) => `${command} ${flag}${term.includes("<") ? " <value>" : ""}`),
      ...choices.map((choice) => [command, ...flags.slice(-1), choice].join(" ")),
    ];
  });
}

/** Every field of a JSON value with its type: `findings[].source.line: number`. A null says only that it is there. */
function fieldFacts(value: unknown, path = ""): string[] {
  const own = path === "" ? [] : [path];
  if (value === null) return own;
  if (Array.isArray(value)) return distinct([...own, ...value.flatMap((item) => fieldFacts(item, `${path}[]`))]);
  if (typeof value !== "object") return [...own, `${path}: ${typeof value}`];
  return distinct([...own, ...Object.entries(value).flatMap(([key, item]) => fieldFacts(item, `${path}.${key}`))]);
}

export interface Invocation {
  readonly args: readonly string[];
  readonly input?: string;
}

/** The exit code of one invocation and, when it was asked for JSON, the fields that it printed. */
export function outputFacts(installation: Installation, { args, input }: Invocation): string[] {
  const { status, stdout } = installation.pdp(args, input && installation.localize(input));
  if (!args.some((arg) => ["--json", "--batch", "json"].includes(arg))) return [`exit ${status}`];
  const documents: unknown[] = /^[[{]\n/.test(stdout) ? [JSON.parse(stdout)] : jsonLines(stdout);
  return [`exit ${status}`, ...distinct(documents.flatMap((document) => fieldFacts(document)))];
}

/** The properties and fixed values that each schema names, wherever in the schema they are defined. */
export function schemaFacts({ checkout }: Installation): string[] {
  const facts: string[] = [];
  for (const file of readdirSync(join(checkout, "schemas"))) {
    JSON.parse(readFileSync(join(checkout, "schemas", file), "utf8"), (key, value) => {
      if (key === "properties") facts.push(...Object.keys(value).map((name) => `${file} property ${name}`));
      if (key === "enum" || key === "const") facts.push(...[value].flat().map((item) => `${file} value ${item}`));
      return value;
    });
  }
  return distinct(facts);
}

/** The values that the package exports to `require` and to `import`. The project must have it in `node_modules`. */
export function exportFacts(installation: Installation): string[] {
  const script = `import("pdp").then((imported) => {
    for (const [how, exported] of [["import", imported], ["require", require("pdp")]])
      for (const name of Object.keys(exported)) console.log(how, name, typeof exported[name]);
    for (const file of ["package.json", "schemas/policy.schema.json"]) console.log(file, typeof require("pdp/" + file));
  })`;
  return distinct(installation.run(process.execPath, ["-e", script]).stdout.trim().split("\n"));
}

/** The verdict on each call, as `deny {"tool":…}`. With no policy named, the scopes in the home folder decide. */
export function verdictFacts(installation: Installation, policy: string | undefined, calls: string): string[] {
  const args = ["check", "--batch", ...(policy ? ["--policy", policy] : [])];
  const answers = jsonLines(installation.pdp(args, installation.localize(calls)).stdout);
  const lines = calls.trim().split("\n");
  return answers.map(({ verdict, error }, index) => `${error ? "error" : verdict} ${lines[index]}`);
}
