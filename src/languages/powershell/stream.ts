import { joinTaints, type Taint } from "../../model/taint";
import { type Choices, type Data, type Item, listOf, manyOf, NULL, union } from "./data";

/** What a statement or a stage of a pipeline puts out. */
export interface Stream {
  readonly elements: readonly Choices[];
  /** When false, there are any number of objects, or none, and each is like one of `elements`. */
  readonly isExact: boolean;
  readonly taint?: Taint;
}

const LONGEST_EXACT = 256;

export const NOTHING: Stream = { elements: [], isExact: true };
export const one = (...choices: Choices): Stream => ({ elements: [choices], isExact: true });
export const several = (...choices: Choices): Stream => ({ elements: [union(choices)], isExact: false });

/** What any one object in the stream could be. */
export const anyElement = ({ elements }: Stream): Choices => union(elements.flat());

/** Any number of the stream's objects, in any order. */
export const someOf = (stream: Stream): Stream =>
  stream.elements.length === 0 ? stream : { elements: [anyElement(stream)], isExact: false, taint: stream.taint };

export const withTaint = (stream: Stream, taint: Taint | undefined): Stream =>
  taint ? { ...stream, taint: joinTaints(stream.taint, taint) } : stream;

const taintOfStreams = (streams: readonly Stream[]): Taint | undefined =>
  streams.reduce<Taint | undefined>((all, { taint }) => joinTaints(all, taint), undefined);

/** One stream after the other. */
export function sequence(streams: readonly Stream[]): Stream {
  if (streams.length === 1 && streams[0]) return streams[0];
  const whole = {
    elements: streams.flatMap(({ elements }) => elements),
    isExact: true,
    taint: taintOfStreams(streams),
  };
  return whole.elements.length <= LONGEST_EXACT && streams.every(({ isExact }) => isExact) ? whole : someOf(whole);
}

/** Any one of the streams. */
export function oneOf(streams: readonly Stream[]): Stream {
  const [first = NOTHING, second] = streams;
  if (!second) return first;
  if (!streams.every(({ isExact, elements }) => isExact && elements.length === first.elements.length))
    return someOf(sequence(streams));
  const elements = first.elements.map((_, index) => union(streams.flatMap((stream) => stream.elements[index] ?? [])));
  return { elements, isExact: true, taint: taintOfStreams(streams) };
}

function enumerateItem(item: Item): Stream {
  if (item.kind === "list") return { elements: item.elements, isExact: true };
  if (item.kind === "many") return several(...item.element);
  return item.kind === "data" || item.kind === "unknown" ? several(item) : one(item);
}

/** A value as it enters a pipeline, where an array comes apart. */
export const enumerate = ({ items, taint }: Data): Stream => withTaint(oneOf(items.map(enumerateItem)), taint);

/** A stream as an array, as `@( … )` makes it. */
export const asArray = (stream: Stream): Data => ({
  items: [stream.isExact ? listOf(stream.elements) : manyOf(anyElement(stream))],
  taint: stream.taint,
});

/** A stream as a variable holds it: nothing, one object, or an array. */
export function collect(stream: Stream): Data {
  const [first = [NULL], second] = stream.elements;
  return stream.isExact && !second ? { items: first, taint: stream.taint } : asArray(stream);
}
