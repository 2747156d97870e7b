import { Option } from "commander";
import { formatSource } from "../model/errors";
import type { Policy } from "../model/policy";
import { filesOf } from "../policy/compose";
import { printable } from "../report/printable";

export const policyOption = (): Option =>
  new Option(
    "--policy <file>",
    "a policy file or preset to use in place of the scopes; repeatable, later wins",
  ).argParser((file: string, earlier: string[] = []) => [...earlier, file]);

export function printWarnings(policy: Policy): void {
  for (const { source, message } of filesOf(policy).flatMap(({ warnings }) => warnings)) {
    process.stderr.write(`pdp: warning: ${printable(`${formatSource(source)}: ${message}`)}\n`);
  }
}

export function printError(message: string): void {
  process.stderr.write(`pdp: ${message.split("\n").map(printable).join("\n")}\n`);
}
