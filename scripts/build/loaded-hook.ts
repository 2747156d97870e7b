import * as fs from "node:fs";

interface Loader {
  createLoader(requireBuiltIn: (name: string) => unknown): { load(name: string): unknown; uncached: object[] };
  saveCache(bundle: object): void;
}

export interface LoadedHook {
  load(bundle: string): unknown;
  /** Saves a code cache for each bundle that was loaded without one. */
  saveCaches(): void;
  answer(payload: object, args?: string[]): { readonly status: number; readonly reply: string };
}

/** Loads the built hook into this process as bin/pdp.js would, but with its stdin and stdout in memory. */
export function loadHook(): LoadedHook {
  const { createLoader, saveCache }: Loader = require("../../bin/loader.js");
  let stdin = Buffer.alloc(0);
  let reply = "";
  const piped = {
    ...fs,
    readSync(descriptor: number, target: Uint8Array, ...rest: [number, number, number]): number {
      if (descriptor !== 0) return fs.readSync(descriptor, target, ...rest);
      const count = stdin.copy(target);
      stdin = stdin.subarray(count);
      return count;
    },
    writeSync(descriptor: number, bytes: Buffer): number {
      if (descriptor !== 1) return fs.writeSync(descriptor, bytes);
      reply += bytes.toString();
      return bytes.length;
    },
  };
  const builtIn = (name: string): unknown => (name === "node:fs" ? piped : require(name));
  const { load, uncached } = createLoader(builtIn);
  const { main } = load("./hook.js") as typeof import("../../src/hook/main");
  return {
    load,
    saveCaches() {
      for (const bundle of uncached) saveCache(bundle);
    },
    answer(payload, args = []) {
      stdin = Buffer.from(JSON.stringify(payload));
      reply = "";
      return { status: main(args), reply };
    },
  };
}
