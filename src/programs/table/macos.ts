import type { Use } from "../../model/use";
import { derived } from "../../model/value";
import type { CommandLine } from "../command-line";
import { INSPECTS, INSTALLS, PUBLISHES_PACKAGE, QUERIES_REGISTRY, WITHDRAWS_PACKAGE } from "../grammars/packages";
import { destroys, groups, publishes, reveals, verbs } from "../grammars/verbs";
import { codeFromStdin } from "../roles";
import { ALL_TEXT, type Classes, each, type ProgramRow } from "../row";
import { classesOfTasks } from "../tasks/names";
import { edits, reads, runsScript } from "../uses";

const KEYCHAIN_SECRET = reveals("prints a secret from the keychain");

/** For programs whose verbs are options: it only looks if each of them fits the pattern. */
const looksWhenAll =
  (pattern: RegExp) =>
  ({ argv, scan }: CommandLine): Classes => {
    const options = argv.filter(({ text }) => text[0] === "-");
    return options.length > 0 && !scan.openOptions && options.every(({ text }) => pattern.test(text))
      ? "inspect"
      : "system";
  };

/** diskutil's verbs ignore case, and those of `apfs` and `cs` come second. */
function classOfDiskutil({ operands }: CommandLine): Classes {
  const words = operands.map(({ text }) => text.toLowerCase()).filter((word) => word !== "quiet");
  const verb = (/^(apfs|ap|cs|corestorage|appleraid|ar)$/.test(words[0] ?? "") ? words[1] : words[0]) ?? "list";
  if (/^(list|info|activity|verify)\w*$/.test(verb)) return "inspect";
  const erases = /erase|zerodisk|randomdisk|reformat|partition|delete|resetfusion|[\ufdd0-\ufdef]/.test(verb);
  return erases ? destroys("erases a disk or a volume") : "system";
}

const PLIST_CHANGES = "-convert -insert -replace -remove -create -extract";
const rewritesPlist = (line: CommandLine): boolean =>
  line.has(PLIST_CHANGES) && !line.has("-o") && line.last("-extract") === undefined;

function plutilUses(line: CommandLine): Use[] {
  // Without `-o`, `-extract` replaces the file with what it extracts, except in the `raw` format.
  const extractsInPlace = line.given("-extract").some(({ values }) => values[1]?.text !== "raw") && !line.has("-o");
  return line.operands.flatMap((path) => (rewritesPlist(line) || extractsInPlace ? edits(path) : reads(path)));
}

const shellScripts = (line: CommandLine): Use[] =>
  [...line.values("-e"), line.context.stdin].flatMap((code) =>
    [...code.text.matchAll(/do shell script\s+"((?:[^"\\]|\\.)*)"/g)].flatMap(([, script = ""]) =>
      runsScript(derived(code, script.replace(/\\(["\\])/g, "$1")), { via: "do shell script" }),
    ),
  );

export const MACOS_ROWS: readonly ProgramRow[] = [
  {
    names: "sw_vers system_profiler ioreg vm_stat hostinfo kextstat lsappinfo pbpaste".split(" "),
    ...INSPECTS,
    class: ({ program }) => (program === "pbpaste" ? { class: "system", says: "prints the clipboard" } : "inspect"),
    examples: { "sw_vers -productVersion": [] },
  },
  {
    names: ["mdls"],
    syntax: "words",
    options: { text: "-name" },
    operands: ["stat..."],
    class: "inspect",
    examples: { "mdls a": ["list a"] },
  },
  {
    names:
      "pbcopy say afplay screencapture notify-send terminal-notifier installer sysadminctl dseditgroup kextload kextunload tccutil".split(
        " ",
      ),
    class: "system",
    examples: { "say -f a": ["guess a"] },
  },
  {
    names: ["open", "xdg-open"],
    options: { flag: "--args", text: "-a, -b" },
    lastOptions: "--args",
    operands: ["source..."],
    class: "system",
    says: "opens another application",
    examples: { "open a https://example.invalid": ["read a", "contact https://example.invalid"] },
  },
  {
    names: ["osascript"],
    options: { text: "-l, -s", code: "-e" },
    stopsAt: 1,
    operands: ["read", "guess..."],
    uses: (line) => [...codeFromStdin("-e")(line), ...shellScripts(line)],
    writesWorkingFolder: true,
    class: "execute",
    examples: { "osascript -e 'do shell script \"ls\"'": ['code do shell script "ls"', "shell ls"] },
  },
  {
    names: ["defaults"],
    syntax: "words",
    options: { flag: "-currentHost, -g -globalDomain", text: "-host, -app" },
    operands: ["target..."],
    class: "system",
    commands: each("read, read-type, domains, find, help", { ...INSPECTS, operands: ["target", "text..."] }),
    examples: { "defaults read ./a b": ["read ./a"] },
    classExamples: { "defaults read a": "inspect", "defaults write a read 1": "system" },
  },
  {
    names: ["security"],
    ...ALL_TEXT,
    class: "system",
    classWith: { "-i": KEYCHAIN_SECRET },
    stopsAt: 1,
    commands: [
      ...each("find-generic-password, find-internet-password", {
        ...INSPECTS,
        options: { flag: "-w, -g", text: "-a, -s, -l, -c, -C, -D, -j, -d, -p, -P, -r, -t" },
        classWith: { "-w -g": KEYCHAIN_SECRET },
      }),
      ...verbs("dump-keychain, export", KEYCHAIN_SECRET),
      ...each(
        "find-identity, find-certificate, verify-cert, show-keychain-info, dump-trust-settings, error, help",
        INSPECTS,
      ),
      ...each("list-keychains, default-keychain, login-keychain", { ...INSPECTS, classWith: { "-s": "system" } }),
      { names: ["cms"], options: { read: "-i", write: "-o" }, classWith: { "-D": "inspect" } },
      ...verbs(
        "delete-keychain, delete-generic-password, delete-internet-password, delete-identity, delete-certificate",
        destroys("deletes from the keychain"),
      ),
    ],
    examples: {},
    classExamples: { "security find-generic-password -s a -w": "reveal", "security find-identity -v": "inspect" },
  },
  {
    names: ["diskutil"],
    syntax: "words",
    ...ALL_TEXT,
    class: classOfDiskutil,
    examples: {},
    classExamples: {
      "diskutil apfs list": "inspect",
      "diskutil eraseDisk APFS list disk2": "destroy",
      "diskutil unmount a": "system",
    },
  },
  {
    names: ["hdiutil"],
    syntax: "words",
    options: { tree: "-srcfolder -srcdir", write: "-o" },
    class: "system",
    commands: [
      ...each("info, imageinfo, verify, checksum, isencrypted, help", { class: "inspect" }),
      ...each("create, convert", { class: "edit" }),
    ],
    examples: {},
    classExamples: { "hdiutil info": "inspect", "hdiutil attach a": "system" },
  },
  {
    names: ["tmutil"],
    ...ALL_TEXT,
    class: "system",
    commands: [
      ...each(
        "status, version, destinationinfo, isexcluded, latestbackup, listbackups, listlocalsnapshots, listlocalsnapshotdates, machinedirectory, help",
        INSPECTS,
      ),
      ...verbs("delete, deletelocalsnapshots, thinlocalsnapshots, deleteinprogress", destroys("deletes backups")),
    ],
    examples: {},
    classExamples: { "tmutil listbackups": "inspect", "tmutil deletelocalsnapshots /": "destroy" },
  },
  {
    names: ["plutil"],
    syntax: "words",
    options: {
      flag: "-lint, -p, -s, -r",
      text: "-convert, -insert, -replace, -remove, -create, -type, -expect, -e, -string, -bool, -integer, -json, -xml",
      "text text": "-extract",
      write: "-o",
    },
    operands: ["text..."],
    uses: plutilUses,
    class: (line) =>
      plutilUses(line).some((use) => use.kind === "file" && use.access === "both") ? "edit" : "inspect",
    examples: { "plutil -convert json -o - a": ["read a"], "plutil -convert xml1 a": ["read a", "write a"] },
  },
  {
    names: ["plistbuddy"],
    options: { text: "-c" },
    operands: ["text..."],
    class: (line) =>
      line.has("-c") && line.values("-c").every(({ text }) => /^print\b/i.test(text)) ? "inspect" : "edit",
    uses: (line) =>
      line.operands.flatMap((path) =>
        line.values("-c").every(({ text }) => /^print\b/i.test(text)) && line.has("-c") ? reads(path) : edits(path),
      ),
    examples: { "PlistBuddy -c 'Print :A' a": ["read a"] },
  },
  {
    names: ["xattr"],
    options: { flag: "-r, -l, -p, -w, -d, -c" },
    operands: ["stat..."],
    operandsWith: {
      "-w": ["text", "text", "write..."],
      "-d": ["text", "write..."],
      "-c": ["write..."],
      "-p": ["text", "stat..."],
    },
    walk: (line) => (line.has("-r") ? {} : undefined),
    class: "inspect",
    classWith: { "-w -d -c": "system" },
    examples: { "xattr -l a": ["list a"], "xattr -d com.apple.quarantine a": ["write a"] },
  },
  {
    names: ["sips"],
    options: { text: "-g --getProperty, -Z, -r, -f", "text text": "-s --setProperty, -z, -c", write: "-o --out" },
    operands: ["text..."],
    uses: (line) => line.operands.flatMap((path) => (line.has("-o") || line.hasOnly("-g") ? reads(path) : edits(path))),
    class: (line) => (line.hasOnly("-g") ? "inspect" : "edit"),
    examples: { "sips -g pixelWidth a": ["read a"], "sips -Z 64 a": ["read a", "write a"] },
  },
  {
    names: ["networksetup", "systemsetup"],
    syntax: "words",
    ...ALL_TEXT,
    class: looksWhenAll(/^-(list|get|show|is|version|help)/),
    examples: {},
    classExamples: { "networksetup -getinfo Wi-Fi": "inspect", "networksetup -setdnsservers Wi-Fi a": "system" },
  },
  {
    names: ["scutil", "pkgutil", "spctl", "softwareupdate", "xcode-select", "nvram", "pmset", "mdutil"],
    ...ALL_TEXT,
    class: (line) =>
      line.program === "xcode-select" && line.has("-s")
        ? "system"
        : looksWhenAll(
            /^-(-(get|dns|proxy|nwi|pkgs|packages|files|pkg-info|file-info|check-signature|status|assess|list|history|print-path|verbose)|[glpsv])$/,
          )(line),
    examples: {},
    classExamples: {
      "xcode-select -p": "inspect",
      "xcode-select -s /a": "system",
      "spctl --master-disable": "system",
      "pmset -g batt": "inspect",
    },
  },
  {
    names: ["csrutil", "fdesetup", "profiles", "log"],
    ...ALL_TEXT,
    class: "system",
    commands: [
      ...each("status, show, list, stream, stats, help", INSPECTS),
      ...verbs("erase", destroys("deletes the system's logs")),
    ],
    examples: {},
    classExamples: { "log show --last 1m": "inspect", "csrutil disable": "system" },
  },
  {
    names: ["dscl"],
    stopsAt: 1,
    ...ALL_TEXT,
    class: ({ operands }) =>
      /^-?(read|readall|list|ls|search|cat)$/.test(operands[1]?.text ?? "") ? "inspect" : "system",
    examples: {},
    classExamples: { "dscl . -list /Users": "inspect", "dscl . -delete /Users/a": "system" },
  },
  {
    names: ["codesign"],
    options: {
      flag: "-d --display, -v --verify, -f --force, --deep, --remove-signature",
      text: "-s --sign",
      guess: "--entitlements",
    },
    operands: ["read..."],
    operandsWith: { "-s --remove-signature": ["edit..."] },
    class: "inspect",
    classWith: { "-s --remove-signature": "build" },
    examples: { "codesign -dv a": ["read a"] },
  },
  {
    names: ["lipo"],
    syntax: "words",
    options: { flag: "-info, -archs, -detailed_info, -create", text: "-thin, -extract, -remove", write: "-output -o" },
    operands: ["read..."],
    class: "inspect",
    classWith: { "-output": "build" },
    examples: { "lipo -info a": ["read a"] },
  },
  {
    names: ["xcodebuild"],
    syntax: "words",
    options: {
      flag: "-list, -version, -showsdks, -showBuildSettings, -showdestinations, -quiet",
      text: "-scheme, -target, -configuration, -destination, -sdk, -arch, -only-testing, -testPlan",
      read: "-project, -workspace, -xcconfig, -exportOptionsPlist",
      write: "-derivedDataPath, -resultBundlePath, -archivePath, -exportPath",
    },
    ...ALL_TEXT,
    writesWorkingFolder: true,
    class: "build",
    classWith: {
      "-downloadPlatform -downloadAllPlatforms -runFirstLaunch -license": "system",
      "-list -version -showsdks -showBuildSettings -showdestinations": "inspect",
    },
    examples: {},
    classExamples: { "xcodebuild -scheme A test": "build", "xcodebuild -list": "inspect" },
  },
  {
    names: ["xcrun"],
    role: "wrapper",
    syntax: "words",
    options: { flag: "-f --find, -l --log, -r --run, -n, -k", text: "--sdk, --toolchain" },
    stopsAt: 1,
    operands: ["command"],
    operandsWith: { "-f": ["text..."] },
    class: "inspect",
    examples: { "xcrun --sdk iphoneos simctl list": ["run simctl list"], "xcrun -f clang": [] },
  },
  {
    names: ["simctl"],
    class: "system",
    commands: [
      ...each("list, listapps, appinfo, get_app_container, getenv, help", INSPECTS),
      ...each("boot, bootstatus, shutdown, install, launch, terminate, io, ui, status_bar", { class: "build" }),
      ...verbs("erase, delete", destroys("erases a simulator")),
      { names: ["spawn"], stopsAt: 1, operands: ["text", "command"] },
    ],
    examples: {},
    classExamples: { "simctl list devices": "inspect", "simctl erase all": "destroy" },
  },
  {
    names: ["altool", "notarytool"],
    class: publishes("uploads an app to Apple"),
    commands: each("history, info, log", QUERIES_REGISTRY),
    examples: {},
    classExamples: { "notarytool submit a": "publish" },
  },
  {
    names: ["swift"],
    syntax: "exact",
    options: { text: "-c --configuration, --filter, --product, --target", code: "-e", read: "--package-path" },
    writesWorkingFolder: true,
    class: "execute",
    commands: [
      ...each("build, test, run, format", { class: "build" }),
      { names: ["package"], class: "build", commands: each("update, add-dependency, experimental-install", INSTALLS) },
      ...groups("package-registry", verbs("publish", PUBLISHES_PACKAGE), { class: "system" }),
    ],
    examples: {},
    classExamples: { "swift test --filter A": "build", "swift package update": "install", "swift a.swift": "execute" },
  },
  {
    names: "xcodegen xcbeautify xcpretty xcresulttool periphery".split(" "),
    class: "build",
    examples: { "xcodegen generate": ["guess generate"] },
  },
  {
    names: ["pod", "carthage"],
    ...INSTALLS,
    writesWorkingFolder: true,
    commands: [
      ...each("list, env, version", INSPECTS),
      ...each("search, outdated", QUERIES_REGISTRY),
      ...groups("trunk", [...verbs("delete", WITHDRAWS_PACKAGE), ...each("me, info", QUERIES_REGISTRY)], {
        class: PUBLISHES_PACKAGE,
      }),
    ],
    examples: {},
    classExamples: { "pod install": "install", "pod trunk push": "publish" },
  },
  {
    names: ["fastlane"],
    ...ALL_TEXT,
    writesWorkingFolder: true,
    class: ({ operands }) =>
      operands.some(({ text }) => /^(beta|deliver|pilot|supply|testflight|appstore)$/.test(text))
        ? publishes("releases an app")
        : ["execute", ...classesOfTasks(operands)],
    examples: {},
    classExamples: { "fastlane ios beta": "publish" },
  },
];
