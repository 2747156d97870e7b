import { joinTaints, taintOfAll } from "../../../model/taint";
import type { Use } from "../../../model/use";
import { ANY, makeValue } from "../../../model/value";
import { contacts, unresolved } from "../../../programs/uses";
import { ANY_OBJECT, type Choices, contentsOf, type Data, leavesOf, madeFrom, NULL, union } from "../data";
import { writeVariable } from "../evaluate/variables";
import type { Interpreter } from "../interpreter";
import { wordsIn } from "../run/arguments";
import { runForEachObject } from "../run/blocks";
import type { CommandCall } from "../run/commands";
import { processesOf } from "../run/process";
import type { ProcessState } from "../runtime";
import { anyElement, asArray, collect, NOTHING, type Stream, several, someOf, withTaint } from "../stream";
import { type Binding, bind, VARIABLE_PARAMETERS } from "./binding";
import { describeCommand } from "./description";
import { Invocation } from "./invocation";
import { type Cmdlet, entriesIn } from "./row";

const CREDENTIAL_PARAMETER = /^(?:Headers|Token|(?:Proxy)?Credential)$/;
const VARIABLE_NAMES = entriesIn(VARIABLE_PARAMETERS).map(([name]) => name ?? "");

const valuesOf = ({ args }: Binding): Data[] => args.flatMap(({ value }) => value ?? []);

/**
 * Calls the script blocks among the arguments for each object of input: a filter, a calculated property, or a
 * parameter's value, as in `Rename-Item -NewName { $_.Name + ".old" }`. Returns what they put out.
 */
function callBlocks(shell: Interpreter, binding: Binding, input: Stream | undefined): Stream {
  const given = valuesOf(binding).flatMap(({ items }) => items);
  if (input && leavesOf(given).some(({ kind }) => kind === "unknown"))
    shell.unresolved("is given an object that may be a script block");
  const blocks = contentsOf(given).filter(({ kind }) => kind === "block");
  if (blocks.length === 0) return NOTHING;
  const inputObject = binding.bound.get("InputObject")?.data;
  const objects = someOf(input ?? withTaint(several(...(inputObject?.items ?? [NULL])), inputObject?.taint));
  const output = runForEachObject(shell, blocks, objects);
  for (const [name, bound] of binding.bound)
    if (bound.data.items.some(({ kind }) => kind === "block"))
      binding.bound.set(name, { ...bound, data: asArray(output) });
  return output;
}

function usesOf(call: Invocation): Use[] {
  const { cmdlet, shell, binding } = call;
  const uses = [...(cmdlet.uses?.(call) ?? [])];
  for (const item of call.onOtherDrives)
    uses.push(...(cmdlet.onDrive?.(item, call) ?? unresolved("uses a drive that pdp does not know")));
  // PowerShell refuses a parameter that it does not know, as in `ls -la`. A later version may know it.
  const onlyLists = uses.length > 0 && uses.every((use) => use.kind === "file" && use.purpose === "list");
  if (binding.problem && !cmdlet.passesOn && !onlyLists)
    uses.push(...unresolved(`is given ${binding.problem}, which pdp cannot place`));
  // `\\server\share` is on another machine.
  const shares = uses.flatMap((use) => {
    if (!shell.isWindows || use.kind !== "file") return [];
    const server = /^\/\/([^/?.][^/]*)/.exec(use.path.text)?.[1];
    return server ? contacts(makeValue(server, !server.includes(ANY)), use.access === "read" ? "read" : "write") : [];
  });
  return [...uses, ...shares];
}

function runIn(call: Invocation, typed: string, fromBlocks: Stream): Stream {
  const { shell, cmdlet, binding, input, process } = call;
  const isDryRun = call.isSurelyOn("WhatIf") && cmdlet.class !== undefined;
  const name = makeValue(cmdlet.name, true, undefined, typed);
  const { argv, analysis } = describeCommand(name, binding.args, {
    consequences: [isDryRun ? { class: "inspect" } : { class: cmdlet.class ?? "inspect", says: cmdlet.says }],
    uses: isDryRun ? [] : usesOf(call),
    equivalents: isDryRun ? [] : cmdlet.equivalents?.(call),
    hidesArguments: cmdlet.passesOn,
    credentials: CREDENTIAL_PARAMETER,
  });
  const { taint } = shell.runtime.runDescribed(argv, process, analysis);
  if (isDryRun) return NOTHING;
  const given = valuesOf(binding);
  const sources: Choices = union([
    ...anyElement(input),
    ...anyElement(fromBlocks),
    ...leavesOf(given.flatMap(({ items }) => items)),
  ]);
  const output = cmdlet.output?.(call) ?? several(madeFrom(sources.filter(({ kind }) => kind !== "block")));
  if (output === NOTHING || cmdlet.takesBlocks) return output;
  return withTaint(output, joinTaints(taint, cmdlet.passesOn ? taintOfAll([input, fromBlocks, ...given]) : undefined));
}

/** `-OutVariable` and its kin. */
function setNamedVariables(shell: Interpreter, { bound }: Binding, output: Stream): void {
  for (const parameter of VARIABLE_NAMES) {
    const given = bound.get(parameter)?.data;
    for (const { text, known } of given ? wordsIn(given) : []) {
      const isOutput = /^(?:Out|Pipeline)/.test(parameter) && text[0] !== "+";
      if (!known) shell.unresolved("sets a variable whose name is computed");
      const data = isOutput ? collect(someOf(output)) : { items: [ANY_OBJECT], taint: output.taint };
      // Later stages read `-PipelineVariable` as their input arrives, so it is no variable that they share.
      shell.unwatched(() => writeVariable(shell, text.replace(/^\+/, ""), data, true));
    }
  }
}

/** `typed` is the name or the alias that the code calls it by. */
export function runCmdlet(shell: Interpreter, cmdlet: Cmdlet, typed: string, command: CommandCall): Stream {
  shell.runtime.spend(4 + command.args.length);
  const binding = bind(shell, cmdlet, command.args);
  const fromBlocks = cmdlet.takesBlocks ? NOTHING : callBlocks(shell, binding, command.input);
  // What only computes values works the same in any folder.
  const options = {
    input: cmdlet.passesOn ? undefined : command.input,
    hasEnvironment: cmdlet.startsPrograms || cmdlet.class === "request",
  };
  const processes: readonly ProcessState[] = cmdlet.uses ? processesOf(shell, options) : [shell.process];
  const output = shell.either(
    processes.map(
      (process) => () => runIn(new Invocation(shell, cmdlet, binding, command, process), typed, fromBlocks),
    ),
  );
  if (!cmdlet.uses && !cmdlet.passesOn) shell.runtime.show(command.input?.taint);
  if (!output.isExact || cmdlet.uses || binding.problem) shell.failures++;
  setNamedVariables(shell, binding, output);
  return output;
}
