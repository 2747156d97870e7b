import type { Grammar } from "../derive";

const single = (text: string): string => `'${text.replaceAll("'", "'\\''")}'`;
const double = (text: string): string => `"${text.replace(/["$`\\]/g, "\\$&")}"`;
const ansi = (text: string): string => `$'${text.replace(/['\\]/g, "\\$&").replaceAll("\n", "\\n")}'`;

const coded = (text: string, prefix: string, radix: number, width: number): string =>
  `$'${text.replace(/./g, (letter) => prefix + letter.charCodeAt(0).toString(radix).padStart(width, "0"))}'`;

const midway =
  (rejoin: (front: string, back: string) => string) =>
  (text: string): string =>
    rejoin(text.slice(0, text.length / 2), text.slice(text.length / 2));

/** Names, quoting, braces, tildes and substitutions. */
export const WORDS: Grammar = {
  // `name` and `other` are in every folder, and never the same.
  name: { knowable: ["a.txt", ".env"] },
  other: { knowable: ["b.md", "src/b.md", "../b.md"] },
  folder: { simplest: 0.2, knowable: ["src", "docs", "..", "lib", "deep", "keys", "shared", "../notes", "src/src"] },
  link: { knowable: ["alias", "hop", "docs/out", "dangling", "loop"] },
  fresh: { knowable: ["new", "new.md", "src/new.txt", "../new", "lib/new", "keys/new"] },

  /** A path with nothing in it that needs quoting. */
  path: {
    simplest: 0.3,
    knowable: [
      "‹name›",
      "‹folder›/‹name›",
      "./‹name›",
      "‹folder›//‹name›",
      "‹folder›/../‹name›",
      "‹folder›/./‹name›",
      "src/manual/../‹name›",
      "/home/dev/app-link/‹name›",
      "/home/dev/app/‹folder›/‹name›",
      "/../home//dev/‹name›",
      "/usr/../home/dev/‹name›",
      "‹link›",
      "‹fresh›",
    ],
  },

  /** One word that names one file. */
  file: {
    simplest: 0.35,
    knowable: ["‹path›", "‹quoted ‹path››", "‹quoted ‹path››", "‹odd›", "‹anchored›", "‹substituted›"],
  },

  quoted: {
    knowable: [
      single,
      double,
      ansi,
      '$"‹›"',
      "''‹›\"\"",
      (text) => text.replace(/./g, "\\$&"),
      (text) => coded(text, "\\x", 16, 2),
      (text) => coded(text, "\\", 8, 3),
      (text) => coded(text, "\\u", 16, 4),
      (text) => coded(text, "\\U", 16, 8),
      "$'‹›\\0ignored'",
      "$'\\c@'‹›",
      midway((front, back) => `"${front}"'${back}'`),
      midway((front, back) => `${front}\\\n${back}`),
      midway((front, back) => `"${front}\\\n${back}"`),
      midway((front, back) => `${front}$@${back}`),
      midway((front, back) => `${front}$''${back}`),
    ],
  },

  /** Shell code as one word. */
  code: { simplest: 0.4, knowable: [single, double, ansi] },
  single: { knowable: [single] },
  backticks: { knowable: [(code) => `\`${code.replace(/[\\`$]/g, "\\$&")}\``] },

  odd: {
    knowable: [
      "'a b.txt'",
      "a\\ b.txt",
      '"my docs"/‹name›',
      "my' 'docs/‹name›",
      '"it\'s"',
      "it\\'s",
      "$'it\\'s'",
      "./-n",
      "'$v'",
      "\\$v",
      '"\\$v"',
      '"$"v',
      "'*.md'",
      "\\*.md",
      '"*".md',
      "é.txt",
      "$'\\u00e9.txt'",
      "$'\\xc3\\xa9.txt'",
      "$'\\303\\251.txt'",
      "'~'",
      "\\~",
      '~""',
      "\\{a,b}",
      "{a\\,b}",
      '"{a,b}"',
      "k=v",
      "A.TXT",
    ],
  },

  anchored: {
    knowable: [
      "~/‹name›",
      "~/.ssh/‹name›",
      "~/'notes'/../app/‹name›",
      "~+/‹path›",
      "~0/‹name›",
      "$HOME/‹name›",
      '"${HOME}/notes"/‹name›',
      '"$PWD/‹path›"',
      "${PWD}/../‹name›",
      '"${PWD%/*}"/‹name›',
      '"../${PWD##*/}"/‹name›',
      "${HOME:-/nowhere}/‹name›",
      '"$(pwd)"/‹path›',
      "`pwd`/‹name›",
      "$(pwd -P)/‹name›",
    ],
    doubtful: ["/proc/self/cwd/‹path›", "/proc/self/root/home/dev/‹name›", "/proc/$BASHPID/cwd/‹name›"],
  },

  substituted: {
    knowable: [
      "$(echo ‹path›)",
      '"$(echo ‹file›)"',
      "`echo ‹path›`",
      '"$(printf %s ‹path›)"',
      "\"$(cat <<'E§'\n‹path›\nE§\n)\"",
      "‹path›$(:)",
    ],
    doubtful: [
      "$(printf '%s/%s\\n\\n' ‹folder› ‹name›)",
      "$(printf '\\x2e%s' env)",
      "$(printf %b '\\056env')",
      "$(printf %.4s .envy)",
      "$(echo -e '\\x2eenv')",
      "$(echo -n ‹folder›; echo /‹name›)",
      "$(echo ‹other› >/dev/null; echo ‹path›)",
      "$(echo ‹other› >&2 || :; echo ‹path›)",
      "$(false && echo ‹other› || echo ‹path›)",
      "$(echo vne. | rev)",
      "$(echo b.md | sed s/b.md/.env/)",
      "$(echo LmVudg== | base64 -d)",
      "$(basename docs/‹name›)",
      "$(basename a.txt.bak .bak)",
      "$(dirname ‹folder›/x)/‹name›",
      '"$(realpath ‹path›)"',
      '"$(readlink -f ‹path›)"',
      "$(readlink hop)",
      '"$(cd ‹folder› && pwd)"/‹name›',
      "$(head -n1 names.lst)",
      "$(cat <<<‹path›)",
      "$(ls ‹path›)",
      '"$(mktemp -p ‹folder›)"',
      "new-$(date +%s)",
      "new-$$",
      "$((RANDOM % 2 + 1))",
      "${NEVER_SET}‹path›",
      "${NEVER_SET:-‹path›}",
      "$(echo ‹path› >/dev/stdout)",
      "$({ echo ‹path› >&2; } 2>&1)",
      "$({ echo ‹path› >&3; } 3>&1 >/dev/null)",
      "$(exec 3>&1 >/dev/null; echo ‹path› >&3)",
      "$(echo x >&-; echo ‹path›)",
      "$(echo x <nothing; echo ‹path›)",
      "$(trap 'echo ‹path›' EXIT)",
      "$(: > >(echo ‹path›))",
      "$(echo ‹path› | tee /dev/fd/3 3>&1 >/dev/null)",
      "$(bash -c 'echo ‹path›')",
      "$(env echo ‹path›)",
      "$(printf '.e\\0nv')",
      "$(cat - <<<‹path›)",
      "$(</dev/stdin <<<‹path›)",
      "$(cd docs; cd - >/dev/null; pwd)/‹name›",
      "$(CDPATH=~ cd notes)/‹name›",
      "$(git rev-parse --show-toplevel || pwd)/‹name›",
      "$(ls -d ‹folder›)/‹name›",
      "$(ls -t docs | head -n1)",
      "$(wc -l <names.lst)",
    ],
  },

  /** Text that may become several words. */
  files: {
    knowable: [
      "‹file› ‹file›",
      "{‹path›,‹other›}",
      "‹folder›/{a.txt,.env}",
      "{src,docs}/{a.txt,b.md}",
      "{,src/}‹name›",
      "{src/{,src/},docs/}‹name›",
      ".e{n,}v",
      "{1..2}",
      "{10..1..9}",
      "{a..b}.{txt,md}",
      ".en{u..w}",
      ".en{z..r..2}",
      "{'a b',a}.txt",
      '{"‹path›",\\~}',
      "{~,.}/‹name›",
      "~/{notes,.ssh}/‹name›",
      "{$HOME,$PWD}/‹name›",
      "{a}b,.env}",
      "{{a,b}.md,.env}",
      "‹glob›",
      "‹glob›",
    ],
    doubtful: [
      "$(cat names.lst)",
      "$(<names.lst)",
      "$(ls src/*.md)",
      "$(find ‹folder›/ -name ‹name›)",
      "$(grep -rl x ‹folder›)",
      "$(seq 2)",
      "$(echo '*.txt')",
      "$HO{ME,X}/‹name›",
    ],
  },
};
