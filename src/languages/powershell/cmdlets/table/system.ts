// Cmdlets that look at or change the machine, and those that start and end processes.
import type { CommandClass } from "../../../../model/classes";
import type { Use } from "../../../../model/use";
import { ANY, DIGITS, derived, hasGap, UNKNOWN_WORDS, type Value, value } from "../../../../model/value";
import { splitWindowsCommandLine } from "../../../../programs/grammars/windows-command-line";
import { addsClass, reads, runs, unresolved, writes } from "../../../../programs/uses";
import { ANY_DATA, ANY_OBJECT, text } from "../../data";
import { joinedTexts } from "../../evaluate/text";
import { wordOf, wordsIn } from "../../run/arguments";
import { NOTHING, one, several } from "../../stream";
import { posixCommand } from "../equivalents";
import type { Invocation } from "../invocation";
import type { CmdletRow } from "../row";

/** It joins its arguments with blanks, and the program splits them again. */
function argumentLists(call: Invocation): Value[][] {
  const { items = [text("")], taint } = call.data("ArgumentList") ?? {};
  return items
    .flatMap((item) => joinedTexts(item, " "))
    .map((line) =>
      splitWindowsCommandLine(line).map((word) => wordOf(word, taint, undefined, undefined, hasGap(word))),
    );
}

function startsProcess(call: Invocation): Use[] {
  const programs = call.words("FilePath").map((word) => derived(word, word.text.replaceAll("\\", "/")));
  const redirected = ["RedirectStandardOutput", "RedirectStandardError"].flatMap((name) =>
    call.paths(name, { keepsPatterns: true }),
  );
  return [
    ...(call.has("Verb Credential") ? addsClass("system", "runs a program as another user") : []),
    ...(call.has("Environment") ? unresolved("sets variables that pdp does not follow") : []),
    ...call.paths("RedirectStandardInput").flatMap((path) => reads(path)),
    ...redirected.flatMap((path) => writes(path)),
    ...call.paths("WorkingDirectory").map((path): Use => ({ kind: "folder", path })),
    ...(call.paths("WorkingDirectory").length > 1 ? unresolved("runs in a folder that is computed") : []),
    ...programs.flatMap((program) =>
      argumentLists(call).flatMap((args) =>
        runs([program, ...args], { stdin: call.has("RedirectStandardInput") ? value(ANY) : value("") }),
      ),
    ),
  ];
}

const ELSEWHERE = /^(?:c$|co(?:m|mp\w*)?$|cn|ci|pss|on|pa(?:th?)?$|filter[hx])/i;

/** Many of the cmdlets that look at this machine can look at another, or at a file. */
function looksElsewhere({ binding }: Invocation): Use[] {
  const isElsewhere = (name = ""): boolean => ELSEWHERE.test(name);
  return binding.args.some(({ name }) => isElsewhere(name))
    ? unresolved("looks at something else than this machine")
    : [];
}

const acting = (names: string, name: CommandClass, says: string, posix?: string): Omit<CmdletRow, "examples"> => ({
  names,
  class: name,
  says,
  equivalents: (call) => (posix ? posixCommand(call, posix, [UNKNOWN_WORDS].slice(0, call.binding.args.length)) : []),
  output: () => several(ANY_OBJECT),
});

export const SYSTEM_CMDLETS: readonly CmdletRow[] = [
  {
    names: "Start-Process saps",
    windowsAliases: "start",
    parameters: `FilePath PSPath Path, ArgumentList Args, Credential RunAs, WorkingDirectory, RedirectStandardError RSE,
      RedirectStandardInput RSI, RedirectStandardOutput RSO, Verb, WindowStyle, Environment`,
    switches: "LoadUserProfile Lup, NoNewWindow nnw, PassThru, Wait, UseNewEnvironment",
    positional: "FilePath ArgumentList",
    startsPrograms: true,
    uses: startsProcess,
    output: () => several(ANY_OBJECT),
    examples: { "Start-Process cat -ArgumentList '-n', '\"a b\" c' -Wait": ["read a b", "read c"] },
  },
  {
    names: `Get-Process gps, Get-Service gsv, Get-Command gcm, Get-Module gmo, Get-Alias gal, Get-Help help, Get-Host, Get-Culture,
      Get-TimeZone, Get-Uptime, Get-PSDrive gdr, Get-PSProvider, Get-History ghy h history, Get-Error gerr, Get-Verb, Get-ExecutionPolicy,
      Get-ComputerInfo gin, Get-CimInstance gcim, Get-WmiObject gwmi, Get-NetTCPConnection, Get-NetUDPEndpoint, Get-NetIPAddress,
      Get-NetIPConfiguration, Get-NetAdapter, Get-NetRoute, Get-NetFirewallRule, Get-Volume, Get-Disk, Get-Partition, Get-HotFix,
      Get-ScheduledTask, Get-LocalUser, Get-Package, Get-AppxPackage, Get-InstalledModule, Get-Counter, Get-WinEvent, Get-EventLog,
      Get-Job gjb, Wait-Job wjb, Receive-Job rcjb, Stop-Job spjb, Remove-Job rjb, Wait-Process`,
    windowsAliases: "ps",
    uses: looksElsewhere,
    output: () => several(ANY_OBJECT),
    examples: { "Get-Process node": [], "Get-CimInstance Win32_Process -ComputerName h": ["unresolved"] },
  },
  {
    names: "Start-Sleep, Clear-Host cls, Set-StrictMode",
    windowsAliases: "sleep",
    output: () => NOTHING,
    examples: { "Start-Sleep -Seconds 1": [] },
  },
  { names: "New-Guid", output: () => one(text(DIGITS)), examples: { 'gc "a$(New-Guid)"': ["read a…"] } },
  {
    names: "Set-ExecutionPolicy",
    parameters: "ExecutionPolicy, Scope",
    switches: "Force",
    positional: "ExecutionPolicy Scope",
    uses: (call) => (call.keyword("Scope") === "process" ? [] : addsClass("system", "changes which scripts may run")),
    output: () => NOTHING,
    examples: { "Set-ExecutionPolicy Bypass -Scope Process": [], "Set-ExecutionPolicy Bypass": ["system"] },
  },
  {
    ...acting("Stop-Process spps", "system", "ends processes", "kill"),
    windowsAliases: "kill",
    examples: { "Get-Process node | Stop-Process -Force": ["system"] },
  },
  {
    ...acting("Stop-Computer", "system", "shuts the machine down", "shutdown"),
    examples: { "Stop-Computer": ["system"] },
  },
  {
    ...acting("Restart-Computer", "system", "restarts the machine", "reboot"),
    examples: { "Restart-Computer": ["system"] },
  },
  {
    ...acting("Format-Volume, Clear-Disk, Remove-Partition, Initialize-Disk", "destroy", "erases a disk", "mkfs"),
    examples: { "Format-Volume -DriveLetter D": ["destroy"] },
  },
  {
    ...acting("Clear-RecycleBin", "discard", "empties the recycle bin"),
    examples: { "Clear-RecycleBin -Force": ["discard"] },
  },
  {
    ...acting(
      `Start-Service sasv, Stop-Service spsv, Restart-Service, Set-Service, New-Service, Remove-Service, Register-ScheduledTask,
        Unregister-ScheduledTask, New-NetFirewallRule, Set-NetFirewallRule, Remove-NetFirewallRule, Set-NetFirewallProfile,
        Set-MpPreference, Add-MpPreference, New-LocalUser, Remove-LocalUser, Add-LocalGroupMember, Set-Date, Set-TimeZone,
        Enable-WindowsOptionalFeature, Disable-WindowsOptionalFeature, Set-Clipboard scb`,
      "system",
      "changes this machine's services or settings",
    ),
    examples: { "Restart-Service docker": ["system"] },
  },
  {
    ...acting(
      "Install-Module, Update-Module, Install-PSResource, Install-Package, Install-Script",
      "install",
      "installs a package",
    ),
    examples: { "Install-Module Pester": ["install"] },
  },
  {
    ...acting("Publish-Module, Publish-PSResource, Publish-Script", "publish", "publishes a package"),
    examples: { "Publish-Module -Name a": ["publish"] },
  },
  {
    ...acting("Get-Secret", "reveal", "prints a credential"),
    examples: { "Get-Secret a -AsPlainText": ["reveal"] },
  },
  {
    names: "Invoke-Pester, Invoke-ScriptAnalyzer",
    class: "build",
    uses: (call) =>
      call.binding.args
        .flatMap(({ value: data }) => (data ? wordsIn(data) : []))
        .map((word) => ({ kind: "guess", word })),
    output: () => several(ANY_DATA),
    examples: { "Invoke-Pester -CI": ["build"] },
  },
];
