import type { Use } from "../../model/use";
import { derived, type Value } from "../../model/value";
import type { Walk } from "../../model/walk";
import type { CommandLine } from "../command-line";
import { excluding, matchingAny, not } from "../filters";
import { remoteUrl } from "../grammars/ssh";
import { isRemote } from "../grammars/transfer";
import { listedIn } from "../roles";
import { ALL_TEXT, each, type ProgramRow } from "../row";
import {
  afterPrefix,
  contacts,
  edits,
  HERE,
  hasUnknownText,
  inFolder,
  reads,
  removes,
  runsScript,
  unresolved,
  writes,
} from "../uses";

/** `-C` holds for the members after it, but not for the archive. */
function tarUses(line: CommandLine): Use[] {
  const stores = line.has("-c -r -u -A");
  const extracts = line.has("-x") && !line.has("-O --to-command");
  const archiveUses = line.has("-c") ? writes : stores || line.has("--delete") ? edits : reads;
  const uses: Use[] = line.values("-f").flatMap((archive) => [
    ...archiveUses(archive),
    // GNU tar reaches `host:file` through a remote shell. BSD's takes it as a name.
    ...(isRemote(archive) && !line.has("--force-local")
      ? contacts(remoteUrl(archive, undefined), archiveUses === reads ? "read" : "write")
      : []),
  ]);
  for (const action of line.values("--checkpoint-action")) {
    uses.push(...runsScript(afterPrefix(action, "exec="), { via: "tar --checkpoint-action" }));
  }
  const steps = line.given("-C -T --add-file");
  const member = (path: Value, position: number): Use[] => {
    if (extracts) return writes(path);
    if (!stores && !line.has("-d") && !line.scan.openOptions) return [];
    const walk = tarWalk(line, position);
    return [
      ...reads(path, walk),
      { kind: "pack", path, walk },
      ...(line.has("--remove-files") ? removes(path, walk) : []),
    ];
  };
  for (let position = 0; position <= line.operands.length; position++) {
    for (const { value: word, spellings } of steps.filter((step) => step.position === position)) {
      if (!word) continue;
      if (spellings.includes("-C")) uses.push({ kind: "folder", path: word });
      else uses.push(...(spellings.includes("-T") ? listedIn(word, line) : [word]).flatMap((p) => member(p, position)));
    }
    const operand = line.operands[position];
    if (operand) uses.push(...member(operand, position));
  }
  if (extracts)
    uses.push(...writes(HERE), { kind: "unpack", path: HERE, renames: line.has("--strip-components --transform") });
  if (extracts && line.has("-P")) uses.push(...unresolved("extracts to absolute paths", "write"));
  return uses;
}

/** GNU tar applies an exclusion only to the members that follow it. */
function tarWalk(line: CommandLine, position: number): Walk | undefined {
  if (line.has("--no-recursion") && !line.has("--recursion")) return undefined;
  const isPlain = !line.has("--anchored --no-wildcards");
  const excluded = line
    .given("--exclude")
    .flatMap((option) => (isPlain && option.position <= position && option.value) || []);
  return { prune: excluding(excluded), followsLinks: line.has("-h"), exclusion: "--exclude=%s" };
}

/** The words after `-x` or `-i` are patterns, up to the next option. */
function zipUses(line: CommandLine): Use[] {
  const patterns = { "-x": [] as Value[], "-i": [] as Value[] };
  const { options } = line.scan;
  options.forEach((option, index) => {
    const list = patterns[option.spellings[0] as keyof typeof patterns];
    list?.push(...option.values, ...line.operands.slice(option.position, options[index + 1]?.position));
  });
  const [archive, ...members] = line.operands.filter(
    (word) => !patterns["-x"].includes(word) && !patterns["-i"].includes(word),
  );
  if (line.has("-d")) return edits(archive);
  // zip matches names without a leading `./`.
  const spelled = (list: Value[]): Value[] =>
    list.flatMap((pattern) => [pattern, derived(pattern, `./${pattern.text}`)]);
  const excluded = matchingAny("path", spelled(patterns["-x"]));
  const select = matchingAny("path", spelled(patterns["-i"])) ?? (excluded && not(excluded));
  const walk = line.has("-r -R") ? { select, followsLinks: !line.has("-y"), exclusion: "-x '*%s'" } : undefined;
  const named = line.has("-R") ? [HERE] : members;
  const listed = line.has("-@") ? listedIn(derived(HERE, "-"), line) : [];
  return [...edits(archive), ...[...named, ...listed].flatMap((path) => (line.has("-m") ? edits : reads)(path, walk))];
}

const SUFFIXES: Readonly<Record<string, string>> = {
  gz: ".gz",
  pi: ".gz",
  bz: ".bz2",
  xz: ".xz",
  zs: ".zst",
  br: ".br",
};

/** A compressor replaces each file with its twin, unless told to keep it or to print. */
function compressorUses(line: CommandLine): Use[] {
  const { program, walk } = line;
  const expands = line.has("-d") || program.includes("un");
  const keeps = line.has("-k") || (/zstd|brotli/.test(program) && !line.has("--rm"));
  const suffix = line.last("-S")?.text ?? SUFFIXES[program.slice(0, 2)] ?? "";
  return line.operands.flatMap((path) => {
    if (line.has("-c -t -l -o")) return reads(path, walk);
    const twin = derived(path, expands ? path.text.replace(/\.\w+$/, "") : path.text + suffix);
    return [...(keeps ? reads : edits)(path, walk), ...(hasUnknownText(path) ? [] : writes(twin))];
  });
}

export const ARCHIVE_ROWS: readonly ProgramRow[] = [
  {
    names: ["tar", "bsdtar"],
    syntax: "keys",
    options: {
      flag: `-c --create, -x --extract --get, -t --list, -r --append, -u --update, -A --catenate --concatenate,
        -d --diff --compare, --delete, -z --gzip, -j --bzip2, -J --xz, -a --auto-compress, -v --verbose, -p, -k, -m,
        -O --to-stdout, -P --absolute-names, -h --dereference, --remove-files, --no-recursion, --recursion, --null,
        --anchored, --wildcards, --zstd, --checkpoint, --force-local`,
      text: `-f --file, -C --directory, --exclude, --add-file, --strip-components, --transform --xform, -H --format,
        -b --blocking-factor, -N --newer, -K --starting-file, -V --label, --owner, --group, --mode, --mtime, --sort,
        --checkpoint-action`,
      read: "-T --files-from, -X --exclude-from",
      write: "--index-file",
      edit: "-g --listed-incremental, --volno-file",
      script:
        "-I --use-compress-program, --to-command, -F --info-script --new-volume-script, --rsh-command, --rmt-command",
    },
    operands: ["text..."],
    uses: tarUses,
    class: (line) => (line.has("-t -d -O") && !line.has("-c -r -u -A --delete") ? "inspect" : "edit"),
    classExamples: { "tar tf a": "inspect", "tar xf a": "edit" },
    examples: {
      "tar czf out.tgz src": ["write out.tgz", "read src/**"],
      "tar -cf out.tar a -C src .": ["write out.tar", "read a/**", "cd src", "read ./**"],
      "tar -xf in.tar -C src": ["read in.tar", "cd src", "write ."],
      "tar cf a.invalid:b a": ["write a.invalid:b", "send to ssh://a.invalid/~/b", "read a/**"],
      "tar tf in.tar b": ["read in.tar"],
      "tar -cf out.tar -T a": ["read a", "write out.tar", "read …/**"],
      "tar xf in.tar --to-command=cat": ["shell cat", "read in.tar"],
      "tar cf out.tar --checkpoint=1 --checkpoint-action=exec=date a": ["write out.tar", "shell date", "read a/**"],
    },
  },
  {
    names: ["zip"],
    options: {
      flag: "-r --recurse-paths, -R, -q --quiet, -j --junk-paths, -m --move, -d --delete, -y --symlinks, -u, -T, -@, -9",
      text: "-x --exclude, -i --include, -P --password, -n --suffixes, -t, -Z, -s",
      write: "-O --output-file, -b --temp-path",
      script: "-TT --unzip-command",
    },
    operands: ["text..."],
    uses: zipUses,
    class: "edit",
    examples: {
      "zip -r out.zip src -x a b": ["read out.zip", "write out.zip", "read src/**"],
      "zip out.zip a -T -TT ls": ["shell ls", "read out.zip", "write out.zip", "read a"],
    },
  },
  {
    names: ["unzip"],
    options: { flag: "-l, -p, -t, -v, -c, -Z, -z, -o, -q, -j, -n", text: "-d, -P, -x" },
    operands: ["read", "text..."],
    uses: (line) => {
      const folder = line.last("-d") ?? HERE;
      const members = line.operands.slice(1, line.given("-x")[0]?.position).map((member) => inFolder(folder, member));
      return line.has("-l -p -t -v -c -Z -z") ? [] : [folder, ...members].flatMap((path) => writes(path));
    },
    class: "edit",
    classWith: { "-l -p -t -v -c -Z -z": "inspect" },
    examples: { "unzip -q in.zip -d out": ["read in.zip", "write out"], "unzip -l in.zip": ["read in.zip"] },
  },
  {
    names: ["zipinfo"],
    operands: ["read", "text..."],
    class: "inspect",
    examples: { "zipinfo in.zip": ["read in.zip"] },
  },
  {
    names: "gzip gunzip pigz bzip2 bunzip2 xz unxz zstd unzstd brotli".split(" "),
    options: {
      flag: `-c --stdout --to-stdout, -d --decompress --uncompress, -k --keep, -t --test, -l --list, -r --recursive,
        -f --force, -q --quiet, -v --verbose, --rm`,
      text: "-S --suffix, --threads",
      write: "-o",
    },
    operands: ["text..."],
    walk: (line) => (line.has("-r") ? { followsLinks: true } : undefined),
    uses: compressorUses,
    class: "edit",
    classWith: { "-c -t -l": "inspect" },
    classExamples: { "gzip -dc a": "inspect", "gzip a": "edit" },
    examples: {
      "gzip a": ["read a", "write a", "write a.gz"],
      "gzip -c a": ["read a"],
      "gunzip -k in.gz": ["read in.gz", "write in"],
    },
  },
  {
    names: ["7z", "7za", "7zz", "7zr"],
    syntax: "words",
    ...ALL_TEXT,
    commands: [
      ...each("a, u", { operands: ["write", "tree..."], defaultsToWorkingFolder: true }),
      ...each("x, e", {
        operands: ["read", "text..."],
        uses: (line) => writes(line.argv.map((word) => afterPrefix(word, "-o")).find(Boolean) ?? HERE),
      }),
      ...each("l, t, h", { class: "inspect", operands: ["read", "guess..."] }),
      ...each("d, rn", { operands: ["edit", "text..."] }),
    ],
    class: "edit",
    examples: { "7z a out.7z src": ["write out.7z", "read src/**"], "7z x in.7z -oout": ["read in.7z", "write out"] },
  },
  {
    names: ["cpio"],
    options: {
      flag: "-o --create, -i --extract, -p --pass-through, -t --list",
      text: "-H --format",
      edit: "-F --file",
      read: "-I",
      write: "-O",
      folder: "-D",
    },
    operands: ["write"],
    writesWorkingFolder: true,
    uses: (line) =>
      line.has("-o -p")
        ? listedIn(derived(HERE, "-"), line).flatMap((path) => reads(path))
        : line.has("-t")
          ? []
          : writes(HERE),
    class: "edit",
    examples: { "cpio -o -O out": ["write out", "read …"] },
  },
  {
    names: ["pax"],
    options: { flag: "-r, -w", text: "-s, -x", edit: "-f" },
    operands: ["text..."],
    operandsWith: { "-w": ["tree..."] },
    uses: (line) => (line.has("-r") ? writes(line.has("-w") ? line.operands.at(-1) : HERE) : []),
    class: "edit",
    examples: { "pax -w src": ["read src/**"] },
  },
  {
    names: ["ar"],
    stopsAt: 1,
    writesWorkingFolder: true,
    class: "edit",
    examples: { "ar rc out.a a": ["guess rc", "guess out.a", "guess a"] },
  },
  {
    names: ["jar"],
    syntax: "keys",
    options: {
      flag: "-c --create, -x --extract, -t --list, -u --update",
      text: "-e, -C",
      edit: "-f --file",
      read: "-m",
    },
    operands: ["text..."],
    operandsWith: { "-c -u": ["tree..."] },
    writesWorkingFolder: true,
    class: "edit",
    examples: { "jar cf out.jar src": ["read out.jar", "write out.jar", "read src/**"] },
  },
];
