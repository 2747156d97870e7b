import type { CommandLine } from "../command-line";
import {
  CHANGES_SETTINGS,
  INSPECTS,
  INSTALLS,
  mostlyChanges,
  PRINTS_SHELL_SETUP,
  QUERIES_REGISTRY,
  REMOVES,
  type RowFields,
  SKIPS_VERIFICATION,
} from "../grammars/packages";
import { verbs } from "../grammars/verbs";
import { ALL_TEXT, type Classes, each, type ProgramRow } from "../row";
import { runs, unresolved } from "../uses";

/** A verb that the row does not list installs, removes or upgrades something. */
const MANAGER: RowFields = {
  class: "install",
  classAlone: "inspect",
  operands: ["target..."],
  otherOptionsAreText: true,
  help: "-h --help",
};

/** Flags take the place of verbs: `-Q` queries, and `-S` installs unless it only searches or shows. */
function classOfPacman(line: CommandLine): Classes {
  if (line.scan.openOptions || line.has("-R -U -D -y -w")) return "install";
  if (line.has("-S")) return line.has("-s -i -l -g -p") && !line.has("-c") ? "inspect" : "install";
  return line.has("-Q -F -T -V") ? "inspect" : "install";
}

/** For programs such as `dpkg`, which do one thing that an option chooses. */
const looksWith =
  (looking: string, changing: string) =>
  (line: CommandLine): Classes =>
    line.has(looking) && !line.has(changing) && !line.scan.openOptions ? "inspect" : "install";

const commandAfterOption = (line: CommandLine) =>
  runs(line.operands.slice(line.given("-c")[0]?.position ?? line.operands.length));

export const SYSTEM_PACKAGE_ROWS: readonly ProgramRow[] = [
  {
    names: ["apt", "apt-get", "apt-cache", "apt-mark", "apt-file", "aptitude"],
    ...MANAGER,
    options: {
      flag: "-y --yes, -q --quiet, -s --simulate --dry-run, -v --version",
      text: "-o --option, -t",
      read: "-c",
    },
    alsoWith: { "--allow-unauthenticated --allow-insecure-repositories": SKIPS_VERIFICATION },
    uses: (line) =>
      line.values("-o").some(({ text, known }) => !known || /invoke|dir::|pre-install|proxy/i.test(text))
        ? unresolved("is given a program to run by an option")
        : [],
    commands: [
      ...each("install, reinstall, upgrade, full-upgrade dist-upgrade", { ...INSTALLS, dryRun: "-s" }),
      ...each("remove, purge, autoremove", { ...REMOVES, dryRun: "-s" }),
      ...each(
        `list, search, show info, showpkg, showsrc, policy, depends, rdepends, madison, pkgnames, stats, dump, dumpavail, unmet, dotty, check, showauto, showmanual, showhold, why, why-not, find, help`,
        INSPECTS,
      ),
      { names: ["changelog"], ...QUERIES_REGISTRY },
    ],
    examples: {
      "apt-get install -y jq ./a": ["read ./a"],
      "apt update -o APT::Update::Pre-Invoke::=id": ["unresolved"],
    },
    classExamples: { "apt list --installed": "inspect", "apt-get -s install jq": "inspect", "apt update": "install" },
  },
  {
    names: ["dpkg", "dpkg-query", "dpkg-deb"],
    ...ALL_TEXT,
    options: { opaque: "--pre-invoke, --post-invoke, --status-logger" },
    class: looksWith(
      `-l --list -L --listfiles -s --status -S --search -W --show -p --print-avail -I --info -c --contents -C --audit -V --verify --get-selections --print-architecture --print-foreign-architectures --compare-versions`,
      "-i --install -r --remove -P --purge --configure --unpack -x --extract -b --build",
    ),
    examples: {},
    classExamples: { "dpkg -l jq": "inspect", "dpkg -i a.deb": "install" },
  },
  {
    names: ["rpm"],
    ...ALL_TEXT,
    options: { opaque: "-E --eval, --pipe, -D --define" },
    class: looksWith("-q --query -V --verify -K --checksig", "-e --erase -U --upgrade -F --install --import"),
    examples: {},
    classExamples: { "rpm -qi jq": "inspect", "rpm -ivh a.rpm": "install" },
  },
  {
    names: ["dnf", "dnf5", "yum", "microdnf", "zypper", "tdnf"],
    ...MANAGER,
    options: { flag: "-y --assumeyes, -q --quiet, -n --non-interactive", text: "--enablerepo, --disablerepo, --repo" },
    alsoWith: { "--nogpgcheck --no-gpg-checks": SKIPS_VERIFICATION },
    commands: [
      ...each("install in, reinstall, upgrade update up", INSTALLS),
      { names: ["remove", "rm", "erase"], ...REMOVES },
      ...each(
        "list ls, search se, info if, provides whatprovides, repolist repos lr, repoinfo, repoquery, deplist, check-update, check-upgrade, updateinfo, list-updates lu, packages pa, patches, check, help",
        QUERIES_REGISTRY,
      ),
      ...mostlyChanges("history, group groups, module, repo", "install", "list, info, summary", {
        classAlone: "inspect",
      }),
    ],
    examples: {},
    classExamples: { "dnf info jq": "query", "dnf history undo 3": "install", "dnf history": "inspect" },
  },
  {
    names: ["apk"],
    ...MANAGER,
    options: { host: "-X --repository" },
    alsoWith: { "--allow-untrusted": SKIPS_VERIFICATION },
    commands: [
      { names: ["add"], ...INSTALLS },
      { names: ["del"], ...REMOVES },
      ...each("info, list, search, policy, stats, version, dot, manifest, audit, verify", INSPECTS),
    ],
    examples: {},
    classExamples: { "apk info": "inspect", "apk add jq": "install" },
  },
  {
    names: ["pacman", "yay", "paru"],
    ...INSTALLS,
    options: {
      flag: `-S --sync, -Q --query, -R --remove, -U --upgrade, -D --database, -F --files, -T --deptest, -V --version,
        -s --search, -i --info, -l --list, -g --groups, -p --print, -y --refresh, -c --clean, -w --downloadonly`,
    },
    class: classOfPacman,
    examples: {},
    classExamples: {
      "pacman -Qi jq": "inspect",
      "pacman -Ss jq": "inspect",
      "pacman -Syu": "install",
      "pacman -Rs a": "install",
    },
  },
  {
    names: ["brew"],
    ...MANAGER,
    syntax: "exact",
    options: {
      flag: "--prefix, --cellar, --cache, --caskroom, --repository --repo, --env, --config, --taps, --cask --casks, --formula --formulae",
    },
    class: (line) =>
      line.argv[1]?.text.match(/^--(prefix|cellar|cache|caskroom|repo\w*|env)$/) ? "inspect" : "install",
    commands: [
      ...each("install, reinstall, upgrade", { ...INSTALLS, dryRun: "-n --dry-run" }),
      ...each("uninstall remove rm, autoremove, cleanup", { ...REMOVES, dryRun: "-n --dry-run" }),
      ...each(
        "list ls, leaves, deps, uses, missing, linkage, options, config, doctor dr, commands, command, formula, formulae, casks, cat, log, tap-info, which-formula, help",
        INSPECTS,
      ),
      { names: ["shellenv"], ...PRINTS_SHELL_SETUP },
      ...each("info abv, search, desc, outdated, livecheck, home homepage, docs", QUERIES_REGISTRY),
      // It only fills the download cache.
      { names: ["fetch"], ...QUERIES_REGISTRY },
      { names: ["tap"], ...INSTALLS, classAlone: "inspect" },
      ...verbs("link ln, unlink, pin, unpin, untap, alias, unalias", "system"),
      ...mostlyChanges("services, analytics, developer, completions", "system", "list ls, info i, state", {
        classAlone: "inspect",
      }),
      {
        names: ["bundle"],
        class: "install",
        commands: [...each("list, check, env", INSPECTS), { names: ["exec"], stopsAt: 1, operands: ["command"] }],
      },
      ...verbs("ruby, irb, sh, edit, create, test", "execute"),
    ],
    examples: { "brew info python@3.12": [] },
    classExamples: {
      "brew --prefix openssl": "inspect",
      "brew services list": "inspect",
      "brew services stop a": "system",
      "brew tap": "inspect",
      "brew tap a/b": "install",
      "brew install --help": "inspect",
      "brew bundle": "install",
    },
  },
  {
    names: ["port", "snap", "flatpak", "pkg", "winget", "choco", "scoop", "mas", "opkg"],
    ...MANAGER,
    commands: [
      ...each(
        "list ls, installed, contents, deps, variants, version, connections, changes, remotes, history, which, help",
        INSPECTS,
      ),
      ...each("info, show, search, find, outdated, remote-ls", QUERIES_REGISTRY),
      ...each("install, add, upgrade update refresh", INSTALLS),
      { names: ["uninstall", "remove", "delete"], ...REMOVES },
      ...verbs("run", "execute"),
      ...verbs("push", "publish"),
    ],
    examples: {},
    classExamples: { "snap list": "inspect", "winget search jq": "query", "flatpak install a": "install" },
  },
  {
    names: ["nix"],
    syntax: "exact",
    options: { flag: "-c --command, -L --print-build-logs, --impure", text: "--extra-experimental-features, --expr" },
    ...MANAGER,
    commands: [
      { names: ["shell"], operands: ["target..."], lastOptions: "-c" },
      // The project's own flake is built like any project. Any other is fetched.
      ...each("build, develop, fmt, run", {
        operands: ["target..."],
        lastOptions: "-c",
        class: (line) => {
          const end = line.given("-c")[0]?.position ?? line.scan.dashesAt;
          const isOwn = line.operands.slice(0, end).every(({ text }) => /^\.\/?(#|$)/.test(text));
          if (!isOwn || line.has("--expr")) return "install";
          return line.scan.subcommands[0]?.text === "run" ? "execute" : "build";
        },
      }),
      ...each(
        "search, log, path-info, why-depends, show-config, show-derivation, derivation, hash, help",
        QUERIES_REGISTRY,
      ),
      ...verbs("eval, repl", "execute"),
      ...verbs("copy", "change"),
      {
        names: ["flake"],
        commands: [
          ...each("show, metadata info", QUERIES_REGISTRY),
          ...verbs("check", "build"),
          ...verbs("init, new", "edit"),
        ],
      },
      ...mostlyChanges("profile, registry, store, config", "install", "list, ls, history, show, info, diff-closures"),
    ],
    uses: commandAfterOption,
    examples: { "nix develop -c make -j2": ["run make -j2"] },
    classExamples: { "nix build .#web": "build", "nix run nixpkgs#jq": "install", "nix flake show": "query" },
  },
  {
    names: ["nix-shell", "nix-build"],
    syntax: "exact",
    options: { flag: "-p --packages, --pure", text: "-A --attr, -E --expr", script: "--run, --command" },
    operands: ["target..."],
    class: (line) => (line.has("-p -E") || line.operands.some(({ text }) => /[<:]/.test(text)) ? "install" : "build"),
    examples: { "nix-shell --run ls": ["shell ls"] },
    classExamples: { "nix-shell -p jq": "install" },
  },
  {
    names: ["nix-env", "nix-channel", "nix-store", "nix-collect-garbage"],
    ...ALL_TEXT,
    class: looksWith("-q --query --list --list-generations", "-i --install -e --uninstall -u --upgrade --delete --gc"),
    examples: {},
    classExamples: { "nix-env -qa": "inspect", "nix-env -iA a": "install" },
  },
  {
    names: ["nixos-rebuild", "darwin-rebuild", "home-manager", "add-apt-repository", "apt-key", "update-alternatives"],
    class: CHANGES_SETTINGS,
    examples: {},
    classExamples: { "home-manager switch": "system" },
  },
];
