import { printable } from "../../util/printable";

/** HTML or XML that is safe to write as it is. Only `markup` and `trusted` make it. */
export class Markup {
  constructor(readonly text: string) {}
}

type Part = Markup | string | number | undefined | false | readonly Part[];

const ENTITIES: Readonly<Record<string, string>> = {
  "&": "&amp;",
  "<": "&lt;",
  ">": "&gt;",
  '"': "&quot;",
  "'": "&#39;",
};
/** What XML forbids besides control characters. In Unicode mode, the range matches only lone surrogates. */
const NOT_CHARACTERS = /[\ud800-\udfff\ufffe\uffff]/gu;

function written(part: Part): string {
  if (part instanceof Markup) return part.text;
  if (part === undefined || part === false) return "";
  if (typeof part === "object") return part.map(written).join("");
  return printable(String(part))
    .replace(NOT_CHARACTERS, "\ufffd")
    .replace(/[&<>"']/g, (found) => ENTITIES[found] ?? found);
}

/** A template whose values are escaped, so that text stays text in elements and in quoted attributes. */
export const markup = (literals: TemplateStringsArray, ...parts: Part[]): Markup =>
  new Markup(literals.map((literal, index) => literal + written(parts[index])).join(""));

export const trusted = (text: string): Markup => new Markup(text);

/** Escaped text that keeps its line breaks. */
export const lines = (text: string): Markup => trusted(text.split("\n").map(written).join("\n"));
