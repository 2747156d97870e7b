import type { CommandLine } from "../command-line";
import { destroys, executes, groups, reveals, skipsTlsWith, verbs } from "../grammars/verbs";
import { type Classes, each, type ProgramRow, type Row } from "../row";
import { afterPrefix, reads, runs } from "../uses";

const SECRET = reveals("prints a secret");
const DECRYPTS = reveals("prints or stores decrypted secrets");
const DELETES = destroys("deletes secrets");

/** The command is judged by itself, and handing it the secrets is a step of its own. */
const WITH_SECRETS = executes("runs a command with secrets in its environment");

/** `run -- COMMAND`, where the operands before the dashes say which secrets. */
const RUNS_AFTER_DASHES: Omit<Row, "names"> = {
  class: WITH_SECRETS,
  operands: ["text..."],
  uses: (line) => runs(line.operands.slice(line.scan.dashesAt ?? 0)),
};

const COBRA = { syntax: "exact", help: "--help -h", class: "change" } as const;

const VAULT_COMMANDS: readonly Row[] = [
  ...verbs("version, path-help", "inspect"),
  ...verbs("status, list", "query"),
  ...verbs("read, unwrap, print, login", SECRET),
  ...verbs("delete", DELETES),
  // Many writes, such as those that issue a certificate or decrypt a value, answer with a secret.
  ...verbs(
    "write",
    ({ operands: [path] }): Classes =>
      /\/(issue|decrypt|creds|login|secret-id|datakey|unwrap|create)\b/.test(path?.text ?? "") ? SECRET : "change",
  ),
  ...groups("kv", [
    ...verbs("list", "query"),
    ...verbs("get", SECRET),
    ...verbs("delete, destroy", DELETES),
    ...groups("metadata", [...verbs("get", "query"), ...verbs("delete", DELETES)]),
  ]),
  ...groups("token", [
    ...verbs("capabilities", "query"),
    ...verbs("create, lookup, renew", SECRET),
    ...verbs("revoke", DELETES),
  ]),
  ...groups("secrets, auth, audit, policy, namespace, plugin, lease", [
    ...verbs("list, read, lookup, info", "query"),
    ...verbs("disable, delete, revoke, deregister", destroys("deletes a part of the vault, with what it holds")),
  ]),
  ...groups("operator", verbs("init, rekey, generate-root", SECRET)),
];

/** `pass NAME` shows the entry, so any word that is no command is one. */
const entryClasses = (line: CommandLine): Classes => (line.operands.length > 0 ? SECRET : "inspect");

export const SECRET_MANAGER_ROWS: readonly ProgramRow[] = [
  {
    names: ["vault", "bao"],
    syntax: "words",
    options: {
      flag: "-help -h, -tls-skip-verify, -output-curl-string",
      text: "-namespace -ns, -format, -field, -mount",
      host: "-address, -agent-address",
      use: "-ca-cert, -client-cert, -client-key",
    },
    help: "-help",
    class: "change",
    alsoWith: { "-output-curl-string": reveals("prints a request with its token") },
    commands: VAULT_COMMANDS,
    uses: (line) => [
      ...line.operands.flatMap((word) => reads(afterPrefix(word, /^([^=]*=)?@/))),
      ...skipsTlsWith(line, "-tls-skip-verify"),
    ],
    examples: { "vault kv put -address=https://vault app k=@a": ["send to https://vault", "read a"] },
    classExamples: { "vault kv list app": "query", "vault kv get app": "reveal", "vault kv destroy app": "destroy" },
  },
  {
    names: ["op"],
    ...COBRA,
    options: {
      text: "--account, --vault, --format, --session",
      use: "--env-file",
      write: "-o --out-file",
      read: "-i --in-file",
    },
    commands: [
      ...verbs("whoami", "query"),
      ...verbs("read, inject, signin", SECRET),
      { names: ["run"], ...RUNS_AFTER_DASHES },
      ...groups("item, document", [
        ...verbs("list ls", "query"),
        ...verbs("get, share", SECRET),
        ...verbs("delete remove rm", DELETES),
      ]),
      ...groups("vault, user, group, account", [
        ...verbs("list ls, get", "query"),
        ...verbs("delete remove rm", DELETES),
      ]),
      ...groups("service-account", verbs("create", SECRET)),
    ],
    examples: { "op run --env-file a -- ls -l": ["use a", "run ls -l"] },
    classExamples: { "op item list": "query", "op read op://a/b/c": "reveal", "op run -- ls": "execute" },
  },
  {
    names: ["bw", "bws"],
    ...COBRA,
    options: { text: "--session, -t --access-token" },
    commands: [
      ...verbs("status, sync", "query"),
      ...verbs("get, list, export, unlock, login, serve", SECRET),
      ...verbs("delete", DELETES),
      ...groups("secret", [...verbs("get, list", SECRET), ...verbs("delete", DELETES)]),
      ...groups("project", [...verbs("get, list", "query"), ...verbs("delete", DELETES)]),
      { names: ["run"], class: WITH_SECRETS, operands: ["joinedScript"] },
    ],
    examples: {},
    classExamples: { "bw status": "query", "bw list items": "reveal", "bws secret delete 1": "destroy" },
  },
  {
    names: ["doppler"],
    ...COBRA,
    options: {
      flag: "--only-names, --json, --silent",
      text: "-p --project, -c --config, -t --token",
      host: "--api-host",
    },
    alsoWith: { "--print-config": SECRET },
    commands: [
      ...verbs("me, activity", "query"),
      ...verbs("login, logout, setup", "system"),
      ...groups("configure", verbs("set, unset, reset", "system"), { class: SECRET }),
      { names: ["run"], ...RUNS_AFTER_DASHES, options: { script: "--command", write: "--mount, --fallback" } },
      ...groups(
        "secrets",
        [...verbs("set, upload", "change", { operands: ["guess..."] }), ...verbs("delete", DELETES)],
        {
          class: (line) => (line.has("--only-names") && line.operands.length === 0 ? "query" : SECRET),
        },
      ),
      ...groups(
        "projects, environments, configs",
        [...verbs("get", "query"), ...verbs("delete", DELETES), ...groups("tokens", verbs("create", SECRET))],
        { classAlone: "query" },
      ),
    ],
    examples: { "doppler run --command 'ls a'": ["shell ls a"], "doppler run -p app -- ls": ["run ls"] },
    classExamples: {
      "doppler secrets": "reveal",
      "doppler secrets --only-names": "query",
      "doppler secrets get A": "reveal",
    },
  },
  {
    names: ["infisical"],
    ...COBRA,
    options: { text: "-e --env, --path, --projectId, --token", host: "--domain" },
    commands: [
      ...verbs("export, token, service-token, dynamic-secrets", SECRET),
      ...verbs("login, init, user", "system", { classWith: { "--plain": SECRET } }),
      { names: ["run"], ...RUNS_AFTER_DASHES, options: { script: "-c --command" } },
      ...groups("secrets", [...verbs("set", "change"), ...verbs("delete", DELETES)], { class: SECRET }),
    ],
    examples: { "infisical run --env dev -- ls": ["run ls"] },
    classExamples: { "infisical export": "reveal", "infisical secrets delete A": "destroy" },
  },
  {
    names: ["sops"],
    syntax: "words",
    options: {
      flag: "-d --decrypt, -e --encrypt, -r --rotate, -i --in-place, -h --help, -v --version",
      text: "--input-type, --output-type, --extract, -a --age, -k --kms, -p --pgp, --set",
      use: "--config",
      write: "--output",
    },
    operands: ["edit..."],
    operandsWith: { "-i -r --set": ["edit..."], "-d -e": ["read..."] },
    // With no command it opens the decrypted file in an editor, which may as well be `cat`.
    class: DECRYPTS,
    classWith: { "-d": DECRYPTS, "-e -r --set": "change" },
    commands: [
      { names: ["decrypt"], operands: ["read..."], operandsWith: { "-i": ["edit..."] } },
      { names: ["encrypt"], class: "change", operands: ["read..."], operandsWith: { "-i": ["edit..."] } },
      ...each("rotate, updatekeys, set, unset", { class: "change", operands: ["edit", "text..."] }),
      { names: ["filestatus"], class: "inspect", operands: ["stat"] },
      ...each("exec-env, exec-file", { class: WITH_SECRETS, operands: ["use", "script"] }),
    ],
    examples: { "sops exec-env a 'ls b'": ["use a", "shell ls b"], "sops -d a": ["read a"] },
    classExamples: { "sops -d a": "reveal", "sops decrypt a": "reveal", "sops -e a": "change" },
  },
  {
    names: ["pass", "gopass"],
    operands: ["text..."],
    class: entryClasses,
    commands: [
      // `pass ls NAME` is the same command as `pass show NAME`.
      ...verbs("ls list", entryClasses),
      ...verbs("find search, version, help", "inspect"),
      ...verbs("insert add, mv rename, cp copy, init, sync", "change"),
      ...verbs("rm remove delete", DELETES),
      { names: ["git"], class: "execute", stopsAt: 1, operands: ["text..."] },
      { names: ["env"], class: WITH_SECRETS, stopsAt: 1, operands: ["text", "command"] },
    ],
    examples: {},
    classExamples: { pass: "inspect", "pass work/db": "reveal", "pass ls work/db": "reveal", "pass rm a": "destroy" },
  },
  {
    names: ["chamber"],
    ...COBRA,
    commands: [
      ...verbs("version", "inspect"),
      ...verbs("list, list-services, history", "query", { classWith: { "-e --expand": SECRET } }),
      ...verbs("read, env, export", SECRET),
      ...verbs("delete", DELETES),
      { names: ["exec"], ...RUNS_AFTER_DASHES },
    ],
    examples: { "chamber exec app -- ls": ["run ls"] },
    classExamples: { "chamber list app": "query", "chamber list -e app": "reveal" },
  },
  {
    names: ["aws-vault"],
    ...COBRA,
    options: { text: "-d --duration, --region, -t --mfa-token, --backend, --prompt" },
    class: "system",
    commands: [
      ...verbs("list ls", "inspect"),
      ...verbs("export, login", reveals("prints credentials")),
      ...verbs("remove rm", DELETES),
      {
        names: ["exec"],
        class: WITH_SECRETS,
        classWith: { "-j --json": reveals("prints credentials") },
        operands: ["text", "command"],
      },
    ],
    examples: { "aws-vault exec dev -- aws s3 ls": ["run aws s3 ls"] },
    classExamples: { "aws-vault exec dev --json": "reveal", "aws-vault list": "inspect" },
  },
];
