/** `2,000`. Not `toLocaleString`, which is slow to start and depends on the machine. */
export const number = (count: number): string => String(count).replace(/\B(?=(?:\d{3})+$)/g, ",");

/** `1 rule`, `2,000 rules` */
export const counted = (count: number, noun: string): string => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

/** `a, b and 3 more` */
export const listFirst = (names: readonly string[], most: number): string =>
  names.slice(0, most).join(", ") + (names.length > most ? ` and ${names.length - most} more` : "");
