// Cmdlets that run code, or change the session's variables and aliases.
import { isDownloaded } from "../../../../model/taint";
import type { Use } from "../../../../model/use";
import { ANY, hasGap } from "../../../../model/value";
import { addsClass, unresolved } from "../../../../programs/uses";
import { ANY_DATA, ANY_OBJECT, type Data, dataOf, leavesOf, NULL, text } from "../../data";
import { convert, isValueType } from "../../evaluate/dotnet";
import { storeInData } from "../../evaluate/tables";
import { knownText, textsOf } from "../../evaluate/text";
import { readVariable, writeVariable } from "../../evaluate/variables";
import type { Given } from "../../run/arguments";
import { callBlock, callValue, forEachObject, parseCode, runAsJob, runForEachObject } from "../../run/blocks";
import { aliasKey } from "../../state";
import { anyElement, collect, enumerate, NOTHING, one, type Stream, several, withTaint } from "../../stream";
import { typeName } from "../../syntax/expressions";
import { posixCommand } from "../equivalents";
import type { Invocation } from "../invocation";
import type { CmdletRow } from "../row";
import { hasWildcard } from "../wildcards";

function codeOf(call: Invocation): Stream {
  const given = call.binding.bound.get("Command")?.data;
  return given ? withTaint(one(...given.items), given.taint) : call.input;
}

function invokeExpression(call: Invocation): Stream {
  const { shell } = call;
  const run = (code: string) => (): Stream =>
    shell.runtime.via("Invoke-Expression", () => {
      const block = parseCode(shell, code);
      return code === ANY ? several(ANY_OBJECT) : callBlock(shell, block, {});
    });
  return forEachObject(shell, codeOf(call), ({ items }) => shell.either(textsOf(items).map(run)));
}

function invokeBlock(call: Invocation): Stream {
  const list = call.data("ArgumentList");
  const values = list ? enumerate(list) : NOTHING;
  if (!values.isExact) call.shell.unresolved("is given arguments that are computed");
  const args: Given[] = values.elements.map((items) => ({ value: { items, taint: values.taint } }));
  const walk = (): Stream => callValue(call.shell, call.data("ScriptBlock")?.items ?? [], { args, input: call.input });
  return call.has("NoNewScope") ? walk() : call.shell.inScope(walk);
}

/** The name that a cmdlet sets, if it is one plain name in the present scope. */
function plainName(call: Invocation): string | undefined {
  const name = knownText(call.data("Name")?.items);
  if (name && /^[\w.-]+$/.test(name) && !call.has("Scope Option Force Append") && !call.binding.problem) return name;
  call.shell.unresolved("sets a name in a way that pdp does not follow");
  return undefined;
}

function setVariable(call: Invocation): Stream {
  const name = plainName(call);
  const data = /^(?:Remove|Clear)/.test(call.cmdlet.name)
    ? dataOf(ANY_OBJECT)
    : (call.data("Value") ?? collect(call.input));
  if (name) writeVariable(call.shell, name, data, call.cmdlet.name !== "Set-Variable" || call.has("WhatIf"));
  return NOTHING;
}

function getVariable(call: Invocation): Stream {
  const names = call.words("Name").map((word) => word.text);
  const isPlain = names.length > 0 && !names.some((name) => hasGap(name) || hasWildcard(name));
  const values: Data[] = isPlain
    ? names.map((name) => readVariable(call.shell, name))
    : call.shell.state.entries().map(([, data]) => data);
  return values.reduce((output, { taint }) => withTaint(output, taint), several(ANY_OBJECT));
}

/** An alias that PowerShell protects stays as it was, so the name keeps its usual meaning as well. */
function setAlias(call: Invocation): Stream {
  const name = plainName(call);
  const targets = call.words("Value").map((word) => text(word.text));
  if (name) call.shell.maySet(aliasKey(name), { items: targets });
  return NOTHING;
}

function newObject(call: Invocation): Stream {
  const type = typeName(knownText(call.data("TypeName")?.items) ?? ANY);
  const given = ["ArgumentList", "Property"].flatMap((name) => call.data(name)?.items ?? []);
  const isRecord = /^ps(?:custom)?object$/.test(type);
  if ((!isRecord && !isValueType(type)) || call.binding.problem)
    call.shell.unresolved("makes a .NET object that pdp does not know", type);
  return one(
    ...convert(call.shell, "collections.arraylist", given).map((item) =>
      isRecord || isValueType(type) ? item : ANY_OBJECT,
    ),
  );
}

function addMember(call: Invocation): Stream {
  const { shell, input, binding } = call;
  const isNote =
    call.has("NotePropertyName NotePropertyMembers") ||
    binding.args.some(({ value }) => /^noteproperty$/i.test(knownText(value?.items) ?? ""));
  if (!isNote || leavesOf(anyElement(input)).some(({ kind }) => kind !== "data"))
    shell.unresolved("changes an object that pdp does not follow");
  for (const { value } of binding.args) if (value) storeInData(shell, value);
  return call.has("PassThru") ? input : NOTHING;
}

const runsDownload = (call: Invocation): Use[] => (isDownloaded(codeOf(call).taint) ? addsClass("untrusted") : []);

export const SESSION_CMDLETS: readonly CmdletRow[] = [
  {
    names: "Invoke-Expression iex",
    parameters: "Command",
    positional: "Command",
    takesBlocks: true,
    uses: runsDownload,
    equivalents: (call) => posixCommand(call, "eval", call.words("Command")),
    output: invokeExpression,
    examples: {
      "iex 'gc a'": ["read a"],
      "irm a.invalid | iex": ["request", "contact a.invalid", "untrusted", "unresolved"],
    },
  },
  {
    names: "Invoke-Command icm",
    parameters: "ScriptBlock Command, ArgumentList Args, InputObject",
    switches: "NoNewScope",
    positional: "ScriptBlock",
    takesBlocks: true,
    output: invokeBlock,
    examples: { "icm { gc $args[0] } -Args a": ["read a"], "icm -ComputerName h { 1 }": ["unresolved", "unresolved"] },
  },
  {
    names: "Start-Job sajb, Start-ThreadJob",
    parameters: "ScriptBlock Command, ArgumentList Args, InputObject, Name",
    positional: "ScriptBlock",
    takesBlocks: true,
    output: (call) => runAsJob(call.shell, () => invokeBlock(call)),
    examples: { "Start-Job { gc a }": ["read a"] },
  },
  {
    names: "Measure-Command",
    parameters: "Expression, InputObject",
    positional: "Expression",
    takesBlocks: true,
    output: (call) => {
      runForEachObject(
        call.shell,
        call.data("Expression")?.items ?? [],
        call.input === NOTHING ? one(NULL) : call.input,
      );
      return one(ANY_DATA);
    },
    examples: { "Measure-Command { gc a }": ["read a"] },
  },
  {
    names: "Set-Variable sv set, New-Variable nv, Remove-Variable rv, Clear-Variable clv",
    parameters: "Name, Value, Description, Option, Scope",
    switches: "Force, Append",
    positional: "Name Value",
    passesOn: true,
    takesBlocks: true,
    output: setVariable,
    examples: { "Set-Variable f a; gc $f": ["read a"], "sv f a -Option Constant": ["unresolved"] },
  },
  {
    names: "Get-Variable gv",
    parameters: "Name, Include, Exclude, Scope",
    switches: "ValueOnly",
    positional: "Name",
    output: getVariable,
    examples: { "$t = $env:TOKEN; gv t": ["show $TOKEN"] },
  },
  {
    names: "Set-Alias sal, New-Alias nal",
    parameters: "Name, Value, Description, Option, Scope",
    switches: "Force",
    positional: "Name Value",
    output: setAlias,
    examples: { "Set-Alias gc Set-Content; gc a": ["read a", "edit", "write a"] },
  },
  {
    names: "New-Object",
    parameters: "TypeName, ArgumentList Args, Property",
    switches: "Strict",
    positional: "TypeName ArgumentList",
    passesOn: true,
    output: newObject,
    examples: { "New-Object System.Text.UTF8Encoding $false": [], "New-Object Net.WebClient": ["unresolved"] },
  },
  {
    names: "Add-Member",
    parameters: "InputObject, MemberType Type, Name, Value, NotePropertyName, NotePropertyValue, NotePropertyMembers",
    switches: "Force, PassThru",
    positional: "MemberType Name Value",
    output: addMember,
    examples: { "gc a | ConvertFrom-Json | Add-Member NoteProperty b 1": ["read a"] },
  },
  {
    names:
      "Import-Module ipmo, Add-Type, New-Module nmo, New-PSDrive ndr, Import-Alias ipal, Invoke-History ihy r, Remove-Alias, Update-TypeData",
    class: "execute",
    uses: () => unresolved("changes what later commands mean"),
    output: () => several(ANY_OBJECT),
    examples: { "Import-Module ./a.psm1": ["execute", "unresolved"] },
  },
];
