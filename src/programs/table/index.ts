import type { ProgramRow, ProgramTable } from "../row";
import { FAMILIES } from "./families";
import { FAMILY_OF_PROGRAM } from "./names.data";

function rowNamed(name: string): ProgramRow | undefined {
  const family = Object.hasOwn(FAMILY_OF_PROGRAM, name) ? FAMILY_OF_PROGRAM[name] : undefined;
  return family === undefined ? undefined : FAMILIES[family]?.().findLast((row) => row.names.includes(name));
}

export const BUILT_IN_PROGRAMS: ProgramTable = { rowNamed };
