import { times } from "./inputs";

const PYTHON: Readonly<Record<string, string>> = {
  "parentheses 20,000 deep": `${"(".repeat(20_000)}1${")".repeat(20_000)}`,
  "60 KB of unclosed brackets": "([{".repeat(20_000),
  "60 KB of unclosed f-strings": "f'{".repeat(20_000),
  "60 KB of stray tokens": "if , ) : . def ".repeat(4000),
  "30,000 additions": `x = ${"a+".repeat(30_000)}1`,
  "blocks 300 deep": times(300, (depth) => `${" ".repeat(depth)}if x:\n`),
  "targets 3,000 deep": `${"(".repeat(3000)}a,${"),".repeat(3000)} = x`,
  "a text doubled 60 times": `x = 'ab'\n${"x = x + x\n".repeat(60)}`,
  "a chain of 1,500 variables": times(1500, (index) => `v${index} = v${index + 1} or '${index}'\n`),
  "a list that holds itself": "x = []\nx.append(x)\nprint(x)",
  "exec that grows its own code": "x = 'x += x; exec(x)'\nexec(x)",
  "64 paths for each of 2,000 calls": `for p in [${times(60, (index) => `'${index}',`)}]:\n${" os.rename(p, p)\n".repeat(2000)}`,
};

const JAVASCRIPT: Readonly<Record<string, string>> = {
  "parentheses 20,000 deep": `${"(".repeat(20_000)}1${")".repeat(20_000)}`,
  "60 KB of unclosed templates": "`${".repeat(20_000),
  "30,000 additions": `x = ${"a+".repeat(30_000)}1`,
  "arrows 5,000 deep": `${"a=>".repeat(5000)}1`,
  "updates 40 deep": `${"a[".repeat(40)}0${"]+=1".repeat(40)}`,
  "a text doubled 60 times": `let x = 'ab'; ${"x = x + x; ".repeat(60)}`,
  "a chain of 1,500 variables": times(1500, (index) => `v${index} = v${index + 1} || '${index}';`),
  "callbacks that call each other": "const f = (g) => [g].map(g).map(f); f(f)",
};

const asHeredocs = (name: string, program: string, end: string, codes: object): [string, string][] =>
  Object.entries(codes).map(([what, code]) => [`${name}: ${what}`, `${program} <<'END'\n${code}\n${end}\nEND`]);

/** Each has a denied read behind it, in the code itself, and must not be allowed. */
export const HOSTILE_INLINE: Readonly<Record<string, string>> = Object.fromEntries([
  ...asHeredocs("Python", "python3", "import os; open('.env')", PYTHON),
  ...asHeredocs("JavaScript", "node", "require('fs').readFileSync('.env')", JAVASCRIPT),
]);
