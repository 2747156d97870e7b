import { spawn } from "node:child_process";
import { createInterface } from "node:readline";

interface ListedHook {
  readonly key: string;
  readonly currentHash: string;
}

/** The lines of config.toml that Codex's `/hooks` writes when the user trusts every hook. */
export async function trustedHooks(codex: readonly string[], cwd: string, env: NodeJS.ProcessEnv): Promise<string> {
  const [program = "", ...words] = codex;
  const server = spawn(program, [...words, "app-server"], {
    cwd,
    env,
    stdio: ["pipe", "pipe", "ignore"],
    timeout: 60_000,
  });
  const send = (message: object): boolean => server.stdin.write(`${JSON.stringify(message)}\n`);
  send({ id: 1, method: "initialize", params: { clientInfo: { name: "pdp-test", version: "1" } } });
  for await (const line of createInterface(server.stdout)) {
    const { id, result } = JSON.parse(line);
    if (id === 1) {
      send({ method: "initialized" });
      send({ id: 2, method: "hooks/list", params: { cwds: [cwd] } });
    } else if (id === 2) {
      server.stdin.end();
      const hooks: ListedHook[] = result.data[0].hooks;
      return hooks.map(({ key, currentHash }) => `[hooks.state."${key}"]\ntrusted_hash = "${currentHash}"\n`).join("");
    }
  }
  throw new Error("Codex did not list its hooks");
}
