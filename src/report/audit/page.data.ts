import { readFileSync } from "node:fs";
import { join } from "node:path";

/** A browser hashes the text with plain line feeds, whatever git checked out. */
const textOf = (file: string): string => readFileSync(join(__dirname, file), "utf8").replaceAll("\r\n", "\n");

export const PAGE_STYLE: string = textOf("page.css");
export const PAGE_SCRIPT: string = textOf("page.js");
