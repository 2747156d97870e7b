// Programs that show or convert documents, pictures and recordings.
import { INSPECTS } from "../grammars/packages";
import type { ProgramRow } from "../row";

export const DOCUMENT_ROWS: readonly ProgramRow[] = [
  {
    names: "pdfinfo pdffonts identify mediainfo diffstat difft gron glow ffprobe".split(" "),
    syntax: "words",
    options: {
      text: "-format, -v, -show_entries, -of -print_format, -select_streams, -w --width",
      write: "-o, -write",
      source: "-i",
    },
    operands: ["source..."],
    class: "inspect",
    examples: { "ffprobe -v error a": ["read a"], "gron https://example.invalid": ["contact https://example.invalid"] },
  },
  {
    names: ["delta"],
    syntax: "exact",
    options: { script: "--pager" },
    operands: ["read..."],
    class: "inspect",
    examples: { "delta a b": ["read a", "read b"] },
  },
  {
    names: ["dot", "neato", "rsvg-convert", "cwebp"],
    options: { text: "-T, -q, -w, -h", write: "-o --output" },
    operands: ["read..."],
    class: "edit",
    examples: { "dot -Tpng a -o b": ["write b", "read a"] },
  },
  { names: ["tldr", "dircolors"], ...INSPECTS, examples: { "tldr tar": [] } },
];
