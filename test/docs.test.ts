import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { BIN, HOME, hasBubblewrap, layOut, scratch, withPrivateEtc } from "./support";

const TOP = join(__dirname, "..");
const PAGES = ["README.md", ...readdirSync(join(TOP, "docs")).map((name) => `docs/${name}`)];

const blocksOf = (text) =>
  [...text.matchAll(/^```(\w+)(?: title="([^"\n]+)")?\n(.*?)^```$/gms)].map(([, language, title, body]) => ({
    language,
    title,
    body,
  }));
const matcherFor = (shown) =>
  new RegExp(
    `^${shown
      .trimEnd()
      .replace(/[^\w\s…]/g, "\\$&")
      .replaceAll("…", ".*?")}$`,
    "s",
  );

/** With `isAdministrator`, its commands see the home's `etc` folder as `/etc`. */
function sampleMachine(isAdministrator) {
  const { home, cwd } = scratch();
  layOut(home);
  writeFileSync(join(cwd, "package.json"), "{}");
  for (const folder of ["bin", "etc", "node_modules"]) mkdirSync(join(home, folder));
  symlinkSync(BIN, join(home, "bin/pdp"));
  symlinkSync(TOP, join(home, "node_modules/pdp"));
  const env = { HOME: home, PATH: `${home}/bin:${dirname(process.execPath)}:/usr/bin:/bin` };
  const run = (command) => {
    const argv = ["bash", "-c", `exec 2>&1\n${command.replaceAll(HOME, home)}`];
    const [program, ...words] = isAdministrator ? withPrivateEtc(join(home, "etc"), argv) : argv;
    return spawnSync(program, words, { cwd, env, input: "", encoding: "utf8" }).stdout.replaceAll(home, HOME);
  };
  return { home, cwd, run };
}

describe.each(PAGES)("%s", (page) => {
  const text = readFileSync(join(TOP, page), "utf8");
  const blocks = blocksOf(text);

  test("links only to files that exist", () => {
    const targets = [...text.matchAll(/\]\((?!https?:)([^)#]+)/g)].map(([, target]) => target);
    expect(targets.filter((target) => !existsSync(join(TOP, dirname(page), target)))).toEqual([]);
  });

  // A block with a title is saved as that file, and each `$` line of a console block is run.
  const isAdministrator = blocks.some(({ title }) => title?.startsWith("/etc/"));
  const canRun = blocks.some(({ language }) => language === "console") && (hasBubblewrap || !isAdministrator);
  test.runIf(canRun)("prints what its examples show", () => {
    const { home, cwd, run } = sampleMachine(isAdministrator);
    for (const { language, title, body } of blocks) {
      if (title) {
        const file = join(title.startsWith("/") ? home : cwd, title);
        mkdirSync(dirname(file), { recursive: true });
        writeFileSync(file, body.replaceAll(HOME, home));
      }
      for (const example of language === "console" ? body.split(/^\$ /m).slice(1) : []) {
        const [command, ...shown] = example.split("\n");
        expect(run(command).trimEnd(), command).toMatch(matcherFor(shown.join("\n")));
      }
    }
  });
});
