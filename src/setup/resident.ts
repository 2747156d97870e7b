import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { CLIENT_FLAG, CLIENT_SCRIPT } from "../hosts/shared/install/command";
import { ownProgram } from "../system/installation";
import { installationFolder } from "../system/locations";
import { LOOPBACK, serverStatus } from "../system/resident/control";
import { note, ok, type Remark } from "./diagnosis";

/** Not looked up on PATH, which may hold folders that an agent can write to. */
const BASHES = ["/bin/bash", "/usr/bin/bash", "/usr/local/bin/bash", "/run/current-system/sw/bin/bash"];
const TRIAL_MILLISECONDS = 5000;

const findBash = (): string | undefined => BASHES.find(existsSync);

/** The words that start the resident hook's client, in the place of `node pdp.js`. */
export const clientProgram = (): string[] => [
  findBash() ?? "bash",
  CLIENT_FLAG,
  join(installationFolder(), "bin", CLIENT_SCRIPT),
  ownProgram()[0],
];

/** Why the client cannot work on this machine, if it cannot. Bash can be built without the features that it needs. */
export async function whyClientCannotRun(): Promise<string | undefined> {
  if (process.platform === "win32") return "it does not run on Windows";
  const bash = findBash();
  if (!bash) return "it needs bash, and there is none in /bin, /usr/bin or /usr/local/bin";
  const listener = createServer();
  try {
    await once(listener.listen(0, LOOPBACK), "listening");
    const trial = `compgen -b && : <>/dev/tcp/${LOOPBACK}/${(listener.address() as AddressInfo).port}`;
    const { status } = spawnSync(bash, [CLIENT_FLAG, "-c", trial], { stdio: "ignore", timeout: TRIAL_MILLISECONDS });
    return status === 0 ? undefined : `${bash} cannot connect to ${LOOPBACK} here, or lacks compgen`;
  } catch {
    return `no server can listen on ${LOOPBACK} here`;
  } finally {
    listener.close();
  }
}

/**
 * Proves a resident hook both ways. The first probe starts a server if there is none, and the server's own count shows
 * whether it answered the second.
 */
export async function proveResident(probe: () => Remark, home: string): Promise<Remark[]> {
  const first = probe();
  if (first.level === "problem") return [first];
  const before = await serverStatus(home);
  const second = probe();
  const after = await serverStatus(home);
  const isServed = after !== undefined && after.pid === before?.pid && (after.calls ?? 0) > (before.calls ?? 0);
  if (isServed) return [first, second, ok(`the resident server (pid ${after.pid}) answered it`)];
  const why = (await whyClientCannotRun()) ?? "run `pdp serve` to see why";
  return [first, second, note(`the resident server did not answer, so the slower one-shot hook did: ${why}`)];
}
