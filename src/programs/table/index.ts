import type { ProgramRow } from "../row";
import { ARCHIVE_ROWS } from "./archives";
import { AWS_ROWS } from "./aws";
import { AZURE_ROWS } from "./azure";
import { BUILD_ROWS } from "./build";
import { CONTAINER_ROWS } from "./containers";
import { DATABASE_ROWS } from "./databases";
import { DIFF_ROWS } from "./diffs";
import { FILE_ROWS } from "./files";
import { FORGE_ROWS } from "./forges";
import { GIT_ROWS } from "./git";
import { GOOGLE_CLOUD_ROWS } from "./google-cloud";
import { HOSTING_ROWS } from "./hosting";
import { INFRASTRUCTURE_ROWS } from "./infrastructure";
import { INTERPRETER_ROWS } from "./interpreters";
import { KUBERNETES_ROWS } from "./kubernetes";
import { NETWORK_ROWS } from "./network";
import { PACKAGE_ROWS } from "./packages";
import { PRIVILEGE_ROWS } from "./privilege";
import { PROCESSOR_ROWS } from "./processors";
import { SEARCH_ROWS } from "./search";
import { SECRET_MANAGER_ROWS } from "./secret-managers";
import { SHELL_ROWS } from "./shells";
import { STORAGE_ROWS } from "./storage";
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
  ...AWS_ROWS,
  ...GOOGLE_CLOUD_ROWS,
  ...AZURE_ROWS,
  ...STORAGE_ROWS,
  ...KUBERNETES_ROWS,
  ...INFRASTRUCTURE_ROWS,
  ...HOSTING_ROWS,
  ...SECRET_MANAGER_ROWS,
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
