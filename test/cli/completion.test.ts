import { spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { pdp, scratch } from "../support";

/** Types each line into an interactive shell on a terminal of zsh's making, and prints what the shell then runs. */
const TYPIST = `zmodload zsh/zpty
zpty shell $1
zpty -w shell "$2; pdp() { printf '<%s>' \\"\\$@\\"; echo END\\$?; }; pdp"
zpty -r shell output '*END0*'
for line in "\${@:3}"; do
  zpty -w shell $line
  zpty -r shell output '*END0*'
  print -r -- $output
done
zpty -d shell`;

const COMPLETIONS = {
  "pdp doc\t": "<doctor>",
  "pdp --vers\t": "<--version>",
  "pdp install cla\t--resi\t": "<install><claude><--resident>",
  "pdp install --dry-run ge\t": "<install><--dry-run><gemini>",
  "pdp hook --on-ask pa\t": "<hook><--on-ask><pass>",
  "pdp hook --on-ask=de\t": "<hook><--on-ask=deny>",
  "pdp check --policy my\t": "<check><--policy><my policy.json>",
  "pdp audit -o my\t": "<audit><-o><my policy.json>",
  "pdp audit x my\t": "<audit><x><my policy.json>",
  "pdp serve --resi\t": "<serve><--resi>",
  "pdp bundle-\t": "<bundle->",
};

test.each([
  ["bash", "evaluated", "bash --norc -i", 'eval "$(cat ~/script/_pdp)"'],
  ["zsh", "evaluated", "zsh -f -i", 'autoload compinit; compinit -uD; eval "$(cat ~/script/_pdp)"'],
  ["zsh", "found through fpath", "zsh -f -i", "fpath=(~/script $fpath); autoload compinit; compinit -uD"],
])("%s completes commands, options, choices and files when the script is %s", (shell, _, start, setUp) => {
  const { home, cwd } = scratch();
  const listed = pdp(["--help"], { cwd, home }).stdout.matchAll(/^ {2}([a-z]+) /gm);
  const commands = [...listed].flatMap(([, name]) => (name === "pdp" || name === "help" ? [] : name));
  const expected = {
    ...COMPLETIONS,
    ...Object.fromEntries(commands.map((name) => [`pdp ${name} --hel\t`, `<${name}><--help>`])),
  };
  mkdirSync(join(home, "script"));
  writeFileSync(join(home, "script/_pdp"), pdp(["completion", shell], { cwd, home }).stdout);
  writeFileSync(join(cwd, "my policy.json"), "");
  const { stdout } = spawnSync("zsh", ["-fc", TYPIST, "typist", start, setUp, ...Object.keys(expected)], {
    cwd,
    env: { HOME: home, PATH: process.env.PATH, TERM: "vt100" },
    encoding: "utf8",
    timeout: 100_000,
  });
  expect(commands).toContain("completion");
  expect([...stdout.matchAll(/((?:<[^<>]*>)+)END0/g)].map(([, words]) => words)).toEqual(Object.values(expected));
});
