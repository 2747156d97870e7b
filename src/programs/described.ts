// The built-in table together with the programs that a policy describes.
import type { ProgramDescription } from "../model/program-description";
import type { Use } from "../model/use";
import { findRow, readCommand } from ".";
import { consequencesOf } from "./classify";
import { CommandLine } from "./command-line";
import { OptionTable } from "./option-table";
import { usesOf } from "./reading";
import type { ProgramRow, ProgramTable } from "./row";
import { scan } from "./scanner";
import { BUILT_IN_PROGRAMS } from "./table";

/**
 * What a further description says of a command. Guesses are left to the first one, and a change of folder is left out
 * since it would move the files that the first one found.
 */
function addedUses({ program, argv, context }: CommandLine, optionTable: OptionTable, table: ProgramTable): Use[] {
  const line = new CommandLine(program, argv, scan(argv, optionTable), context, (words, inner) =>
    readCommand(words, inner, table),
  );
  const uses = usesOf(line).filter(({ kind }) => kind !== "guess" && kind !== "folder");
  const classes = consequencesOf(line, [], "program", undefined);
  return [...uses, ...classes.map((consequence): Use => ({ kind: "class", consequence }))];
}

/** A program's first row is the built-in one, or else its first description. Later ones only add to it. */
export function withDescriptions(descriptions: readonly ProgramDescription[]): ProgramTable {
  const table: ProgramTable = {
    ...BUILT_IN_PROGRAMS,
    rowNamed(name): ProgramRow | undefined {
      const described = descriptions
        .filter(({ names }) => names.includes(name))
        .map((row) => ({ ...row, examples: {} }));
      if (described.length === 0) return BUILT_IN_PROGRAMS.rowNamed(name);
      const [first, ...later] = [findRow(name, BUILT_IN_PROGRAMS) ?? [], described].flat() as [
        ProgramRow,
        ...ProgramRow[],
      ];
      const additions = later.map((row) => new OptionTable({ class: [], ...row }));
      return {
        ...first,
        uses: (line) => [...(first.uses?.(line) ?? []), ...additions.flatMap((added) => addedUses(line, added, table))],
      };
    },
  };
  return table;
}
