const escapeRegExp = (text: string): string => text.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&");

/** Text outside ASCII has several spellings on macOS, so it always counts as found. */
const anyOf = (patterns: readonly string[]): RegExp => new RegExp([...patterns, "[^\\0-\\x7f]"].join("|"), "i");

/** Finds the paths that may hold one of some texts, in any case, without building a path for each file of a folder. */
export class TextSearch {
  private readonly inPath: RegExp;
  private readonly inName: RegExp;

  constructor(texts: readonly string[]) {
    this.inPath = anyOf(texts.map(escapeRegExp));
    // A text with a slash can reach into a file's name only with its last part, and there only at the start.
    const endings = texts.filter((text) => !text.endsWith("/"));
    this.inName = anyOf(endings.map((text) => escapeRegExp(text).replace(/^.*\//s, "^")));
  }

  /** Whether a text is in one of a folder's spellings, and so in the path of every file in it. */
  isInFolder(spellings: readonly string[]): boolean {
    return this.inPath.test(`${spellings.join("/\n")}/`);
  }

  /** Whether a text may end in a file's name. */
  mayEndIn(name: string): boolean {
    return this.inName.test(name);
  }
}
