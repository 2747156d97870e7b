import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

function noticeOf(folder: string): string {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const files = readdirSync(folder).filter((file) => /^(?:licen[cs]e|copying|notice)/i.test(file));
  if (files.length === 0) throw new Error(`${name} is bundled but has no licence file`);
  const texts = files.map((file) => readFileSync(join(folder, file), "utf8").trim());
  return [`${name} ${version} (${license})`, ...texts].join("\n\n");
}

/** The licence of every package that one of these source files belongs to. */
export function noticesFor(inputs: readonly string[]): string {
  const folders = inputs.flatMap((file) => /^.*modules\/(?:@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []);
  const notices = [...new Set(folders)].map(noticeOf).sort();
  return `${["pdp's bundles include the following packages.", ...notices].join(`\n\n${"-".repeat(80)}\n\n`)}\n`;
}
