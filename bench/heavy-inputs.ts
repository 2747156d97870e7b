import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { times } from "./inputs";

export const KIB = 1024;
export const MIB = KIB * KIB;

const withDeniedRead = (inputs: Record<string, string>): Record<string, string> =>
  Object.fromEntries(Object.entries(inputs).map(([name, code]) => [name, `${code}; cat .env`]));

/** Each has a denied read behind it, and must not be allowed. */
export const HOSTILE: Readonly<Record<string, string>> = withDeniedRead({
  "64 KB of unclosed $(": "$(".repeat(32 * KIB),
  "unclosed $( between closers": "$( ')' ".repeat(30 * KIB),
  "unclosed $((": "$(( ')))' ".repeat(20 * KIB),
  'unclosed "${': `"\${a:-'}'`.repeat(20 * KIB),
  "unclosed backticks": "`\\`".repeat(60 * KIB + 1),
  "2 KB of unclosed $((": "$((".repeat(650),
  "substitutions 5,000 deep": `${"echo $(".repeat(5000)}${")".repeat(5000)}`,
  "subshells 200 deep": `${"( ".repeat(200)}:${" )".repeat(200)}`,
  "arithmetic 100,000 deep": `echo $((${"!".repeat(100_000)}1))`,
  "eval 1,000 deep": `${"eval ".repeat(1000)}:`,
  "wrappers 10,000 deep": `${"env nice ".repeat(5000)}true`,
  "brace bomb": `echo ${"{a,b}".repeat(60)}`,
  "many small brace bombs": `echo ${`${"{a,b}".repeat(13)} `.repeat(2000)}`,
  "unclosed braces": `echo ${"{".repeat(200 * KIB)}`,
  "range bomb": "echo {1..99999999999}",
  "nested loops over ranges": `${"for i in {1..1000}; do ".repeat(4)}:${"; done".repeat(4)}`,
  "nested while loops": `${times(30, (index) => `while ls; do x${index}=$x${index}.; `)}:${"; done".repeat(30)}`,
  "a variable doubled 60 times": `x=ab; ${"x=$x$x; ".repeat(60)}echo $x`,
  "an array doubled 60 times": `x=(a); ${'x=("${x[@]}" "${x[@]}"); '.repeat(60)}:`,
  "printf with a huge width": "x=$(printf '%999999999s' a)",
  "a recursive function": "f() { f; f; }; f",
  "a fork bomb": ":(){ :|:& };:",
  "functions that double": `f0() { :; }; ${times(40, (index) => `f${index + 1}() { f${index}; f${index}; }; `)}f40`,
  "60 conditional cds": times(60, (index) => `ls && cd d${index}`, "; "),
  "2,000 conditional assignments": times(2000, (index) => `ls && v${index}=1`, "; "),
  "200 defaults in one command": `echo ${times(200, (index) => `\${V${index}:-a}`, " ")}`,
  "a pattern that backtracks": `x=${"a".repeat(1000)}; echo \${x//${"*a".repeat(200)}b/c} ${"*a".repeat(100)}b`,
  "256 KB of statements": "ls;".repeat(85 * KIB - 10).slice(0, -1),
  "10 MB of statements": "echo a;".repeat(1.5 * MIB).slice(0, -1),
  "10 MB behind a false heredoc": `# <<'E'\n${"echo a;".repeat(1.5 * MIB)}\nE\n:`,
  "a NUL byte": "echo a\0b",
  "a link loop": "cat loop/x; grep -R x ring",
  "a huge folder, walked": "grep -r x huge",
  "a huge folder, globbed": "cat huge/*",
  "a glob that fans out": `echo ${"*/../".repeat(12)}*`,
});

/** The same inputs, to be read as zsh, and the like in zsh's own syntax. */
export const HOSTILE_ZSH: Readonly<Record<string, string>> = {
  ...HOSTILE,
  ...withDeniedRead({
    "unclosed =(": `cat ${"=(".repeat(32 * KIB)}`,
    "unclosed subscripts": `echo ${"$a[".repeat(60 * KIB)}`,
    "unclosed flags": `echo ${"${(s:".repeat(40 * KIB)}`,
    "unclosed groups in a pattern": `echo x${"(a".repeat(100 * KIB)}`,
    "unclosed brackets in a pattern": `echo ${"[a".repeat(100 * KIB)}`,
    "unclosed numeric ranges": `echo ${"<1".repeat(100 * KIB)}`,
    "unknown expansions 60 deep": `echo ${"${a:-".repeat(60)}${"${(l:1:)a}"}${"}".repeat(60)}`,
    "expansions that fail late, 60 deep": `echo ${"${".repeat(60)}a${"^x}".repeat(60)}`,
    "nested expansions 5,000 deep": `echo ${"${".repeat(5000)}a${"}".repeat(5000)}`,
    "case patterns 60 deep": `${"case x in ($(".repeat(30)}:${")) ;; esac".repeat(30)}`,
    "anonymous functions 5,000 deep": `${"() { ".repeat(5000)}:${" }".repeat(5000)}`,
    "short loops 5,000 deep": `${"for i (1 2) ".repeat(5000)}:`,
    "nested repeats": `${times(30, (index) => `repeat 999999 { x${index}+=.; `)}:${" }".repeat(30)}`,
    "always blocks 30 deep": `${"{ ls || return } always { ".repeat(30)}:${" }".repeat(30)}`,
    "timed groups 30 deep": `${"time { : $(".repeat(30)}:${") }".repeat(30)}`,
    "precommand modifiers 10,000 deep": `${"noglob - ".repeat(5000)}true`,
    "a product of arrays": `a=(1 2 3 4); echo ${"$^a".repeat(60)}`,
    "an array doubled by name": `x=(a); ${"x=($x $x); ".repeat(60)}:`,
    "a text doubled by joining": `x=(a a); ${"x=(${(j::)x} ${(j::)x}); ".repeat(60)}:`,
    "a text doubled by a modifier": `x=a; echo \${x${":gs/a/aaaaaaaa/".repeat(1000)}}`,
    "50,000 modifiers": `x=${"a/".repeat(400)}; echo $x${":A".repeat(50_000)}`,
    "a variable that expands itself": "x='${(e)x}${(e)x}'; echo ${(e)x}",
    "a qualifier that calls itself": "f() { : *(+f) }; f",
    "2,000 globs with code": `: ${"*(e:ls:) ".repeat(2000)}`,
    "200 globs that hosts read differently": `echo ${"^*(N) ".repeat(200)}`,
    "an extended pattern that backtracks": `x=${"a".repeat(1000)}; echo \${x//${"(a#)".repeat(200)}b/c} ${"a#".repeat(500)}b`,
    "many numeric ranges": `x=${"1".repeat(1000)}; echo \${x//${"<1-199>".repeat(140)}b} ${"<1-199>".repeat(500)}`,
    "a huge folder, globbed with **": "cat huge/**/*",
    "a link loop, globbed with ***": "cat ring/***/***/***/x",
    "recursive globs that fan out": `echo ${"**/../".repeat(12)}*`,
    "20,000 outputs": `echo ${"> a ".repeat(20_000)}`,
    "20,000 inputs": `cat ${"<<<abc ".repeat(20_000)}`,
    "an index past any memory": "a[999999999]=x; a[9999]=x; echo $a$a",
  }),
};

export function layOutHostile(cwd: string): void {
  for (const folder of ["huge", "ring/a"]) mkdirSync(join(cwd, folder), { recursive: true });
  for (let index = 0; index < 60_000; index++) writeFileSync(join(cwd, "huge", String(index)), "");
  symlinkSync("..", join(cwd, "ring/a/up"));
}

export interface Ordinary {
  readonly tool: string;
  readonly input: object;
  /** How many rules to add to the policy. */
  readonly rules?: number;
}

const bash = (command: string): Ordinary => ({ tool: "bash", input: { command } });
const prose = (bytes: number): string =>
  times(Math.round(bytes / 50), (index) => `line ${index}: it's $(not) run, see "notes ${index}" (rm -rf)\n`);

/** Large calls that must pass, at a given share of their full size. */
export const ORDINARY: Readonly<Record<string, (share: number) => Ordinary>> = {
  "a 5 MB heredoc": (share) => bash(`cat > out.md <<'END'\n${prose(5 * MIB * share)}END\nls`),
  "a 5 MB commit message": (share) => bash(`git commit -m "$(cat <<'END'\n${prose(5 * MIB * share)}END\n)"`),
  "a 5 MB Python heredoc": (share) => bash(`python3 - <<'END'\n${prose(5 * MIB * share)}END`),
  "a 10 MB file write": (share) => ({ tool: "write", input: { path: "out.md", content: prose(10 * MIB * share) } }),
  "5,000 commands": (share) =>
    bash(times(5000 * share, (index) => `v${index}=f${index}; cat src/$v${index} | head`, "\n")),
  "a loop of 5,000 rounds": (share) => bash(`for i in {1..${5000 * share}}; do grep x "src/$i"; done`),
  "a policy of 5,000 rules": (share) => ({ ...bash("git status && grep -r x src > out.txt"), rules: 5000 * share }),
};

export function policyWith(base: string, rules: number): object {
  const entries = (pattern: (index: number) => string): object =>
    Object.fromEntries(Array.from({ length: rules / 2 }, (_, index) => [pattern(index), "deny"]));
  return {
    extends: base,
    permission: { bash: entries((index) => `git task${index} *`), path: entries((index) => `data/${index}/*`) },
  };
}
