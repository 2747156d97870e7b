import { describe } from "vitest";
import { verdicts } from "../../verdicts";

describe("quotes and braces", () => {
  verdicts(String.raw`
    deny  cat $'\056env'
    deny  cat $'.env\0x'
    deny  cat $".env"
    deny  cat .e\⏎nv
    deny  cat {a}b,.env}
    deny  cat .{x,{y,e}}nv
    deny  cat {,.}env
    deny  a=.e; cat {"$a",b}nv
    deny  ab=.env; a=x; cat $a{b,}
    deny  cat secrets/token.tx{s..u}
    allow cat '{a,.env}x'
    allow cat \{README.md,x}
    allow set +B; cat {.e,x}nv
    deny  export F=.e{n..n}v; cat $F
    allow F=.e{n..n}v; cat $F
  `);
});

describe("tilde", () => {
  verdicts(String.raw`
    deny  cat ~dev/.ssh/id_rsa
    deny  cat ~+/notes.txt
    deny  cd src; cat ~-/notes.txt
    deny  dd if=~/.ssh/id_rsa
    deny  f=a:~/.aws/credentials; cat §{f#a:}
    deny  HOME=secrets; cat ~/token.txt
    deny  f='~/.env'; cat §{f/#~/src}
    deny  f=~/.ssh/id_rsa; cat §{f/#~/src}
    allow cat "~"/x
    allow cat \~/x
  `);
});

describe("parameters", () => {
  verdicts(`
    deny  f=x.env.bak; cat §{f%.bak}
    deny  f=a/notes.txt; cat §{f##*/}
    deny  f=notes.md; cat §{f/md/txt}
    deny  f=nXtes.tYt; g=§{f//X/o}; cat §{g/Y/x}
    deny  f=NOTES.TXT; cat §{f,,}
    deny  f=NOTES.TXT; cat §{f@L}
    deny  f=xxnotes.txtyy; cat §{f:2:9}
    deny  f=xxnotes.txt; cat §{f: -9}
    deny  f=notes.txt; n=f; cat §{!n}
    deny  f=; cat §{f:-notes.txt}
    deny  f=1; cat §{f:+notes.txt}
    deny  unset f; : §{f:=notes.txt}; cat $f
    deny  cat §{NOPE:-notes.txt}
    deny  f=notes; f+=.txt; cat $f
    deny  f=notes; cat §{f/%/.txt}
    deny  f=notes; cat §{f/notes/&.txt}
    deny  echo notes.txt; cat $_
    allow f=README.md; cat §{f:-.env}
    allow f=.env; cat §{f:+README.md}
    allow f=.env; cat $f.example
    allow f=.env; echo §{#f} $f
    allow mkdir -p out && cd $_ && ls
    ask   cat $1x$NOPE
    ask   echo §{x~$(true)}
  `);
});

describe("arrays and positionals", () => {
  verdicts(`
    deny  a=(README.md notes.txt); cat "§{a[@]}"
    deny  a=(README.md notes.txt); cat §{a[1]}
    deny  a=(README.md notes.txt); cat §{a[-1]}
    deny  a=(README.md notes.txt); cat §{a[RANDOM % 2]}
    deny  a=(README.md); a+=(notes.txt); cat §{a[*]}
    deny  a=([3]=notes.txt); cat §{a[3]}
    deny  declare -A m=([k]=notes.txt); cat §{m[k]}
    deny  declare -A m; m[notes.txt]=1; cat "§{!m[@]}"
    deny  a=(rm -rf build); "§{a[@]}"
    deny  set -- a notes.txt; shift; cat "$1"
    deny  set -- a b notes.txt; cat "§{@:3}"
    deny  set -- a notes.txt; cat "§{@: -1}"
    deny  set -- a notes.txt; cat "§{!#}"
    deny  set -- secrets token.txt; IFS=/; cat "$*"
    deny  bash -c 'cat "$1"' _ notes.txt
    deny  bash -c 'cat "$0"' notes.txt
    allow a=(README.md notes.txt); cat §{a[0]} $a
    allow a=(notes.txt); a=(README.md); cat "§{a[@]}"
    allow set -- notes.txt README.md; shift; cat "$@"
  `);
});

describe("splitting and globs", () => {
  verdicts(`
    deny  f='README.md notes.txt'; cat $f
    deny  IFS=:; f=README.md:notes.txt; cat $f
    deny  c='rm -rf build'; $c
    deny  cat§{IFS}notes.txt
    deny  f='note*'; cat $f
    deny  cat .[e]nv
    deny  cat .[[:lower:]]n[!x]
    deny  shopt -s dotglob; cat api/*
    deny  GLOBIGNORE=x; cat api/*
    deny  shopt -s nocaseglob; cat NOTE*
    deny  shopt -s globstar; cat **/token.txt
    deny  shopt -s extglob⏎cat @(notes|x).txt
    deny  /bin/r[m] -rf build
    allow f='README.md notes.txt'; cat "$f"
    allow f='note*'; cat "$f"
    allow set -f; cat note*
    allow cat api/*
    allow echo .e* ~/.ssh/*
  `);
});

describe("substitutions", () => {
  verdicts(String.raw`
    deny  cat $(echo notes.txt)
    deny  cat ´echo notes.txt´
    deny  cat "$(printf '%s.%s' notes txt)"
    deny  cat $(printf '\156otes.txt')
    deny  cat $(echo -e 'note\x73.txt')
    deny  cat "$(pwd)/notes.txt"
    deny  cat $(cat <<'E'⏎notes.txt⏎E⏎)
    deny  cat $(cd secrets; pwd)/token.txt
    deny  echo ´echo \´cat .env\´´
    deny  printf -v f %s notes.txt; cat $f
    allow cat $(echo README.md) "$(pwd)/README.md"
    allow t=$(mktemp -d -p .); cat "log-$(date +%s).txt" out.$$ out.$RANDOM
    ask   cat $(cat README.md)
  `);
});

describe("arithmetic", () => {
  verdicts(`
    deny  echo $(( '$(cat .env)' ))
    deny  (( a['$(cat .env)'] ))
    deny  x='a[$(cat .env)]'; echo $((x))
    deny  x='a[$(cat .env)]'; y=x; [[ y -eq 1 ]]
    deny  [[ -v 'a[$(cat .env)]' ]]
    deny  test -v 'a[$(cat .env)]'
    deny  let 'a[$(cat .env)]=1'
    deny  a['$(cat .env)']=1
    deny  x=abc; echo §{x:'$(cat .env)'}
    deny  declare -i n; n='a[$(cat .env)]'
    deny  declare -a 'a=($(cat .env))'
    deny  read 'a[$(cat .env)]' <<< x
    deny  printf -v 'a[$(cat .env)]' x
    deny  a=(1); unset 'a[$(cat .env)]'
    deny  x='$(cat .env)'; echo §{x@P}
    deny  PS4='$(cat .env)'; set -x; true
    deny  for ((i = 0; i < $(cat .env); i++)); do :; done
    deny  a=(README.md notes.txt); i=0; ((i += 1)); cat §{a[i]}
    allow echo $((1 + 2 * COUNT)) $((RANDOM % 5))
    allow n=$(wc -l < README.md); echo $((n + 1))
    allow a=(README.md notes.txt); cat §{a[2 - 2]}
    ask   x=$(cat README.md); echo $((x))
  `);
});

describe("words that bash reads in its own way", () => {
  verdicts(`
    deny  a=(); git "§{a[@]+x}" push --force
    deny  set --; git "§{@:+x}" push --force
    allow a=(README.md); cat "§{a[@]+"§{a[@]}"}"
    stop  v=; cat "§{v:-".{env,x}"}"
    allow v=; a=README; cat "§{v:-"§{a}.md"}"
    stop  v=; echo "§{v:-"$"(cat .env)}"
    allow v=; echo "§{v:-"$"}"
    stop  v=; a=README.m; ad=.env; cat "§{v:-"$a"d}"
    stop  set -- a; IFS=; cat "§{@:-b} .env"
    deny  w=~=~notes.txt; cat "§{w:3}"
    stop  x=README.md; x=README.md eval 'declare -g x=.env; x=README.md'; cat $x
    stop  ((:; cat <<E⏎cat .env⏎E⏎) )
    allow ( (:; cat <<E⏎cat .env⏎E⏎) )
  `);
});
