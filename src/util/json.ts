export type JsonObject = Readonly<Record<string, unknown>>;

export const isObject = (data: unknown): data is JsonObject =>
  typeof data === "object" && data !== null && !Array.isArray(data);

export const asObject = (data: unknown): JsonObject => (isObject(data) ? data : {});
export const asString = (data: unknown): string | undefined => (typeof data === "string" ? data : undefined);

/** One string or the strings of a list. */
export const asStrings = (data: unknown): string[] =>
  (Array.isArray(data) ? data : [data]).filter((item): item is string => typeof item === "string");
