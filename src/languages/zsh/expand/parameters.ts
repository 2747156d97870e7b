import { LIMITS } from "../../../model/limits";
import { ANY, DIGITS, hasGap } from "../../../model/value";
import type { Evaluation } from "../../bash/expand/evaluation";
import { tooManyWords } from "../../bash/expand/glob";
import { recaser, rewritingGaps } from "../../bash/expand/rewrite";
import { parseReference } from "../../bash/expand/variables";
import { hasOption } from "../../bash/state";
import { unescapePattern } from "../../bash/syntax/pattern";
import type { Operation, Parameter, Segment } from "../syntax/tree";
import {
  type Field,
  joinerOf,
  type Member,
  type Piece,
  patternOfField,
  type SegmentExpander,
  splitAtIfs,
  textOfField,
} from "./fields";
import { expandFilename } from "./filenames";
import { operate, rewritten } from "./operations";
import {
  type Content,
  contentOf,
  inUnknownOrder,
  joinMembers,
  nothing,
  scalarContent,
  subscripted,
  UNKNOWN_CONTENT,
} from "./subscripts";

/** Flags that only reshape the text, in ways that are not worked out. */
const OPAQUE_FLAGS = [..."CqQtzVwWcb"];
const ORDER_FLAGS = [..."oOnia"];

const MAY_BE_PATTERN = /[*?[(|<^#~=]/;

/** Zsh marks an empty element that was quoted, and later steps treat the mark in ways that are not followed. */
const hasEmptyElement = ({ members, isArray }: Content): boolean => isArray && members.some(({ text }) => text === "");

type Default = Extract<Operation, { kind: "default" }>;

/** One parameter expansion, in the steps that the manual lists under "Rules". */
class Expansion {
  constructor(
    private readonly run: Evaluation,
    private readonly parameter: Parameter,
    private readonly expand: SegmentExpander,
    /** The result must be one word, as in an assignment. */
    private readonly isSingle: boolean,
  ) {}

  fields(): Field[] {
    const { operation, flags, prefixes } = this.parameter;
    const content = this.startingContent();
    if (operation?.kind !== "default") return this.fieldsOf(this.finished(this.operated(content)));
    const fallback = this.fallback(content, operation);
    if (!Array.isArray(fallback)) return this.fieldsOf(this.finished(fallback));
    const isPlain = [...flags.keys()].every((flag) => flag === "@") && prefixes === "" && !this.splitsWords;
    if (!isPlain) return this.fieldsOf(this.finished(this.contentOfFields(fallback)));
    // The pattern characters and braces of a default keep their meaning.
    if (!this.isSingle) return fallback;
    // Even where the result is one word, a default's braces are expanded first.
    if (fallback.some((field) => /^[^{]*\{.*(?:,|\.\.)/s.test(patternOfField(field).replace(/\\./gs, ""))))
      return this.fieldsOf(UNKNOWN_CONTENT);
    const joiner: Piece = { kind: "expanded", text: joinerOf(this.run) };
    return [fallback.flatMap((field, index) => (index > 0 ? [joiner, ...field] : field))];
  }

  /** The result as the expansion around it sees it. */
  private content(): Content {
    const { operation, flags, prefixes } = this.parameter;
    if (flags.has("P")) this.unsupported();
    const content = this.startingContent();
    const result = operation?.kind === "default" ? this.fallback(content, operation) : this.operated(content);
    const { members, isArray } = this.finished(Array.isArray(result) ? this.contentOfFields(result) : result);
    if (prefixes.includes("~") && members.some(({ text }) => hasGap(text) || MAY_BE_PATTERN.test(text)))
      this.unsupported();
    const words =
      (this.parameter.quoted && !this.splitsWords) || !isArray
        ? members
        : members.filter(({ text, isKept }) => text || isKept);
    return words.length > 0 ? { members: words, isArray, isSet: true } : nothing(this.run, true);
  }

  private unsupported(): void {
    this.run.shell.unresolved("meets a nested expansion that pdp does not read");
  }

  private get splitsWords(): boolean {
    const { splits, quoted } = this.parameter;
    return splits ?? (!quoted && hasOption(this.run.state, "shwordsplit"));
  }

  private contentOfFields(fields: readonly Field[]): Content {
    const isSpecial = ({ kind, text }: Piece): boolean => kind === "unquoted" && /[*?[({<^#]/.test(text);
    if (fields.some((field) => field.some(isSpecial))) {
      if (fields.some((field) => patternOfField(field).includes("("))) this.unsupported();
      return UNKNOWN_CONTENT;
    }
    // A default is split before any flag applies, and quotes in it keep it from being split.
    const { flags, prefixes } = this.parameter;
    const hasQuotedBlank = fields.flat().some(({ kind, text }) => kind === "quoted" && /\s|^$/.test(text));
    if (this.splitsWords && (hasQuotedBlank || flags.size > 0 || prefixes.includes("#"))) return UNKNOWN_CONTENT;
    const members = fields.map((field) => ({ text: textOfField(field), splits: field.some(({ splits }) => splits) }));
    const content = { members, isArray: members.length !== 1 || members[0]?.splits === true, isSet: true };
    return hasEmptyElement(content) ? UNKNOWN_CONTENT : content;
  }

  private nestedContent(segments: readonly Segment[]): Content {
    const [only] = segments;
    if (only?.kind === "parameter" && segments.length === 1) {
      const inner = this.run.shell.nested(() => new Expansion(this.run, only, this.expand, false).content());
      const isSplit = !only.flags.has("@") && [..."sf0"].some((flag) => only.flags.has(flag));
      const isMarked = only.splits || (only.quoted && (isSplit || !this.parameter.quoted));
      return isMarked && hasEmptyElement(inner) ? UNKNOWN_CONTENT : inner;
    }
    const content = this.contentOfFields(this.expand(segments, false).filter((field) => textOfField(field) !== ""));
    const isWords = only?.kind === "command" && !only.quoted;
    return isWords ? { ...content, isArray: true } : content.members.length > 0 ? content : scalarContent("");
  }

  private startingContent(): Content {
    const { run } = this;
    const { prefixes, operation } = this.parameter;
    const hidesValue = /[#+]/.test(prefixes) || (operation?.kind === "default" && operation.operator.endsWith("+"));
    const content = hidesValue ? run.withoutTaint(() => this.lookedUp()) : this.lookedUp();
    if (!content.isSet && operation?.kind !== "default" && hasOption(run.state, "nounset")) run.mayFail("abandon");
    return content;
  }

  /** The parameter after its subscripts, and joined into one text where double quotes ask for that. */
  private lookedUp(): Content {
    const { run } = this;
    const { source, subscripts, flags, operation } = this.parameter;
    const isNamed = typeof source === "string";
    let content = isNamed ? contentOf(run, source) : this.nestedContent(source);
    for (const subscript of subscripts) content = subscripted(run, content, subscript);
    // An offset counts `$0` among the positional parameters, unless it is negative.
    if (
      operation?.kind === "slice" &&
      (source === "@" || source === "*") &&
      content.isArray &&
      !/^[ (]*-/.test(operation.offset)
    )
      content = { ...content, members: [...contentOf(run, "0").members, ...content.members] };
    // After a subscript, a slice of a nested expansion may count either elements or characters.
    if (operation?.kind === "slice" && !isNamed && subscripts.length > 0) content = UNKNOWN_CONTENT;
    if (flags.has("P")) content = this.indirect(joinMembers(run, content.members));
    if (content.associative) content = this.associations(content);
    else if (flags.has("k") && subscripts.length > 0) content = UNKNOWN_CONTENT;
    // A slice takes elements, and so comes before the joining.
    return operation?.kind === "slice" ? content : this.joinedIfQuoted(content);
  }

  private joinedIfQuoted(content: Content): Content {
    const { flags, prefixes, quoted } = this.parameter;
    if (!quoted || !content.isArray || content.keepsWords || flags.has("@") || prefixes.includes("#")) return content;
    const isEmpty = content.members.length === 0;
    return { ...this.joined(content), isSet: content.isSet, ...(isEmpty && { members: [{ text: "" }] }) };
  }

  private indirect(name: string): Content {
    const { run } = this;
    const reference = /^(?:\d+|[-@*#?$!])$/.test(name) ? { name } : parseReference(name);
    if (reference) {
      const content = contentOf(run, reference.name);
      return reference.subscript === undefined ? content : subscripted(run, content, reference.subscript);
    }
    if (hasGap(name)) run.noteTaint([name]);
    if (name.includes("[") || (hasGap(name) && run.shell.hasComputedText))
      run.shell.unresolved("uses a variable whose name is computed");
    return { ...UNKNOWN_CONTENT, members: [{ text: run.shell.noteComputed(ANY), splits: true }] };
  }

  /** The values of an associative array, its keys under the flag `k`, or both under `kv`. */
  private associations({ associative, keepsWords, isSet }: Content): Content {
    const { flags, prefixes } = this.parameter;
    const elements = associative?.elements ?? [];
    const pairs = prefixes.includes("#") ? elements : inUnknownOrder(this.run, elements);
    if (!pairs || associative?.rest !== undefined) return { ...UNKNOWN_CONTENT, keepsWords };
    const texts = pairs.flatMap(([key, text]) => (!flags.has("k") ? [text] : flags.has("v") ? [key, text] : [key]));
    return { members: texts.map((text) => ({ text })), isArray: true, isSet, keepsWords };
  }

  private joined({ members }: Content): Content {
    const { flags } = this.parameter;
    return scalarContent(joinMembers(this.run, members, flags.has("F") ? "\n" : flags.get("j")));
  }

  private operated(content: Content): Content {
    const { operation, flags } = this.parameter;
    if (!operation || operation.kind === "default") return content;
    const result = operate(this.run, content, operation, this.expand, flags.has("M"));
    return operation.kind === "slice" ? this.joinedIfQuoted(result) : result;
  }

  /** Applies `:-` and its kin. The result is a list of fields when the operand takes the parameter's place. */
  private fallback(content: Content, { operator, operand }: Default): Content | Field[] {
    const { run } = this;
    const { source, subscripts, quoted, flags } = this.parameter;
    const text = content.members.map((member) => member.text).join(" ");
    const emptyCounts = operator.startsWith(":");
    const isMissing = operator === "::=" || content.isSet === false || (emptyCounts && text === "");
    const mayBeMissing = content.isSet === undefined || (emptyCounts && /^[\ufdd0-\ufdef]+$/.test(text));
    // An array of one empty element counts as empty only in some places.
    const isAmbiguous = emptyCounts && text === "" && content.isArray && content.members.length > 0;
    const missing = run.choose(
      isMissing && !isAmbiguous ? [true] : mayBeMissing || isAmbiguous ? [false, true] : [false],
    );
    if (missing === operator.endsWith("+")) return missing ? scalarContent("") : content;

    const assigns = operator.endsWith("=");
    const isWord = (field: Field): boolean => field.some(({ kind, text }) => text !== "" || kind === "quoted");
    const fields = this.expand(operand, assigns)
      .filter(isWord)
      .map((field): Field => {
        const pattern = patternOfField(field);
        const expanded = /^[~=]/.test(pattern) ? expandFilename(run, pattern) : pattern;
        return expanded === pattern ? field : [{ kind: "unquoted", text: expanded }];
      });
    if (operator.endsWith("?")) {
      run.mayFail("exit");
      return content;
    }
    if (!assigns) {
      // `=` and `==` also decide whether the parameters in the default are split.
      const isSplitInside = this.parameter.splits !== undefined && operand.some(({ kind }) => kind === "parameter");
      if (missing === undefined || isSplitInside) return UNKNOWN_CONTENT;
      return fields.length === 0 && quoted ? scalarContent("") : fields;
    }
    if (typeof source !== "string" || subscripts.length > 1 || flags.has("P"))
      run.shell.unresolved("uses a variable whose name is computed");
    const assigned = missing ? unescapePattern(fields.map(patternOfField).join(" ")) : ANY;
    if (typeof source !== "string" || !/^\w/.test(source)) return scalarContent(assigned);
    const reference = { name: source, subscript: subscripts[0] };
    run.assign(reference, assigned);
    return scalarContent(subscripts.length > 0 ? assigned : (run.lookUp(reference) ?? ""));
  }

  /** The steps after the operation: length, joining, splitting, case, order and evaluation. */
  private finished(start: Content): Content {
    const { run } = this;
    const { flags, prefixes } = this.parameter;
    if (prefixes.includes("+")) return scalarContent(start.isSet === undefined ? DIGITS : String(Number(start.isSet)));
    const isOpaque = OPAQUE_FLAGS.some((flag) => flags.has(flag));
    if (prefixes.includes("#")) return scalarContent(isOpaque ? DIGITS : lengthOf(start));
    const separator = flags.has("f") ? "\n" : flags.has("0") ? "\0" : flags.get("s");
    const splits = !this.isSingle && (separator !== undefined || this.splitsWords);
    let content = splits && hasEmptyElement(start) ? UNKNOWN_CONTENT : start;
    // Elements are joined before they are split again or assigned, unless the flag `@` asks for them one by one.
    if (content.isArray && (flags.has("j") || flags.has("F") || ((splits || this.isSingle) && !flags.has("@"))))
      content = this.joined(content);
    if (splits) content = this.split(content, separator);
    const isReordered = ORDER_FLAGS.some((flag) => flags.has(flag));
    if (splits && (prefixes.includes("^") || isReordered) && hasEmptyElement(content)) content = UNKNOWN_CONTENT;
    if (flags.has("L") || flags.has("U"))
      content = rewritten(content, rewritingGaps(run, recaser(flags.has("U") ? "^^" : ",,"), 0));
    if (flags.has("%") && content.members.some(({ text }) => /[$`\ufdd0]/.test(text)))
      run.shell.unresolved("expands text as a prompt");
    if (isOpaque || flags.has("%"))
      content = { ...UNKNOWN_CONTENT, members: [{ text: run.shell.noteComputed(ANY), splits: true }] };
    if (flags.has("u"))
      content = { ...content, members: [...new Map(content.members.map((each) => [each.text, each])).values()] };
    if (isReordered) content = this.sorted(content);
    return flags.has("e") ? this.evaluated(content) : content;
  }

  private split(content: Content, separator: string | undefined): Content {
    const { quoted, flags } = this.parameter;
    const members = content.members.flatMap(({ text, splits }): Member[] => {
      if (separator === undefined) return splitAtIfs(this.run, text);
      const parts = separator === "" ? [...text] : text.split(separator, LIMITS.words + 1);
      // Inside double quotes an empty part is kept only at either end, unless the flag `@` is given.
      const isKept = (part: string, index: number): boolean =>
        part !== "" || !quoted || flags.has("@") || index === 0 || index === parts.length - 1;
      return parts.filter(isKept).map((part) => ({ text: part, splits: splits || hasGap(part) }));
    });
    if (members.length > LIMITS.words) throw tooManyWords();
    const [first] = members;
    const isScalar = members.length <= 1 && !first?.splits;
    return isScalar ? scalarContent(first?.text ?? "") : { members, isArray: true, isSet: true };
  }

  private sorted(content: Content): Content {
    const { flags } = this.parameter;
    const { members } = content;
    if (flags.has("a")) return { ...content, members: flags.has("O") ? members.toReversed() : members };
    if (flags.has("n") || flags.has("i") || members.some(({ text }) => hasGap(text)))
      return { ...content, members: inUnknownOrder(this.run, members) ?? UNKNOWN_CONTENT.members };
    const ascending = members.toSorted((a, b) => (a.text < b.text ? -1 : Number(a.text > b.text)));
    return { ...content, members: flags.has("O") ? ascending.reverse() : ascending };
  }

  /** The flag `e` expands the result once more. */
  private evaluated(content: Content): Content {
    const { run } = this;
    const members = content.members.map(({ text }): Member => {
      if (hasGap(text)) run.shell.unresolved("expands computed text");
      if (!/[$`\\]/.test(text)) return { text };
      const expanded = run.shell.nested(() => run.expandSource(text));
      const isOneWord = !text.includes("\\") && (this.isSingle || !/\s|^$/.test(expanded));
      return isOneWord ? { text: expanded } : { text: run.shell.noteComputed(ANY), splits: true };
    });
    return { ...content, members, isArray: content.isArray || members.some(({ splits }) => splits) };
  }

  private fieldsOf(content: Content): Field[] {
    const { quoted, prefixes } = this.parameter;
    const isPattern = prefixes.includes("~") && !quoted;
    const members =
      this.isSingle && content.isArray ? [{ text: joinMembers(this.run, content.members) }] : content.members;
    return members.map(({ text, splits, isKept }: Member): Field => {
      if (!isPattern) return [{ kind: quoted || isKept ? "quoted" : "expanded", text, splits }];
      // The text may end in a glob qualifier, and one of those can run code.
      if (text.includes(ANY) && !this.isSingle) this.run.shell.unresolved("uses computed text as a glob");
      return [
        {
          kind: "unquoted",
          text: text.replace(/\\[\\*?[\]()|<>^#~=!-]|([\\{},])/g, (all, plain) => (plain ? `\\${all}` : all)),
          splits,
        },
      ];
    });
  }
}

function lengthOf({ members, isArray }: Content): string {
  const text = members[0]?.text ?? "";
  if (isArray) return members.some(({ splits }) => splits) ? DIGITS : String(members.length);
  return hasGap(text) ? DIGITS : String([...text].length);
}

/** The fields that a parameter expansion gives: one for each word, and none for an empty array. */
export const expandParameter = (
  run: Evaluation,
  parameter: Parameter,
  expand: SegmentExpander,
  isSingle: boolean,
): Field[] => new Expansion(run, parameter, expand, isSingle).fields();
