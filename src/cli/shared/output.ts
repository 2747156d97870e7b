import { inside } from "../../paths/spelling";
import { thisProcess } from "../../system/this-process";
import { printable } from "../../util/printable";

export const say = (line: string): void => void process.stdout.write(`${printable(line)}\n`);

/** From the current folder when it is in a project there, else from home. */
export function shown(file: string): string {
  const home = thisProcess().home;
  const fromHere = inside(process.cwd(), home) ? undefined : inside(process.cwd(), file);
  const fromHome = inside(home, file);
  return fromHere ?? (fromHome ? `~/${fromHome}` : file);
}
