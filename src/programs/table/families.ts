import type { ProgramRow } from "../row";

/** The table has one file for each family of programs, which is loaded when a command first names one of them. */
export const FAMILIES: readonly (() => readonly ProgramRow[])[] = [
  () => require("./files").FILE_ROWS,
  () => require("./text").TEXT_ROWS,
  () => require("./search").SEARCH_ROWS,
  () => require("./archives").ARCHIVE_ROWS,
  () => require("./wrappers").WRAPPER_ROWS,
  () => require("./shells").SHELL_ROWS,
  () => require("./interpreters").INTERPRETER_ROWS,
  () => require("./git").GIT_ROWS,
  () => require("./forges").FORGE_ROWS,
  () => require("./network").NETWORK_ROWS,
  () => require("./http-clients").HTTP_CLIENT_ROWS,
  () => require("./ssh").SSH_ROWS,
  () => require("./cryptography").CRYPTOGRAPHY_ROWS,
  () => require("./containers").CONTAINER_ROWS,
  () => require("./aws").AWS_ROWS,
  () => require("./google-cloud").GOOGLE_CLOUD_ROWS,
  () => require("./azure").AZURE_ROWS,
  () => require("./storage").STORAGE_ROWS,
  () => require("./kubernetes").KUBERNETES_ROWS,
  () => require("./infrastructure").INFRASTRUCTURE_ROWS,
  () => require("./hosting").HOSTING_ROWS,
  () => require("./secret-managers").SECRET_MANAGER_ROWS,
  () => require("./databases").DATABASE_ROWS,
  () => require("./packages").PACKAGE_ROWS,
  () => require("./build").BUILD_ROWS,
  () => require("./processors").PROCESSOR_ROWS,
  () => require("./diffs").DIFF_ROWS,
  () => require("./terminals").TERMINAL_ROWS,
  () => require("./privilege").PRIVILEGE_ROWS,
  () => require("./system").SYSTEM_ROWS,
];

/** Loads every family. */
export const allRows = (): ProgramRow[] => FAMILIES.flatMap((load) => load());
