import { ANY, hasGap } from "../../../model/value";
import { absolute } from "../../../paths/root";
import { child, nameOf, parentOf } from "../../../paths/spelling";
import { textOf } from "../state";
import type { Evaluation } from "./evaluation";

/** What `~prefix` stands for, or undefined when bash leaves it as it is. */
export function tildeFolder(run: Evaluation, prefix: string): string | undefined {
  const { state, shell } = run;
  const { world } = shell.runtime;
  const home = absolute(world.home, world);
  if (prefix === "") return textOf(state, "HOME") ?? home;
  if (prefix === "+" || prefix === "-") return textOf(state, prefix === "+" ? "PWD" : "OLDPWD");
  if (hasGap(prefix)) return ANY;
  if (/^[-+]?\d+$/.test(prefix)) {
    if (!state.directoryStack) return ANY;
    const stack = [state.cwd, ...state.directoryStack].map((folder) => folder ?? ANY);
    return (prefix[0] === "-" ? stack.reverse() : stack)[Math.abs(Number(prefix))];
  }
  if (prefix === nameOf(home)) return home;
  if (!/^[\w.-]+$/.test(prefix)) return undefined;
  const accounts = world.read("/etc/passwd")?.split("\n");
  const listed = accounts?.find((line) => line.startsWith(`${prefix}:`))?.split(":")[5];
  // Accounts may also come from a directory service.
  const beside = prefix === "root" ? "/root" : child(parentOf(home), prefix);
  return listed ?? (!accounts || world.entry(beside) ? run.oneOf([beside, `~${prefix}`]) : undefined);
}
