// Any JavaScript value leads to `eval` by way of `value.constructor.constructor`. With keys that pdp cannot work out,
// unknown data may be that function, so data must never be called: not directly, not as a callback, and not after it
// has been stored under the name of a method.
import { Invocation } from "../inline/invocation";
import type { Values } from "../inline/values";

/** Code that does both of these is not understood. */
export const NOTES = { readsAnyKey: "reads any key", storesAsMethod: "stores data as a method" } as const;

/** Calls the argument at `position`, if it is a function, and returns what it gives. */
export function callBack(call: Invocation, position: number, args: readonly Values[]): Values {
  const { evaluator } = call;
  if (call.spreads) evaluator.recorder.doubt("calls a function that pdp cannot work out");
  return (call.take(position) ?? []).flatMap((callback) => {
    if (/^(?:text|constant|list)$/.test(callback.kind)) return evaluator.escape([callback]);
    const given = args.map((values) => [...values]);
    const count = callback.kind === "function" ? callback.node.parameters.length : given.length;
    const usesAll = callback.kind !== "function" || callback.node.otherParameters.length > 0;
    return evaluator.call(callback, new Invocation(evaluator, call.site, usesAll ? given : given.slice(0, count)));
  });
}
