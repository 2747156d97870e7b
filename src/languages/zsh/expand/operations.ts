import { ANY, hasGap } from "../../../model/value";
import type { Evaluation } from "../../bash/expand/evaluation";
import { LONGEST_TEXT, type Rewrite, remover, rewritingGaps, substituter } from "../../bash/expand/rewrite";
import { type Pattern, unescapePattern } from "../../bash/syntax/pattern";
import type { Operation, Segment } from "../syntax/tree";
import { patternOfField, type SegmentExpander } from "./fields";
import { expandFilename } from "./filenames";
import { modifiersRewriter } from "./modifiers";
import { textPattern } from "./patterns";
import { type Content, partOfUnknown, scalarContent, UNKNOWN_CONTENT } from "./subscripts";

/** Applies a rewriting to each member. One that stands for several words may no longer be any of them. */
export const rewritten = (content: Content, rewrite: Rewrite): Content => ({
  ...content,
  members: content.members.map((member) => ({ ...member, text: rewrite(member.text) })),
});

/** An operand as one word, after its `~` or `=` has been expanded. It is returned as a pattern. */
function operandPattern(run: Evaluation, segments: readonly Segment[], expand: SegmentExpander): string {
  const pattern = expandFilename(run, expand(segments, true).map(patternOfField).join(" "));
  // What unquoted braces do in an operand depends on how deeply it is nested.
  return segments.some((segment) => segment.kind === "unquoted" && segment.text.includes("{")) ? ANY : pattern;
}

function withoutMatches(run: Evaluation, content: Content, pattern: Pattern | undefined, keeps: boolean): Content {
  const members = content.members.flatMap((member) => {
    const { text } = member;
    if (!pattern || hasGap(text) || text.length > LONGEST_TEXT)
      return { text: hasGap(text) ? text : ANY, splits: true };
    run.shell.runtime.spend(text.length / 20);
    return pattern.matches(text) === keeps ? member : [];
  });
  return content.isArray || members.length > 0 ? { ...content, members } : scalarContent("");
}

/** Keeps the prefix or the suffix that the operator would remove. */
function matchKeeper(pattern: Pattern, operator: "#" | "##" | "%" | "%%"): Rewrite {
  const remove = remover(pattern, operator);
  return (text) =>
    operator[0] === "#" ? text.slice(0, text.length - remove(text).length) : text.slice(remove(text).length);
}

function sliced(run: Evaluation, content: Content, offsetSource: string, lengthSource: string | undefined): Content {
  const amount = (source: string): number => Number(run.arithmetic(run.expandSource(source)));
  const offset = amount(offsetSource);
  const length = lengthSource === undefined ? Number.POSITIVE_INFINITY : amount(lengthSource);
  const { members, isArray } = content;
  const text = members[0]?.text ?? "";
  if (!(length >= 0)) run.mayFail("abandon");
  if (Number.isNaN(offset + length) || (isArray ? members.some(({ splits }) => splits) : hasGap(text))) {
    return isArray ? { ...content, ...UNKNOWN_CONTENT } : partOfUnknown(run, text);
  }
  const slice = <Item>(items: readonly Item[]): Item[] => {
    const start = offset < 0 ? Math.max(0, items.length + offset) : offset;
    return items.slice(start, length < 0 ? length : start + length);
  };
  return isArray ? { ...content, members: slice(members) } : scalarContent(slice([...text]).join(""));
}

/** Applies any operation but a default. With `keepsMatches`, as under the flag `M`, what matched is the result. */
export function operate(
  run: Evaluation,
  content: Content,
  operation: Exclude<Operation, { kind: "default" }>,
  expand: SegmentExpander,
  keepsMatches: boolean,
): Content {
  switch (operation.kind) {
    case "invalid":
      run.mayFail("abandon");
      return content;
    case "openSubstitution":
      return rewritten(content, () => ANY);
    case "modifiers":
      return rewritten(content, modifiersRewriter(run, operation.modifiers));
    case "slice":
      return sliced(run, content, operation.offset, operation.length);
    case "remove": {
      const source = operandPattern(run, operation.pattern, expand);
      const pattern = textPattern(run, source);
      if (operation.operator === ":#") return withoutMatches(run, content, pattern, keepsMatches);
      const rewrite = pattern && (keepsMatches ? matchKeeper : remover)(pattern, operation.operator);
      return rewritten(content, rewritingGaps(run, rewrite, source.length));
    }
    case "replace": {
      const { operator } = operation;
      const source = operandPattern(run, operation.pattern, expand);
      const pattern = textPattern(run, source);
      const replacement = unescapePattern(run.conditionally(() => operandPattern(run, operation.replacement, expand)));
      let replace: Rewrite | undefined;
      if (pattern && operator === ":/") replace = (text) => (pattern.matches(text) ? replacement : text);
      // Where a pattern also matches nothing, zsh and bash put the replacement in different places.
      else if (pattern && operator !== ":/" && (/[#%]/.test(operator) || !pattern.matches("") || source === "*"))
        replace = substituter(pattern, operator, () => replacement);
      return rewritten(content, rewritingGaps(run, replace, source.length));
    }
  }
}
