import { builtinModules } from "node:module";
import type { CommandContext, Use } from "../../model/use";
import type { Value } from "../../model/value";
import { usesOfCode } from "../inline";
import type { Language } from "../inline/language";
import { NOTES } from "./callbacks";
import { LIBRARY } from "./library";
import { checkStore, index, method, property } from "./methods";
import { translateJavaScript } from "./translate";

/** `node -e` also makes each built-in module a global. */
const isModuleName = (name: string): boolean =>
  builtinModules.includes(name) && name !== "process" && name !== "console";

const JAVASCRIPT: Language = {
  name: "JavaScript",
  translate: translateJavaScript,
  library: LIBRARY,
  nothing: "undefined",
  mayCallData: false,
  addsLists: false,
  isPredefined: (name) =>
    name in globalThis || isModuleName(name) || /^(?:require|module|exports|arguments|Bun|Deno|__\w+)$/.test(name),
  global: (name, evaluator) => evaluator.libraryValue(isModuleName(name) ? `node:${name}` : name),
  import(module, evaluator) {
    const name = module
      .replace(/^node:(?=process$)/, "")
      .replace("fs/promises", "fs.promises")
      .replace("/strict", "");
    if (module.startsWith("node:") && !builtinModules.includes(module.slice("node:".length)))
      evaluator.recorder.doubt(`imports ${module.slice("node:".length)}`);
    return evaluator.libraryValue(name);
  },
  property,
  index,
  method,
  checkStore,
  mayPassOn: (name) => name === "String",
  finish({ notes, recorder }) {
    if (notes.has(NOTES.readsAnyKey) && notes.has(NOTES.storesAsMethod))
      recorder.doubt("copies values between keys that pdp cannot work out");
  },
};

/** With `printsResult`, as under `node -p`, the value of the last statement is shown. */
export function javaScriptUses(
  code: Value,
  programArguments: readonly string[] | undefined,
  context: CommandContext,
  printsResult: boolean,
): Use[] {
  const translate: Language["translate"] = (text) => translateJavaScript(text, printsResult);
  return usesOfCode({ ...JAVASCRIPT, translate }, code, programArguments, context);
}
