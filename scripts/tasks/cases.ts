// Harmless task files, with the `probe` commands that each command line runs. The tests hold pdp to these answers,
// and `npm run test:tasks` holds the real tools to them.

export interface RunnerCase {
  readonly name: string;
  /** The program that the lines need. */
  readonly tool: string;
  readonly files: Readonly<Record<string, string>>;
  /** For each line, the words of its probes, in any order and each once. */
  readonly runs: Readonly<Record<string, readonly string[]>>;
}

/** So that a task file can be a template literal, `§` stands for a dollar, `´` for a backtick and `→` for a tab. */
const file = ([text = ""]: TemplateStringsArray): string =>
  text.replace(/^\n/, "").replaceAll("§", "$").replaceAll("´", "`").replaceAll("→", "\t");

const json = (data: unknown): string => JSON.stringify(data, null, 2);

const member = (name: string): string => json({ name, version: "1.0.0", scripts: { hi: `probe ${name}` } });

const PACKAGE_FILES = {
  "package.json": json({
    private: true,
    workspaces: ["apps/*"],
    scripts: {
      prea: "probe pre",
      a: "probe a",
      posta: "probe post",
      test: "probe test && probe last",
      nested: "npm run -s test -- 1",
    },
  }),
  "pnpm-workspace.yaml": "packages:\n  - apps/*\n",
  "apps/web/package.json": member("web"),
  "apps/api/package.json": member("api"),
  "src/a": "",
};

export const RUNNER_CASES: readonly RunnerCase[] = [
  {
    name: "npm's scripts",
    tool: "npm",
    files: PACKAGE_FILES,
    runs: {
      "npm run a": ["pre", "a", "post"],
      "npm run a --ignore-scripts": ["a"],
      "npm run a x --silent -- --y 'b;c'": ["pre", "a x --y b;c", "post"],
      "npm t -- x": ["test", "last x"],
      "cd src && npm run nested": ["test", "last 1"],
      "npm run hi -w web": ["web"],
      "npm run hi --workspaces": ["web", "api"],
      "npm --prefix apps/api run hi": ["api"],
      "npm run env -- probe direct": ["direct"],
    },
  },
  {
    name: "pnpm's scripts",
    tool: "pnpm",
    files: PACKAGE_FILES,
    runs: {
      "pnpm a --y": ["pre", "a --y", "post"],
      "pnpm -r hi": ["web", "api"],
      "pnpm -F 'w*' run hi": ["web"],
      "pnpm -C apps/api hi": ["api"],
    },
  },
  {
    name: "shell scripts",
    tool: "bash",
    files: {
      "bin/run": file`
#!/usr/bin/env bash
set -euo pipefail
. "§(cd "§(dirname "§{BASH_SOURCE[0]}")" && pwd)/lib.sh"
if [ "§{1:-}" = two ]; then say two; fi
[[ §{1:-} != three ]] || probe three
case "§{1:-none}" in
  one) shift; say "§@" ;;
  again) "§0" one more ;;
  *) say usage ;;
esac
`,
      "bin/lib.sh": 'say() { probe "$@"; }\n',
    },
    runs: {
      "bin/run": ["usage"],
      "bash bin/run one a b": ["a b"],
      "bin/run two": ["two", "usage"],
      "bin/run three": ["three", "usage"],
      "cd bin && ./run again": ["more"],
      ". bin/lib.sh; say sourced": ["sourced"],
    },
  },
  {
    name: "make's rules",
    tool: "make",
    files: {
      Makefile: file`
.PHONY: all a b
.DEFAULT_GOAL := all
first: ; probe first
all: a b | c
→@probe §@ §<
a b:
→-probe §@ \\
→  more # comment
c:: ; @probe c1
c:: ; @probe c2
%.txt: %.in
→probe §* §<
x.in: ; @true
one.o two.o: %.o: a
→probe static §*
run-%:
→probe §*
again:
→§(MAKE) -C sub V=2
circle: circle2 ; probe circle
circle2: circle ; probe circle2
dry:
→probe skipped
→+probe forced
`,
      "sub/Makefile": "V = 1\nx:\n\tprobe sub $(V)\n",
    },
    runs: {
      make: ["a more", "b more", "c1", "c2", "all a"],
      "make first c": ["first", "c1", "c2"],
      "make x.txt": ["x x.in"],
      "make two.o": ["a more", "static two"],
      "make run-web": ["web"],
      "make again": ["sub 2"],
      "make -f sub/Makefile": ["sub 1"],
      "make circle": ["circle", "circle2"],
      "make -n dry": ["forced"],
    },
  },
  {
    name: "make's variables",
    tool: "make",
    files: {
      Makefile: file`
include mk/*.mk
-include missing.mk
LATE = §(NAME)
NOW := §(strip early  x)
NAME ?= default
NOW += y
SOURCES := a.c b.c
export SHARED = shared
ifeq (§(NOW),other)
  PICK = wrong
else ifneq (§(NOW),)
  PICK = right
else
  PICK = wrong
endif
define say
probe §(1)
@probe §(2)
endef
define rule
made-§(1):
→probe made §(1) §§@
endef
§(foreach name,p q,§(eval §(call rule,§(name))))
values:
→probe §(LATE) §{NOW} §(PICK) §(FROM) §§SHARED
functions:
→probe §(SOURCES:.c=.o) §(patsubst %.c,x/%,§(filter a%,§(SOURCES))) §(addprefix -,§(notdir d/e)) §(if §(NOW),yes,no)
→§(call say,one,two)
→§(Q)probe quiet§(info §(shell probe shell))
own: NAME = own
own: values
`,
      "mk/a.mk": "FROM = included # comment\n",
      "one.mk": ".ONESHELL:\nx:\n\tA=1\n\tprobe $$A\n",
    },
    runs: {
      "make values": ["default early x y right included shared"],
      "make values NAME=given": ["given early x y right included shared"],
      "NAME=env make values": ["env early x y right included shared"],
      "make own": ["own early x y right included shared"],
      "make functions": ["a.o b.o x/a -e yes", "one", "two", "quiet", "shell"],
      "make made-q": ["made q made-q"],
      "make -f one.mk": ["1"],
    },
  },
  {
    name: "just's recipes",
    tool: "just",
    files: {
      justfile: file`
set positional-arguments
import 'more.just'
mod db
name := "a" + '-' + other / "c"
other := env_var_or_default("OTHER", "b")
export SHARED := if other == "b" { "yes" } else { "no" }
alias g := greet

# The first is the default.
first: (greet "one") && last
    @probe first {{ name }} §SHARED

[private]
greet who='you' *rest:
    -probe {{who}} {{ rest }} \\
        end

pair §x y:
    probe §x §2

@last:
    probe last

script:
    #!/usr/bin/env bash
    a=1

    probe script §a
`,
      "more.just": "more:\n  probe more # {{ `probe tick` }}\n",
      "db/mod.just": "up: down\n\tprobe up\ndown:\n\tprobe down\n",
    },
    runs: {
      just: ["one end", "first a-b/c yes", "last"],
      "just other=z first": ["one end", "first a-z/c no", "last"],
      "just g": ["you end"],
      "just greet a last b": ["a last b end"],
      "just pair 1 2 last": ["1 2", "last"],
      "cd db && just script": ["script 1"],
      "just more": ["more", "tick"],
      "just db up": ["up", "down"],
      "just db::down": ["down"],
      "just --list": [],
    },
  },
  {
    name: "mise's tasks",
    tool: "mise",
    files: {
      "mise.toml": file`
[tasks]
short = "probe short"

[tasks.build]
alias = "b"
run = ["probe one", "probe §WHAT"]
env = { WHAT = "two" }

[tasks."lint:js"]
run = """
a=js
probe §a
"""

[tasks.ci]
depends = ["lint:*", "short now"]
depends_post = ["short after"]
`,
      "mise-tasks/lint/go": '#!/bin/sh\n#MISE depends=["build"]\nprobe go "$@"\n',
      "src/a": "",
    },
    runs: {
      "mise short": ["short"],
      "mise run b x": ["one", "two x"],
      "mise run short a ::: lint:js": ["short a", "js"],
      "cd src && mise run lint:go y": ["one", "two", "go y"],
      "mise run ci": ["js", "go", "short now", "short after", "one", "two"],
    },
  },
];
