// Control characters, and those that reorder or break a line. The former are written as a negated range because
// `\p{Cc}` would load Unicode tables at every start.
const UNPRINTABLE = /[^ -~\xa0-\uffff]|[\u200e\u200f\u2028-\u202e\u2066-\u2069]/g;
const NAMED: Readonly<Record<string, string>> = { "\n": "\\n", "\r": "\\r", "\t": "\\t" };

/** Users' text on one line, with nothing in it that a terminal would act on. */
export const printable = (text: string): string =>
  text.replace(UNPRINTABLE, (found) => NAMED[found] ?? `\\u${found.charCodeAt(0).toString(16).padStart(4, "0")}`);

export const shorten = (text: string, most: number): string =>
  text.length > most ? `${text.slice(0, most - 1).replace(/[\ud800-\udbff]$/, "")}…` : text;
