import type { Word, WordPart } from "unbash";
import { LIMITS, LimitExceeded } from "../../../model/limits";
import { tooManyWords } from "./glob";

const SEQUENCE = /^(?:([-+]?\d+)\.\.([-+]?\d+)|([a-zA-Z])\.\.([a-zA-Z]))(?:\.\.([-+]?\d+))?$/;

const charactersOf = (text: string): string[] => text.replaceAll("\\\n", "").match(/\\.|./gs) ?? [];

/** Source text in pieces. A piece of one character is unquoted; a quote or an expansion is one opaque piece. */
function atomsOf(parts: readonly WordPart[]): string[] {
  return parts.flatMap((part) => {
    if (part.type === "Literal") return charactersOf(part.text);
    if (part.type !== "BraceExpansion" && part.type !== "Glob" && part.type !== "ExtendedGlob") return part.text;
    if (!part.parts) return charactersOf(part.text);
    const opening = part.type === "ExtendedGlob" ? 2 : 1;
    return [...part.text.slice(0, opening), ...atomsOf(part.parts), part.text.slice(-1)];
  });
}

function sequence(text: string): string[] | undefined {
  const [, from, to, fromLetter, toLetter, increment] = SEQUENCE.exec(text) ?? [];
  const first = fromLetter?.charCodeAt(0) ?? Number(from);
  const last = toLetter?.charCodeAt(0) ?? Number(to);
  if (Number.isNaN(first)) return undefined;
  const step = (Math.abs(Number(increment)) || 1) * (last < first ? -1 : 1);
  const length = Math.floor((last - first) / step) + 1;
  if (!(length <= LIMITS.words)) throw tooManyWords();
  const width = [from, to].some((end) => /^-?0\d/.test(end ?? "")) ? Math.max(from?.length ?? 0, to?.length ?? 0) : 0;
  return Array.from({ length }, (_, index) => {
    const item = first + index * step;
    if (fromLetter) return String.fromCharCode(item).replace("`", "\\`").replace(/^\\$/, "''");
    return item < 0 ? `-${String(-item).padStart(width - 1, "0")}` : String(item).padStart(width, "0");
  });
}

/** The places of the commas and the closing brace that belong to the brace at `open`. As in bash, `{a}b,c}` is one. */
function separators(atoms: readonly string[], open: number): number[] | undefined {
  const places: number[] = [];
  let depth = 0;
  let hasDots = false;
  for (let at = open + 1; at < atoms.length; at++) {
    const atom = atoms[at];
    if (atom === "{") depth++;
    else if (depth > 0) depth -= atom === "}" ? 1 : 0;
    else if (atom === ",") places.push(at);
    else if (atom === "." && atoms[at + 1] === "." && atoms[at + 2] !== "}") hasDots = true;
    else if (atom === "}" && (places.length > 0 || hasDots)) return [...places, at];
  }
  return undefined;
}

function expand(atoms: readonly string[], depth: number, spend: (steps: number) => void): string[] {
  if (depth > LIMITS.nesting) throw new LimitExceeded(`nests more than ${LIMITS.nesting} deep`);
  let texts = [""];
  let done = 0;
  for (let open = atoms.indexOf("{"); open >= 0; open = atoms.indexOf("{", Math.max(done, open + 1))) {
    const places = open === done && atoms[open + 1] === "}" ? undefined : separators(atoms, open);
    const close = places?.at(-1);
    spend(((close ?? atoms.length) - open) / 100);
    if (!places || close === undefined) continue;
    const inner = atoms.slice(open + 1, close);
    const items = inner.includes(",")
      ? places.flatMap((end, index) => expand(atoms.slice((places[index - 1] ?? open) + 1, end), depth + 1, spend))
      : (sequence(inner.join("")) ?? [`{${inner.join("")}}`]);
    if (texts.length * items.length > LIMITS.words) throw tooManyWords();
    spend(texts.length * items.length);
    const before = atoms.slice(done, open).join("");
    texts = texts.flatMap((text) => items.map((item) => text + before + item));
    done = close + 1;
  }
  const after = atoms.slice(done).join("");
  return texts.map((text) => text + after);
}

/** The source texts that a word's braces expand to, or undefined when it has none. */
export function expandBraces(word: Word, spend: (steps: number) => void): string[] | undefined {
  const atoms = word.parts ? atomsOf(word.parts) : charactersOf(word.text);
  const texts = expand(atoms, 0, spend);
  return texts.length === 1 && texts[0] === atoms.join("") ? undefined : texts;
}
