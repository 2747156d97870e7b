import type { CommandClass } from "../../model/classes";
import type { CopyUse, Use } from "../../model/use";
import { DIGITS, derived, FAILED_TEMP_NAME, type Value, value } from "../../model/value";
import type { Walk } from "../../model/walk";
import type { CommandLine } from "../command-line";
import { orHere, printsEach, printsNames } from "../output";
import { ALL_TEXT, type ProgramRow } from "../row";
import { addsClass, afterPrefix, baseName, edits, HERE, inFolder, lists, reads, removes, writes } from "../uses";

const DESTINATION_FLAGS = "-T --no-target-directory, -v --verbose, -f --force, -i --interactive, -b, --backup";
const DESTINATION_VALUES = "-t --target-directory, -S --suffix";

interface Transfer {
  readonly sources: readonly Value[];
  readonly destination?: Value;
  readonly into?: CopyUse["into"];
}

function transferOf(line: CommandLine): Transfer {
  const folder = line.last("-t");
  const { operands } = line;
  if (folder) return { sources: operands, destination: folder, into: "always" };
  if (operands.length < 2) return { sources: operands };
  // `ln -n` is given to replace a link to a folder, rather than to write inside it.
  const replacesLink = line.program.endsWith("ln") && line.has("-n") && !/[/.]$/.test(operands[1]?.text ?? "");
  const into = operands.length > 2 ? "always" : line.has("-T") || replacesLink ? "never" : undefined;
  return { sources: operands.slice(0, -1), destination: operands.at(-1), into };
}

/** What is overwritten is kept beside it. Only the disk says whether the destination is a folder, so both count. */
function backups(line: CommandLine, { source, destination, into }: CopyUse): Use[] {
  if (!line.has("-b --backup -S")) return [];
  const suffix = line.last("-S")?.text ?? "~";
  const named = into === "always" ? [] : [destination.text];
  const within = into === "never" ? [] : [`${destination.text}/${baseName(source.text)}`];
  return [...named, ...within].flatMap((path) => writes(derived(destination, path + suffix)));
}

function copies(line: CommandLine, sourceUses: (source: Value, walk?: Walk) => Use[]): Use[] {
  const { sources, destination, into } = transferOf(line);
  const { walk } = line;
  return sources.flatMap((source): Use[] => {
    if (!destination) return sourceUses(source, walk);
    const copy: CopyUse = line.has("--parents")
      ? { kind: "copy", source, destination: derived(destination, `${destination.text}/${source.text}`), into: "never" }
      : { kind: "copy", source, destination, into };
    return [...sourceUses(source, walk), { ...copy, walk }, ...backups(line, copy)];
  });
}

function symbolicLinks(line: CommandLine): Use[] {
  const { sources, destination = HERE, into } = transferOf(line);
  const fromWorkingFolder = line.program.endsWith("ln") && line.has("-r");
  return sources.map((target) => ({ kind: "link", target, path: destination, into, fromWorkingFolder }));
}

/** A hard link is a second name through which the source can be read and changed. */
function hardLinks(line: CommandLine): Use[] {
  const named = line.operands.length === 1 && !line.has("-t") ? line.withOperands([...line.operands, HERE]) : line;
  return copies(named, edits);
}

/** `chmod -x f` has its mode where an option would stand. */
function chmodUses(line: CommandLine): Use[] {
  const hasModeOption = line.argv.some((word) => /^-[rwxXstugoa]/.test(word.text));
  const files = hasModeOption || line.has("--reference") ? line.operands : line.operands.slice(1);
  return files.flatMap((path) => writes(path, line.walk)).map((use) => ({ ...use, keepsContent: true }));
}

function temporaryName(line: CommandLine): Value {
  const [template] = line.operands;
  const isUnderTemp = !template || line.has("-t -p --tmpdir");
  const folder = line.last("-p --tmpdir") ?? (isUnderTemp ? value(line.context.temp) : undefined);
  const name = template ?? value("tmp.XXXXXXXXXX");
  return inFolder(folder, derived(name, name.text + (line.last("--suffix")?.text ?? "")));
}

function listedNames(line: CommandLine): Value | undefined {
  const { operands } = line;
  if (!line.hasOnly("-1 -a -A -d -t -r -S -U -v -X -c -u")) return undefined;
  if (line.has("-d")) return printsNames(line, { folders: orHere(operands), walk: { maxDepth: 0 } });
  const walk = { minDepth: 1, maxDepth: 1, skipsHidden: !line.has("-a -A") };
  // The shell expands `ls *.ts` to files, which are printed as they were given.
  if (operands.length > 1) return printsNames(line, { folders: operands, walk: { ...walk, minDepth: 0 } });
  return printsNames(line, { folders: orHere(operands), walk, bare: true, dots: line.has("-a") });
}

function absolutePaths(line: CommandLine): Value | undefined {
  const resolves = line.program.endsWith("realpath") || line.has("-f -e -m");
  if (!resolves || !line.hasOnly("-f -e -m -q")) return undefined;
  return printsEach(line.operands, (path) => line.context.resolved(path).text);
}

function baseNames(line: CommandLine): Value | undefined {
  const many = line.has("-a -s");
  const suffix = many ? line.last("-s") : line.operands[1];
  if (suffix?.known === false || line.has("-z")) return undefined;
  return printsEach(many ? line.operands : line.operands.slice(0, 1), (path) => {
    const name = baseName(path);
    return suffix?.text && name !== suffix.text && name.endsWith(suffix.text)
      ? name.slice(0, -suffix.text.length)
      : name;
  });
}

function folderOf(path: string): string {
  const parts = path.split("/");
  while (parts.at(-1) === "") parts.pop();
  parts.pop();
  while (parts.at(-1) === "") parts.pop();
  return parts.join("/") || (path[0] === "/" ? "/" : ".");
}

/** A mode that sets the user or group ID, or lets everyone write, changes who can do what on this machine. */
function classOfMode(modes: readonly Value[]): CommandClass {
  const grantsRights = /[+=][rwxXt]*s|[oa][ugoa]*[+=][rxX]*w|^[+=]?0*([2-7][0-7]{3}|[0-7]{2,3}[2367])$/;
  return modes.some((mode) => !mode.known || grantsRights.test(mode.text)) ? "system" : "edit";
}

/** The owners and modes of a whole system folder or home cannot be put back. */
const rewritesSystemTree = (line: CommandLine): Use[] =>
  line.has("-R") &&
  line.operands.some(
    ({ text }) => /^\/+(?!tmp\b)[^/]*\/*$/.test(text) || text.replace(/\/+$/, "") === line.context.home,
  )
    ? addsClass("destroy", "changes the owners or modes of a whole system folder")
    : [];

/** `chmod 0777` and `chmod a+rwx` as `chmod 777`. */
function withUsualMode({ operands: [mode, ...paths] }: CommandLine): Value[][] {
  const usual = mode?.text.replace(/^0+(?=[0-7]{3}$)/, "").replace(/^(?:a|[ugo]{3})[+=][rwx]{3}$/, "777");
  return mode && usual && usual !== mode.text ? [[value(usual), ...paths]] : [];
}

export const FILE_ROWS: readonly ProgramRow[] = [
  {
    names: ["ls", "dir", "vdir"],
    options: {
      flag: "-a --all, -A --almost-all, -d --directory, -R --recursive, -r --reverse, -h --human-readable, -1, --color",
      text: "--ignore, --hide, --width, --tabsize, --sort, --time, --time-style, --format, --block-size, -I",
    },
    otherOptionsAreText: true,
    operands: ["stat..."],
    defaultsToWorkingFolder: true,
    prints: listedNames,
    class: "inspect",
    examples: { "ls -la": ["list ."], "ls -R --ignore a src": ["list src"] },
  },
  {
    names: ["eza", "exa", "lsd"],
    options: { text: "-I --ignore-glob, -L --level, -s --sort, --depth" },
    otherOptionsAreText: true,
    operands: ["stat..."],
    defaultsToWorkingFolder: true,
    class: "inspect",
    examples: { "eza -l -I a src": ["list src"] },
  },
  {
    names: ["tree"],
    options: {
      flag: "--fromfile, --fromtabfile",
      text: "-L, -P, -I, -H, -T, --charset, --filelimit, --timefmt, --sort",
      write: "-o",
      read: "--gitfile",
    },
    operands: ["stat..."],
    operandsWith: { "--fromfile --fromtabfile": ["read..."] },
    defaultsToWorkingFolder: true,
    class: "inspect",
    examples: {
      "tree --fromfile a": ["read a"],
      "tree -L 2 -I dist": ["list ."],
      "tree -o out src": ["write out", "list src"],
    },
  },
  {
    names: ["du", "dust", "ncdu"],
    options: {
      text: "-d --max-depth, -B --block-size, -t --threshold, --exclude, -I, --time-style",
      read: "-X --exclude-from",
      list: "--files0-from",
    },
    operands: ["stat..."],
    defaultsToWorkingFolder: true,
    class: "inspect",
    examples: { "du -sh -d 1 src": ["list src"] },
  },
  {
    names: ["stat"],
    options: { text: "-c --format, --printf" },
    // BSD's -f takes a format, and GNU's takes nothing.
    operands: ["text..."],
    otherOptionsAreText: true,
    uses: (line) => line.operands.flatMap((path) => (line.has("-f") && path.text.includes("%") ? [] : lists(path))),
    class: "inspect",
    examples: { "stat -c %s a": ["list a"], "stat -f %z a": ["list a"] },
  },
  {
    names: ["file"],
    options: { text: "-F --separator, -e --exclude, -P --parameter", read: "-m --magic-file", list: "-f --files-from" },
    operands: ["read..."],
    uses: (line) =>
      line.has("-C --compile") ? writes(value(`${baseName(line.last("-m")?.text ?? "magic")}.mgc`)) : [],
    class: "inspect",
    examples: { "file -C": ["write magic.mgc"], "file -b a": ["read a"], "file -f a": ["read a", "read …"] },
  },
  {
    names: ["realpath", "readlink"],
    options: {
      flag: "-f --canonicalize, -e --canonicalize-existing, -m --canonicalize-missing, -s --strip, -q --quiet",
      text: "--relative-to, --relative-base",
    },
    operands: ["stat..."],
    prints: absolutePaths,
    class: "inspect",
    examples: { "readlink -f a": ["list a"] },
  },
  {
    names: ["basename"],
    options: { flag: "-a --multiple, -z --zero", text: "-s --suffix" },
    ...ALL_TEXT,
    prints: baseNames,
    class: "inspect",
    examples: { "basename src/a .ts": [] },
  },
  {
    names: ["dirname"],
    ...ALL_TEXT,
    prints: (line) => (line.hasOnly("") ? printsEach(line.operands, folderOf) : undefined),
    class: "inspect",
    examples: { "dirname src/a": [] },
  },
  {
    names: ["cp"],
    options: {
      flag: `${DESTINATION_FLAGS}, -r -R --recursive, -a --archive, -L --dereference, -P --no-dereference, -H, -d, -p,
        -l --link, -s --symbolic-link, -n --no-clobber, -u --update, -x --one-file-system, -c, --preserve, --parents,
        --reflink, --remove-destination, --attributes-only, --strip-trailing-slashes`,
      text: `${DESTINATION_VALUES}, --no-preserve, --sparse`,
    },
    operands: ["text..."],
    walk: (line) => (line.has("-r -a") ? { followsLinks: line.has("-L -l") } : undefined),
    uses: (line) => (line.has("-s") ? symbolicLinks(line) : copies(line, line.has("-l") ? edits : reads)),
    class: "edit",
    examples: {
      "cp a b": ["read a", "copy a to b"],
      "cp -rt out src": ["read src/**", "copy src to out"],
      "cp -l a c": ["read a", "write a", "copy a to c"],
      "cp -bT a b": ["read a", "copy a to b", "write b~"],
      "cp -s a c": ["link c to a"],
    },
  },
  {
    names: ["mv"],
    options: { flag: `${DESTINATION_FLAGS}, -n --no-clobber, -u --update, --exchange`, text: DESTINATION_VALUES },
    operands: ["text..."],
    walk: () => ({}),
    uses: (line) =>
      copies(line, (source, walk) => edits(source, walk).map((use) => ({ ...use, removes: true, recoverable: true }))),
    class: "edit",
    examples: { "mv a b": ["read a/**", "remove a/**", "copy a to b"] },
  },
  {
    names: ["install"],
    options: {
      flag: `${DESTINATION_FLAGS}, -d --directory, -D, -c, -C --compare, -p --preserve-timestamps, -s --strip`,
      text: `${DESTINATION_VALUES}, -m --mode, -o --owner, -g --group`,
      program: "--strip-program",
    },
    operands: ["text..."],
    operandsWith: { "-d": ["write..."] },
    uses: (line) => (line.has("-d") ? [] : copies(line, reads)),
    class: (line) => (line.has("-o -g") ? "system" : classOfMode(line.values("-m"))),
    classExamples: { "install -m 4755 a b": "system" },
    examples: { "install -m 755 a b": ["read a", "copy a to b"], "install -d out": ["write out"] },
  },
  {
    names: ["ln", "link"],
    options: {
      flag: `${DESTINATION_FLAGS}, -s --symbolic, -r --relative, -n -h --no-dereference, -L --logical, -P --physical`,
      text: DESTINATION_VALUES,
    },
    operands: ["text..."],
    uses: (line) => (line.has("-s") ? symbolicLinks(line) : hardLinks(line)),
    class: "edit",
    examples: { "ln -sf a c": ["link c to a"], "ln a c": ["read a", "write a", "copy a to c"] },
  },
  {
    names: ["ditto"],
    operands: ["tree...", "write"],
    class: "edit",
    examples: { "ditto src out": ["read src/**", "write out"] },
  },
  {
    names: ["rm"],
    options: {
      flag: `-r -R --recursive, -f --force, -d --dir, -v --verbose, -i, -I, --interactive, --one-file-system,
        --preserve-root, --no-preserve-root`,
    },
    operands: ["remove..."],
    walk: "-r",
    class: "edit",
    examples: { "rm a": ["remove a"], "rm src -R --force": ["remove src/**"], "rm -- -r": ["remove -r"] },
  },
  {
    names: ["rmdir", "unlink"],
    options: { flag: "-p --parents" },
    operands: ["remove..."],
    class: "edit",
    examples: { "unlink a": ["remove a"] },
  },
  {
    names: ["rimraf", "del-cli", "premove"],
    operands: ["remove..."],
    walk: () => ({}),
    class: "edit",
    examples: { "rimraf src": ["remove src/**"] },
  },
  {
    names: ["trash", "trash-put"],
    operands: ["text..."],
    uses: (line) => line.operands.flatMap((path) => removes(path, {})).map((use) => ({ ...use, recoverable: true })),
    class: "edit",
    examples: { "trash src": ["remove src/**"] },
  },
  {
    names: ["shred"],
    options: {
      flag: "-u, --remove, -f --force, -z --zero",
      text: "-n --iterations, -s --size",
      read: "--random-source",
    },
    operands: ["write..."],
    class: "discard",
    says: "overwrites files so that they cannot be recovered",
    examples: { "shred -n 1 a": ["write a"] },
  },
  {
    names: ["mkdir", "mkfifo", "mkdirp"],
    options: { flag: "-p --parents, -v --verbose", text: "-m --mode" },
    operands: ["text..."],
    uses: ({ operands, program }) =>
      operands.flatMap((path) => writes(path)).map((use) => ({ ...use, makesFolder: program.includes("mkdir") })),
    class: "edit",
    examples: { "mkdir -pm 700 out": ["write out"] },
  },
  {
    names: ["mknod"],
    options: { text: "-m --mode" },
    operands: ["write", "text..."],
    class: "system",
    examples: { "mknod pipe p": ["write pipe"] },
  },
  {
    names: ["touch"],
    options: { text: "-d --date, -t, -A, --time", read: "-r --reference" },
    operands: ["write..."],
    class: "edit",
    examples: { "touch -r a -d now b": ["read a", "write b"] },
  },
  {
    names: ["truncate", "fallocate"],
    options: { text: "-s --size, -l --length, --offset", read: "-r --reference" },
    operands: ["write..."],
    class: "edit",
    examples: { "truncate -s 0 a": ["write a"] },
  },
  {
    names: ["chmod"],
    options: { flag: "-R --recursive, -v --verbose, -c --changes, -f --silent --quiet", read: "--reference" },
    ...ALL_TEXT,
    walk: "-R",
    otherOperands: withUsualMode,
    uses: (line) => [...chmodUses(line), ...rewritesSystemTree(line)],
    class: (line) =>
      line.has("-R --reference")
        ? "system"
        : classOfMode(line.argv.slice(1).filter((word) => word.text[0] === "-" || word === line.operands[0])),
    classExamples: {
      "chmod +x a": "edit",
      "chmod 644 a777": "edit",
      "chmod u+xs a": "system",
      "chmod 2755 a": "system",
      "chmod 777 a": "system",
      "chmod o+w a": "system",
      "chmod -R 755 src": "system",
    },
    examples: { "chmod +x a": ["write a"], "chmod -x a": ["write a"], "chmod -R 755 src": ["write src/**"] },
  },
  {
    names: ["chown", "chgrp", "chflags", "chcon"],
    options: { flag: "-R --recursive, -h --no-dereference, -v --verbose, -L", text: "--from", read: "--reference" },
    operands: ["text", "write..."],
    operandsWith: { "--reference": ["write..."] },
    walk: (line) => (line.has("-R") ? { followsLinks: line.has("-L") } : undefined),
    class: "system",
    uses: rewritesSystemTree,
    classExamples: { "chown -R dev /usr": "destroy system", "chown -R dev /usr/local/a": "system" },
    examples: { "chown -R dev src": ["write src/**"] },
  },
  {
    names: ["chattr", "setfacl", "setfattr"],
    options: { flag: "-R -r --recursive", text: "-m --modify, -x --remove, --set, -n --name, -v --value" },
    operands: ["write..."],
    walk: "-R",
    class: "system",
    examples: { "setfacl -m u:dev:r a": ["write a"] },
  },
  {
    names: ["lsattr", "getfacl", "getfattr", "namei"],
    operands: ["stat..."],
    class: "inspect",
    examples: { "getfacl a": ["list a"] },
  },
  {
    names: ["dd"],
    ...ALL_TEXT,
    readsBytes: () => true,
    uses: (line) =>
      line.operands.flatMap((word) =>
        word.known || /^\w+=/.test(word.text)
          ? [...reads(afterPrefix(word, "if=")), ...writes(afterPrefix(word, "of="))]
          : edits(word),
      ),
    class: ({ operands }) => (operands.every((word) => /^(?!of=)\w+=/.test(word.text)) ? "inspect" : "edit"),
    classExamples: { "dd if=a": "inspect", "dd of=a": "edit" },
    examples: { "dd if=a of=b bs=1": ["read a", "write b"], 'dd "$X"': ["read …", "write …"] },
  },
  {
    names: ["mktemp"],
    options: { flag: "-d --directory, -u --dry-run, -q --quiet, -t", text: "-p, --suffix", "text?": "--tmpdir" },
    ...ALL_TEXT,
    uses: (line) => writes(temporaryName(line)),
    prints: (line) => value(`${temporaryName(line).text}\n`),
    printsOnFailure: `${FAILED_TEMP_NAME}\n`,
    class: "edit",
    examples: { "mktemp -d": ["write /tmp/tmp.XXXXXXXXXX"], "mktemp -p src a.XXX": ["write src/a.XXX"] },
  },
  {
    names: ["split"],
    options: {
      text: `-a --suffix-length, -b --bytes, -C --line-bytes, -l --lines, -n --number, -t --separator, -p,
        --additional-suffix`,
      script: "--filter",
    },
    operands: ["read", "text"],
    uses: (line) => {
      const prefix = line.operands[1] ?? value("x");
      const pieces = derived(prefix, `${prefix.text}${DIGITS}${line.last("--additional-suffix")?.text ?? ""}`);
      return line.has("--filter") ? [] : writes(pieces);
    },
    class: "edit",
    examples: { "split -l 9 a part": ["read a", "write part…"], "split --filter=cat a": ["shell cat", "read a"] },
  },
  {
    names: ["csplit"],
    options: { text: "-f --prefix, -b --suffix-format, -n --digits" },
    operands: ["read", "text..."],
    uses: (line) => writes(value(`${line.last("-f")?.text ?? "xx"}${DIGITS}`)),
    class: "edit",
    examples: { "csplit a 1": ["read a", "write xx…"] },
  },
  {
    names: ["rename"],
    operands: ["code", "edit..."],
    writesWorkingFolder: true,
    class: "execute",
    examples: { "rename s/a/c/ a": ["code s/a/c/", "read a", "write a"] },
  },
];
