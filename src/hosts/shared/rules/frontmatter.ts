import { isAlias, isMap, isScalar, isSeq, LineCounter, parseDocument } from "yaml";
import { PdpError } from "../../../model/errors";
import type { Source } from "../../../model/policy";
import { type Tree, withoutRepeatedKeys } from "../../../policy/load/tree";

const FRONTMATTER = /^\s*---[ \t]*\r?\n(?:[^\n]*\n)*?(?=---[ \t]*(?:\r?\n|$))/;
/** Agents' own readers take `*: ask` and `*.env: deny`, which in strict YAML are aliases. */
const STARRED_KEY = /^([ \t]*)(\*[^\n"]*?)(?=:(?:\s|$))/gm;
/** They also take a description with a colon in it. */
const DESCRIPTION = /^description:[ \t]+[^\s"'|>].*$/m;

export const hasFrontmatter = (text: string): boolean => /^\s*---[ \t]*\r?\n/.test(text);

export function frontmatterTree(text: string, file: string): Tree {
  const yaml = FRONTMATTER.exec(text)?.[0];
  if (!yaml) throw new PdpError(`${file} has no frontmatter between two "---" lines`);
  const lineCounter = new LineCounter();
  const strict = yaml
    .replace(STARRED_KEY, (_, indent, key) => indent + JSON.stringify(key))
    .replace(DESCRIPTION, "description: any");
  const document = parseDocument(strict, { lineCounter, prettyErrors: false, uniqueKeys: false });
  const sourceAt = (offset = 0): Source => {
    const { line, col } = lineCounter.linePos(offset);
    return { file, line, column: col };
  };
  const [error] = document.errors;
  if (error) throw new PdpError(error.message, sourceAt(error.pos[0]));

  function convert(node: unknown, key: string, source: Source, inAlias: boolean): Tree {
    if (isAlias(node)) {
      if (inAlias) throw new PdpError("an alias inside an aliased value cannot be imported", source);
      return convert(node.resolve(document), key, source, true);
    }
    if (isSeq(node)) {
      return { key, source, kind: "list", children: node.items.map((item) => convert(item, "", source, inAlias)) };
    }
    if (!isMap(node)) return { key, source, kind: "scalar", value: isScalar(node) ? node.value : null, children: [] };
    const pairs = node.items.map(({ key: name, value }) => {
      if (!isScalar(name)) throw new PdpError("a key must be plain text", source);
      return convert(value, name.source ?? String(name.value), sourceAt(name.range?.[0]), inAlias);
    });
    return { key, source, kind: "map", children: withoutRepeatedKeys(pairs) };
  }
  return convert(document.contents, "", sourceAt(), false);
}
