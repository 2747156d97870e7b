import type { Use } from "../../model/use";
import { ANY, derived, type Value, value } from "../../model/value";
import { type FileSet, type Filter, GIT_IGNORE_FILES, type Walk } from "../../model/walk";
import type { CommandLine } from "../command-line";
import { ALWAYS, allOf, anyOf, IS_FOLDER, MAYBE, matching, matchingAny, NEVER, not } from "../filters";
import { findPrints, findUses } from "../grammars/find";
import { orHere, printsDigits, printsNames, someLines } from "../output";
import { ALL_TEXT, type ProgramRow } from "../row";
import { lists, runs } from "../uses";

const searched = (line: CommandLine): readonly Value[] => line.operands.slice(line.has("-e -f --files") ? 0 : 1);
/** An empty input may be `/dev/null`, which ripgrep does not take for something to search. */
const searchesHere = ({ context }: CommandLine): boolean => !context.piped || context.stdin.text === "";

function grepWalk(line: CommandLine): Walk | undefined {
  const recurses = line.values("-d").some((action) => !/^(read|skip)$/.test(action.text));
  if (!recurses && !line.has("-r -R") && line.program !== "rgrep") return undefined;
  // The last filter that matches decides. A file that matches none is left out if the first filter includes.
  const filters = line.given("--include --exclude");
  let select = filters[0]?.spellings.includes("--include") ? NEVER : ALWAYS;
  for (const filter of filters) {
    const test = matching("name", filter.value);
    select = filter.spellings.includes("--include") ? anyOf(select, test) : allOf(select, not(test));
  }
  const folders = line.values("--exclude-dir").map((name) => derived(name, name.text.replace(/\/$/, "")));
  const pruned = matchingAny("name", folders);
  return {
    select: filters.length > 0 ? select : undefined,
    prune: pruned && allOf(IS_FOLDER, pruned),
    followsLinks: line.has("-R -S"),
    exclusion: "--exclude=%s",
  };
}

function searchPrints(line: CommandLine, nulOption: string): Value | undefined {
  const files = searched(line);
  const readsStdin = files.length === 0 && (line.program === "rg" ? !searchesHere(line) : !line.walk);
  if (line.has("--files") || (line.has("--files-with-matches --files-without-match") && !readsStdin)) {
    const walk = line.walk ?? (line.has("--files") ? ripgrepWalk(line) : { maxDepth: 0 });
    return printsNames(line, { folders: orHere(files), walk }, line.has(nulOption) ? "\0" : "\n");
  }
  if (line.has("-q") && line.hasOnly("-q -e -v -i -E -F -P -w -x -s")) return value("");
  if (line.has("-c") && (readsStdin || (files.length === 1 && !line.walk && !line.has("-H")))) return printsDigits();
  return readsStdin && line.hasOnly("-e -v -i -E -F -P -w -x -m -S") ? someLines(line) : undefined;
}

/** Only types whose every pattern is known here can narrow a walk. */
const RIPGREP_TYPES: Readonly<Record<string, string>> = {
  c: "*.[chH] *.[chH].in *.cats",
  cpp: "*.[ChH] *.cc *.[ch]pp *.[ch]xx *.hh *.inl *.[ChH].in *.cc.in *.[ch]pp.in *.[ch]xx.in *.hh.in",
  cs: "*.cs",
  csharp: "*.cs",
  css: "*.css *.scss",
  go: "*.go",
  html: "*.htm *.html *.ejs",
  java: "*.java *.jsp *.jspx *.properties",
  js: "*.js *.jsx *.vue *.cjs *.mjs",
  json: "*.json composer.lock *.sarif",
  kotlin: "*.kt *.kts",
  markdown: "*.markdown *.md *.mdown *.mdwn *.mkd *.mkdn *.mdx",
  md: "*.markdown *.md *.mdown *.mdwn *.mkd *.mkdn *.mdx",
  php: "*.php *.php[34578] *.pht *.phtml",
  py: "*.py *.pyi",
  python: "*.py *.pyi",
  ruby: "config.ru Gemfile .irbrc Rakefile *.gemspec *.rb *.rbw *.rake",
  rust: "*.rs",
  sql: "*.sql *.psql",
  swift: "*.swift",
  toml: "*.toml Cargo.lock",
  ts: "*.ts *.tsx *.cts *.mts",
  txt: "*.txt",
  typescript: "*.ts *.tsx *.cts *.mts",
  yaml: "*.yaml *.yml",
};

function typeFilter(line: CommandLine, name: Value): Filter {
  const isBuiltIn = Object.hasOwn(RIPGREP_TYPES, name.text) && !line.has("--type-add --type-clear");
  return (isBuiltIn && matchingAny("name", RIPGREP_TYPES[name.text]?.split(" ").map(value) ?? [])) || MAYBE;
}

/** The ignore files that ripgrep and fd honour. */
function ignoreFiles(line: CommandLine, own: string): string[] {
  if (line.has("-u --no-ignore --no-ignore-parent --no-ignore-global --no-ignore-exclude --no-global-ignore-file"))
    return [];
  return [
    ...(line.has("--no-ignore-vcs") ? [] : GIT_IGNORE_FILES),
    ...(line.has("--no-ignore-dot") ? [] : [".ignore", own]),
  ];
}

function ripgrepWalk(line: CommandLine): Walk {
  const included: Filter[] = [];
  const pruned: Filter[] = [];
  // Read from the end, since a later glob overrides an earlier one.
  for (const { value: glob, spellings } of line.given("-g --iglob").toReversed()) {
    if (!glob) continue;
    const ignoreCase = spellings.includes("--iglob") || line.has("--glob-case-insensitive");
    if (glob.text[0] !== "!") included.push(matching("glob", glob, ignoreCase));
    else pruned.push(allOf(matching("glob", derived(glob, glob.text.slice(1)), ignoreCase), ...included.map(not)));
  }
  const force = included.length > 0 ? anyOf(...included) : undefined;
  const types = force ? [] : line.values("-t").map((name) => typeFilter(line, name));
  const showsHidden = line.has("--hidden") || line.given("-u").length > 1;
  // A file of a chosen type is searched even when hidden, but hidden folders are still skipped.
  if (types.length > 0 && !showsHidden) pruned.push(allOf(IS_FOLDER, { on: "name", pattern: ".*" }));
  return {
    select: force ?? (types.length > 0 ? anyOf(...types) : undefined),
    force,
    prune: pruned.length > 0 ? anyOf(...pruned) : undefined,
    skipsHidden: !showsHidden && types.length === 0,
    ignoreFiles: ignoreFiles(line, ".rgignore"),
    followsLinks: line.has("-L"),
    maxDepth: line.count("--max-depth"),
    exclusion: "-g '!%s'",
  };
}

/** fd's pattern is a regular expression, which is followed only when it is plain text with anchors. */
function fdPattern(line: CommandLine): Filter {
  const [pattern] = line.operands;
  if (!pattern || pattern.text === "" || pattern.text === ".") return ALWAYS;
  if (line.has("-p") || !pattern.known) return MAYBE;
  if (line.has("-g")) return matching("glob", pattern, true);
  const [, start, text, end] = /^(\^?)((?:[\w.-]|\\\.)+)(\$?)$/.exec(pattern.text) ?? [];
  if (text === undefined) return MAYBE;
  const literal = text.replace(/\\?\./g, (dot) => (dot === "." ? "?" : "."));
  return matching("name", value(`${start ? "" : "*"}${literal}${end ? "" : "*"}`), true);
}

function fdFiles(line: CommandLine): FileSet {
  const extensions = line
    .values("-e")
    .map((name) => matching("name", derived(name, `*.${name.text.replace(/^\./, "")}`), true));
  const kinds = line.values("-t").map(({ text }): Filter => {
    if (text === "f" || text === "file") return { on: "kind", kind: "file" };
    return text === "d" || text === "directory" ? IS_FOLDER : MAYBE;
  });
  return {
    folders: orHere([...line.operands.slice(1), ...line.values("--search-path")]),
    from: line.last("--base-directory"),
    walk: {
      select: allOf(
        fdPattern(line),
        ...[extensions, kinds].flatMap((tests) => (tests.length > 0 ? anyOf(...tests) : [])),
      ),
      prune: matchingAny("glob", line.values("-E")),
      skipsHidden: !line.has("-H -u"),
      ignoreFiles: ignoreFiles(line, ".fdignore"),
      followsLinks: line.has("-L"),
      minDepth: 1,
      maxDepth: line.count("-d"),
      exclusion: "-E %s",
    },
  };
}

const FD_PLACEHOLDER = /\{(\.|\/|\/\/|\/\.)?\}/g;

/** The command ends at a `;`, and fd's own arguments may go on after it. */
function fdUses(line: CommandLine): Use[] {
  const exec = line.given("-x -X")[0];
  const rest = exec ? [...exec.values, ...line.operands.slice(exec.position)] : [];
  const end = rest.findIndex((word) => word.text === ";");
  const words = end < 0 ? rest : rest.slice(0, end);
  const own = exec ? line.withOperands(line.operands.slice(0, exec.position)) : line;
  const files = fdFiles(own);
  const folders = files.folders.flatMap((folder) => lists(folder));
  if (!exec) return folders;
  const goesOn = end >= 0 && end < rest.length - 1;
  const name = goesOn ? ANY : line.context.nameFrom(files).text;
  const argv = words.some((word) => word.text.search(FD_PLACEHOLDER) >= 0)
    ? words.map((word) =>
        derived(
          word,
          word.text.replace(FD_PLACEHOLDER, (_, part) => (part ? ANY : name)),
        ),
      )
    : [...words, value(name)];
  const later = goesOn ? line.read([value("fd"), ...rest.slice(end + 1, end + 200)]).uses : [];
  return [...folders, ...runs(argv, { via: "fd --exec" }), ...later];
}

export const SEARCH_ROWS: readonly ProgramRow[] = [
  {
    names: "grep egrep fgrep rgrep zgrep zegrep zfgrep bzgrep xzgrep zstdgrep ugrep pcregrep pcre2grep".split(" "),
    options: {
      flag: `-E --extended-regexp, -F --fixed-strings, -G --basic-regexp, -P --perl-regexp, -i -y --ignore-case,
        -w --word-regexp, -x --line-regexp, -z --null-data, -s --no-messages, -v --invert-match, -V --version, --help,
        -b --byte-offset, -n --line-number, --line-buffered, -H --with-filename, -h --no-filename, -o --only-matching,
        -q --quiet --silent, -a --text, -I, -r --recursive, -R --dereference-recursive, -L --files-without-match,
        -l --files-with-matches, -c --count, -T --initial-tab, -Z --null, --color --colour, -U --binary, -S, -O, -p`,
      text: `-e --regexp, -m --max-count, -A --after-context, -B --before-context, -C --context, -d --directories,
        -D --devices, --include, --exclude, --exclude-dir, --include-dir, --label, --binary-files, --group-separator`,
      read: "-f --file, --exclude-from",
      // These are ugrep's.
      opaque: "--filter",
      "script?": "--view, --pager",
    },
    operands: ["text", "read..."],
    operandsWith: { "-e -f": ["read..."] },
    defaultsToWorkingFolder: (line) => line.walk !== undefined,
    walk: grepWalk,
    prints: (line) => searchPrints(line, "-Z"),
    class: "inspect",
    examples: {
      "grep -n -A 2 b a": ["read a"],
      "grep -e x -- a": ["read a"],
      "grep --file=b a": ["read b", "read a"],
      "grep -rn x": ["read ./**"],
      "grep x src -R": ["read src/**"],
      'grep "$X" a': ["read a"],
      "grep $X a": ["read a", "read …"],
      "ugrep --filter=pdf:b x a": ["unresolved", "read a"],
      "grep --brand-new b a": ["read a", "guess b"],
    },
  },
  {
    names: ["rg"],
    syntax: "exact",
    options: {
      flag: `-i --ignore-case, -S --smart-case, -s --case-sensitive, -F --fixed-strings, -w --word-regexp,
        -x --line-regexp, -v --invert-match, -U --multiline, --multiline-dotall, -P --pcre2, -n --line-number,
        -N --no-line-number, -H --with-filename, -I --no-filename, -o --only-matching, -q --quiet, -a --text,
        -c --count, --count-matches, -l --files-with-matches, --files-without-match, --files, -0 --null, -. --hidden,
        -u --unrestricted, -L --follow, -z --search-zip, -p --pretty, -b --byte-offset, --json, --vimgrep, --heading,
        --column, --stats, --trim, --passthru, --crlf, --binary, --line-buffered, --no-ignore, --no-ignore-vcs,
        --no-ignore-dot, --glob-case-insensitive, --type-list, -V --version, -h --help, --max-columns-preview,
        --include-zero, --one-file-system, --null-data, --block-buffered, --mmap, --auto-hybrid-regex, --debug, --trace,
        --ignore-file-case-insensitive, --sort-files, --stop-on-nonmatch, --pcre2-unicode, --passthrough`,
      text: `-e --regexp, -g --glob, --iglob, -t --type, -T --type-not, --type-add, --type-clear, -A --after-context,
        -B --before-context, -C --context, -m --max-count, -M --max-columns, -d --max-depth --maxdepth, -r --replace,
        -j --threads, -E --encoding, --engine, --color, --colors, --sort, --sortr, --max-filesize, --pre-glob,
        --context-separator, --field-match-separator, --field-context-separator, --path-separator,
        --dfa-size-limit, --regex-size-limit, --hyperlink-format`,
      read: "-f --file, --ignore-file",
      program: "--pre, --hostname-bin",
    },
    operands: ["text", "read..."],
    operandsWith: { "--type-list -V -h": ["text..."], "-e -f --files": ["read..."] },
    defaultsToWorkingFolder: (line) => line.has("--files") || searchesHere(line),
    walk: (line) => (line.has("--files") ? undefined : ripgrepWalk(line)),
    prints: (line) => searchPrints(line, "-0"),
    class: "inspect",
    examples: {
      "rg -n -g '*.ts' x src": ["read src/**"],
      "rg x": ["read ./**"],
      "rg --files src": ["read src"],
      "rg --pre cat x a": ["run cat …", "read a/**"],
    },
  },
  {
    names: ["ag", "ack"],
    options: {
      flag: `-i --ignore-case, -l --files-with-matches, -w --word-regexp, -Q --literal, -v --invert-match, -c --count,
        -u --unrestricted, --hidden, -f --follow, -U --skip-vcs-ignores, -a --all-types, -s, -S, -o`,
      text: "-A, -B, -C, -G --file-search-regex, -m --max-count, --depth, --ignore --ignore-dir, --type",
      script: "--pager",
    },
    operands: ["text", "read..."],
    defaultsToWorkingFolder: searchesHere,
    walk: (line) => ({
      skipsHidden: line.program === "ag" && !line.has("-u --hidden"),
      ignoreFiles: line.program === "ag" && !line.has("-u -U -a") ? [".gitignore", ".ignore"] : [],
      prune: matchingAny("name", line.values("--ignore")),
      followsLinks: line.has("-f"),
      exclusion: "--ignore %s",
    }),
    class: "inspect",
    examples: { "ag -i x src": ["read src/**"] },
  },
  {
    names: ["ast-grep"],
    syntax: "exact",
    options: { flag: "-U --update-all", text: "-p --pattern, -r --rewrite, -l --lang, --globs", read: "-c --config" },
    commands: [{ names: ["run", "scan"], operands: ["read..."], operandsWith: { "-U": ["edit..."] } }],
    operands: ["read..."],
    operandsWith: { "-U": ["edit..."] },
    writesWorkingFolder: true,
    class: "inspect",
    classWith: { "-U": "edit" },
    examples: { "ast-grep run -p x src": ["read src"] },
  },
  {
    names: ["find", "bfs"],
    syntax: "words",
    ...ALL_TEXT,
    uses: findUses,
    prints: findPrints,
    class: "inspect",
    examples: {
      "find -name b": ["list ."],
      "find src -newer a -fprint b": ["list src", "read a", "write b"],
      "find src -name '*.ts' -exec wc -l {} +": ["list src", "run wc -l <src>"],
      "find src -type f -delete": ["list src", "remove <src>"],
      "find src -execdir cat a ';'": ["list src", "run cat a", "unresolved read"],
      'find src -name "$X"': ["list src"],
      "find src -type f $X": ["list src", "unresolved"],
    },
  },
  {
    names: ["fd", "fdfind"],
    syntax: "exact",
    options: {
      flag: `-H --hidden, -I --no-ignore, --no-ignore-vcs, -u --unrestricted, -L --follow, -g --glob, -p --full-path,
        -F --fixed-strings, -i --ignore-case, -s --case-sensitive, -0 --print0, -a --absolute-path, -l --list-details`,
      text: `-e --extension, -t --type, -E --exclude, -d --max-depth, --min-depth, -S --size, -c --color, -j --threads,
        --changed-within, --changed-before, --max-results, --search-path, -o --owner, -x --exec, -X --exec-batch`,
      read: "--ignore-file",
      folder: "--base-directory",
    },
    lastOptions: "-x -X",
    ...ALL_TEXT,
    uses: fdUses,
    prints: (line) =>
      line.hasOnly("-H -I -u -L -g -p -F -i -s -0 -e -t -E -d -S --search-path --max-results")
        ? printsNames(line, fdFiles(line), line.has("-0") ? "\0" : "\n")
        : undefined,
    class: "inspect",
    examples: { "fd -e ts main src": ["list src"], "fd . src -x wc -l": ["list src", "run wc -l <src>"] },
  },
  { names: ["locate", "mdfind"], ...ALL_TEXT, class: "inspect", examples: { "locate a": [] } },
  {
    names: ["cloc", "tokei", "scc"],
    options: { text: "--exclude-dir, -e --exclude", write: "--out --report-file" },
    operands: ["read..."],
    class: "inspect",
    examples: { "tokei src": ["read src"] },
  },
];
