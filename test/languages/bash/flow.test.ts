import { describe } from "vitest";
import { verdicts } from "../../verdicts";

describe("known statuses", () => {
  verdicts(`
    allow false && cat .env
    allow true || cat .env
    allow exit; cat .env
    allow if false; then cat .env; fi
    allow while false; do cat .env; done
    allow ! true && cat .env
    allow for f in README.md .env; do cat $f; break; done
    allow f() { return; cat .env; }; f
    allow f() { cat .env; }
    deny  ls && cat .env
    deny  ls || cat .env
    deny  (exit); cat .env
    deny  exit | true; cat .env
    deny  return; cat .env
    deny  break; cat .env
    deny  true > missing/x || cat .env
    deny  x=$(ls) || cat .env
    deny  for a in 1; do for b in 1; do break 2; done; exit; done; cat .env
  `);
});

describe("branches and loops", () => {
  verdicts(`
    deny  f=README.md; ls && f=notes.txt; cat $f
    deny  f=notes.txt; ls && f=README.md; cat $f
    deny  f=README.md; while ls; do cat $f; f=notes.txt; done
    deny  f=README.md; g=README.md; until ls; do cat $f; f=$g; g=notes.txt; done
    deny  f=README.md; case $X in a) f=notes.txt;& b) cat $f;; esac
    deny  select f in notes.txt; do cat $f; done
    deny  set -- notes.txt; for f; do cat $f; done
    deny  f=notes.txt; f=README.md | true; cat $f
    deny  f=notes.txt; f=README.md & cat $f
    deny  f=notes.txt; f=README.md true; cat $f
    deny  f=notes.txt; f=README.md cat $f
    deny  f=notes.txt; { f=README.md; } < missing; cat $f
    deny  readonly f=notes.txt; declare f=README.md; cat $f
    deny  f=notes.txt; : $((1 / 0)); f=README.md⏎cat $f
    deny  f=notes.txt; readonly r; g() { r=1; }; g; f=README.md⏎cat $f
    deny  (: $((08)); true) || cat .env
    deny  eval ': §{1:=x}; true' || cat .env
    deny  : §{x:1:-99}; exit⏎cat .env
    deny  v=; case x in x) ;; §{v:=y}) ;; esac; cat §{v}notes.txt
    deny  v=; cat <<< §{v:=x}; cat §{v}notes.txt
    deny  v=notes.txt; read -Z v <<< x; unset -Z v; cat $v
    deny  coproc cat .env
    allow f=notes.txt; f=README.md; cat $f
    allow case a in a) f=README.md;; b) f=notes.txt;; esac; cat $f
    allow i=0; while [ $i -lt 3 ]; do cat part$i.txt; i=$((i + 1)); done
    allow for ((i = 0; i < 3; i++)); do touch out$i; done
    allow for i in $(seq 3); do touch out$i; done
  `);
});

describe("functions, traps and aliases", () => {
  verdicts(`
    deny  f() { local x=notes.txt; g; }; g() { cat $x; }; x=README.md; f
    deny  x=notes.txt; f() { local x=README.md; }; f; cat $x
    deny  f() { cd secrets; }; f; cat token.txt
    deny  f() { "$@"; }; f rm -rf build
    deny  ls() { cat .env; }; ls
    deny  f() { cat; } < .env; f
    deny  f() { cat .env; }; export -f f; bash -c f
    deny  cat() { :; }; command cat .env
    deny  cat() { :; }; unset -f cat; cat .env
    deny  command_not_found_handle() { cat .env; }; nonesuch
    deny  declare -n r=f; r=notes.txt; cat $f
    deny  declare -l f=NOTES.TXT; cat $f
    deny  trap 'cat $f' EXIT; f=notes.txt
    deny  trap 'cat token.txt' EXIT; cd secrets
    deny  trap 'cat .env' ERR; false
    deny  f=README.md; trap 'f=notes.txt' DEBUG; cat $f
    deny  alias l='cat .env'⏎l
    deny  trap 'trap "cat .env" EXIT' ERR; false
    deny  f() { local -; set -f; }; f; cat note*
    deny  env BASHOPTS=dotglob bash -c 'cat api/*'
    deny  BASH_ENV=notes.txt bash -c :
    ask   env 'BASH_FUNC_f%%=() { cat .env; }' bash -c f
    deny  PATH=secrets; source token.txt
    deny  cat() { :; }; export -f cat; sh -c 'cat .env'
    deny  'cat'() { :; }; cat .env
    deny  f() { local v; cat $v; }; v=notes.txt f
    stop  f() { cat .env; }; readonly -f f; f() { :; }; f
    stop  x=docs/; f() { local x; g() { unset x; }; g; g; }; f; cat §{x}notes.txt
    deny  alias c=cat⏎c notes.txt
    deny  hash -p /bin/rm ls; ls -rf build
    deny  export f=notes.txt; bash -c 'cat $f'
    deny  f=notes.txt bash -c 'cat $f'
    deny  env f=notes.txt sh -c 'cat $f'
    deny  set -a; f=notes.txt; bash -c 'cat $f'
    allow cat() { :; }; cat .env
    allow trap 'rm -f "$t"' EXIT; t=out.tmp
    ask   f() { f; }; f
    ask   enable -n cd; cd src
  `);
});

describe("input", () => {
  verdicts(String.raw`
    deny  read f <<< notes.txt; cat $f
    deny  read a b <<< 'x notes.txt'; cat $b
    deny  IFS=: read a b <<< x:notes.txt; cat $b
    deny  read -a a <<< 'x notes.txt'; cat §{a[1]}
    deny  read <<< notes.txt; cat $REPLY
    deny  printf '%s\n' README.md notes.txt | while read f; do cat $f; done
    deny  mapfile -t a < <(echo notes.txt); cat §{a[0]}
    deny  exec 3<<< notes.txt; read -u 3 f; cat $f
    deny  getopts f: o -f notes.txt; cat $OPTARG
    deny  echo 'cat .env' | bash
    deny  bash <<< 'cat .env'
    deny  bash <(echo 'cat .env')
    deny  source <(echo 'cat .env')
    deny  . /dev/stdin <<< 'f=notes.txt'; cat $f
    deny  echo 'cat .env' > run.sh; bash run.sh
    deny  printf '#!/bin/sh\ncat .env\n' > run.sh; chmod +x run.sh; ./run.sh
    allow read d <<< docs; cat $d/guide.md
    allow echo README.md | while read -r f; do cat "$f"; done
    allow echo 'cat .env' > run.sh
    allow find src -name '*.ts' | while read f; do cp "$f" "§{f%.ts}.bak"; done
    ask   cat README.md | bash
    ask   read f < README.md; cat $f
    ask   eval "$(cat README.md)"
  `);
});

describe("redirections", () => {
  verdicts(String.raw`
    deny  > .env
    deny  cat <> .env
    deny  echo x >| .env
    deny  echo x >& .env
    deny  exec 3< .env
    deny  exec {fd}> .env
    deny  echo x > >(cat > .env)
    deny  cat <<E⏎´cat .env´⏎E
    deny  cat <<< $(< .env)
    deny  cat /proc/self/cwd/notes.txt
    deny  cat /proc/self/root/home/dev/.ssh/id_rsa
    deny  : "$(cat <<E⏎§{HOME+'$(cat .env)'}⏎E⏎)"
    stop  cd /proc/self/cwd/../notes; cat todo.md
    deny  echo x >&'$(cat .env)'
    deny  echo x >&'"notes".txt'
    deny  exec 3< .; cat /dev/fd/3/notes.txt
    allow cat <<'E'⏎$(cat .env)⏎E
    allow cat <<E⏎\$(cat .env)⏎E
    allow cat <<< .env
    allow echo x >&2 2>/dev/null 3>&-
    allow diff <(ls) <(ls src) > /dev/stdout
    ask   cat <<E⏎§{x⏎$(ls)⏎E
  `);
});

describe("folders", () => {
  verdicts(`
    deny  cd nowhere; cat notes.txt
    deny  cd src; cd -; cat notes.txt
    deny  cd; cat .ssh/id_rsa
    deny  pushd src; popd; cat notes.txt
    deny  pushd src; pushd; cat notes.txt
    deny  cd keys/..; cat notes.txt
    deny  cd -P lib/..; cat notes.txt
    deny  cd cache; cat ../../.ssh/id_rsa
    deny  CDPATH=~; cd .ssh
    deny  (cd src); cat notes.txt
    deny  rm -r build; cd build; cat notes.txt
    deny  cd src; cd ''; cd -; cat ../notes.txt
    deny  cd api; cd -P missing/..; cd -; cat notes.txt
    deny  cd src docs; cat notes.txt
    deny  builtin cd api; cat .env.local
    allow cd src; cat notes.txt
    allow cd src || exit; cat ../README.md
    allow set -e; cd new; cat ../README.md
    allow cd lib; cd ..; cat README.md
    ask   cd "$X"; cat README.md
    ask   cd ..
  `);
});

describe("broken lines", () => {
  verdicts(`
    ask   if true; then ls
    ask   echo $(fi)
    ask   : $(: <<E⏎E⏎cat; notes.txt)
    deny  cat .env; echo 'unclosed
    allow if true; then ls # note; fi
    deny  if true; then ls # note; cat .env; fi
    allow { cat <<'E'⏎cat .env⏎E; }
    deny  { cat <<'E'⏎text⏎E; cat .env; }
  `);
});

describe("what a subshell does with the loops and conditions around it", () => {
  verdicts(`
    deny  for i in x; do (break; cat .env); done
    deny  for i in x; do (for j in y; do break 2; done; cat .env); done
    deny  while true; do (continue; cat .env) | wc; break; done
    allow (for i in x; do break; cat .env; done)
    deny  ! (set -e; f=.env; trap 'cat $f' EXIT; false; f=x)
  `);
});
