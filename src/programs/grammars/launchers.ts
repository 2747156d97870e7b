// A launcher finds or fetches a tool and runs it. The tool keeps its own classes, and fetching it adds `install`.
import type { Consequence } from "../../model/classes";
import type { Use } from "../../model/use";
import { derived, type Value } from "../../model/value";
import type { CommandLine } from "../command-line";
import { runs } from "../uses";
import { withoutVersion } from "./packages";

export const FETCHES_TOOL: Consequence = { class: "install", says: "may download the tool that it runs" };

/** Packages whose program has another name. */
const PROGRAM_OF_PACKAGE: ReadonlyMap<string, string> = new Map([
  ["@angular/cli", "ng"],
  ["@biomejs/biome", "biome"],
  ["@changesets/cli", "changeset"],
  ["@nestjs/cli", "nest"],
  ["@playwright/test", "playwright"],
  ["@railway/cli", "railway"],
  ["@vscode/vsce", "vsce"],
  ["awscli", "aws"],
  ["dotenv-cli", "dotenv"],
  ["eas-cli", "eas"],
  ["firebase-tools", "firebase"],
  ["markdownlint-cli", "markdownlint"],
  ["netlify-cli", "netlify"],
]);

/** The command that a launcher runs: `@biomejs/biome@2 check` is `biome check`. */
export function toolCommand([tool, ...args]: readonly Value[]): Value[] {
  if (!tool) return [];
  const name = withoutVersion(tool);
  const program = PROGRAM_OF_PACKAGE.get(name.text);
  return [program ? derived(tool, program) : name, ...args];
}

export const runsTool = (words: readonly Value[], via?: string): Use[] =>
  runs(toolCommand(words), { via, covered: true });

/** The classes of a tool that a launcher runs, which are the launcher's too. */
export function classesOfTool(line: CommandLine, words: readonly Value[]): readonly Consequence[] {
  if (words.length === 0) return [{ class: "execute" }];
  const { consequences } = line.read(toolCommand(words));
  // A wrapper has no class, and the command that it runs is judged by itself.
  return consequences.length > 0 ? consequences : [{ class: "inspect" }];
}
