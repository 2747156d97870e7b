import { describe, expect, test } from "vitest";
import { RUNNER_CASES } from "../../../scripts/tasks/cases";
import { verdicts } from "../../verdicts";
import { BALANCED, probes, projectWith } from "./project";

describe.each(RUNNER_CASES)("$name", ({ files, runs }) => {
  test.each(Object.entries(runs))("%s runs %j", (command, expected) => {
    expect(probes(command, files).sort()).toEqual(expected.toSorted());
  });
});

describe("make", () => {
  const Makefile = `
include .env
ifdef CI
ci:
\t$(Q)terraform destroy
endif
test: install.o
\tgo test ./... $(ARGS)
all: test wipe
wipe:
\t@kubectl delete ns prod
keys:
\tcp ~/.ssh/id_rsa build/
deploy:
\t./own-tool
bin/migrate:
\tgo run ./gen
loop: loop
\t$(MAKE) loop
sub:
\t$(MAKE) -C api
`;
  verdicts(
    `
    allow make test
    allow make -j 4 loop bin/migrate
    allow make -n all
    ask   make all
    ask   make ci
    ask   make deploy
    ask   make sub
    deny  make keys
    ask   make -f <(echo 'a:')
    deny  echo 'b: ; cat .env' > Makefile; make
    deny  echo 'a:' > justfile; printf 'b:\\n  cat .env\\n' > justfile; just
    deny  make test ARGS='&& cat .env'
    deny  printf 'a:\\n\\tcat .env\\n' > other.mk; make -f other.mk
    `,
    BALANCED,
    projectWith({ Makefile, "api/Makefile": "x:\r\n\tnpm publish\r\n" }),
  );
});

describe("a Taskfile", () => {
  const text =
    "vars: {NS: prod}\ntasks:\n  test: [go test]\n  all:\n    deps: [test]\n    cmds:\n      - task: wipe\n  wipe: kubectl delete ns {{.NS}}\n";
  verdicts("allow task test\nask task all", BALANCED, projectWith({ "Taskfile.yml": text }));
});

describe("a task in another language is left to its name", () => {
  const files = {
    justfile: "gen:\n  #!/usr/bin/env python3\n  rm -rf ~\nship:\n  #!/usr/bin/env python3\n  print()\n",
    Makefile: "SHELL := python3\ngen:\n\trm -rf ~\n",
  };
  verdicts("allow just gen\nask just ship\nallow make gen", BALANCED, projectWith(files));
});
