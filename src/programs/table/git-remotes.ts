import type { Consequence } from "../../model/classes";
import type { Use } from "../../model/use";
import { derived, value } from "../../model/value";
import type { CommandLine } from "../command-line";
import { DELETE, FORCE, SKIPS_HOOKS } from "../grammars/git";
import { fetchLosses } from "../grammars/git-losses";
import { pushEquivalents, refspecsOf, repositoryAddress, repositoryUses } from "../grammars/git-remotes";
import { ALL_TEXT, each, type Options, type Row } from "../row";
import { baseName, HERE, runs, writes } from "../uses";

const OVERWRITES: Consequence = { class: "destroy", says: "overwrites history on the remote" };
const DELETES: Consequence = { class: "destroy", says: "deletes branches or tags on the remote" };
const TEMPLATE: Consequence = { class: "execute", says: "installs hooks and settings from a template" };

/** A remote that is set up is a service. An address in the line is a request, which `network` decides. */
const fetching = (line: CommandLine) => (repositoryAddress(line.operands[0]) ? "request" : "query");

const FETCH_OPTIONS: Options = {
  flag: "-f --force, -p --prune, -q --quiet, -t --tags, -r --rebase, --all, --multiple, --dry-run, --no-verify",
  text: "--depth, --deepen, --filter, -j --jobs, --refmap, -s --strategy, -X, -o --server-option, --shallow-since",
  script: "--upload-pack --exec",
};

const fetchUses = (line: CommandLine): Use[] =>
  line.operands.slice(0, line.has("--multiple") ? undefined : 1).flatMap((word) => repositoryUses(word, "read"));

function cloneUses(line: CommandLine): Use[] {
  const [source, folder] = line.operands;
  const implied = source && derived(source, baseName(source.text.replace(/^.*:/, "")).replace(/\.git$/, ""));
  return [
    ...repositoryUses(source, "read"),
    ...writes(folder ?? (implied?.known ? implied : HERE)).map((use) => ({ ...use, makesFolder: true })),
  ];
}

function pushClasses(line: CommandLine): Consequence[] {
  const refspecs = refspecsOf(line);
  return [
    { class: "change", says: "sends commits to a remote" },
    ...(refspecs.some(({ forces }) => forces) ? [OVERWRITES] : []),
    ...(refspecs.some(({ deletes }) => deletes) ? [DELETES] : []),
  ];
}

/** Git's subcommands that reach another repository. */
export const REMOTE_COMMANDS: readonly Row[] = [
  {
    names: ["push", "send-pack"],
    ...ALL_TEXT,
    options: {
      flag: `-f --force, -d --delete, -u --set-upstream, -n --dry-run, -q --quiet, -v --verbose, --force-with-lease,
        --force-if-includes, --mirror, --all --branches, --tags, --follow-tags, --prune, --no-verify`,
      text: "-o --push-option, --repo, --recurse-submodules",
      script: "--receive-pack --exec",
    },
    class: pushClasses,
    alsoWith: { "-f --force-with-lease --mirror": OVERWRITES, "-d --prune": DELETES, "--no-verify": SKIPS_HOOKS },
    dryRun: "-n",
    uses: (line) => repositoryUses(line.operands[0] ?? line.last("--repo"), "write"),
    impliedOptions: (line) => [
      ...(line.has("--mirror") || refspecsOf(line).some(({ forces }) => forces) ? [FORCE] : []),
      ...(refspecsOf(line).some(({ deletes }) => deletes) ? [DELETE] : []),
    ],
    equivalents: pushEquivalents,
  },
  ...each("fetch, ls-remote, fetch-pack", {
    ...ALL_TEXT,
    options: FETCH_OPTIONS,
    class: fetching,
    uses: (line) => [...fetchUses(line), ...fetchLosses(line)],
  }),
  {
    names: ["pull"],
    ...ALL_TEXT,
    options: FETCH_OPTIONS,
    class: (line) => ["edit", fetching(line)],
    alsoWith: { "--no-verify": SKIPS_HOOKS },
    uses: fetchUses,
  },
  {
    names: ["clone"],
    ...ALL_TEXT,
    options: {
      text: `-b --branch, -o --origin, --depth, --filter, -j --jobs, --shallow-since, --shallow-exclude, -c --config,
        --server-option`,
      host: "--bundle-uri",
      read: "--reference, --reference-if-able, --template",
      write: "--separate-git-dir",
      script: "-u --upload-pack",
    },
    class: (line) => (repositoryAddress(line.operands[0]) ? ["edit", "request"] : "edit"),
    alsoWith: { "--template": TEMPLATE },
    uses: cloneUses,
  },
  {
    names: ["remote"],
    ...ALL_TEXT,
    options: { flag: "-v --verbose" },
    class: "edit",
    classAlone: "inspect",
    commands: [
      // A later call reaches the address by the remote's name alone, so it is judged here.
      ...each("add, set-url", {
        ...ALL_TEXT,
        options: { flag: "-f --fetch, --push, --add, --delete", text: "-t --track, -m --master" },
        alsoWith: { "--mirror": { class: "destroy", says: "makes every later push overwrite the remote" } },
        uses: (line) => repositoryUses(line.operands[1], line.has("--push") ? "write" : "read"),
      }),
      { names: ["get-url"], ...ALL_TEXT, class: "inspect" },
      ...each("show, update, prune", { ...ALL_TEXT, class: "query", uses: fetchUses }),
      ...each("remove rm, rename, set-head, set-branches", ALL_TEXT),
    ],
  },
  {
    names: ["submodule"],
    ...ALL_TEXT,
    options: { flag: "-q --quiet, -f --force, --recursive, --cached, --init, --all" },
    class: "edit",
    classAlone: "inspect",
    commands: [
      { names: ["foreach"], stopsAt: 1, operands: ["joinedScript"], class: "inspect" },
      {
        names: ["add"],
        options: { text: "-b --branch, --name, --depth", read: "--reference" },
        operands: ["text", "write"],
        uses: (line) => repositoryUses(line.operands[0], "read"),
      },
      { names: ["set-url"], ...ALL_TEXT, uses: (line) => repositoryUses(line.operands[1], "read") },
      { names: ["update"], ...ALL_TEXT, class: ["edit", "query"], alsoWith: { "-f": "discard" } },
      { names: ["deinit"], ...ALL_TEXT, alsoWith: { "-f": "discard" } },
      ...each("status, summary", { ...ALL_TEXT, class: "inspect" }),
      ...each("init, sync, set-branch, absorbgitdirs", ALL_TEXT),
    ],
  },
  {
    names: ["subtree"],
    options: { text: "-P --prefix, -m --message, -b --branch" },
    ...ALL_TEXT,
    class: "edit",
    commands: [
      ...each("push, pull", {
        ...ALL_TEXT,
        class: (line) => line.read([value("git"), ...line.scan.subcommands.slice(1), ...line.operands]).consequences,
        uses: (line) => runs([value("git"), ...line.scan.subcommands.slice(1), ...line.operands], { covered: true }),
      }),
      { names: ["add"], ...ALL_TEXT, uses: fetchUses },
    ],
  },
  {
    names: ["lfs"],
    ...ALL_TEXT,
    class: "change",
    classAlone: "inspect",
    commands: [
      ...each("ls-files, status, env, version, logs, ext, help", { ...ALL_TEXT, class: "inspect" }),
      { names: ["track"], ...ALL_TEXT, class: "edit", classAlone: "inspect" },
      ...each("untrack, checkout, fsck, dedup", { ...ALL_TEXT, class: "edit" }),
      ...each("fetch, locks", { ...ALL_TEXT, class: fetching, uses: fetchUses }),
      { names: ["pull"], ...ALL_TEXT, class: ["edit", "query"], uses: fetchUses },
      { names: ["push"], ...ALL_TEXT, uses: (line) => repositoryUses(line.operands[0], "write") },
      ...each("install, uninstall, update", { ...ALL_TEXT, class: "system", says: "changes git's hooks and filters" }),
      ...each("prune, migrate", { ...ALL_TEXT, class: "discard", dryRun: "--dry-run" }),
    ],
  },
  { names: ["request-pull"], ...ALL_TEXT, class: "query", uses: (line) => repositoryUses(line.operands[1], "read") },
  {
    names: ["send-email", "imap-send"],
    options: { host: "--smtp-server", script: "--to-cmd, --cc-cmd, --header-cmd, --sendmail-cmd", text: "--to, --cc" },
    operands: ["guess..."],
    class: "publish",
    says: "sends mail",
    dryRun: "--dry-run",
  },
  ...each("svn, p4, http-push", { class: "change" }),
  ...each("daemon, instaweb, http-backend", { class: "system", says: "serves repositories to the network" }),
  {
    names: ["credential", "credential-store", "credential-cache", "credential-osxkeychain", "credential-manager"],
    ...ALL_TEXT,
    options: { use: "--file", text: "--timeout, --socket" },
    class: "reveal",
    says: "prints a stored credential",
    commands: each("approve, reject, store, erase, exit", { class: "system", says: "changes stored credentials" }),
  },
];
