import { forEachChild, type HereDoc, type HereDocBody, type ParsedScript, parse, type SyntaxNode } from "unbash";
import { LIMITS, LimitExceeded } from "../../../model/limits";
import type { Span } from "../../../model/value";
import type { World } from "../../../model/world";

export interface ParsedCode {
  readonly script: ParsedScript;
  /** The first thing that bash would refuse, or that the parser may have misread. */
  readonly problem: string | undefined;
  /** The text that the nodes' positions index. */
  readonly source: string;
  /**
   * For the code of a script file: its path, and what adds the file and line of a position to the steps that lead
   * there.
   */
  readonly file?: { readonly name: string; locate(via: readonly string[], offset: number): string[] };
  bodyOf(heredoc: HereDoc): string;
  spanOf(node: { readonly pos: number; readonly end: number }): Span;
}

/** Shorter code parses quickly whatever it holds. */
const SHORT_CODE = 2048;
const QUOTED_HEREDOC = /<<(-?)[ \t]*(?:'([^'\n]+)'|"([^"\\\n]+)"|\\([\w.-]+)(?![^\s;&|<>()]))/g;
const HOLDS_CODE = /[$`(]/;
const QUOTED_TEXT = /^(?:'[^']*'|"[^"$`]*")$/;
const NESTING_NODES = new Set(
  "Script Subshell BraceGroup If For ArithmeticFor Select While Case ParameterExpansion ArithmeticExpansion".split(" "),
);

interface RemovedBody {
  /** Where the body was, in the shortened code. */
  readonly at: number;
  /** The length of this body and those before it. */
  readonly takenSoFar: number;
  readonly text: string;
}

/** Where the line that ends a heredoc starts. */
function endOfBody(code: string, start: number, delimiter: string, stripsTabs: boolean): number {
  for (let line = start; line < code.length; ) {
    let text = line;
    while (stripsTabs && code[text] === "\t") text++;
    const after = code[text + delimiter.length];
    if (code.startsWith(delimiter, text) && (after === undefined || after === "\n" || after === ")")) return line;
    line = code.indexOf("\n", line) + 1 || code.length;
  }
  return code.length;
}

/** Takes out what look like the bodies of quoted heredocs. The parse must then confirm that they were. */
function withoutHeredocBodies(code: string): { shortened: string; bodies: RemovedBody[] } {
  const bodies: RemovedBody[] = [];
  let shortened = "";
  let taken = 0;
  const opener = new RegExp(QUOTED_HEREDOC);
  for (let found = opener.exec(code); found && shortened.length <= LIMITS.codeLength; found = opener.exec(code)) {
    const start = code.indexOf("\n", opener.lastIndex) + 1;
    if (start === 0) break;
    const end = endOfBody(code, start, found[2] ?? found[3] ?? found[4] ?? "", found[1] === "-");
    shortened += code.slice(taken, start);
    bodies.push({ at: shortened.length, text: code.slice(start, end), takenSoFar: end - shortened.length });
    taken = opener.lastIndex = end;
  }
  return { shortened: shortened + code.slice(taken), bodies };
}

interface Findings {
  problem: string | undefined;
  readonly quotedHeredocs: HereDoc[];
  readonly source: string;
  /** How many scripts the walk is inside, and whether the innermost has had a heredoc. */
  scripts: number;
  isPastHeredoc: boolean;
}

/** The parser reports no error for an expansion that is left open in a heredoc. */
function hasUnclosedExpansion({ text, parts }: HereDocBody): boolean {
  const opens = (literal: string): boolean => /\$[({]|`/.test(literal.replace(/\\./gs, ""));
  const isCut = (expansion: string): boolean => /^(?:\$\{.*[^}]|\$\(.*[^)]|`.*[^`])$/s.test(expansion);
  return parts ? parts.some((part) => (part.type === "Literal" ? opens(part.text) : isCut(part.text))) : opens(text);
}

/** Visits every node, since the parser works lazily and keeps each script's errors to itself. */
function checkNode(node: SyntaxNode, depth: number, found: Findings): void {
  if (depth > LIMITS.nesting + 1) throw new LimitExceeded(`nests more than ${LIMITS.nesting} deep`);
  const { type } = node;
  // Only an expansion can hold code.
  if (type === "Word" && (!HOLDS_CODE.test(node.text) || QUOTED_TEXT.test(node.text))) return;
  const wasPastHeredoc = found.isPastHeredoc;
  if (type === "Script") {
    found.problem ??= node.errors?.[0]?.message;
    found.scripts++;
    found.isPastHeredoc = false;
  } else if (type === "HereDocBody") {
    if (hasUnclosedExpansion(node)) found.problem ??= "an expansion in a heredoc is not closed";
  } else if (type === "Subshell" && found.source.startsWith("((", node.pos)) {
    // Bash first tries this as arithmetic, and on the second reading runs a heredoc's lines as commands.
    if (found.source.slice(node.pos, node.end).includes("<<")) found.problem ??= "a heredoc follows `((`";
  } else if (type === "Statement" && wasPastHeredoc && found.scripts > 1) {
    // Bash 5.2 drops this `;`, and so makes two commands one.
    if (/;\s*$/.test(found.source.slice(Math.max(0, node.pos - 80), node.pos)))
      found.problem ??= "`;` follows a heredoc in a substitution";
  }

  const next = depth + (NESTING_NODES.has(type) ? 1 : 0);
  if (type === "HereDoc" && node.delimiter?.quoted) found.quotedHeredocs.push(node);
  else forEachChild(node, (child) => checkNode(child, next, found));

  if (type === "HereDoc") found.isPastHeredoc = true;
  else if (type === "Script") {
    found.scripts--;
    found.isPastHeredoc = wasPastHeredoc;
  }
}

function parseWhole(code: string, world: World): { script: ParsedScript; found: Findings } {
  if (code.length > SHORT_CODE) refuseUnclosedSubstitutions(code);
  const work = (): { script: ParsedScript; found: Findings } => {
    const script = parse(code);
    const found: Findings = {
      problem: undefined,
      quotedHeredocs: [],
      source: code,
      scripts: 0,
      isPastHeredoc: false,
    };
    checkNode(script, 0, found);
    return { script, found };
  };
  try {
    return code.length > SHORT_CODE && world.timed ? world.timed(LIMITS.parseMilliseconds, work) : work();
  } catch (error) {
    throw error instanceof LimitExceeded ? error : new LimitExceeded("is too tangled to parse");
  }
}

/** The parser slows down badly on many unclosed substitutions, so these are refused unread. */
function refuseUnclosedSubstitutions(code: string): void {
  let open = 0;
  for (const [token] of code.matchAll(/\$[({[]|[<>]\(|[)}\]]/g)) {
    open = Math.max(0, open + (token.length === 2 ? 1 : -1));
    if (open > 16 * LIMITS.nesting) throw new LimitExceeded(`nests more than ${LIMITS.nesting} deep`);
  }
}

/** Code over the limit passes if the excess is all in quoted heredocs. */
function parseLong(code: string, world: World): ParsedCode {
  const tooLong = (): Error => new LimitExceeded(`has more than ${LIMITS.codeLength / 1024} KiB of shell code`);
  const { shortened, bodies } = withoutHeredocBodies(code);
  if (shortened.length > LIMITS.codeLength) throw tooLong();
  const { script, found } = parseWhole(shortened, world);
  const heredocs = new Map(found.quotedHeredocs.map((heredoc) => [heredoc.body.pos, heredoc]));
  const texts = new Map<HereDoc, string>();
  for (const { at, text } of bodies) {
    const heredoc = heredocs.get(at);
    if (heredoc?.body.text !== "") throw tooLong();
    texts.set(heredoc, text);
  }
  const original = (offset: number): number => offset + (bodies.findLast(({ at }) => at <= offset)?.takenSoFar ?? 0);
  return {
    script,
    problem: found.problem,
    source: shortened,
    bodyOf: (heredoc) => texts.get(heredoc) ?? heredoc.body.text,
    spanOf: ({ pos, end }) => ({ start: original(pos), end: original(end) }),
  };
}

/** Parses shell code within the limits. Broken code still gives the tree of what was understood. */
export function parseCode(code: string, world: World): ParsedCode {
  if (code.includes("\0")) throw new LimitExceeded("holds a NUL byte");
  if (code.length > LIMITS.codeLength) return parseLong(code, world);
  const { script, found } = parseWhole(code, world);
  return {
    script,
    problem: found.problem,
    source: code,
    bodyOf: (heredoc) => heredoc.body.text,
    spanOf: ({ pos, end }) => ({ start: pos, end }),
  };
}
