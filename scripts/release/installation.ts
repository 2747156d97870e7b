import { type SpawnSyncReturns, spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** The text of each file in a home folder, by its path from that folder. */
export type HomeFiles = Record<string, string>;

/** A home folder and a project folder, as they are named in fixtures. */
const FIXTURE_HOME = "/home/dev";
const PROJECT = "app";

/** Trust records are named after a hash of their policy's path, so a fixture cannot hold the real name. */
const TRUST_RECORD = "{TRUST_RECORD}";

/** The release's naming of trust records (32-bit FNV-1a). It is repeated here so that a change in `src/` is noticed. */
function trustRecordName(policyFile: string): string {
  let hash = 0x811c9dc5;
  for (let at = 0; at < policyFile.length; at++) hash = Math.imul(hash ^ policyFile.charCodeAt(at), 0x01000193);
  return (hash >>> 0).toString(16).padStart(8, "0");
}

/** A built checkout of pdp, run in a throwaway home folder. */
export class Installation {
  readonly project: string;
  /** Each text that is particular to this machine, and what stands for it in fixtures. */
  private readonly placeholders: readonly (readonly [real: string, placeholder: string])[];

  constructor(
    readonly checkout: string,
    readonly home: string,
  ) {
    this.project = join(home, PROJECT);
    mkdirSync(join(this.project, ".git"), { recursive: true });
    this.placeholders = [
      [home, FIXTURE_HOME],
      [checkout, "{PDP}"],
      [process.execPath, "{NODE}"],
      [trustRecordName(join(this.project, ".pdp/policy.json")), TRUST_RECORD],
    ];
  }

  run(program: string, args: readonly string[], input = ""): SpawnSyncReturns<string> {
    const env = { HOME: this.home, PATH: process.env.PATH };
    return spawnSync(program, args, { cwd: this.project, env, input, encoding: "utf8" });
  }

  pdp(args: readonly string[], input = ""): SpawnSyncReturns<string> {
    return this.run(process.execPath, [join(this.checkout, "bin/pdp.js"), ...args], input);
  }

  /** Replaces a fixture's placeholders with this machine's paths. */
  localize(text: string): string {
    return this.placeholders.reduce((result, [real, placeholder]) => result.replaceAll(placeholder, () => real), text);
  }

  /** Replaces this machine's paths with placeholders. */
  anonymize(text: string): string {
    return this.placeholders.reduce((result, [real, placeholder]) => result.replaceAll(real, placeholder), text);
  }

  writeFiles(files: HomeFiles): void {
    for (const [name, text] of Object.entries(files)) {
      const file = join(this.home, this.localize(name));
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, this.localize(text));
    }
  }

  readFiles(): HomeFiles {
    const entries = Object.entries(filesIn(this.home));
    return Object.fromEntries(entries.map(([name, text]) => [this.anonymize(name), this.anonymize(text)]));
  }
}

export function filesIn(folder: string): HomeFiles {
  const names = readdirSync(folder, { recursive: true, encoding: "utf8" }).sort();
  const files = names.filter((name) => statSync(join(folder, name)).isFile());
  return Object.fromEntries(files.map((name) => [name, readFileSync(join(folder, name), "utf8")]));
}
