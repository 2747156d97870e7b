import type { Use } from "../../model/use";
import { derived, value } from "../../model/value";
import type { CommandLine } from "../command-line";
import { requestClasses, requestHosts } from "../grammars/forge-api";
import { otherForge, repositoryHost } from "../grammars/forge-hosts";
import { transfers } from "../grammars/transfer";
import { DOWNLOADS, destroys, executes, groups, publishes, reveals, verbs } from "../grammars/verbs";
import { ALL_TEXT, each, type Options, type ProgramRow, type Row } from "../row";
import { afterPrefix, isUrl, joinWords, reads, runsScript, unresolved } from "../uses";

const TOKEN = reveals("prints an access token");
const RELEASES = publishes("publishes a release");

const SELECTING = `-s --state, -L --limit, -l --label, -a --assignee, -A --author, -S --search, -B --base, -H --head`;
const WITH_BODY: Options = {
  text: `-t --title, -b --body, ${SELECTING}, -m --milestone, -r --reviewer, -p --project, --add-label, --remove-label`,
  read: "-F --body-file, --attach, --recover",
};

const LISTING = verbs("list ls, view show", "query");
const deleting = (what: string): Row[] => verbs("delete remove rm del", destroys(`deletes ${what}`));

/** An operand that names a repository, a pull request or an issue may also name its host. */
function namedHosts(line: CommandLine): Use[] {
  const name = line.scan.subcommands.map(({ text }) => text).join(" ");
  // The word after an unknown option counts too, since that option may take no value.
  const { operands } = line;
  const takesText = /^(search|alias|config|secret|variable|label)\b/.test(name);
  const repositories = /^repo (?!read-|deploy-key|autolink)/.test(name) ? operands.slice(0, 1) : [];
  return [
    ...line.values("--hostname").flatMap(otherForge),
    ...[...line.values("-R"), ...repositories].flatMap((repository) => repositoryHost(repository, line.program)),
    ...(takesText || repositories.length > 0 ? [] : line.operands.filter(isUrl).flatMap(otherForge)),
  ];
}

/** A `--jq` filter can print the environment, as jq itself can. */
const shownVariables = (line: CommandLine): Use[] =>
  line
    .values("--jq")
    .flatMap((filter) => line.read([value("jq"), filter]).uses.filter(({ kind }) => kind === "variable"));

const TRACKER_COMMANDS: readonly Row[] = [
  ...verbs("create new", "change", { options: WITH_BODY }),
  ...verbs("edit, update, comment, note", "change", {
    options: WITH_BODY,
    classWith: { "--delete-last": destroys("deletes a comment") },
  }),
  ...verbs("review, merge, close, reopen", "change", {
    options: { text: "-b --body, -t --subject, --comment", read: "-F --body-file" },
    alsoWith: { "--admin": { class: "bypass", says: "merges without the required checks" } },
  }),
  ...verbs("list ls", "query", { options: { text: SELECTING } }),
  ...verbs("view show, status, checks, diff, issues, approvers", "query"),
  ...verbs("checkout co", DOWNLOADS, {
    writesWorkingFolder: true,
    alsoWith: { "-f --force": { class: "discard", says: "resets the local branch to the pull request" } },
  }),
  ...verbs("develop", "change", { options: { flag: "-l --list" }, classWith: { "-l": "query" } }),
  ...deleting("an issue or a merge request"),
];

const RELEASE_COMMANDS: readonly Row[] = [
  ...LISTING,
  ...verbs("verify", "query"),
  { names: ["verify-asset"], class: "query" },
  ...verbs("create new, upload", RELEASES, {
    options: { flag: "-p --prerelease, -d --draft" },
    alsoWith: { "--clobber": destroys("overwrites the files of a release") },
    uses: (line) => line.operands.slice(1).flatMap((asset) => reads(derived(asset, asset.text.replace(/#.*/s, "")))),
  }),
  ...verbs("edit", RELEASES),
  ...verbs("delete, delete-asset", destroys("deletes a release or one of its files")),
  ...verbs("download", DOWNLOADS, { options: { write: "-D --dir, -O --output" }, writesWorkingFolder: true }),
];

/** What follows `--` is handed to `git clone`, whose options can run programs. */
function cloneOptions(line: CommandLine): Use[] {
  const options = line.operands.slice(line.scan.dashesAt ?? line.operands.length);
  const isPlain = options.every(({ text }) =>
    /^(--(depth|branch|filter|single-branch|quiet)(=.*)?|-[bq]|[^-].*)$/.test(text),
  );
  return isPlain ? [] : unresolved("passes options to git clone");
}

const KEY_COMMANDS: readonly Row[] = [
  ...verbs("list ls, get", "query"),
  { names: ["add"], operands: ["read"] },
  ...deleting("a key"),
];

const REPOSITORY_COMMANDS: readonly Row[] = [
  ...verbs("list ls, view show", "query", { options: { text: "-b --branch, -t --template, -L --limit" } }),
  ...verbs("read-dir, search, contributors", "query"),
  ...verbs("read-file", "query", { options: { write: "-o --output" }, alsoWith: { "-o": "edit" } }),
  {
    names: ["clone"],
    class: DOWNLOADS,
    operands: ["text", "write", "text..."],
    writesWorkingFolder: true,
    uses: cloneOptions,
  },
  ...verbs("set-default", "edit", { options: { flag: "-v --view" }, classWith: { "-v": "inspect" } }),
  ...verbs("sync", "change", { classWith: { "--force": destroys("overwrites a branch with another") } }),
  ...verbs("create new, edit, fork", "change", {
    options: { text: "--visibility, -d --description, -h --homepage" },
    alsoWith: { "--public --visibility": publishes("can make a repository public") },
  }),
  ...deleting("a repository"),
  ...groups("autolink, gitignore, license", [...LISTING, ...deleting("an autolink")]),
  ...groups("deploy-key", KEY_COMMANDS),
];

const AUTH_COMMANDS: readonly Row[] = [
  ...verbs("status", "query", { options: { flag: "-t --show-token" }, classWith: { "-t": TOKEN } }),
  ...verbs("token, git-credential, docker-helper", TOKEN),
];

const CODESPACE_COMMANDS: readonly Row[] = [
  ...LISTING,
  ...verbs("logs", "query"),
  ...groups("ports", verbs("forward, visibility", "change"), { classAlone: "query" }),
  ...verbs("ssh", executes("runs commands in a codespace"), {
    uses: (line) => runsScript(joinWords(line.operands), { remote: true }),
  }),
  ...verbs("cp", "change", { uses: (line) => transfers(line, {}) }),
  ...deleting("a codespace"),
];

/** `config get` also finds the token that is kept among the settings. */
const CONFIG_COMMANDS: readonly Row[] = [
  ...verbs("list ls", "inspect"),
  ...verbs("get", (line) => (line.operands.some((key) => !key.known || /token/.test(key.text)) ? TOKEN : "inspect")),
];

const HOST_OPTION: Options = { text: "-h --hostname --host" };

/** The commands that `gh` and `glab` share, or that only one of them has. */
const FORGE_COMMANDS: readonly Row[] = [
  ...verbs("help, version, completion, licenses, reference", "inspect"),
  ...verbs("status, search, browse, check-update", "query"),
  ...verbs("api", requestClasses, {
    options: {
      flag: "-i --include, --paginate, --slurp, --silent, --verbose, --allow-escape-sequences",
      text: "-X --method, -f --raw-field, -H --header, -p --preview, -t --template, --cache",
      field: "-F --field, --form",
      read: "--input",
    },
    uses: requestHosts,
  }),
  ...groups("pr, mr, issue, discussion, incident", TRACKER_COMMANDS),
  ...verbs("co", DOWNLOADS, { writesWorkingFolder: true, alsoWith: { "-f --force": "discard" } }),
  ...groups("release", RELEASE_COMMANDS, {
    options: { text: "-t --title, -n --notes, --target, -p --pattern", read: "-F --notes-file" },
  }),
  ...groups("repo", REPOSITORY_COMMANDS),
  ...groups("auth", AUTH_COMMANDS, { class: "system", options: HOST_OPTION }),
  ...groups("config", CONFIG_COMMANDS, { class: "system", options: HOST_OPTION }),
  ...groups(
    "gist, snippet",
    [
      ...LISTING,
      { names: ["create", "new"], class: publishes("shares files at a public address"), operands: ["read..."] },
      { names: ["edit"], operands: ["text", "read..."] },
      {
        names: ["clone"],
        class: DOWNLOADS,
        operands: ["text", "write"],
        writesWorkingFolder: true,
        uses: cloneOptions,
      },
      ...deleting("a gist"),
    ],
    { options: { text: "-d --desc, -f --filename", read: "-a --add" } },
  ),
  ...groups("run", [
    ...LISTING,
    ...verbs("watch", "query"),
    // The artifacts of a run are what the project itself has made.
    ...verbs("download", ["query", "edit"], { options: { write: "-D --dir" }, writesWorkingFolder: true }),
    ...deleting("a run"),
  ]),
  ...groups("workflow", LISTING, { options: { text: "-f --raw-field, -r --ref", field: "-F --field" } }),
  ...groups("ci pipe pipeline, job", [
    ...verbs("list ls, status, get, trace", "query"),
    { names: ["lint"], class: "query", operands: ["source"] },
    ...groups("config", each("compile", { class: "query" })),
    ...deleting("a pipeline"),
  ]),
  ...groups("ssh-key, gpg-key, deploy-key", KEY_COMMANDS, { options: { text: "-t --title" } }),
  ...groups("cache, label, milestone, iteration, schedule, org, user, agent-task, ruleset rs", [
    ...LISTING,
    ...verbs("get, check, events", "query"),
    ...deleting("something on the forge"),
  ]),
  ...groups("project", [
    ...LISTING,
    ...verbs("field-list, item-list", "query"),
    ...verbs("delete, field-delete, item-delete", destroys("deletes a project or a part of one")),
  ]),
  ...groups("codespace cs", CODESPACE_COMMANDS, { options: { text: "-c --codespace" } }),
  ...groups("attestation at", [
    { names: ["verify"], class: "query", operands: ["source"] },
    ...verbs("trusted-root", "query"),
    { names: ["download"], class: DOWNLOADS, operands: ["source"], writesWorkingFolder: true },
  ]),
  ...groups(
    "extension ext extensions, skill skills",
    [
      ...verbs("list ls", "inspect"),
      ...verbs("search, preview", "query"),
      ...verbs("exec", "execute"),
      ...verbs("publish", publishes("publishes a skill")),
    ],
    { class: "install" },
  ),
  ...verbs("copilot, duo", "execute"),
  ...groups("token", [
    ...verbs("list ls", "query"),
    ...verbs("create, rotate", TOKEN),
    ...verbs("revoke rm", "destroy"),
  ]),
  ...groups("alias", [...verbs("list ls", "inspect"), ...deleting("an alias")], {
    class: "system",
    uses: (line) => line.operands.flatMap((expansion) => runsScript(afterPrefix(expansion, "!"))),
  }),
];

const SETTING_OPTIONS: Options = { text: "-b --body, -e --env", read: "-f --env-file" };

const FORGE: Omit<Row, "names"> = {
  syntax: "exact",
  options: { text: "-R --repo, -q --jq, --json, --template, --hostname" },
  harmless: "-R",
  ...ALL_TEXT,
  class: "change",
  classAlone: "inspect",
  help: "--help",
  uses: (line) => [...namedHosts(line), ...shownVariables(line)],
};

export const FORGE_ROWS: readonly ProgramRow[] = [
  {
    names: ["gh"],
    ...FORGE,
    commands: [
      ...FORGE_COMMANDS,
      ...groups("secret, variable", [...verbs("list ls, get", "query"), ...deleting("a secret or a variable")], {
        options: SETTING_OPTIONS,
      }),
    ],
    examples: {
      "gh pr create --title a --body b": [],
      "gh issue comment 1 -F a": ["read a"],
      "gh api repos/x/y -f k=@b -F k=@a": ["read a"],
      "gh api /user --jq .env": [],
      "gh gist create a": ["read a"],
      "gh release upload v1 a#label": ["read a"],
      "gh pr view https://github.com/o/r/pull/1": [],
      "gh pr view https://github.com.example.com/o/r/pull/1": ["contact https://github.com.example.com/o/r/pull/1"],
      "gh pr list -R git.example.com/o/r": ["contact git.example.com"],
      "gh api https://example.com/a": ["contact https://example.com/a"],
      "gh api --hostname example.com user": ["contact example.com"],
      "gh repo view --web git.example.com/o/r": ["contact git.example.com"],
      "gh repo read-file docs/a/b.md": [],
      "gh search code https://example.com": [],
      "gh repo clone o/r a -- --upload-pack=x": ["write a", "unresolved"],
    },
    classExamples: {
      "gh -R o/r pr view 1": "query",
      "gh pr merge 1": "change",
      "gh pr merge 1 --admin": "bypass change",
      "gh pr frobnicate view": "change",
      "gh pr checkout 1": "install",
      "gh pr --title list create": "change? query",
      "gh repo delete list --yes": "destroy",
      "gh repo delete --help": "inspect",
      "gh release create v1": "publish",
      "gh auth status": "query",
      "gh auth status -t": "reveal",
      "gh auth token": "reveal",
      "gh config get -h github.com oauth_token": "reveal",
      "gh api repos/o/r": "query",
      "gh api -X GET search/issues -f q=bug": "query",
      "gh api repos/o/r/issues -f title=a": "change",
      "gh api -Xdelete repos/o/r": "destroy",
      "gh api -H 'X-HTTP-Method-Override: DELETE' repos/o/r": "destroy change?",
      "gh api -H 'Accept: text/plain' repos/o/r": "query",
      "gh api -H 'Authorization: token a' repos/o/r": "change? query",
      'gh api -X "$X" repos/o/r': "destroy? change",
      "gh api repos/o/r $X": "destroy? change? query",
      "gh api graphql -f 'query={ viewer { login } }'": "query",
      "gh api graphql -f 'query=mutation { addStar(input: {}) { id } }'": "change",
    },
  },
  {
    names: ["glab"],
    ...FORGE,
    commands: [
      ...FORGE_COMMANDS,
      ...groups("cluster", groups("agent", verbs("list ls", "query"))),
      ...groups("securefile", [
        ...verbs("list ls", "query"),
        ...verbs("remove rm delete", destroys("deletes a secure file")),
      ]),
      ...groups("variable var", [
        ...verbs("list ls, get, export", reveals("prints the values of CI variables")),
        ...deleting("a variable"),
      ]),
    ],
    examples: { "glab mr list -R group/team/app": [] },
    classExamples: { "glab mr view 1": "query", "glab ci delete 1": "destroy", "glab variable get KEY": "reveal" },
  },
  {
    names: ["hg", "svn", "jj"],
    options: { text: "-m --message, -r --rev --revision", read: "-F --file --logfile", folder: "--cwd" },
    writesWorkingFolder: true,
    examples: { "svn commit -m b a": ["guess commit", "guess a"] },
  },
];
