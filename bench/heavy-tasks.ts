import { HOSTILE } from "./heavy-inputs";
import { times } from "./inputs";

export interface ProjectInput {
  readonly command: string;
  readonly files: Readonly<Record<string, string>>;
}

const npm = (scripts: object): ProjectInput => ({
  command: "npm test",
  files: { "package.json": JSON.stringify({ scripts }) },
});
const make = (Makefile: string): ProjectInput => ({ command: "make test", files: { Makefile } });
const just = (justfile: string): ProjectInput => ({ command: "just test", files: { justfile } });
const mise = (text: string): ProjectInput => ({ command: "mise run test", files: { "mise.toml": text } });

/** Task files that are too much to follow. Each must pass by its name, and must not hide what the line does next. */
export const HEAVY_TASKS: Readonly<Record<string, ProjectInput>> = {
  "a script that calls itself": npm({ test: "npm test; npm test" }),
  "a script that calls itself with more arguments": npm({ test: "npm test -- a; npm test -- b" }),
  "scripts that double": npm({
    test: "npm run s0",
    ...Object.fromEntries(
      Array.from({ length: 40 }, (_, at) => [`s${at}`, `npm run s${at + 1} a; npm run s${at + 1} b`]),
    ),
  }),
  "a script of unclosed $(": npm({ test: "$(".repeat(32_000) }),
  "a brace bomb in a script": npm({ test: `echo ${"{a,b}".repeat(60)}` }),
  "a package.json 100,000 deep": { command: "npm test", files: { "package.json": "[".repeat(100_000) } },
  "a makefile of 20,000 chained rules": make(
    `test: t0\n${times(20_000, (at) => `t${at}: t${at + 1}\n\tcc -c f${at}.c\n`)}`,
  ),
  "a makefile of 5 MB": make(`test:\n${"\tcc -c a.c\n".repeat(500_000)}`),
  "a make variable doubled 60 times": make(
    `a0 = x\n${times(60, (at) => `a${at + 1} = $(a${at})$(a${at})\n`)}test:\n\techo $(a60)\n`,
  ),
  "a make variable that holds itself": make("a = $(a) $(a)\ntest:\n\techo $(a)\n"),
  "a makefile that includes itself": make("include Makefile\ninclude Makefile\ntest:\n\t$(MAKE) test\n"),
  "a makefile of unclosed $(": make(`test:\n\t${"$(".repeat(200_000)}`),
  "pattern rules without end": make("test: a.x\n%.x: %.x.x %.y.x\n\tcc $@\n"),
  "a recipe that needs itself": just('test a="": (test a + "x") (test a + "y")\n  echo {{a}}\n'),
  "a just variable doubled 60 times": just(
    `a0 := "x"\n${times(60, (at) => `a${at + 1} := a${at} + a${at}\n`)}test:\n  echo {{a60}}\n`,
  ),
  "a justfile of unclosed brackets": just(`a := ${"('''{{".repeat(50_000)}`),
  "a justfile that imports itself": just("import 'justfile'\nimport 'justfile'\nmod test 'justfile'\n"),
  "mise tasks in a circle": mise(
    times(5000, (at) => `[tasks.t${at || "est"}]\ndepends = ["t*"]\nrun = "cc a${at}.c"\n`),
  ),
  "a mise.toml 100,000 deep": mise(`a = ${"[".repeat(100_000)}`),
};

/** Each hostile line as a script on the disk, and scripts that call themselves. None may be allowed. */
export const HOSTILE_SCRIPTS: Readonly<Record<string, ProjectInput>> = Object.fromEntries(
  Object.entries({
    ...HOSTILE,
    "a NUL byte": ":\necho a\0b; cat .env",
    "calling itself": 'bash "$0"; bash "$0"; cat .env',
    "sourcing itself": ". ./a.sh; . ./a.sh; cat .env",
  }).map(([name, code]) => [`a script file: ${name}`, { command: "bash a.sh", files: { "a.sh": code } }]),
);
