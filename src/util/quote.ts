export const singleQuoted = (text: string): string => `'${text.replaceAll("'", "'\\''")}'`;

/** One word that bash reads back as exactly `text`, also at an interactive prompt. */
export const quoteWord = (text: string): string => (/^[\w@%+:,./-]+$/.test(text) ? text : singleQuoted(text));
