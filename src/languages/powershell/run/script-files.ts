import type { Consequence } from "../../../model/classes";
import type { Value } from "../../../model/value";
import { classOfScriptFile } from "../../../programs/script-files";
import { reads } from "../../../programs/uses";
import { describeCommand } from "../cmdlets/description";
import { folderName } from "../cmdlets/path-text";
import { resolvePaths } from "../cmdlets/paths";
import { ANY_OBJECT, dataOf, text } from "../data";
import { writeVariable } from "../evaluate/variables";
import type { Interpreter } from "../interpreter";
import type { ProcessState } from "../runtime";
import { oneOf, type Stream, several } from "../stream";
import { type BlockCall, callBlock, parseCode } from "./blocks";
import type { CommandCall } from "./commands";
import { processesOf } from "./process";

const ACTIVATES_ENVIRONMENT = /\/(?:Scripts|bin)\/activate\.ps1$/i;
const SETS_UP_TOOL: Consequence = { class: "build", says: "sets up a tool's environment" };

/** Walks the code of a script file in the present scope. */
export function callScript(
  shell: Interpreter,
  path: Value,
  code: string,
  process: ProcessState,
  call: BlockCall,
): Stream {
  const [file] = resolvePaths(shell, process, [path], { isLiteral: true, isAbsolute: true }).files;
  if (file?.known) {
    writeVariable(shell, "PSCommandPath", dataOf(text(file.text)));
    writeVariable(shell, "PSScriptRoot", dataOf(text(folderName(file.text))));
  }
  shell.noteFile(path.text, code);
  return shell.landing(["exit"], () => callBlock(shell, parseCode(shell, code), call));
}

/** A script runs in the same process, so it can change the caller's folder and environment. */
export function runScriptFile(shell: Interpreter, path: Value, call: CommandCall): Stream {
  const { runtime } = shell;
  shell.failures++;
  const runIn = (process: ProcessState) => (): Stream => {
    const isActivation = ACTIVATES_ENVIRONMENT.test(path.text) && runtime.contextIn(process).exists(path.text);
    const consequence = isActivation ? SETS_UP_TOOL : classOfScriptFile(path, runtime.contextIn(process));
    const { argv, analysis } = describeCommand(path, call.args, { consequences: [consequence], uses: reads(path) });
    const by = runtime.runDescribed(argv, process, analysis);
    const texts = isActivation ? [] : runtime.scriptTexts(path, process).texts;
    const walk = (code: string) => (): Stream => {
      const inFile = (): Stream => runtime.via(by.run.plain, () => callScript(shell, path, code, process, call));
      return (
        runtime.inScript(path, code, process, by.run, call.node.isDotted ? inFile : () => shell.inScope(inFile)) ??
        several(ANY_OBJECT)
      );
    };
    return oneOf([shell.either(texts.map(walk)), ...(consequence.class === "execute" ? [several(ANY_OBJECT)] : [])]);
  };
  return shell.either(processesOf(shell, { hasEnvironment: true }).map(runIn));
}
