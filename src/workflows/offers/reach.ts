import { type CommandClass, classesIn, isWorseClass } from "../../model/classes";
import type { Row } from "../../programs/row";
import { BUILT_IN_PROGRAMS } from "../../programs/table";
import { readWords } from "../capabilities";

export interface Subcommands {
  /** Those whose worst class is the rule's. */
  readonly admitted: readonly string[];
  /** Those with a worse class, which the rule leaves as they are. */
  readonly worse: readonly string[];
}

/** The subcommands that the table lists below a rule's leading words, sorted by what a rule for one class does to them. */
export function subcommandsOf([program = "", ...words]: readonly string[], name: CommandClass): Subcommands {
  const row = words.reduce<Row | undefined>(
    (parent, word) => parent?.commands?.find(({ names }) => names.includes(word)),
    BUILT_IN_PROGRAMS.rowNamed(program),
  );
  const classified = (row?.commands ?? []).map(({ names: [subcommand = ""] }) => {
    const [worst = name] = classesIn(readWords([program, ...words, subcommand]).consequences);
    return { subcommand, worst };
  });
  return {
    admitted: classified.filter(({ worst }) => worst === name).map(({ subcommand }) => subcommand),
    worse: classified.filter(({ worst }) => isWorseClass(worst, name)).map(({ subcommand }) => subcommand),
  };
}
