import { readFileSync } from "node:fs";
import { join } from "node:path";

/** A host's recorded payloads, moved to `home`. */
export const payloadsOf = (host, home = "/home/dev") =>
  readFileSync(join(__dirname, `../../fixtures/payloads/${host}.jsonl`), "utf8")
    .replaceAll("/home/dev", home)
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
