import { ANY } from "../../../model/value";
import { unescaped } from "../../bash/syntax/escapes";

const ESCAPE = /\\(?:[0-7]{1,4}|x[\da-fA-F]{1,2}|u[\da-fA-F]{1,4}|U[\da-fA-F]{1,8}|.)/gs;

/** Backslash escapes as `$'…'` and `print` read them. An escape that means nothing loses its backslash. */
export function printEscapes(text: string): string {
  // These spell control and meta characters, or take digits in ways that are not followed.
  if (/\\(?:[CM]|[xuU](?![\da-fA-F]))/.test(text.replaceAll("\\\\", ""))) return ANY;
  return text.replace(ESCAPE, (sequence) => {
    const decoded = unescaped(sequence, "format");
    return decoded === sequence ? sequence.slice(1) : decoded;
  });
}

/** Backslash escapes as `echo` reads them. An escape that means nothing stays as it is. */
export function echoEscapes(text: string): string {
  if (/\\(?:0x|[xuU](?![\da-fA-F]))/.test(text.replaceAll("\\\\", ""))) return ANY;
  return text.replace(ESCAPE, (sequence) => (sequence === "\\E" ? sequence : unescaped(sequence, "echo")));
}
