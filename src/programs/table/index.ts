import type { ProgramRow } from "../row";
import { ARCHIVE_ROWS } from "./archives";
import { BUILD_ROWS } from "./build";
import { CONTAINER_ROWS } from "./containers";
import { DATABASE_ROWS } from "./databases";
import { DIFF_ROWS } from "./diffs";
import { FILE_ROWS } from "./files";
import { FORGE_ROWS } from "./forges";
import { GIT_ROWS } from "./git";
import { INTERPRETER_ROWS } from "./interpreters";
import { NETWORK_ROWS } from "./network";
import { PACKAGE_ROWS } from "./packages";
import { PRIVILEGE_ROWS } from "./privilege";
import { PROCESSOR_ROWS } from "./processors";
import { SEARCH_ROWS } from "./search";
import { SHELL_ROWS } from "./shells";
import { SYSTEM_ROWS } from "./system";
import { TERMINAL_ROWS } from "./terminals";
import { TEXT_ROWS } from "./text";
import { WRAPPER_ROWS } from "./wrappers";

export const ROWS: readonly ProgramRow[] = [
  ...FILE_ROWS,
  ...TEXT_ROWS,
  ...SEARCH_ROWS,
  ...ARCHIVE_ROWS,
  ...WRAPPER_ROWS,
  ...SHELL_ROWS,
  ...INTERPRETER_ROWS,
  ...GIT_ROWS,
  ...FORGE_ROWS,
  ...NETWORK_ROWS,
  ...CONTAINER_ROWS,
  ...DATABASE_ROWS,
  ...PACKAGE_ROWS,
  ...BUILD_ROWS,
  ...PROCESSOR_ROWS,
  ...DIFF_ROWS,
  ...TERMINAL_ROWS,
  ...PRIVILEGE_ROWS,
  ...SYSTEM_ROWS,
];

let rowsByName: Map<string, ProgramRow> | undefined;

export function rowNamed(name: string): ProgramRow | undefined {
  rowsByName ??= new Map(ROWS.flatMap((row) => row.names.map((each) => [each, row])));
  return rowsByName.get(name);
}
