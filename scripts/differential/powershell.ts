// How the sandbox runs PowerShell. Starting it takes a second, so one process runs all lines, and resets its session after each.
import { existsSync, realpathSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { PdpError } from "../../src/model/errors";
import { CWD, HOME } from "./disk";

// The lines come on descriptor 9, so that no program that a line starts can read them.
const driver = (ready: string): string => `
$handle = [Microsoft.Win32.SafeHandles.SafeFileHandle]::new([IntPtr]9, $false)
$lines = [IO.StreamReader]::new([IO.FileStream]::new($handle, 'Read', 1))
$variables = [Environment]::GetEnvironmentVariables()
$session = [RunspaceFactory]::CreateRunspace([InitialSessionState]::CreateDefault2())
$session.Open()
function Invoke-Code([string]$code) {
  $shell = [PowerShell]::Create($session)
  try { $shell.AddScript($code).Invoke() } catch {}
  $shell.Dispose()
}
$null = Invoke-Code 'Get-Content /dev/null | Select-String x; Get-Command Compress-Archive; true'
$defined = { $session.SessionStateProxy.InvokeProvider.ChildItem.Get(@('function:', 'alias:'), $false, $true, $true).PSPath }
$usual = [Collections.Generic.HashSet[string]][string[]](& $defined)
function Invoke-Line([string]$line) {
  $null = $session.SessionStateProxy.Path.SetLocation('${CWD}')
  $null = Invoke-Code $line
  $session.ResetRunspaceState()
  foreach ($path in & $defined) { if (!$usual.Contains($path)) { $session.SessionStateProxy.InvokeProvider.Item.Remove($path, $false) } }
  foreach ($name in @([Environment]::GetEnvironmentVariables().Keys)) { [Environment]::SetEnvironmentVariable($name, [NullString]::Value) }
  foreach ($name in $variables.Keys) { [Environment]::SetEnvironmentVariable($name, $variables[$name]) }
}
while ($true) {
  [IO.File]::ReadAllBytes('${ready}') > $null
  $null = $lines.ReadLine()
  $text = [Text.StringBuilder]::new()
  while (($character = $lines.Read()) -gt 0) { $null = $text.Append([char]$character) }
  if ($character -lt 0) { break }
  Invoke-Line $text.ToString()
}`;

/** The `pwsh` on the PATH, and the folder that holds all that it needs. In a conda environment that is the whole of it. */
function findPowerShell(): { program: string; folder: string } {
  const found = (process.env.PATH ?? "")
    .split(delimiter)
    .map((folder) => join(folder, "pwsh"))
    .find(existsSync);
  if (!found) throw new PdpError("cannot find pwsh; conda-forge has it as the package powershell");
  const program = realpathSync(found);
  return { program, folder: dirname(program).replace(/\/bin$/, "") };
}

/** What bubblewrap needs for PowerShell, and the command that runs the lines. It opens `ready` before each. */
export function powerShellDriver(ready: string): { isolation: string[]; command: string[] } {
  const { program, folder } = findPowerShell();
  const settings = {
    XDG_CACHE_HOME: "/opt/state",
    XDG_CONFIG_HOME: "/opt/state",
    XDG_DATA_HOME: "/opt/state",
    DOTNET_SYSTEM_GLOBALIZATION_INVARIANT: "1",
    DOTNET_EnableDiagnostics: "0",
    DOTNET_TieredPGO: "0",
    DOTNET_gcConcurrent: "0",
    POWERSHELL_TELEMETRY_OPTOUT: "1",
    POWERSHELL_DIAGNOSTICS_OPTOUT: "1",
  };
  // PowerShell does not start unless its user has a name.
  const start = `echo dev:x:1000:1000::${HOME}:/bin/sh >/etc/passwd
    exec "$0" -NoProfile -NonInteractive -Command "$1" 9<&0 </dev/null >/dev/null 2>&1`;
  return {
    isolation: [
      ...["--ro-bind", folder, "/opt/pwsh", "--tmpfs", "/opt/state", "--symlink", "/opt/state/passwd", "/etc/passwd"],
      ...Object.entries(settings).flatMap((setting) => ["--setenv", ...setting]),
    ],
    command: ["bash", "--norc", "-c", start, program.replace(folder, "/opt/pwsh"), driver(ready)],
  };
}
