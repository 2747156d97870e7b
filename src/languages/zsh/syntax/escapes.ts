import { ANY, hasGap } from "../../../model/value";
import { unescaped } from "../../bash/syntax/escapes";

const ESCAPE = /\\(?:[0-7]{1,4}|x[\da-fA-F]{1,2}|u[\da-fA-F]{1,4}|U[\da-fA-F]{1,8}|.)/gs;

/** A run of escaped bytes above ASCII, or else any one escape. */
const BYTES_OR_ESCAPE = new RegExp(`((?:\\\\(?:[23][0-7]{2}|x[89a-fA-F][\\da-fA-F]))+)|${ESCAPE.source}`, "gs");

/** The characters that escaped bytes spell in UTF-8. Unknown when they are not valid, or would look like a gap. */
function characterOf(escapes: string): string {
  const codes = escapes.split("\\").slice(1);
  const bytes = codes.map((code) => (code[0] === "x" ? Number.parseInt(code.slice(1), 16) : Number.parseInt(code, 8)));
  const text = new TextDecoder("utf-8", { ignoreBOM: true }).decode(Uint8Array.from(bytes));
  return text.includes("\ufffd") || hasGap(text) ? ANY : text;
}

/** Backslash escapes as `$'…'` and `print` read them. An escape that means nothing loses its backslash. */
export function printEscapes(text: string): string {
  // These spell control and meta characters, or take digits in ways that are not followed.
  if (/\\(?:[CM]|[xuU](?![\da-fA-F]))/.test(text.replaceAll("\\\\", ""))) return ANY;
  return text.replace(BYTES_OR_ESCAPE, (sequence, bytes?: string) => {
    if (bytes) return characterOf(bytes);
    const decoded = unescaped(sequence, "format");
    return decoded === sequence ? sequence.slice(1) : decoded;
  });
}

/** Backslash escapes as `echo` reads them. An escape that means nothing stays as it is. */
export function echoEscapes(text: string): string {
  if (/\\(?:0x|[xuU](?![\da-fA-F]))/.test(text.replaceAll("\\\\", ""))) return ANY;
  return text.replace(ESCAPE, (sequence) => (sequence === "\\E" ? sequence : unescaped(sequence, "echo")));
}
