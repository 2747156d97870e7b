/** Shell syntax in a bash pattern. Rules see one command at a time, without it. */
export interface ShellOperator {
  readonly kind: "chain" | "redirection";
  readonly text: string;
  readonly before: string;
  readonly after: string;
}

const QUOTED_OR_OPERATOR =
  /'[^']*'|"[^"]*"|\\.|(?<redirection>(?:(?<= )\d|&)?>[>&|]?|(?<= )<+)|(?<chain>&&|\|[|&]?|;|(?<= )&(?= |$))/g;

/** The operators outside quotes, from left to right. */
export function operatorsIn(pattern: string): ShellOperator[] {
  return [...pattern.matchAll(QUOTED_OR_OPERATOR)].flatMap(({ 0: text, index, groups }): ShellOperator[] => {
    const before = pattern.slice(0, index);
    const endsExec = text === ";" && /-(?:exec|ok)/.test(before);
    const isArrow = text === ">" && /[-=]$/.test(before);
    if (endsExec || isArrow || !(groups?.chain ?? groups?.redirection)) return [];
    const after = pattern.slice(index + text.length).trim();
    return [{ kind: groups?.chain ? "chain" : "redirection", text, before: before.trim(), after }];
  });
}

/** The words before the first wildcard. A word that runs into one, as in `ls*`, counts. */
export const fixedWords = (pattern: string): string[] => (pattern.split(/[*?]/, 1)[0] ?? "").split(" ").filter(Boolean);

/** Patterns that read as a command line once their wildcards are filled in. */
export const PLAIN_WORDS = /^[\w *?./:=@~+,-]+$/;

/** One text that the pattern matches. */
export const sampleOf = (pattern: string): string => pattern.replace(/ \*+$/, "").replace(/\*+|\?/g, "x");
