import type { Use } from "../../model/use";
import type { Value } from "../../model/value";
import type { CommandLine } from "../command-line";
import { bucketCopy } from "../grammars/buckets";
import { isRemote } from "../grammars/transfer";
import { destroys, groups, reveals, verbs } from "../grammars/verbs";
import { each, type ProgramRow, type Row } from "../row";
import { contacts, lists, reads, removes, unresolved, writes } from "../uses";

const DELETES = destroys("deletes stored files");

/** rclone's commands work on local paths as well as on remotes. */
const onLocalPaths = (use: (path: Value) => Use[]): Omit<Row, "names"> => ({
  uses: (line) => line.operands.flatMap((path) => (isRemote(path) ? [] : use(path))),
});

/** `:sftp,host=x:path` and `remote,option=x:path` set up a service on the spot, which may also be the local disk. */
const inlineRemotes = (line: CommandLine): Use[] =>
  line.operands.some(({ text }) => /^(:\w|[^/:]+,\w+=)/.test(text))
    ? unresolved("reaches a service that the line sets up")
    : [];

export const STORAGE_ROWS: readonly ProgramRow[] = [
  {
    names: ["rclone"],
    syntax: "exact",
    options: {
      flag: `-n --dry-run, -h --help, -v --verbose, -q --quiet, -P --progress, -R --recursive, -c --checksum, -u --update,
        -i --interactive, --fast-list, --size-only, --ignore-existing`,
      text: "--include, --exclude, -f --filter, --transfers, --checkers, --max-depth, --max-age, --min-age, --bwlimit",
      use: "--config",
      read: "--files-from, --include-from, --exclude-from, --filter-from",
      write: "--log-file",
      script: "--password-command",
    },
    help: "--help",
    class: "change",
    alsoWith: { "--dump": reveals("prints requests with their credentials"), "--rc": "execute" },
    uses: inlineRemotes,
    commands: [
      ...verbs("version, help, listremotes", "inspect"),
      ...verbs("ls, lsd, lsl, lsf, lsjson, tree, size, about", "query", onLocalPaths(lists)),
      ...verbs(
        "cat, check, md5sum, sha1sum",
        "query",
        onLocalPaths((path) => reads(path, {})),
      ),
      ...each("copy, copyto", { dryRun: "-n", ...bucketCopy({ recursive: true }) }),
      ...each("move, moveto", { dryRun: "-n", ...bucketCopy({ recursive: true, moves: true }) }),
      ...each("sync, bisync", { dryRun: "-n", ...bucketCopy({ recursive: true, mirrors: true }) }),
      ...verbs("delete, deletefile, purge, rmdir, rmdirs, cleanup, dedupe", DELETES, {
        dryRun: "-n",
        ...onLocalPaths((path) => removes(path, {})),
      }),
      ...verbs("mkdir, touch, rcat", "change", onLocalPaths(writes)),
      ...verbs("link", reveals("prints a link that grants access to a file")),
      ...verbs("reveal", reveals("prints a password")),
      ...each("serve, mount, rcd, rc", { class: "system" }),
      ...groups(
        "config",
        [
          ...verbs("file, paths, providers, redacted", "inspect"),
          ...verbs("show, dump", reveals("prints the credentials of its remotes")),
        ],
        { class: "system" },
      ),
    ],
    examples: {
      "rclone copy src bucket:x": ["read src/**"],
      "rclone purge src": ["remove src/**"],
      "rclone cat :local:a": ["unresolved"],
    },
    classExamples: {
      "rclone ls bucket:": "query",
      "rclone sync src bucket:x": "destroy",
      "rclone sync -n src bucket:x": "inspect",
      "rclone config dump": "reveal",
    },
  },
  {
    names: ["s3cmd"],
    options: { flag: "-r --recursive, -n --dry-run, --delete-removed", use: "-c --config", host: "--host" },
    class: "change",
    alsoWith: { "--dump-config": reveals("prints its keys") },
    commands: [
      ...verbs("ls, la, du, info", "query"),
      ...verbs("del rm, rb", DELETES),
      ...each("put, get", bucketCopy({ recursive: "-r" })),
      { names: ["sync"], dryRun: "-n", ...bucketCopy({ recursive: true, mirrors: "--delete-removed" }) },
    ],
    examples: { "s3cmd put -r src s3://bucket": ["read src/**"] },
    classExamples: { "s3cmd ls": "query", "s3cmd rm s3://bucket/a": "destroy" },
  },
  {
    names: ["azcopy"],
    syntax: "exact",
    options: { flag: "--recursive, --dry-run" },
    class: "change",
    commands: [
      ...verbs("list ls", "query", { operands: ["host..."] }),
      ...verbs("remove rm", DELETES, { operands: ["writeHost..."], dryRun: "--dry-run" }),
      { names: ["copy", "cp"], dryRun: "--dry-run", ...bucketCopy({ recursive: "--recursive" }) },
      { names: ["sync"], dryRun: "--dry-run", ...bucketCopy({ recursive: true, mirrors: "--delete-destination" }) },
    ],
    uses: (line) =>
      /^(copy|sync)$/.test(line.scan.subcommands[0]?.text ?? "")
        ? line.operands.flatMap((end) => (isRemote(end) ? contacts(end) : []))
        : [],
    examples: {},
    classExamples: { "azcopy rm https://a.blob.core.windows.net/b": "destroy" },
  },
];
