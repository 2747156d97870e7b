/**
 * Splits a command line as Windows programs and .NET do. Only double quotes group, and backslashes are special only
 * before one.
 */
export function splitWindowsCommandLine(line: string): string[] {
  const words: string[] = [];
  let word: string | undefined;
  let isQuoted = false;
  let hasJustClosed = false;
  for (const [piece, backslashes = "", quote] of line.matchAll(/(\\+)(")?|[" \t]|[^\\" \t]+/g)) {
    const wasQuoted: boolean = isQuoted;
    if (piece === '"') {
      // Inside quotes, two of them stand for one.
      word = (word ?? "") + (hasJustClosed ? '"' : "");
      isQuoted = !isQuoted;
    } else if (quote) {
      word = (word ?? "") + "\\".repeat(Math.floor(backslashes.length / 2)) + (backslashes.length % 2 ? '"' : "");
      if (backslashes.length % 2 === 0) isQuoted = !isQuoted;
    } else if (isQuoted || (piece !== " " && piece !== "\t")) word = (word ?? "") + piece;
    else if (word !== undefined) {
      words.push(word);
      word = undefined;
    }
    hasJustClosed = wasQuoted && !isQuoted;
  }
  return word === undefined ? words : [...words, word];
}
