import type { Modifier } from "./tree";

const MODIFIER = /:((?:[fgw]|F[^\s"]\d+[^\s"]|W[^\s"]{3})*[aAcehlPqQrstu&])/y;

/**
 * Reads the modifiers at the start of plain text, such as `:t:r` or `:s/a/b/`. `isOpen` means that the last one is a
 * substitution whose final delimiter is not in the text. Only inside braces or a glob qualifier may `h` and `t` take
 * a count.
 */
export function readModifiers(
  text: string,
  takesCounts: boolean,
): { modifiers: Modifier[]; length: number; isOpen: boolean } {
  const modifiers: Modifier[] = [];
  let at = 0;
  for (;;) {
    MODIFIER.lastIndex = at;
    const name = MODIFIER.exec(text)?.[1];
    if (name === undefined) return { modifiers, length: at, isOpen: false };
    at += 1 + name.length;
    if (!name.endsWith("s")) {
      const count = takesCounts && /[ht]$/.test(name) ? (/^\d*/.exec(text.slice(at, at + 9))?.[0] ?? "") : "";
      modifiers.push({ name: name + count });
      at += count.length;
      continue;
    }
    const delimiter = text.charAt(at);
    const [old = "", replacement, rest] = delimiter ? text.slice(at + 1).split(delimiter, 3) : [];
    modifiers.push({ name, old, replacement });
    if (replacement === undefined || rest === undefined) return { modifiers, length: text.length, isOpen: true };
    at += old.length + replacement.length + 3;
  }
}
