// Narrows the files that pass `Where-Object`, for the plain tests of a name with which scripts pick their files.
import { ANY } from "../../../model/value";
import { Pattern } from "../../bash/syntax/pattern";
import { type Item, leavesOf } from "../data";
import { soleNameGap } from "../evaluate/text";
import { anyElement, type Stream, several, someOf } from "../stream";
import type { Expression, Statement } from "../syntax/tree";
import type { Invocation } from "./invocation";
import { baseName, extensionOf } from "./path-text";
import { asShellPattern } from "./wildcards";

/** Whether a file with this path passes; undefined when that is not known. */
type Test = (path: string) => boolean | undefined;

const UNKNOWN: Test = () => undefined;
const PARTS: ReadonlyMap<string, (path: string) => string> = new Map([
  ["name", baseName],
  ["extension", extensionOf],
  ["", (path) => path],
]);
/** Plain texts with `|` between them, each with perhaps an anchor. No such pattern takes long to run. */
const PLAIN_ALTERNATIVES = /^(?:[\w |^$-]|\\[.-]|\((?:[\w|-]|\\\.)+\)){1,200}$/;

function literalsIn(node: Expression | undefined): string[] | undefined {
  if (node?.kind === "text") return node.text.includes(ANY) ? undefined : [node.text];
  if (node?.kind === "group") return literalsIn(expressionIn([node.statement]));
  if (node?.kind === "statements") return literalsIn(expressionIn(node.statements));
  const texts =
    node?.kind === "list" ? node.elements.map((element) => (element.kind === "text" ? element.text : ANY)) : [ANY];
  return texts.some((text) => text.includes(ANY)) ? undefined : texts;
}

function expressionIn([statement, other]: readonly Statement[]): Expression | undefined {
  const [stage, next] = statement?.kind === "pipeline" && !other ? statement.stages : [];
  return stage?.kind === "expression" && !next && stage.redirections.length === 0 ? stage.value : undefined;
}

function comparison(property: string, operator: string, wanted: readonly string[] | undefined): Test {
  const part = PARTS.get(property.toLowerCase());
  const [, negation, kind] = /^(not|n(?=e$))?(eq?|in|like|match)$/.exec(operator.toLowerCase()) ?? [];
  const [first = "", second] = wanted ?? [];
  if (!part || !kind || !wanted || (second !== undefined && kind !== "in")) return UNKNOWN;
  if (kind === "match" && (!PLAIN_ALTERNATIVES.test(first) || first.split("(").length > 3)) return UNKNOWN;
  const holds = (text: string): boolean => {
    if (kind === "like") return new Pattern(asShellPattern(first), { ignoreCase: true }).matches(text);
    return kind === "match"
      ? new RegExp(first, "i").test(text)
      : wanted.some((each) => each.toLowerCase() === text.toLowerCase());
  };
  return (path) => holds(part(path)) !== (negation !== undefined);
}

function testOf(node: Expression | undefined): Test {
  if (node?.kind === "group") return testOf(expressionIn([node.statement]));
  if (node?.kind !== "binary") return UNKNOWN;
  const { operator, left, right } = node;
  if (operator === "and" || operator === "or") {
    const sides = [testOf(left), testOf(right)];
    const decisive = operator === "or";
    return (path) => {
      const results = sides.map((side) => side(path));
      return results.includes(decisive) ? decisive : results.includes(undefined) ? undefined : !decisive;
    };
  }
  if (left.kind === "variable" && left.name === "_") return comparison("", operator, literalsIn(right));
  const isOwn = left.kind === "member" && !left.args && left.target.kind === "variable" && left.target.name === "_";
  return isOwn && left.name.kind === "text" ? comparison(left.name.text, operator, literalsIn(right)) : UNKNOWN;
}

/** The test in `{ $_.Name -like '*.ts' }`, or in `Name -like *.ts`. */
function testIn({ call }: Invocation): Test {
  const nodes = call.args.map(({ node }) => node);
  const [first, operator, wanted] = nodes;
  if (first?.kind !== "value") return UNKNOWN;
  if (first.value.kind === "block" && nodes.length === 1) {
    const { each, first: before, body, source, start, end } = first.value;
    const mayAssign = source.slice(start, end).includes("=");
    return mayAssign || each.length + before.length > 0 ? UNKNOWN : testOf(expressionIn(body));
  }
  const isComparison =
    nodes.length === 3 && first.value.kind === "text" && operator?.kind === "parameter" && wanted?.kind === "value";
  return isComparison ? comparison(first.value.text, operator.name, literalsIn(wanted.value)) : UNKNOWN;
}

export function whereObject(call: Invocation): Stream {
  const { shell, input } = call;
  const given = call.call.input ? [] : call.binding.args.flatMap(({ value }) => leavesOf(value?.items ?? []));
  if (given.length > 0) return several(...given);
  const test = testIn(call);
  if (test === UNKNOWN || input.elements.length === 0) return someOf(input);
  const key = call.call.args.map(({ written }) => written).join(" ");
  const testsParts = call.call.args.length > 1 || key.includes("$_.");
  const narrowed = (item: Item): Item => {
    // A text has no name or extension, and a file's whole path is spelled differently on Windows.
    const isTested = item.kind === "text" ? !testsParts : item.kind === "file" && !/\$_\s/.test(key);
    if (!isTested || !("text" in item)) return item;
    const gap = item.text.length === 1 ? soleNameGap(item.text) : undefined;
    return gap
      ? {
          kind: item.kind,
          text: shell.runtime.rewriteNames(gap, `where ${key} ${gap}`, (path) => (test(path) === false ? [] : [path])),
        }
      : item;
  };
  return several(...anyElement(input).map(narrowed));
}
