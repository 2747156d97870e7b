// Disks, volumes, snapshots and backups.
import type { CommandLine } from "../command-line";
import { INSPECTS } from "../grammars/packages";
import { destroys, groups, reveals, verbs } from "../grammars/verbs";
import { ALL_TEXT, type Classes, each, type ProgramRow } from "../row";
import { runs } from "../uses";

const ERASES_DISK = destroys("erases a disk");
const REPARTITIONS = destroys("changes a disk's partitions");
const DELETES_VOLUME = destroys("deletes or overwrites a volume or a snapshot");
const DELETES_BACKUPS = destroys("deletes backups");

const onlyLists = (line: CommandLine, options: string, others = ""): boolean =>
  line.has(options) && line.hasOnly(`${options} ${others}`);

function classOfParted(line: CommandLine): Classes {
  const commands = line.operands.slice(1).map(({ text }) => text);
  const onlyPrints =
    commands.length > 0 && /^(unit \w+ )?p(rint)?( (free|all|devices|list))?$/.test(commands.join(" "));
  return onlyPrints || (line.has("-l") && commands.length === 0) ? "inspect" : REPARTITIONS;
}

const FILE_SYSTEMS =
  "ext2 ext3 ext4 xfs btrfs vfat fat msdos exfat ntfs f2fs minix bfs cramfs jfs reiserfs hfsplus udf";

export const DISK_ROWS: readonly ProgramRow[] = [
  {
    names: [
      ..."mkfs mke2fs mkdosfs mkntfs mkswap wipefs blkdiscard newfs newfs_apfs newfs_hfs newfs_msdos nwipe".split(" "),
      ...FILE_SYSTEMS.split(" ").map((kind) => `mkfs.${kind}`),
    ],
    options: { text: "-t, -L, -b" },
    operands: ["write", "text..."],
    class: ERASES_DISK,
    examples: { "mkswap b": ["write b"] },
  },
  {
    names: ["fdisk", "sfdisk", "cfdisk", "gdisk", "sgdisk"],
    options: { flag: "-l --list" },
    ...ALL_TEXT,
    class: (line) => {
      const listing = line.program === "sgdisk" ? "-p --print" : "-l";
      return onlyLists(line, listing) ? "inspect" : REPARTITIONS;
    },
    examples: {},
    classExamples: { "fdisk -l": "inspect", "sgdisk -Z /dev/sda": "destroy" },
  },
  {
    names: ["parted"],
    options: { flag: "-l --list, -s --script" },
    ...ALL_TEXT,
    class: classOfParted,
    examples: {},
    classExamples: { "parted /dev/sda print": "inspect", "parted /dev/sda print rm 1": "destroy" },
  },
  {
    names: ["mount", "umount"],
    options: { flag: "-l, -v", text: "-t --types, -o --options" },
    operands: ["edit..."],
    class: (line) =>
      line.program === "mount" && line.operands.length === 0 && line.hasOnly("-l -v -t") ? "inspect" : "system",
    examples: { "umount out": ["read out", "write out"] },
    classExamples: { mount: "inspect", "mount -a": "system" },
  },
  {
    names: "df lsblk blkid findmnt mountpoint lvs vgs pvs lvdisplay vgdisplay pvdisplay".split(" "),
    ...INSPECTS,
    examples: { "df -h /": [] },
  },
  {
    names:
      "fsck e2fsck resize2fs tune2fs losetup swapon swapoff fusermount fusermount3 lvcreate lvextend vgcreate".split(
        " ",
      ),
    class: "system",
    examples: {},
    classExamples: { "swapoff -a": "system" },
  },
  {
    names: "lvremove vgremove pvremove lvreduce pvcreate".split(" "),
    ...ALL_TEXT,
    class: DELETES_VOLUME,
    dryRun: "-t --test",
    examples: {},
    classExamples: { "lvremove vg/data": "destroy" },
  },
  {
    names: ["lvm"],
    stopsAt: 1,
    operands: ["text..."],
    uses: ({ operands }) => runs(operands),
    role: "wrapper",
    class: "system",
    examples: { "lvm lvs": ["run lvs"] },
  },
  {
    names: ["zfs", "zpool"],
    ...ALL_TEXT,
    class: "system",
    commands: [
      ...each("list, get, status, iostat, history, diff, holds, version", INSPECTS),
      ...verbs("destroy", DELETES_VOLUME, { dryRun: "-n" }),
      ...verbs("rollback, labelclear", DELETES_VOLUME),
      ...verbs("receive recv", "system", { classWith: { "-F": DELETES_VOLUME } }),
      ...verbs("create", ({ program }) => (program === "zpool" ? ERASES_DISK : "system"), { dryRun: "-n" }),
    ],
    examples: {},
    classExamples: { "zfs list": "inspect", "zfs destroy -r tank/a": "destroy" },
  },
  {
    names: ["btrfs"],
    ...ALL_TEXT,
    class: "system",
    commands: groups("subvolume subvol subv sub su, filesystem fi, device dev", [
      ...each("list, show, df, du, usage, stats", INSPECTS),
      ...verbs("delete del d, remove", DELETES_VOLUME),
    ]),
    examples: {},
    classExamples: { "btrfs sub del /a": "destroy", "btrfs fi df /": "inspect" },
  },
  {
    names: ["cryptsetup"],
    ...ALL_TEXT,
    class: "system",
    alsoWith: { "--dump-master-key --dump-volume-key": reveals("prints a disk's key") },
    commands: [
      ...each("status, isLuks, luksUUID, luksDump", INSPECTS),
      ...verbs("luksFormat, erase luksErase, luksKillSlot, luksRemoveKey, luksHeaderRestore", ERASES_DISK),
    ],
    examples: {},
    classExamples: { "cryptsetup luksFormat /dev/sda": "destroy" },
  },
  {
    names: ["mdadm", "hdparm", "badblocks", "smartctl"],
    ...ALL_TEXT,
    class: (line) =>
      onlyLists(line, line.program === "smartctl" ? "-a -i -H -A -x --all --scan" : "-I --detail --examine")
        ? "inspect"
        : "system",
    alsoWith: {
      "--zero-superblock --create --security-erase --security-erase-enhanced --trim-sector-ranges --write-sector -w":
        ERASES_DISK,
    },
    examples: {},
    classExamples: { "badblocks -wsv /dev/sda": "destroy system", "smartctl -H /dev/sda": "inspect" },
  },
  {
    names: ["nvme"],
    ...ALL_TEXT,
    class: "system",
    commands: [
      ...each("list, smart-log, id-ctrl", INSPECTS),
      ...verbs("format, sanitize, delete-ns, write, write-zeroes", ERASES_DISK),
    ],
    examples: {},
    classExamples: { "nvme format /dev/nvme0": "destroy" },
  },
  {
    names: ["restic", "borg"],
    options: { text: "-r --repo", use: "-p --password-file", script: "--password-command, --rsh" },
    class: "change",
    commands: [
      ...verbs("snapshots, list, ls, info, stats, diff, find, version", "query"),
      ...verbs("forget, prune, delete, compact, repo-delete, recreate, rewrite", DELETES_BACKUPS, {
        dryRun: "-n --dry-run",
      }),
      { names: ["backup", "create"], operands: ["tree..."] },
    ],
    examples: {},
    classExamples: { "restic forget --keep-last 1": "destroy", "borg list": "query" },
  },
];
