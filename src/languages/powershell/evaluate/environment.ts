import { joinTaints } from "../../../model/taint";
import { ANY } from "../../../model/value";
import { absolute } from "../../../paths/root";
import { taintOfVariable, textOf } from "../../bash/state";
import { type Data, NULL, text, union } from "../data";
import type { Interpreter } from "../interpreter";
import { ENVIRONMENT_PREFIX, NOT_SET } from "../state";
import { asTexts, textsOf } from "./text";

/** These change which command a name stands for. */
const FINDS_COMMANDS = /^(?:psmodulepath|pathext)$/i;

export const ownEntry = <Entry>(table: Readonly<Record<string, Entry>>, key: string): Entry | undefined =>
  Object.hasOwn(table, key) ? table[key] : undefined;

export function homeOf({ process, runtime: { world }, isWindows }: Interpreter): string {
  return (isWindows ? undefined : textOf(process, "HOME")) || absolute(world.home, world);
}

/** Where Windows puts a user's folders unless it is told otherwise. */
function windowsFolder(shell: Interpreter, name: string): string | undefined {
  const home = homeOf(shell);
  const temp = shell.runtime.world.tmpdir ?? `${home}/AppData/Local/Temp`;
  const folders = { USERPROFILE: home, APPDATA: `${home}/AppData/Roaming`, LOCALAPPDATA: `${home}/AppData/Local` };
  return ownEntry({ ...folders, TEMP: temp, TMP: temp }, name);
}

export const environmentName = (shell: Interpreter, name: string): string =>
  shell.isWindows ? name.toUpperCase() : name;

export function readEnvironment(shell: Interpreter, written: string): Data {
  const name = environmentName(shell, written);
  const own = shell.get(ENVIRONMENT_PREFIX + name) ?? NOT_SET;
  const assigned = own.items.filter(({ kind }) => kind !== "unknown");
  if (assigned.length === own.items.length) return own;
  const usual = shell.isWindows && !shell.process.variables.get(name) ? windowsFolder(shell, name) : undefined;
  const inherited = usual ?? textOf(shell.process, name);
  return {
    items: union([...assigned, inherited === undefined ? NULL : text(inherited)]),
    taint: joinTaints(own.taint, usual ? undefined : taintOfVariable(shell.process, name)),
  };
}

export function writeEnvironment(shell: Interpreter, name: string, { items, taint }: Data): void {
  if (FINDS_COMMANDS.test(name) || name.includes(ANY)) shell.unresolved("changes how commands run", name);
  const texts = items.flatMap((item) => (item.kind === "null" ? item : asTexts(textsOf([item]))));
  shell.set(ENVIRONMENT_PREFIX + environmentName(shell, name), { items: union(texts), taint });
}
