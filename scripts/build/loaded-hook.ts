import * as fs from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { Script } from "node:vm";

export interface LoadedScript {
  readonly source: string;
  readonly script: Script;
}

export interface LoadedHook {
  readonly scripts: ReadonlyMap<string, LoadedScript>;
  answer(payload: object, args?: string[]): { readonly status: number; readonly reply: string };
}

/** Loads the built hook into this process as bin/pdp.js would, but with its stdin and stdout in memory. */
export function loadHook(dist: string): LoadedHook {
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
  const builtIn = (name: string): unknown => (name === "node:fs" ? piped : createRequire(dist)(name));
  const scripts = new Map<string, LoadedScript>();
  function load(name: string): { main(args: string[]): number } {
    const filename = join(dist, `${name}.js`);
    const source = fs.readFileSync(filename, "utf8");
    const script = new Script(source, { filename });
    scripts.set(name, { source, script });
    const module = { exports: { main: (): number => 2 } };
    script.runInThisContext()(module, builtIn, dist);
    return module.exports;
  }

  const { main } = load("hook");
  return {
    scripts,
    answer(payload, args = []) {
      stdin = Buffer.from(JSON.stringify(payload));
      reply = "";
      return { status: main(args), reply };
    },
  };
}
