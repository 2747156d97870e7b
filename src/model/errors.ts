import type { Source } from "./policy";

export const formatSource = ({ file, line, column }: Source): string => `${file}:${line}:${column}`;

/** Bad input: its message names the cause and is all the user is shown. */
export class PdpError extends Error {
  override readonly name = "PdpError";
  readonly source: Source | undefined;

  constructor(message: string, source?: Source) {
    super(source ? `${formatSource(source)}: ${message}` : message);
    this.source = source;
  }
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
