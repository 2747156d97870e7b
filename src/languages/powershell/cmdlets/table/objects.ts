// Cmdlets that filter, reshape and show the objects in a pipeline.
import { ANY, DIGITS } from "../../../../model/value";
import { ANY_DATA, ANY_OBJECT, ANY_TEXT, type Choices, dataOf, leavesOf, madeFrom, NULL, text } from "../../data";
import { callMethod, propertyOf, readProperty } from "../../evaluate/members";
import { loseTrackOf } from "../../evaluate/tables";
import { knownText } from "../../evaluate/text";
import { callValue, runForEachObject } from "../../run/blocks";
import { anyElement, enumerate, NOTHING, one, type Stream, sequence, several, someOf, withTaint } from "../../stream";
import type { Invocation } from "../invocation";
import type { CmdletRow } from "../row";
import { whereObject } from "../where";
import { hasWildcard } from "../wildcards";

/** The properties that a file has. `ForEach-Object Delete` would call a method. */
const PROPERTY =
  /^(?:(?:full|base|directory|file)?name|extension|length|count|path|line(?:number)?|value|id|matches|groups|last\w+time)$/;

function memberOfEach(call: Invocation, name: string): Stream {
  const { shell, input } = call;
  const objects = { items: anyElement(input), taint: input.taint };
  const hasMethods = objects.items.some(({ kind }) => kind !== "table" && kind !== "data");
  if (PROPERTY.test(name) || (!hasMethods && !/^(?:save|load\w*|add|remove|clear)$|[*?[\ufdd0]/.test(name)))
    return someOf(enumerate(readProperty(shell, objects, name)));
  return someOf(enumerate(callMethod(shell, objects, name, [dataOf(ANY_DATA)])));
}

function forEachObject(call: Invocation): Stream {
  const { shell } = call;
  const slots = (name: string): readonly Choices[] => {
    const data = call.data(name);
    const stream = data ? enumerate(data) : NOTHING;
    return stream.isExact ? stream.elements : [[ANY_OBJECT]];
  };
  const given = [...slots("Process"), ...slots("RemainingScripts"), ...slots("MemberName")];
  if (given[0]?.every(({ kind }) => kind === "text"))
    return memberOfEach(call, knownText(given[0])?.toLowerCase() ?? ANY);
  const input = call.call.input || call.has("InputObject") ? call.input : one(NULL);
  const parallel = call.data("Parallel");
  if (parallel) return someOf(shell.inScope(() => runForEachObject(shell, parallel.items, someOf(input))));
  // Of several blocks, the first runs before the input and the last after it.
  const first = call.data("Begin")?.items ?? (given.length > 1 ? given.shift() : undefined);
  const last = call.data("End")?.items ?? (given.length > 1 ? given.pop() : undefined);
  const objects = given.length > 1 ? someOf(input) : input;
  return sequence([
    callValue(shell, first ?? []),
    runForEachObject(shell, given.flat(), objects),
    callValue(shell, last ?? []),
  ]);
}

function selected(call: Invocation): Choices {
  const objects = anyElement(call.input);
  const expanded = call.keyword("ExpandProperty");
  if (expanded)
    return hasWildcard(expanded) || call.has("Property")
      ? [madeFrom(objects)]
      : leavesOf(propertyOf(call.shell, objects, expanded));
  if (!call.has("Property ExcludeProperty")) return objects;
  const names = call.words("Property").map((word) => word.text.toLowerCase());
  const isPlain =
    leavesOf(call.data("Property")?.items ?? []).every(({ kind }) => kind === "text") && !call.has("ExcludeProperty");
  if (isPlain && !names.some((name) => hasWildcard(name) || name.includes(ANY)))
    return [call.record(Object.fromEntries(names.map((name) => [name, propertyOf(call.shell, objects, name)])))];
  return [ANY_OBJECT];
}

function selectObject(call: Invocation): Stream {
  const objects = selected(call);
  const isOne =
    !call.has("ExpandProperty") &&
    call.has("First") !== call.has("Last") &&
    (call.keyword("First") ?? call.keyword("Last")) === "1";
  // An empty result is no object at all, which in a string is like null.
  return objects.length === 0 ? NOTHING : isOne ? one(...objects, NULL) : several(...objects);
}

function writeOutput(call: Invocation): Stream {
  const given = call.data("InputObject");
  if (!given) return call.input;
  const output = call.has("NoEnumerate") ? several(...given.items, ...leavesOf(given.items)) : enumerate(given);
  return withTaint(output, given.taint);
}

function currentDate(call: Invocation): Stream {
  const format = call.binding.args.length === 1 ? knownText(call.data("Format")?.items) : undefined;
  const isDigits =
    format !== undefined &&
    /^(?:yy|yyyy|(?<!M)MM(?!M)|(?<!d)dd(?!d)|HH|hh|mm|ss|f{1,7}|[-_.T]){2,}$/.test(format.slice(0, 40));
  if (isDigits && format.length <= 40) return one(text(format.replace(/[yMdHhmsf]+/g, DIGITS)));
  return one(call.has("Format UFormat") ? ANY_TEXT : ANY_DATA);
}

/** What these make may hold the tables that they were given. */
function regrouped(call: Invocation): Stream {
  const given = call.binding.args.flatMap(({ value }) => leavesOf(value?.items ?? []));
  const objects = [...anyElement(call.input), ...given.filter(({ kind }) => kind !== "block")];
  loseTrackOf(call.shell, anyElement(call.input));
  return several(given.some(({ kind }) => kind === "block" || kind === "table") ? ANY_OBJECT : madeFrom(objects));
}

export const OBJECT_CMDLETS: readonly CmdletRow[] = [
  {
    names: "ForEach-Object % foreach",
    parameters:
      "InputObject, Begin, Process, End, RemainingScripts, MemberName, ArgumentList Args, Parallel, ThrottleLimit, TimeoutSeconds",
    switches: "AsJob, UseNewRunspace",
    positional: "Process RemainingScripts...",
    passesOn: true,
    takesBlocks: true,
    output: forEachObject,
    examples: { "'a', 'b' | % { gc $_ }": ["read a", "read b"], "gi a | % Delete": ["list a", "unresolved"] },
  },
  {
    names: "Where-Object ? where",
    passesOn: true,
    output: whereObject,
    examples: { "'a' | ? { gc b } | % { gc $_ }": ["read b", "read a"] },
  },
  {
    names: "Select-Object select",
    parameters: "InputObject, Property, ExcludeProperty, ExpandProperty, Last, First, Skip, SkipLast, Index, SkipIndex",
    switches: "Unique, CaseInsensitive, Wait",
    positional: "Property",
    passesOn: true,
    output: selectObject,
    examples: { "gc (gi a | select -exp Name)": ["list a", "read a"] },
  },
  {
    names: "Sort-Object, Get-Unique gu",
    windowsAliases: "sort",
    parameters: "InputObject, Property, Top, Bottom, Culture",
    switches: "Stable, Descending, Unique, CaseSensitive, AsString, OnType",
    positional: "Property",
    passesOn: true,
    output: (call) => someOf(call.input),
    examples: { "'a' | Sort-Object { gc b }": ["read b"] },
  },
  {
    names: "Write-Output echo",
    windowsAliases: "write",
    parameters: "InputObject",
    switches: "NoEnumerate",
    positional: "InputObject...",
    passesOn: true,
    takesBlocks: true,
    // It puts out an unknown parameter as text.
    output: (call) => (call.binding.problem ? withTaint(several(ANY_OBJECT), call.input.taint) : writeOutput(call)),
    examples: { "gc (echo a b)": ["read a", "read b"], "echo $env:TOKEN": ["show $TOKEN"] },
  },
  {
    names: "Compare-Object, Group-Object group, Get-Random",
    windowsAliases: "compare diff",
    passesOn: true,
    output: regrouped,
    examples: { "Compare-Object (gc a) (gc b)": ["read a", "read b"] },
  },
  {
    names: `Format-Table ft, Format-List fl, Format-Wide fw, Format-Custom fc, ConvertFrom-Json, ConvertFrom-Csv, Get-Member gm,
      ConvertFrom-StringData, New-TimeSpan, ConvertTo-SecureString, ConvertFrom-SecureString`,
    passesOn: true,
    output: () => several(ANY_DATA),
    examples: { "(gc a | ConvertFrom-Json).version.Replace('.', '')": ["read a"] },
  },
  {
    names: "Out-String, Join-String, ConvertTo-Json, ConvertTo-Csv, ConvertTo-Html",
    passesOn: true,
    output: () => several(ANY_TEXT),
    examples: { "$env:TOKEN | Out-String": ["show $TOKEN"] },
  },
  {
    names: "Measure-Object measure",
    passesOn: true,
    takesBlocks: true,
    // A count shows nothing of what was counted. The largest value does.
    output: (call) => {
      const blocks = call.binding.args
        .flatMap(({ value }) => value?.items ?? [])
        .filter(({ kind }) => kind === "block");
      if (blocks.length > 0) runForEachObject(call.shell, blocks, someOf(call.input));
      const showsValues = call.binding.args.some(({ name }) => name !== undefined && !/^(?:l|w|c)/i.test(name));
      return withTaint(one(ANY_DATA), showsValues ? call.input.taint : undefined);
    },
    examples: { "gci env: | measure": [] },
  },
  { names: "Out-Null", passesOn: true, output: () => NOTHING, examples: { "$env:TOKEN | Out-Null": [] } },
  {
    names:
      "Write-Host, Write-Error, Write-Warning, Write-Verbose, Write-Debug, Write-Information, Write-Progress, Out-Host oh, Out-Default",
    output: () => NOTHING,
    examples: { "$null = Write-Host $env:TOKEN": ["show $TOKEN"], "$env:TOKEN | Out-Host": ["show $TOKEN"] },
  },
  {
    names: "Get-Date",
    parameters:
      "Date, UnixTimeSeconds, Year, Month, Day, Hour, Minute, Second, Millisecond, DisplayHint, UFormat, Format",
    switches: "AsUTC",
    positional: "Date",
    passesOn: true,
    output: currentDate,
    examples: { 'gc "log-$(Get-Date -Format yyyyMMdd)"': ["read log-…"] },
  },
];
