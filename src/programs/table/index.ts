import type { ProgramRow } from "../row";
import { FILE_ROWS } from "./files";
import { SEARCH_ROWS } from "./search";
import { SHELL_ROWS } from "./shells";
import { TEXT_ROWS } from "./text";
import { WRAPPER_ROWS } from "./wrappers";

export const ROWS: readonly ProgramRow[] = [...FILE_ROWS, ...TEXT_ROWS, ...SEARCH_ROWS, ...WRAPPER_ROWS, ...SHELL_ROWS];
