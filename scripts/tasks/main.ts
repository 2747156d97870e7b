// Runs each line of cases.ts with the real tool, in a throwaway home, and compares the probes that ran.
// Usage: npm run test:tasks [-- TOOL…]. A tool that is named must be installed. With none named, those that are missing are skipped.
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { RUNNER_CASES, type RunnerCase } from "./cases";

function probesOf(command: string, { files }: RunnerCase): { probes: string[]; errors: string } {
  const home = mkdtempSync(join(tmpdir(), "pdp-tasks-"));
  const save = (path: string, text: string): void => {
    mkdirSync(dirname(join(home, path)), { recursive: true });
    writeFileSync(join(home, path), text, { mode: 0o755 });
  };
  try {
    for (const [path, text] of Object.entries(files)) save(join("app", path), text);
    save("log", "");
    save("bin/probe", '#!/bin/sh\necho "$*" >> "$HOME/log"\n');
    const env = {
      HOME: home,
      PATH: `${home}/bin:${process.env.PATH}`,
      MISE_TRUSTED_CONFIG_PATHS: home,
      MISE_OFFLINE: "1",
      npm_config_offline: "true",
      npm_config_update_notifier: "false",
      pnpm_config_update_notifier: "false",
      pnpm_config_verify_deps_before_run: "false",
    };
    const { stderr } = spawnSync("sh", ["-c", command], {
      cwd: join(home, "app"),
      env,
      encoding: "utf8",
      timeout: 60_000,
    });
    return {
      probes: [...new Set(readFileSync(join(home, "log"), "utf8").split("\n").filter(Boolean))],
      errors: stderr,
    };
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
}

const wanted = process.argv.slice(2);
let checked = 0;
let faults = 0;
for (const each of RUNNER_CASES.filter(({ tool }) => wanted.length === 0 || wanted.includes(tool))) {
  if (wanted.length === 0 && spawnSync("sh", ["-c", `command -v ${each.tool}`]).status !== 0) {
    console.log(`skipped ${each.name}: ${each.tool} is not installed`);
    continue;
  }
  for (const [command, expected] of Object.entries(each.runs)) {
    const { probes, errors } = probesOf(command, each);
    checked++;
    if (probes.toSorted().join("\n") === expected.toSorted().join("\n")) continue;
    faults++;
    console.log(`${command}\n  expected ${JSON.stringify(expected)}\n  ran      ${JSON.stringify(probes)}\n${errors}`);
  }
}
console.log(`${checked} lines run with the real tools, ${faults} differ`);
process.exitCode = faults > 0 || checked === 0 ? 1 : 0;
