// Zsh code is parsed into the node types of the bash parser, so that one interpreter walks both. The types here add
// what only zsh has. Words differ most: their parts are `segments`, which only zsh's own expansion reads.
import type {
  BraceGroup,
  Command,
  CommandExpansionPart,
  CompoundList,
  For,
  ProcessSubstitutionPart,
  Word,
} from "unbash";

export interface ZshWord extends Word {
  readonly segments: readonly Segment[];
}

/** `quoted` means that the expansion stands inside double quotes. */
export type Segment =
  | { readonly kind: "unquoted" | "quoted"; readonly text: string }
  | Parameter
  | { readonly kind: "command"; readonly part: CommandExpansionPart; readonly quoted: boolean }
  | { readonly kind: "process"; readonly part: ProcessSubstitutionPart }
  | { readonly kind: "arithmetic"; readonly source: string }
  /** An expansion that pdp does not read, with the expansions inside it. */
  | { readonly kind: "unsupported"; readonly text: string; readonly inner: readonly Segment[] };

/** `$name`, or `${(flags)=name[subscript]:operation}` with any of those parts. */
export interface Parameter {
  readonly kind: "parameter";
  readonly quoted: boolean;
  /** The flags in parentheses, each with its argument, or with the empty string when it takes none. */
  readonly flags: ReadonlyMap<string, string>;
  /** Those of `~`, `^`, `#` and `+` that stand before the name. */
  readonly prefixes: string;
  /** `=` before the name turns word splitting on, and `==` turns it off. */
  readonly splits: boolean | undefined;
  /** A name, or the nested expansion that stands in its place. */
  readonly source: string | readonly Segment[];
  /** The source text of each subscript. */
  readonly subscripts: readonly string[];
  readonly operation?: Operation;
}

export type Operation =
  | { readonly kind: "default"; readonly operator: string; readonly operand: readonly Segment[] }
  | { readonly kind: "remove"; readonly operator: "#" | "##" | "%" | "%%" | ":#"; readonly pattern: readonly Segment[] }
  | {
      readonly kind: "replace";
      /** `:/` replaces only a match of the whole text. */
      readonly operator: "/" | "//" | "/#" | "/%" | ":/";
      readonly pattern: readonly Segment[];
      readonly replacement: readonly Segment[];
    }
  | { readonly kind: "slice"; readonly offset: string; readonly length: string | undefined }
  | { readonly kind: "modifiers"; readonly modifiers: readonly Modifier[] }
  /** A `:s` modifier without braces whose end is not known, so that it may take in the rest of the word. */
  | { readonly kind: "openSubstitution" }
  /** A form that zsh refuses as a bad substitution when it gets there, such as bash's `${name,,}`. */
  | { readonly kind: "invalid" };

/** A history-style modifier, such as `:t` or `:gs/old/new/`. */
export interface Modifier {
  /** The modifier as written, without its colon and without the texts of a substitution. */
  readonly name: string;
  readonly old?: string;
  readonly replacement?: string;
}

export interface ZshCommand extends Command {
  /** It is the whole of `$(<file)`, which reads the file without running a command. */
  readonly isFileSubstitution?: boolean;
}

/** `for key value in …` takes several words in each round. */
export interface ZshFor extends For {
  readonly names?: readonly string[];
}

/** `{ … } always { … }`. */
export interface ZshBraceGroup extends BraceGroup {
  readonly always?: CompoundList;
}

/** The zsh dialect is only ever given words that the zsh parser made. */
export const segmentsOf = (word: Word): readonly Segment[] => (word as ZshWord).segments;
