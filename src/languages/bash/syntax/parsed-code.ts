import type { HereDoc, ParsedScript } from "unbash";
import type { Span } from "../../../model/value";

export interface ParsedCode {
  readonly script: ParsedScript;
  /** The first thing that bash would refuse, or that the parser may have misread. */
  readonly problem: string | undefined;
  /** The text that the nodes' positions index. */
  readonly source: string;
  bodyOf(heredoc: HereDoc): string;
  spanOf(node: { readonly pos: number; readonly end: number }): Span;
}

const spanOf: ParsedCode["spanOf"] = ({ pos, end }) => ({ start: pos, end });
const bodyOf: ParsedCode["bodyOf"] = (heredoc) => heredoc.body.text;

/** Code from which nothing was set aside. */
export const asParsed = (source: string, script: ParsedScript, problem?: string): ParsedCode => ({
  script,
  problem,
  source,
  bodyOf,
  spanOf,
});
