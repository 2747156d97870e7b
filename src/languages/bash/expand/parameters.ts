import type {
  ParameterDefaultOperation,
  ParameterExpansionPart,
  ParameterSliceOperation,
  SimpleExpansionPart,
} from "unbash";
import { ANY, DIGITS, hasGap } from "../../../model/value";
import { textOf } from "../state";
import { arithmetic } from "./arithmetic";
import type { Evaluation, Reference } from "./evaluation";
import { joined, type OperandExpander, type Piece } from "./fields";
import { rewriterFor } from "./rewrite";
import { assign, elementOf, keyOf, parseReference, resolveNameref, variableNamed } from "./variables";

interface Member {
  readonly text: string;
  readonly key?: string;
  /** It stands for any number of members. */
  readonly splits?: boolean;
}

/** What a parameter holds: nothing when unset, one member, or with `list` those of `$@` or `${name[*]}`. */
interface ParameterValue {
  readonly members: readonly Member[];
  readonly list?: "@" | "*";
  /** It may also be unset. */
  readonly mayBeUnset?: boolean;
}

const one = (text: string | undefined): ParameterValue => ({ members: text === undefined ? [] : [{ text }] });
const unknownList = (list: ParameterValue["list"]): ParameterValue => ({
  members: [{ text: ANY, splits: list !== undefined }],
  list,
  mayBeUnset: true,
});

function positional(run: Evaluation, name: string): ParameterValue {
  const { parameters } = run.state;
  if (/^[\d@*]/.test(name)) run.noteRead(name);
  const isOpen = parameters.some(({ splits }) => splits);
  if (name === "@" || name === "*") return { members: parameters.slice(1), list: name, mayBeUnset: isOpen };
  if (name === "#") return one(isOpen ? DIGITS : String(parameters.length - 1));
  if (!/^\d+$/.test(name)) return one(name === "-" ? ANY : DIGITS);
  const open = parameters.findIndex(({ splits }) => splits);
  if (open < 0 || Number(name) < open) return one(parameters[Number(name)]?.text);
  const texts = parameters.slice(open).map(({ text, splits }) => (splits && text.includes(ANY) ? ANY : text));
  return { ...one(run.oneOf(texts)), mayBeUnset: true };
}

function parameterValue(run: Evaluation, reference: Reference): ParameterValue {
  if (!/^[A-Za-z_]/.test(reference.name)) return positional(run, reference.name);
  const target = resolveNameref(run, reference);
  if (!target) return unknownList(undefined);
  run.noteRead(target.name);
  const variable = variableNamed(run, target.name);
  const { elements, rest } = variable;
  if (target.subscript !== "@" && target.subscript !== "*") {
    const key = keyOf(run, variable, target.subscript);
    const mayBeUnset = hasGap(key) || (rest !== undefined && !elements.some(([other]) => other === key));
    return { ...one(elementOf(run, variable, key)), mayBeUnset };
  }
  const members: Member[] = elements.map(([key, text]) => ({ key, text }));
  if (rest !== undefined) members.push({ key: ANY, text: rest, splits: true });
  // Bash keeps an associative array in an order of its own, so the expansion is replayed with each member first.
  const rotations = variable.flags.includes("A")
    ? members.map((_, index) => [...members.slice(index), ...members.slice(0, index)])
    : [];
  const ordered = rotations.length > 1 ? run.choose(rotations) : members;
  return ordered
    ? { members: ordered, list: target.subscript, mayBeUnset: rest !== undefined }
    : unknownList(target.subscript);
}

/** `${!name}`, `${!name[@]}` and `${!prefix*}`. */
function indirect(run: Evaluation, reference: Reference): { target?: Reference; value: ParameterValue } {
  const direct = parameterValue(run, reference);
  if (direct.list && reference.subscript) {
    return { value: { ...direct, members: direct.members.map((member) => ({ ...member, text: member.key ?? ANY })) } };
  }
  const variable = run.state.variables.get(reference.name);
  if (variable?.flags.includes("n")) return { value: one(variable.elements[0]?.[1] ?? variable.rest) };
  const name = direct.members.map(({ text }) => text).join(" ");
  const target = /^(?:\d+|[-@*#?$!])$/.test(name) ? { name } : parseReference(name);
  if (target) return { target, value: parameterValue(run, target) };
  if (hasGap(name) && run.shell.hasComputedText) run.shell.unresolved("uses a variable whose name is computed");
  if (hasGap(name)) run.noteTaint([name]);
  else run.mayFail("abandon");
  return { value: one(hasGap(name) ? run.shell.noteComputed(ANY) : undefined) };
}

function piecesFor(run: Evaluation, { members, list }: ParameterValue, quoted: boolean): Piece[] {
  const separator = list ? (textOf(run.state, "IFS") ?? " ").slice(0, 1) : " ";
  // What joins the members of `@` in an assignment depends on the operator and on the version of bash.
  const joiner = list === "@" && separator !== " " ? ANY : separator;
  if (!list || (list === "*" && quoted)) {
    return [{ kind: quoted ? "quoted" : "expanded", text: members.map(({ text }) => text).join(joiner) }];
  }
  // Unquoted, empty members may count as fields when the separator is not a blank.
  if (
    !quoted &&
    /\S/.test(separator) &&
    members.length > 1 &&
    members.some(({ text }) => text === "" || text.includes(separator))
  ) {
    return [{ kind: "expanded", text: ANY }];
  }
  return members.flatMap(({ text, splits }, index): Piece[] => {
    const piece: Piece = { kind: !quoted ? "expanded" : splits ? "several" : "quoted", text };
    return index === 0 ? [piece] : [{ kind: "boundary", text: joiner }, piece];
  });
}

function withDefault(
  run: Evaluation,
  value: ParameterValue,
  target: Reference | undefined,
  operation: ParameterDefaultOperation,
  quoted: boolean,
  expandOperand: OperandExpander,
): Piece[] {
  const { operator, operand } = operation;
  const text = value.members.map((member) => member.text).join(" ");
  const emptyCounts = operator.startsWith(":");
  const isMissing = value.members.length === 0 || (emptyCounts && text === "");
  const mayBeMissing = value.mayBeUnset || (emptyCounts ? /^[\ufdd0-\ufdef]+$/.test(text) : text === ANY);
  const missing = run.choose(isMissing ? [true] : mayBeMissing ? [false, true] : [false]);
  if (missing === operator.endsWith("+")) {
    // Like `"$@"` itself, an empty list leaves no word behind.
    const vanishes =
      missing && value.list === "@" && (value.members.length === 0 || (value.mayBeUnset && run.choose([true, false])));
    return vanishes ? [] : piecesFor(run, missing ? one("") : value, quoted);
  }

  // Bash drops the inner quotes first, so `"${a:-"$"(b)}"` runs b, and `"${a:-"$b"c}"` is `$bc`.
  if (quoted && /\$"(?!$)|\$[A-Za-z_]\w*"+\w/.test(operand.text))
    run.shell.unresolved("may find an expansion once these quotes are dropped", operand.text);
  const pieces = expandOperand(operand, quoted ? "quoted" : "word");
  // Which backslashes stay in an operand, and whether its `:~` expands, depends on where it stands.
  if ((quoted ? /\\[^$`\\]/ : /:~/).test(operand.text) && run.choose([false, true]) !== false)
    pieces.splice(0, pieces.length, { kind: "quoted", text: ANY });
  if (operator.endsWith("=") && !/^[A-Za-z_]/.test(target?.name ?? "")) run.mayFail("abandon");
  if (operator.endsWith("=") && target) assign(run, target, missing ? joined(pieces) : ANY);
  if (missing === undefined) return piecesFor(run, unknownList(value.list), quoted);
  if (operator.endsWith("?")) {
    run.mayFail("exit");
    return piecesFor(run, value, quoted);
  }
  if (operator.endsWith("=")) return piecesFor(run, target ? parameterValue(run, target) : one(joined(pieces)), quoted);
  if (quoted && pieces.length === 0) return piecesFor(run, one(""), quoted);
  return pieces.map((piece) => (piece.kind === "typed" ? { ...piece, kind: "expanded" } : piece));
}

function sliced(
  run: Evaluation,
  value: ParameterValue,
  operation: ParameterSliceOperation,
  isPositional: boolean,
): ParameterValue {
  const amount = (source: string): number => Number(arithmetic(run, run.expandSource(source)));
  const offset = amount(operation.offset.text);
  const length = operation.length ? amount(operation.length.text) : Number.POSITIVE_INFINITY;
  const text = value.members[0]?.text ?? "";
  if (length < 0 || (Number.isNaN(length) && operation.length?.text.includes("-"))) run.mayFail("abandon");
  if (Number.isNaN(offset + length) || (value.list ? value.mayBeUnset : hasGap(text))) {
    return text === DIGITS && !value.list ? value : unknownList(value.list);
  }
  if (!value.list) {
    const characters = [...text];
    const start = offset < 0 ? characters.length + offset : offset;
    return one(start < 0 ? "" : characters.slice(start, length < 0 ? length : start + length).join(""));
  }
  const members = isPositional
    ? run.state.parameters.map(({ text }, index) => ({ text, key: String(index) }))
    : value.members;
  if (members.some(({ key }) => !/^\d+$/.test(key ?? ""))) return unknownList(value.list);
  const start = offset < 0 ? Number(members.at(-1)?.key ?? -1) + 1 + offset : offset;
  return {
    list: value.list,
    members: start < 0 ? [] : members.filter(({ key }) => Number(key) >= start).slice(0, length),
  };
}

function lengthOf({ members, list, mayBeUnset }: ParameterValue): string {
  const text = members[0]?.text ?? "";
  if (list) return mayBeUnset ? DIGITS : String(members.length);
  // Outside ASCII, the locale decides whether characters or bytes are counted.
  return /[^\0-\x7f]/.test(text) ? DIGITS : String(text.length);
}

/** Brace expansion takes inner quotes for the end of the outer ones. */
const BRACES_IN_INNER_QUOTES = /"[^"]{0,200}(?<!\$)\{[^}]{0,200}(?:,|\.\.)/;

export function expandParameter(
  run: Evaluation,
  part: SimpleExpansionPart | ParameterExpansionPart,
  quoted: boolean,
  expandOperand: OperandExpander,
): Piece[] {
  const pieces = piecesOfParameter(run, part, quoted, expandOperand);
  return quoted && BRACES_IN_INNER_QUOTES.test(part.text)
    ? [{ kind: "several", text: run.shell.noteComputed(ANY) }]
    : pieces;
}

function piecesOfParameter(
  run: Evaluation,
  part: SimpleExpansionPart | ParameterExpansionPart,
  quoted: boolean,
  expandOperand: OperandExpander,
): Piece[] {
  if (part.type === "SimpleExpansion")
    return piecesFor(run, parameterValue(run, { name: part.text.slice(1).replaceAll("\\\n", "") }), quoted);
  const { parameter, prefix, index, operation } = part;
  if (operation?.type === "Names") return piecesFor(run, unknownList(operation.operator), quoted);
  if (operation?.type === "Unknown" || !/^(?:\w+|[-@*#?$!])$/.test(parameter)) {
    run.shell.unresolved("meets an expansion that pdp does not know", part.text);
    run.expandSource(part.text.slice(2, -1));
    return piecesFor(run, one(ANY), quoted);
  }

  if (part.text.includes("`") && part.text.includes("\\"))
    run.shell.unresolved("may read the escapes in these backticks differently", part.text);
  const reference = { name: parameter, subscript: index?.text };
  const lookUp = (): ReturnType<typeof indirect> =>
    prefix === "!" ? indirect(run, reference) : { target: reference, value: parameterValue(run, reference) };
  const hidesValue = prefix === "#" || (operation?.type === "Default" && operation.operator.endsWith("+"));
  const { target, value } = hidesValue ? run.withoutTaint(lookUp) : lookUp();
  if (prefix === "#") return piecesFor(run, one(lengthOf(value)), quoted);
  if (!operation) return piecesFor(run, value, quoted);
  if (operation.type === "Default") {
    const pieces = withDefault(run, value, target, operation, quoted, expandOperand);
    // With an empty IFS, bash 5.2 splits what follows such a list at its blanks.
    return value.list === "@" && textOf(run.state, "IFS") === "" ? piecesFor(run, unknownList("@"), quoted) : pieces;
  }
  if (operation.type === "Slice")
    return piecesFor(run, sliced(run, value, operation, target?.subscript === undefined), quoted);
  // With an empty IFS, bash 5.2 leaks its own marks into the members of a list.
  if (
    operation.type === "Transform"
      ? /[AKk]/.test(operation.operand.text)
      : value.list && textOf(run.state, "IFS") === ""
  )
    return piecesFor(run, unknownList(value.list), quoted);
  const rewrite = rewriterFor(run, operation, expandOperand);
  return piecesFor(
    run,
    { ...value, members: value.members.map((member) => ({ ...member, text: rewrite(member.text) })) },
    quoted,
  );
}
