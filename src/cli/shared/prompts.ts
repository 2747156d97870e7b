import { isCancel, log, selectKey } from "@clack/prompts";
import { printable } from "../../util/printable";

export const hasTerminal = (): boolean => process.stdin.isTTY === true && process.stdout.isTTY === true;

/** Shows a title and lines of users' text, which a terminal must not act on. */
export const showLines = (title: string, lines: readonly string[] = []): void =>
  log.step([title, ...lines].map(printable).join("\n"));

/** Waits for one of the keys that `labels` names. Escape and Ctrl-C give undefined. */
export async function pressKey<Key extends string>(
  message: string,
  labels: Readonly<Record<Key, string>>,
): Promise<Key | undefined> {
  const options = Object.entries<string>(labels).map(([value, label]) => ({ value, label }));
  const key = await selectKey<string>({ message: printable(message), options });
  return isCancel(key) ? undefined : (key as Key | undefined);
}
