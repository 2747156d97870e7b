/** One word that bash reads back as exactly `text`, also at an interactive prompt. */
export const quoteWord = (text: string): string =>
  /^[\w@%+:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
