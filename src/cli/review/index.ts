import type { Command } from "commander";
import * as importCommand from "./import";
import * as lint from "./lint";
import * as suggest from "./suggest";
import * as test from "./test";

export function register(program: Command): void {
  for (const command of [test, lint, suggest, importCommand]) command.register(program);
}
