// Finds what a command's name stands for: an alias, then a function, then a cmdlet, then a program.
import { ANY, derived, hasGap, type Value } from "../../../model/value";
import { expandHome } from "../../../paths/spelling";
import { isSystemProgram } from "../../../paths/system-program";
import { BUILT_IN_PROGRAMS } from "../../../programs/table";
import { cmdletNamed, windowsPowerShellAlias } from "../cmdlets";
import { bind } from "../cmdlets/binding";
import { runCmdlet } from "../cmdlets/run";
import { ANY_OBJECT, type Choices, contentsOf, type Item, text, UNSET } from "../data";
import { homeOf } from "../evaluate/environment";
import { textsOf } from "../evaluate/text";
import type { Interpreter } from "../interpreter";
import { aliasKey, functionKey, NOT_SET } from "../state";
import { type Stream, several, withTaint } from "../stream";
import type { Command, ScriptBlock } from "../syntax/tree";
import { evaluateArguments, type Given, wordOf } from "./arguments";
import { callBlock, runForEachObject } from "./blocks";
import { runProgram } from "./native";
import { runScriptFile } from "./script-files";

/** A command with its arguments evaluated. */
export interface CommandCall {
  readonly node: Command;
  readonly args: readonly Given[];
  readonly input: Stream | undefined;
}

/** `Microsoft.PowerShell.Management\Get-Content` */
const BUILT_IN_MODULE = /^Microsoft\.PowerShell\.\w+\\/i;
const VERB_AND_NOUN = /^[A-Z][a-zA-Z]+-[A-Z]\w*$/;

function callInScope(shell: Interpreter, step: string, block: ScriptBlock, call: CommandCall): Stream {
  const walk = (): Stream => callBlock(shell, block, call);
  return shell.runtime.via(step, () => (call.node.isDotted ? walk() : shell.inScope(walk)));
}

/** A program, or a cmdlet that pdp does not know, which may call the script blocks that it is given. */
function runExternal(shell: Interpreter, name: Value, call: CommandCall): Stream {
  const path = isSystemProgram(name.text)
    ? name
    : derived(name, expandHome(name.text.replaceAll("\\", "/"), homeOf(shell)));
  if (/\.ps1$/i.test(path.text)) return runScriptFile(shell, path, call);
  if (!/(?:^|[\\/])(?:pwsh|powershell)(?:\.exe)?$/i.test(path.text)) {
    const blocks = contentsOf(call.args.flatMap(({ value }) => value?.items ?? [])).filter(
      ({ kind }) => kind === "block",
    );
    if (blocks.length > 0) runForEachObject(shell, blocks, several(ANY_OBJECT));
  }
  const output = runProgram(shell, path.text === name.text ? name : path, call.args, call.input);
  return VERB_AND_NOUN.test(name.text) ? withTaint(several(ANY_OBJECT), output.taint) : output;
}

function runBuiltInOrExternal(shell: Interpreter, name: Value, call: CommandCall, isAlias: boolean): Stream {
  const bare = name.text.replace(BUILT_IN_MODULE, "");
  if (!shell.isWindows && /^md$/i.test(bare)) return runExternal(shell, derived(name, "mkdir"), call);
  const cmdlet = cmdletNamed(bare, shell.isWindows);
  // A rule for `ls` is not meant for whatever the script has made `ls` stand for.
  const typed = isAlias ? (cmdlet?.name ?? bare) : bare;
  if (cmdlet) {
    const isShadowed =
      bare === name.text &&
      bare.toLowerCase() !== cmdlet.name.toLowerCase() &&
      shell.state.get(functionKey(cmdlet.name));
    return isShadowed
      ? runFunctionOrBuiltIn(shell, derived(name, cmdlet.name), call, true)
      : runCmdlet(shell, cmdlet, typed, call);
  }
  // `curl` is a program in PowerShell 7 and a cmdlet in 5.1. A name that is not found is tried again after `Get-`.
  const older = shell.isWindows ? windowsPowerShellAlias(bare) : undefined;
  const other =
    older ?? (BUILT_IN_PROGRAMS.rowNamed(bare.toLowerCase()) ? undefined : cmdletNamed(`Get-${bare}`, shell.isWindows));
  const external = (): Stream => runExternal(shell, name, call);
  if (!other || bind(shell, other, call.args).problem) return external();
  return shell.either([external, () => runCmdlet(shell, other, typed, call)]);
}

function runFunctionOrBuiltIn(shell: Interpreter, name: Value, call: CommandCall, isAlias: boolean): Stream {
  const definitions = (shell.get(functionKey(name.text)) ?? NOT_SET).items;
  // Aliases come before functions, so a function named `cd` is never called.
  const cmdlet = cmdletNamed(name.text, shell.isWindows);
  const isBuiltInAlias = cmdlet !== undefined && cmdlet.name.toLowerCase() !== name.text.toLowerCase();
  const mayBeOlderAlias = shell.isWindows && windowsPowerShellAlias(name.text) !== undefined;
  const choices =
    (isBuiltInAlias || mayBeOlderAlias) && !definitions.includes(UNSET) ? [...definitions, UNSET] : definitions;
  return shell.either(
    choices.map(
      (item) => () =>
        item.kind === "block"
          ? callInScope(shell, name.text, item.node, call)
          : runBuiltInOrExternal(shell, name, call, isAlias),
    ),
  );
}

function runNamed(shell: Interpreter, name: Value, call: CommandCall, isAlias = false): Stream {
  if (hasGap(name.text)) return runExternal(shell, name, call);
  const targets: Choices = (shell.get(aliasKey(name.text)) ?? NOT_SET).items;
  return shell.either(
    targets.map((item) => () => {
      if (item.kind !== "text") return runFunctionOrBuiltIn(shell, name, call, isAlias);
      return shell.runtime.via(`alias ${name.text}`, () => runNamed(shell, derived(name, item.text), call, true));
    }),
  );
}

export function runCommand(shell: Interpreter, node: Command, input: Stream | undefined): Stream {
  const { items, taint } = shell.evaluate(node.name);
  const call: CommandCall = { node, args: evaluateArguments(shell, node.args), input };
  const names = (item: Item): Choices => (item.kind === "block" ? [item] : textsOf([item]).map(text));
  return shell.either(
    items.flatMap(names).map((item) => () => {
      if (item.kind === "block") return callInScope(shell, "a script block", item.node, call);
      return runNamed(shell, wordOf("text" in item ? item.text : ANY, taint), call);
    }),
  );
}
