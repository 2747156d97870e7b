import type { Use } from "../../../../model/use";
import { ANY, type Value, value } from "../../../../model/value";
import { reads, unresolved, writes } from "../../../../programs/uses";
import { ANY_DATA, ANY_NUMBER, ANY_OBJECT, ANY_TEXT, leavesOf, text } from "../../data";
import { writeVariable } from "../../evaluate/variables";
import { wordsIn } from "../../run/arguments";
import { inputText } from "../../run/process";
import { anyElement, collect, enumerate, NOTHING, one, type Stream, several } from "../../stream";
import { looksAtDrive, setsItem, withDriveItems } from "../drives";
import { posixCommand } from "../equivalents";
import type { Invocation } from "../invocation";
import { type CmdletRow, FILTERED_PATH, PATH } from "../row";

const readsPaths = (call: Invocation): Use[] => call.paths().flatMap((path) => reads(path));
const writtenPaths = (call: Invocation, name: string): Value[] =>
  call.paths(name, { keepsPatterns: true, matchesHidden: true });

/** What is appended is only a part of the file, so its text is not known. */
function writesText(call: Invocation, name: string, content: Stream, appends: boolean): Use[] {
  const whole = appends || (call.has("NoNewline") && content.elements.length > 1) ? ANY : inputText(content);
  return writtenPaths(call, name).flatMap((path) => writes(path).map((use) => ({ ...use, content: value(whole) })));
}

function valueOrInput(call: Invocation): Stream {
  const given = call.binding.bound.get("Value")?.data;
  return given ? enumerate(given) : call.input;
}

/** `Select-String` searches a piped file's content, and any other object as text. */
function searchedFiles(call: Invocation): Value[] {
  const piped = leavesOf(anyElement(call.input)).filter(({ kind }) => kind === "file" || kind === "unknown");
  return [...call.paths(), ...call.resolve(wordsIn({ items: piped }), { isLiteral: true })];
}

function matchesFound(call: Invocation): Stream {
  const paths = call.resolve(searchedFiles(call), { isLiteral: true, isAbsolute: true }).map((path) => text(path.text));
  if (paths.length === 0 || call.has("Raw Quiet")) return several(ANY_DATA);
  const facts = { Line: [ANY_TEXT], LineNumber: [ANY_NUMBER], Filename: [ANY_TEXT], Pattern: [ANY_TEXT] };
  return several(call.record({ ...facts, Path: paths, Matches: [ANY_DATA], Context: [ANY_DATA] }));
}

function tee(call: Invocation): Stream {
  for (const { text: name } of call.words("Variable")) {
    if (name.includes(ANY)) call.shell.unresolved("sets a variable whose name is computed");
    writeVariable(call.shell, name, collect(call.input), true);
  }
  return call.input;
}

const READS_DATA = { positional: "Path", piped: "Path", uses: readsPaths, output: () => several(ANY_DATA) } as const;

export const CONTENT_CMDLETS: readonly CmdletRow[] = [
  {
    names: "Get-Content gc type",
    windowsAliases: "cat",
    parameters: `${FILTERED_PATH}, ReadCount, TotalCount First Head, Tail Last, Delimiter, Encoding, Stream`,
    switches: "Force, Wait, Raw, AsByteStream",
    positional: "Path",
    piped: "Path",
    uses: readsPaths,
    onDrive: looksAtDrive,
    equivalents: (call) => posixCommand(call, "cat", call.paths()),
    output: (call) => withDriveItems(call, several(ANY_TEXT)),
    examples: {
      "Get-Content a, src\\b -Tail 5": ["read a", "read src/b"],
      "gc -lp 'a*'": ["read a*"],
      "Get-Content Env:TOKEN": ["show $TOKEN"],
    },
  },
  {
    names: "Add-Content, Set-Content",
    windowsAliases: "ac",
    parameters: `${FILTERED_PATH}, Value, Encoding, Stream`,
    switches: "PassThru, Force, NoNewline, AsByteStream",
    positional: "Path Value",
    piped: "Value Path",
    class: "edit",
    uses: (call) => writesText(call, "Path", valueOrInput(call), call.cmdlet.name === "Add-Content"),
    onDrive: (item, call) => (call.cmdlet.name === "Set-Content" ? setsItem(item, call) : undefined),
    equivalents: (call) => posixCommand(call, "tee", writtenPaths(call, "Path")),
    output: (call) => (call.has("PassThru") ? valueOrInput(call) : NOTHING),
    examples: { "Set-Content -Value x a": ["edit", "write a"], "'x' | Add-Content a": ["edit", "write a"] },
  },
  {
    names: "Clear-Content clc",
    parameters: `${FILTERED_PATH}, Stream`,
    switches: "Force",
    positional: "Path",
    piped: "Path",
    class: "edit",
    uses: (call) => writesText(call, "Path", NOTHING, false),
    equivalents: (call) => posixCommand(call, "truncate -s 0", writtenPaths(call, "Path")),
    output: () => NOTHING,
    examples: { "clc a": ["edit", "write a"] },
  },
  {
    names: "Out-File",
    parameters: "FilePath Path, LiteralPath PSPath LP, Encoding, Width, InputObject",
    switches: "Append, Force, NoClobber NoOverwrite, NoNewline",
    positional: "FilePath Encoding",
    class: "edit",
    uses: (call) => writesText(call, "FilePath", call.input, call.has("Append")),
    equivalents: (call) => posixCommand(call, "tee", writtenPaths(call, "FilePath")),
    output: () => NOTHING,
    examples: { "'x' | Out-File -Encoding utf8 a": ["edit", "write a"] },
  },
  {
    names: "Tee-Object",
    windowsAliases: "tee",
    parameters: "FilePath Path, LiteralPath PSPath LP, Encoding, Variable, InputObject",
    switches: "Append",
    positional: "FilePath",
    uses: (call) => {
      const files = writesText(call, "FilePath", call.input, call.has("Append"));
      return files.length > 0 ? [...files, { kind: "class", consequence: { class: "edit" } }] : [];
    },
    output: tee,
    examples: { "'x' | Tee-Object a": ["edit", "write a"], "'a' | Tee-Object -Variable v; gc $v": ["read a"] },
  },
  {
    names: "Select-String sls",
    parameters: `${PATH}, Pattern, InputObject, Include, Exclude, Encoding, Context, Culture`,
    switches: "Raw, SimpleMatch, CaseSensitive, Quiet, List, NoEmphasis, NotMatch, AllMatches",
    positional: "Pattern Path",
    uses: (call) => searchedFiles(call).flatMap((path) => reads(path)),
    equivalents: (call) => posixCommand(call, "grep", [...call.words("Pattern").slice(0, 1), ...searchedFiles(call)]),
    output: matchesFound,
    examples: { "sls .env a": ["read a"], "'a' | sls x": [], "gi a | sls x": ["list a", "read /home/dev/app/a"] },
  },
  {
    names: "Import-Csv ipcsv",
    parameters: `${PATH}, Delimiter, Header, Encoding`,
    switches: "UseCulture",
    ...READS_DATA,
    positional: "Path Delimiter",
    examples: { "Import-Csv a ';'": ["read a"] },
  },
  {
    names: "Import-PowerShellDataFile, Get-FileHash",
    parameters: `${PATH}, Algorithm`,
    switches: "SkipLimitCheck",
    ...READS_DATA,
    positional: "Path Algorithm",
    examples: { "Get-FileHash a MD5": ["read a"] },
  },
  {
    names: "Import-Clixml",
    parameters: `${PATH}, Skip, First`,
    ...READS_DATA,
    output: () => several(ANY_OBJECT),
    examples: { "Import-Clixml a": ["read a"] },
  },
  {
    names: "Format-Hex fhx",
    parameters: `${PATH}, InputObject, Encoding, Count, Offset`,
    switches: "Raw",
    positional: "Path",
    uses: (call) => searchedFiles(call).flatMap((path) => reads(path)),
    output: () => several(ANY_DATA),
    examples: { "Format-Hex a": ["read a"] },
  },
  {
    names: "Test-Json",
    parameters: `${PATH}, Json, Schema, SchemaFile, Options`,
    positional: "Json Schema",
    uses: (call) => [
      ...[...searchedFiles(call), ...call.paths("SchemaFile")].flatMap((path) => reads(path)),
      ...(call.has("Schema SchemaFile") ? unresolved("reads the files that a schema refers to", "read") : []),
    ],
    output: () => one(ANY_DATA),
    examples: { "Test-Json -Path a": ["read a"] },
  },
  {
    names: "Select-Xml",
    parameters: `${PATH}, XPath, Xml Node, Content, Namespace`,
    positional: "XPath Path",
    uses: (call) => searchedFiles(call).flatMap((path) => reads(path)),
    output: () => several(ANY_DATA),
    examples: { "Select-Xml //a b": ["read b"] },
  },
  {
    names: "Export-Csv epcsv, Export-Clixml",
    parameters: `${PATH}, InputObject, Encoding, Delimiter, Depth, QuoteFields QF, UseQuotes UQ`,
    switches:
      "Force, NoClobber NoOverwrite, Append, UseCulture, IncludeTypeInformation ITI, NoTypeInformation NTI, NoHeader",
    positional: "Path Delimiter",
    class: "edit",
    uses: (call) => [
      // To append, it reads the file's header first.
      ...(call.has("Append") ? writtenPaths(call, "Path").flatMap((path) => reads(path)) : []),
      ...writesText(call, "Path", NOTHING, true),
    ],
    output: () => NOTHING,
    examples: { "1 | Export-Csv a -NoTypeInformation": ["edit", "write a"] },
  },
];
