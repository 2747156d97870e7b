import { describe, expect, test } from "vitest";
import { verdictMessage } from "../../src/report/message";
import { bash, HOME } from "../support";
import { verdicts } from "../verdicts";
import { BALANCED, GUARD, projectWith } from "./tasks/project";

const world = projectWith({
  ".env": "TOKEN=hunter2\n",
  "scripts/check.sh":
    '#!/usr/bin/env bash\nset -euo pipefail\ncd "$(dirname "$0")/.."\ngrep -n TODO src/main.ts || true\n',
  "scripts/show.sh": '#!/bin/sh\ncat "$1"\n',
  "scripts/test": "#!/bin/sh\nnpm publish\n",
  "scripts/clean.sh":
    '#!/bin/bash\nset -e\nhere=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)\n. "$here/lib.sh"\n\nwipe\n',
  "scripts/lib.sh": "# helpers\nwipe() { terraform destroy; }\n",
  "scripts/own.sh": "#!/bin/sh\nown-tool\n",
  "scripts/self.sh": '#!/bin/sh\n"$0"\n',
  "scripts/crlf.sh": "#!/bin/sh\r\nif true; then\r\n  ls\r\nfi\r\n",
  "scripts/hidden.sh": "#!/bin/sh\r\nexit\r\ncat .env\r\n",
  "scripts/zsh.sh": "#!/bin/zsh\nf=.env.txt\ncat $f:r\n",
  "scripts/odd.sh": "#!/usr/bin/env -S python3 -c pass sh\nls\n",
  "scripts/a.py": "#!/usr/bin/env python3\nls\n",
  "scripts/binary": "ls\0",
  ".venv/bin/activate": 'eval "$(own-tool)"\n',
});

describe("a script is judged as if typed", () => {
  verdicts(
    `
    allow ./scripts/check.sh
    allow sh scripts/show.sh README.md
    allow source scripts/lib.sh
    allow chmod +x scripts/check.sh && scripts/check.sh
    allow scripts/crlf.sh
    allow source .venv/bin/activate && pytest
    allow cat > a.sh <<'E'⏎#!/bin/sh⏎ls⏎E⏎chmod +x a.sh; ./a.sh
    deny  ./scripts/show.sh .env
    deny  echo 'cat "§1"' > a.sh; bash a.sh .env
    deny  bash -s .env < scripts/show.sh
    deny  scripts/hidden.sh
    deny  scripts/zsh.sh
    ask   scripts/test
    ask   scripts/clean.sh
    ask   . scripts/lib.sh; wipe
    ask   scripts/own.sh
    ask   scripts/self.sh
    ask   scripts/odd.sh
    ask   scripts/a.py
    ask   scripts/binary
    ask   bash missing.sh
    ask   bash < missing.sh
    ask   sed -i s/a/b/ scripts/check.sh; scripts/check.sh
    ask   echo "§X" >> scripts/check.sh; scripts/check.sh
    ask   tar xf a.tar; scripts/check.sh
    `,
    BALANCED,
    world,
  );
});

describe("a rule that names a script stops all but denies", () => {
  verdicts(
    "allow scripts/own.sh\nallow scripts/clean.sh\nallow scripts/self.sh\ndeny scripts/show.sh .env",
    { extends: "balanced", permission: { bash: { "scripts/*": "allow" } } },
    world,
  );
});

describe("a rule for the shell does not cover what the line itself wrote", () => {
  verdicts(
    "ask echo own-tool > a.sh; bash a.sh",
    { extends: "balanced", permission: { bash: { "bash *": "allow" } } },
    world,
  );
});

test("the message shows the file and the line", () => {
  expect(verdictMessage(bash("scripts/clean.sh", GUARD, world), HOME)).toMatch(
    /^scripts\/clean\.sh > scripts\/clean\.sh:6 > function wipe > .*lib\.sh:2 > terraform destroy/,
  );
});

test("pdp does not look into a file that the policy keeps from the agent", () => {
  const { effects } = bash("source .env; own-tool $TOKEN", GUARD, world);
  expect(effects.map((effect) => effect.plain).join()).not.toContain("hunter2");
  const open = bash("source .env; own-tool $TOKEN", { permission: { "*": "allow" } }, world);
  expect(open.effects.map((effect) => effect.plain).join()).toContain("hunter2");
});
