import { formatSource } from "../../model/errors";
import type { Policy } from "../../model/policy";
import { inside } from "../../paths/spelling";
import { filesOf } from "../../policy/load/compose";
import { displayPath } from "../../report/message";
import { type Colors, colorsFor } from "../../report/terminal";
import { thisProcess } from "../../system/this-process";
import { printable } from "../../util/printable";

export const say = (line: string): void => void process.stdout.write(`${printable(line)}\n`);

/**
 * A file's name in a message: from the current folder, unless that is the home folder or above it, and else from `~`.
 */
export function displayFile(file: string): string {
  const home = thisProcess().home;
  const fromHere = inside(process.cwd(), home) ? undefined : inside(process.cwd(), file);
  const fromHome = inside(home, file);
  return fromHere ?? (fromHome ? `~/${fromHome}` : file);
}

export const warn = (line: string): void => void process.stderr.write(`pdp: warning: ${printable(line)}\n`);

export function printWarnings(policy: Policy): void {
  for (const { source, message } of filesOf(policy).flatMap(({ warnings }) => warnings)) {
    warn(`${formatSource(source)}: ${message}`);
  }
}

export function printError(message: string): void {
  process.stderr.write(`pdp: ${message.split("\n").map(printable).join("\n")}\n`);
}

export function printResult(json: boolean | undefined, data: () => object, text: (colors: Colors) => string): void {
  process.stdout.write(`${json ? JSON.stringify(data()) : text(colorsFor(process.stdout))}\n`);
}

/** A file's name from the current folder, so that a terminal or an editor can open it. */
export const fileName = (file: string): string =>
  displayPath(file, { lexical: process.cwd(), canonical: process.cwd() }, thisProcess().home);
