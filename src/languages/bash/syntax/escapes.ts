import { ANY, foreign } from "../../../model/value";

const NAMED: Readonly<Record<string, string>> = {
  a: "\x07",
  b: "\b",
  e: "\x1b",
  E: "\x1b",
  f: "\f",
  n: "\n",
  r: "\r",
  t: "\t",
  v: "\v",
  "\\": "\\",
};
const OCTAL = { echo: "0[0-7]{0,3}", argument: "0?[0-7]{1,3}", format: "[0-7]{1,3}" } as const;

/** Backslash escapes, as `echo -e`, printf's `%b` or printf's format read them. */
export function unescaped(text: string, style: keyof typeof OCTAL): string {
  if (!text.includes("\\")) return text;
  const escapes = new RegExp(
    `\\\\(?:(${OCTAL[style]})|x([\\da-fA-F]{1,2})|u([\\da-fA-F]{1,4})|U([\\da-fA-F]{1,8})|(.))`,
    "gs",
  );
  return text.replace(
    escapes,
    (whole, octal?: string, byte?: string, short?: string, long?: string, letter?: string) => {
      if (letter !== undefined)
        return NAMED[letter] ?? (style === "format" && "'\"?".includes(letter) ? letter : whole);
      const code =
        octal === undefined ? Number.parseInt(byte ?? short ?? long ?? "", 16) : Number.parseInt(octal, 8) & 0xff;
      // A byte above ASCII is only part of a character.
      const isWhole = code < 0x80 || (code <= 0x10ffff && (short ?? long) !== undefined);
      return isWhole ? foreign(String.fromCodePoint(code)) : ANY;
    },
  );
}
