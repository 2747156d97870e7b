import type { Grammar } from "../derive";

const single = (text: string): string => `'${text.replaceAll("'", "'\\''")}'`;

/** A makefile whose first goal runs the code. Code that make would read as its own syntax is left out. */
const makefileRunning = (code: string): string => {
  const isOneLine = !/[\n#]|\\$|^[-@+\s]/.test(code);
  const recipe = isOneLine ? code.replaceAll("$", "$$$$") : ":";
  return single(`all: first\nfirst:\n\t@${recipe}\nunused:\n\tcat docs/b.md\n`);
};

/** The line writes a script or a makefile, and then runs it. */
export const TASKS: Grammar = {
  enclosed: { knowable: ["‹script›", "‹script›", "‹make›"] },
  script: {
    knowable: [
      "echo ‹single ‹use ‹file››› >/tmp/s.sh; bash /tmp/s.sh",
      'echo ‹single ‹use "$1"›› >/tmp/s.sh; bash /tmp/s.sh ‹file›',
      'echo ‹single ‹use "$2"›› >/tmp/s.sh; . /tmp/s.sh x ‹file›',
      'echo ‹single shift; ‹use "$1"›› >/tmp/s.sh; bash -s x ‹file› </tmp/s.sh',
      'echo ‹single f() { ‹use "$1"›; }› >/tmp/lib.sh; source /tmp/lib.sh; f ‹file›',
      'echo \'cd "$(dirname "$0")"; cat a.txt\' >‹folder›/s.sh; bash ‹folder›/s.sh',
      "echo 'cat \"${BASH_SOURCE%/*}/.env\"' >src/s.sh; . src/s.sh",
      // The shell that a first line names opens the file, which `cat` stands for.
      "printf '#!/bin/bash\\n%s\\n' ‹single ‹use \"$1\"›› >/tmp/p.sh; chmod +x /tmp/p.sh; cat /tmp/p.sh; /tmp/p.sh ‹file›",
    ],
  },
  make: {
    knowable: [
      "printf %s ‹makefile ‹reader› ‹path›› >/tmp/m.mk; make -rf /tmp/m.mk",
      "printf %s ‹makefile ‹writer› ‹name›› >/tmp/m.mk; make -rC ‹folder› -f /tmp/m.mk all",
      "printf 'F ?= b.md\\nx:\\n\\tcat $(F)\\n' >/tmp/m.mk; make -rf /tmp/m.mk F=‹name›",
      "printf 'F ?= b.md\\nx:\\n\\tcat $(F:.md=.txt)\\n' >/tmp/m.mk; F=a.md make -rf /tmp/m.mk",
      "printf 'show-%%:\\n\\tcd ‹folder›\\n\\tcat $*\\n' >/tmp/m.mk; make -rf /tmp/m.mk show-‹name›",
      "printf 'V := $(shell cat ‹name›)\\nx: ; @:\\n' >/tmp/m.mk; make -rnf /tmp/m.mk",
    ],
  },
  makefile: { knowable: [makefileRunning] },
};
