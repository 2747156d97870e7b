/** A comment, up to where a command in it could start or end. */
const COMMENT_WORDS = /(?<=\s)#[^\n;&|()<>`$]*(?=[;)])/g;
const HEREDOC_DELIMITER = /<<-?[ \t]*['"\\]?(\w+)/g;

/**
 * The code as it was probably meant, where a comment or a heredoc swallows what closes a construct, as in
 * `if a; then b # note; fi` or a last line of `END; }`.
 */
export function withTerminatorsRestored(code: string): string {
  const delimiters = new Set([...code.matchAll(HEREDOC_DELIMITER)].map(([, delimiter]) => delimiter));
  return code
    .replace(COMMENT_WORDS, "")
    .replace(/^(\t*)(\w+)(?:;(?!;)|(?= *[;)]))/gm, (line, tabs, word) =>
      delimiters.has(word) ? `${tabs}${word}\n` : line,
    );
}
