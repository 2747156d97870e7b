import type { Use } from "../../model/use";
import type { Value } from "../../model/value";
import type { CommandLine } from "../command-line";
import type { Classes, Row } from "../row";
import { hasUnknownText, localUrl, reads, removes, writes } from "../uses";
import { isRemote, transfers } from "./transfer";
import { DOWNLOADS, destroys } from "./verbs";

/** How one command copies between local files and a storage service. */
interface Copying {
  /** The options that make it copy whole folders, or true if it always does. */
  readonly recursive: string | true;
  /** The options that make it delete what the source lacks, or true if it always does. */
  readonly mirrors?: string | true;
  /** It removes the source afterwards. */
  readonly moves?: boolean;
}

const applies = (line: CommandLine, options: string | true | undefined): boolean =>
  options === true || (options !== undefined && line.has(options));

/** The sources and then the destination. The value of an unknown option is neither, unless too few words are left. */
function endsOf(line: CommandLine): readonly Value[] {
  const certain = line.operands.filter((word) => !line.scan.possibleValues.includes(word));
  return (certain.length > 1 ? certain : line.operands).map(asPath);
}

function asPath(word: Value): Value {
  const [file] = localUrl(word);
  return file?.path ?? word;
}

function copyClasses(line: CommandLine, { mirrors, moves }: Copying): Classes {
  const ends = endsOf(line);
  const destination = ends.at(-1);
  const mayBeRemote = (word: Value): boolean => isRemote(word) || hasUnknownText(word);
  if (!destination || mayBeRemote(destination) || ends.length < 2) {
    const deletes = destroys("deletes stored files that the source lacks");
    if (applies(line, mirrors)) return deletes;
    return mirrors && line.scan.openOptions ? ["change", { ...deletes, uncertain: true }] : "change";
  }
  if (line.scan.openOptions || line.scan.possibleValues.some(isRemote) || (moves && ends.some(mayBeRemote)))
    return "change";
  return destination.text === "-" ? "query" : DOWNLOADS;
}

function copyUses(line: CommandLine, { recursive, mirrors, moves }: Copying): Use[] {
  const ends = endsOf(line);
  const destination = ends.length > 1 ? ends.at(-1) : undefined;
  const sources = (destination ? ends.slice(0, -1) : ends).filter((word) => !isRemote(word));
  const local = destination && !isRemote(destination) && destination.text !== "-" ? destination : undefined;
  const walk = applies(line, recursive) ? {} : undefined;
  const copied =
    local && !walk
      ? transfers(line.withOperands(ends), undefined)
      : [...sources.flatMap((source) => reads(source, walk)), ...writes(local)];
  return [
    ...copied,
    ...(applies(line, mirrors) ? removes(local, {}) : []),
    ...(moves ? sources.flatMap((source) => removes(source, walk)) : []),
  ];
}

/** An upload changes the service, and a download only reads from it. */
export const bucketCopy = (copying: Copying): Omit<Row, "names"> => ({
  operands: ["text..."],
  class: (line) => copyClasses(line, copying),
  uses: (line) => copyUses(line, copying),
});
