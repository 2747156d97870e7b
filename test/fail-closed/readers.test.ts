import { test } from "vitest";
import { policyFrom, world } from "../support";
import { expectStopped, line, numbered } from "./support";

const expectStop = (command, why, shell) => expectStopped(line(command, shell), why);

/** Inline code that pdp cannot follow has the class `execute`, which stops only where a rule says so. */
const asksOnExecute = policyFrom({ permission: { "*": "allow", bash: { "@execute": "ask" } } });
const expectExecute = (command, why) => expectStopped(line(command), why, world, asksOnExecute);

test.each([
  ["ssh -o PKCS11Provider=./a host", "loads a library"],
  ["parallel echo '{= unlink =}' ::: a", "runs Perl code on its items"],
  ["curl --variable a=b --expand-output '{{a}}' localhost", "builds its options from variables"],
  ['git -c "$X=1" status', "is given a computed setting"],
  ['git -c "alias.a=$X" a', "runs a computed alias"],
  ["sqlite3 a.db '.brandnew a'", "runs a dot command that pdp does not read"],
  ["env -S '${X} a'", "splits a computed command"],
  ["yq 'load(.name)' a.yml", "loads a computed file"],
  ['zsh "-$X" -c ls', "is given computed options"],
  ["tmux display -p '#(ls)'", "runs a command from a format"],
  ["go build -ldflags '-extld ./a'", "runs a linker of its own"],
  ["tar -xPf a.tar", "extracts to absolute paths"],
  ["{a[$(echo 1 2)]}>out echo", "meets a redirection that pdp does not know"],
])("bash: %s", (command, why) => expectStop(command, why));

test("a command that is too long for its reader stops", () => {
  expectStop(`awk '${"{ print }".repeat(20_000)}' a`, "runs too long an awk program to follow");
  expectStop(`make ${numbered(2000, (index) => `goal${index} V${index}=1`).join(" ")}`, "stands for too many commands");
  expectStop(
    `kubectl get ${numbered(2000, () => "pods")} ${numbered(2000, String).join(" ")}`,
    "stands for too many commands",
  );
  expectStop(`docker run --brand-new ${"a ".repeat(1000)}`, "has too many words after an unknown option");
});

test.each(["bash", "zsh"])("a NUL byte in code for %s stops", (shell) =>
  expectStop(`${shell} -c "ls\`0a"`, "holds a NUL byte", "powershell"),
);

test.each([
  ["x = input(); x.a = 1", "sets the attribute a"],
  ["import os; os.environ.clear()", "changes its environment"],
  ["import pathlib; pathlib.Path('a').write_text(*input())", "gives unpacked arguments to a function with effects"],
  ["open('a', opener=print)", "gives opener to a function with effects"],
  ["import subprocess; subprocess.run(['ls'], 0, './a')", "starts a process in a way that pdp does not follow"],
  ["getattr(input(), input())", "looks up an attribute by a name in a string"],
  ["import subprocess; subprocess.run([input()])", "runs a command that it computes"],
  ["import os; os.system(input())", "runs a command that it computes"],
  ["import urllib.request; urllib.request.urlopen('file:///a')", "opens an address that pdp cannot work out"],
])("Python: %s", (code, why) => expectExecute(`python3 -c "${code}"`, why));

test("Python that imports from an unknown folder stops", () =>
  expectExecute("cd \"$X\" && python3 -c 'import json'", "imports modules from a folder that pdp cannot see"));

test.each([
  ["JSON.parse = 1", "changes JSON"],
  ["fs[process.argv.join()]('a')", "looks up a computed member of"],
  ["[1].map(...process.argv)", "calls a function that pdp cannot work out"],
  ["const a = {}; a.__proto__ = 1", "sets the property __proto__"],
  ["child_process.execFileSync(fs.readFileSync('a', 'utf8'))", "runs a command that it computes"],
])("JavaScript: %s", (code, why) => expectExecute(`node -e "${code}"`, why));

test.each([
  ["$env:PATHEXT = '.a'", "changes how commands run"],
  ["[Environment]::CurrentDirectory = 'a'", "changes a .NET setting"],
  ["${C:\\a.txt}", "reads a drive as a variable"],
  ["Get-Content @unknown", "is given parameters that are computed"],
  ["git --% log %X%", "passes text on unread"],
  ["function global:a { 1 }", "defines a function for later use"],
  ["'a' > Function:a", "writes to a drive that pdp does not know"],
  ["function a($b) { $b }; a -c 1", "passes a parameter that is not declared"],
  ["Get-Date -OutVariable $env:X", "sets a variable whose name is computed"],
  ["'a' | Tee-Object -Variable $env:X", "sets a variable whose name is computed"],
  ["New-Item a -ItemType $env:X", "makes an item that pdp cannot follow"],
  ["Set-Item $env:X 1", "sets an item that is computed"],
  ["Test-Json '{}' -SchemaFile a.json", "reads the files that a schema refers to"],
  ["Start-Process git -Environment @{ A = 1 }", "sets variables that pdp does not follow"],
  ["Start-Process git -WorkingDirectory a, b", "runs in a folder that is computed"],
  ["$a = '{}' | ConvertFrom-Json; $a.b = { 1 }", "stores an object where pdp cannot follow it"],
  ["(Get-Item a) | Add-Member b 1", "changes an object that pdp does not follow"],
  ["1 | Sort-Object $unknown", "is given an object that may be a script block"],
  ["Invoke-Command { 1 } -ArgumentList $unknown", "is given arguments that are computed"],
  ["robocopy a b /log:c", "uses files that its options name"],
])("PowerShell: %s", (command, why) => expectStop(command, why, "powershell"));
