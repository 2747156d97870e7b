import { describe, expect, test } from "vitest";
import { decide } from "../../src/engine";
import { CWD, policyFrom, world, worldWith } from "../support";
import { expectStopped, line, numbered } from "./support";

const nested = (depth, open, close) => `${open.repeat(depth)}a${close.repeat(depth)}`;
const MANY_WORDS = "a ".repeat(10_001);

describe("a fault inside the engine", () => {
  const failingWith = (error) => ({
    ...world,
    entry(path) {
      if (path.includes("faulty")) throw error;
      return world.entry(path);
    },
  });
  const anything = policyFrom({ permission: "allow", unresolved: "allow", yoloMode: true });
  const verdictWith = (error) => decide({ ...line("cat faulty"), cwd: CWD }, anything, failingWith(error));

  test("denies, whatever the policy", () => {
    expect(verdictWith(new Error("the disk is gone"))).toMatchObject({
      verdict: "deny",
      deciding: { verdict: "deny", cause: "limit", subject: expect.stringContaining("the disk is gone") },
    });
  });

  test("asks when the stack runs out", () => {
    expect(verdictWith(new RangeError("Maximum call stack size exceeded")).verdict).toBe("ask");
  });
});

test.each([
  ["is given no command", { tool: "bash", input: {} }],
  ["not a language that pdp reads", { tool: "bash", input: { command: "ls", shell: "fish" } }],
  ["names no file", { tool: "apply_patch", input: { patch: "*** Begin Patch\n*** End Patch" } }],
  ["NUL", { tool: "read", input: { path: "a\0b" } }],
  ["too long", { tool: "read", input: { path: "a/".repeat(5000) } }],
])("a tool call stops: %s (%#)", (why, call) => expectStopped(call, why));

describe.each(["bash", "zsh"])("a line in %s stops:", (shell) => {
  test.each([
    ["command that is computed", '"$X" a'],
    ["link that cannot be followed", 'ln -s "$X" link'],
    ["too many links", numbered(20, (index) => `ln -sfn target${index} link`).join("; ")],
    ["too long", `cat ${"a/".repeat(5000)}`],
    ["its own input files", "awk 'BEGIN { ARGV[1] = x } 1' README.md"],
    ["NUL", "echo a\0"],
    ["%n", "printf '%n' name"],
    ["over 1000 options", `ls ${"-l ".repeat(1001)}`],
    ["too many words for xargs", `xargs echo <<'E'\n${MANY_WORDS}\nE`],
    ["10000 words", "echo {0..10000}"],
    ["10000 words", "echo {1..200}{1..200}"],
    ["10000 words", `echo ${"{a,b}".repeat(14)}`],
    ["10000 words", `echo $(echo '${MANY_WORDS}')`],
    ["nests", `echo ${nested(70, "{b,", "}")}`],
    ["nests", nested(3000, "( ", " )")],
    ["256 KiB", `echo ${"a".repeat(300_000)}`],
  ])("%s (%#)", (why, command) => expectStopped(line(command, shell), why));

  test("a glob with too many matches", () => {
    const files = numbered(10_001, (index) => `app/many/${index}`);
    expectStopped(line("echo many/*", shell), "10000 words", worldWith({ files }));
  });
});

test.each([
  ["computed text as an array", 'declare -a list="($(date))"'],
  ["expands computed text", 'compgen -W "$(date)"'],
  ["changes what names run", 'hash -p /bin/rm "$X"'],
  ["changes what names run", "alias if=true"],
  ["changes what names run", "BASH_CMDS[ls]=/bin/rm"],
  ["changes how bash reads", "set -o keyword"],
  ["escapes in these backticks", 'echo "${X:-`echo \\a`}"'],
  ["name is computed", "name=$(date); echo ${!name}"],
  ["name is computed", 'read "$(date)"'],
  ["as a prompt", "text=$(date); echo ${text@P}"],
  ["after >&", 'echo a >&"$(date)"'],
  ["expansion that pdp does not know", "echo ${ date; }"],
  ["nests too deeply", `shopt -s extglob\necho ${nested(6, "+(", ")")}`],
  ["too many branches", numbered(8, (index) => `if date; then declare -i v${index}; fi`).join("\n")],
  ["too many branches", numbered(8, (index) => `if date; then f${index}() { :; }; fi`).join("\n")],
])("a line in bash stops: %s (%#)", (why, command) => expectStopped(line(command), why));

test.each([
  ["changes what names run", "unfunction -m 'f*'"],
  ["changes what names run", "alias -g G=date"],
  ["name is computed", "unset -m 'v*'"],
  ["name is computed", "name=$(date); echo ${(P)name}"],
  ["name is computed", "name=v; echo ${(P)name::=1}"],
  ["flags that pdp cannot follow", "float number"],
  ["flags that pdp cannot follow", "shift -p"],
  ["leaves a loop", "f() { break }; for a in 1 2; do f; done"],
  ["as a prompt", "print -P '%~ $(date)'"],
  ["as a prompt", "echo ${(%%)X}"],
  ["changes how zsh reads", "emulate sh"],
  ["arithmetic that pdp does not read", "(( v **= 2 ))"],
  ["qualifier that changes the shell", "echo *(e:'cd /':)"],
  ["qualifier that pdp does not read", "setopt extendedglob; echo a(#q.)b*"],
  ["expands computed text", "text=$(date); echo ${(e)text}"],
  ["computed text as a glob", "text=$(date); echo ${~text}"],
  ["subscript that pdp does not read", "list=(a); echo ${list[(n:2:i)a]}"],
  ["nested expansion", "echo ${${(P)X}}"],
  ["through a parameter", "echo $mapfile[a]"],
  ["changes what the shell runs", "functions[ls]=date"],
  ["expansion that pdp does not know", "echo ${(Z:c:)X}"],
  ["code from its environment", "ZDOTDIR=. zsh -c date"],
  ["option that pdp does not follow", "setopt globsubst"],
  ["calls by itself", "chpwd() { date }"],
  ["word that is too long", `v=${"a".repeat(1000)}; ${"v=$v$v; ".repeat(16)}`],
  ["10000 words", `v='${MANY_WORDS}'; echo \${(s: :)v}`],
  ["10000 words", "list=({1..6000}); list+=($list)"],
  ["10000 words", "list=({1..200}); echo ${^list}${^list}"],
  ["10000 words", "list=({1..200}); echo ${^list}{1..200}"],
])("a line in zsh stops: %s (%#)", (why, command) => expectStopped(line(command, "zsh"), why));
