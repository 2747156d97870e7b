import type { Use } from "../../model/use";
import type { Value } from "../../model/value";
import type { CommandLine } from "../command-line";
import { bucketCopy } from "../grammars/buckets";
import { orInput, sqlClasses } from "../grammars/databases/input";
import { transfers } from "../grammars/transfer";
import {
  byConvention,
  type ClassesByPattern,
  type Conventions,
  destroys,
  executes,
  groups,
  isOneOf,
  matchesPattern,
  publishes,
  reveals,
  verbs,
} from "../grammars/verbs";
import type { Classes, ProgramRow, Row } from "../row";
import { joinWords, reads, runsScript, writes } from "../uses";

const CREDENTIAL = reveals("prints a credential");
const DELETES_OBJECTS = destroys("deletes stored objects");

const VERBS: ClassesByPattern = {
  "print-*-token, generate-login-token, reset-windows-password, get-key-string, get-auth-string, sign-(url|jwt)":
    CREDENTIAL,
  "decrypt, (raw|asymmetric)-decrypt": reveals("prints or stores a decrypted secret"),
  "get-credentials": "system",
  "(list|describe|get|search|tail)(|-*), read, show, lookup, wait, ls, cat, du, test-iam-permissions, (analyze|lint)-*":
    "query",
  "(delete|remove)(|-*), bulk-delete, destroy, purge, wipeout, rm, untag": destroys(
    "deletes Google Cloud resources or data",
  ),
  "deploy, promote": publishes("deploys to Google Cloud"),
  "ssh, connect, connect-to-serial-port, start-iap-tunnel, interactive, proxy": executes("opens a remote session"),
};

/** Verbs that end in a plural, as `add-labels` does, and would otherwise be taken for groups. */
const PLURAL_VERBS = `access, (add|remove|set|unset|update|create|abandon|recreate|start|stop|resume|suspend|reset|attach)-*,
  (detach|enable|disable|import|export|apply|modify|move|copy|rotate|send|sign|clear|run|execute|check|print|resize)-*`;

/** The groups that are not plurals, other than those that come first. */
const isSingularGroup =
  isOneOf(`application-default binauthz bulk composite config datastore ddl docker firestore fleet hmac hub
  iam managed oauth os-config os-inventory os-login policy project-info pubsub shared-vpc sole-tenancy ssl storage tpu-vm transaction
  unmanaged web`);

function isGroup(word: string, before: readonly Value[]): boolean {
  if (before.every(({ text }) => text === "alpha" || text === "beta"))
    return !/^(help|info|version|init|topic|cheat-sheet|feedback|survey|interactive|docker)$/.test(word);
  if (matchesPattern(PLURAL_VERBS, word) || Object.keys(VERBS).some((verb) => matchesPattern(verb, word))) return false;
  return word.endsWith("s") || isSingularGroup(word);
}

/** Each command also exists under `alpha` and `beta`. */
const inAnyTrack = (table: ClassesByPattern): ClassesByPattern =>
  Object.fromEntries(Object.entries(table).map(([names, classes]) => [`(|alpha |beta )(${names})`, classes]));

const GCLOUD: Conventions = {
  isGroup,
  exceptions: inAnyTrack({
    "help, info, version, topic, cheat-sheet, (config|auth|components) *(list|get|get-value)": "inspect",
    "secrets versions access": reveals("prints a secret"),
    "config config-helper, auth (describe|docker-helper|git-helper), iam service-accounts keys create": CREDENTIAL,
    "storage hmac create, artifacts print-settings*": CREDENTIAL,
    "config *describe": "inspect",
    "config configurations delete": destroys("deletes a configuration"),
    "components *": "install",
    "init, config *, auth (login|revoke|activate-*|configure-docker), auth application-default (login|revoke|set-*)":
      "system",
    "compute config-ssh": "system",
    "spanner databases execute-sql": (line) => sqlClasses(line.values("--sql"), "standard"),
    "spanner databases ddl update": (line) => ["change", ...sqlClasses(line.values("--ddl"), "standard")],
    "policy-troubleshoot iam": "query",
    "pubsub subscriptions seek": destroys("drops or replays a subscription's messages"),
    "builds log, * logs read, app browse, asset query": "query",
    "sql backups restore, sql instances restore-backup": destroys("overwrites a database with a backup"),
    "run services (replace|update-traffic)": publishes("deploys to Google Cloud"),
  }),
  verbs: VERBS,
};

function commandUses(line: CommandLine, name: string, operands: readonly Value[]): Use[] {
  if (name.endsWith(" scp")) return transfers(line.withOperands(operands), line.has("--recurse") ? {} : undefined);
  if (name.endsWith(" keys create")) return name.includes("service-accounts") ? writes(operands[0]) : [];
  if (name.endsWith("builds submit")) return operands.slice(0, 1).flatMap((source) => reads(source));
  if (!name.endsWith(" ssh")) return [];
  const afterDashes = line.operands.slice(line.scan.dashesAt ?? line.operands.length);
  return [line.last("--command"), joinWords(afterDashes)].flatMap((code) => runsScript(code, { remote: true }));
}

const GCLOUD_STORAGE: readonly Row[] = [
  { names: ["cp"], ...bucketCopy({ recursive: "-r" }) },
  { names: ["mv"], ...bucketCopy({ recursive: true, moves: true }) },
  {
    names: ["rsync"],
    dryRun: "--dry-run",
    ...bucketCopy({ recursive: true, mirrors: "--delete-unmatched-destination-objects" }),
  },
];

/** gsutil's settings of a bucket, each of which has the same verbs. */
const BUCKET_SETTINGS =
  `acl, autoclass, bucketpolicyonly, cors, defacl, defstorageclass, iam, label, lifecycle, logging,
  notification, pap, requesterpays, retention, rpo, ubla, versioning, web`.replace(/\s+/g, " ");

/** bq joins its operands into one statement. */
const statementClasses = (line: CommandLine): Classes =>
  sqlClasses(orInput(line, [joinWords(line.operands) ?? []].flat()), "bigquery");

export const GOOGLE_CLOUD_ROWS: readonly ProgramRow[] = [
  {
    names: ["gcloud"],
    syntax: "exact",
    otherOperands: ({ operands, scan }) => {
      const [track, ...words] = [...scan.subcommands, ...operands];
      return /^(?:alpha|beta)$/.test(track?.text ?? "") ? [words] : [];
    },
    options: {
      flag: "-q --quiet, -h --help, --log-http, --user-output-enabled, --recurse, --tunnel-through-iap, --internal-ip",
      text: `--project, --account, --billing-project, --configuration, --format, --flatten, --verbosity, --trace-token,
        --impersonate-service-account, --zone, --region, --location, --filter, --limit, --sort-by, --command, --secret,
        --sql, --ddl`,
      use: "--access-token-file, --key-file, --cred-file, --ssh-key-file",
      read: "--data-file, --env-vars-file, --plaintext-file",
      write: "--out-file, --output-file, --public-key-file",
      settings: "--flags-file",
    },
    help: "--help",
    ...byConvention(GCLOUD, commandUses),
    commands: groups("storage", GCLOUD_STORAGE, { options: { flag: "-r -R --recursive, -n --no-clobber, --dry-run" } }),
    examples: {
      "gcloud storage cp -r src gs://bucket": ["read src/**"],
      "gcloud compute scp a vm:/srv": ["read a", "guess vm:/srv"],
      "gcloud compute ssh vm --command 'ls /srv'": ["remote shell ls /srv", "guess vm"],
      "gcloud auth activate-service-account --key-file a": ["use a"],
      "gcloud iam service-accounts keys create a": ["write a"],
    },
    classExamples: {
      "gcloud --project p compute instances list": "query",
      "gcloud beta run services describe web": "query",
      "gcloud compute instances delete list": "destroy",
      "gcloud compute instances frobnicate list": "change",
      "gcloud compute instances add-tags list": "change",
      "gcloud compute instances describe $X": "query",
      "gcloud compute $X list": "reveal? destroy? publish? change",
      "gcloud projects delete p --help": "inspect",
      "gcloud run deploy web": "publish",
      "gcloud deploy releases list": "query",
      "gcloud auth application-default print-access-token": "reveal",
      "gcloud beta secrets versions access latest --secret a": "reveal",
      "gcloud config get-value project": "inspect",
      "gcloud config set project list": "system",
      "gcloud storage ls gs://bucket": "query",
      "gcloud storage rm -r gs://bucket": "destroy",
      "gcloud storage buckets list": "query",
    },
  },
  {
    names: ["gsutil"],
    options: { flag: "-m, -q, -D", text: "-o, -h, -i, -u" },
    stopsAt: 1,
    operands: ["text..."],
    class: "change",
    commands: [
      ...verbs("ls, cat, du, stat", "query"),
      ...verbs("help, version", "inspect"),
      { names: ["hash"], class: "query", operands: ["source..."] },
      ...verbs("rm, rb", DELETES_OBJECTS),
      ...verbs("config", "system"),
      { names: ["signurl"], class: reveals("prints a link that grants access to an object") },
      { names: ["cp"], options: { flag: "-r -R, -n, -Z", text: "-a, -s, -z, -j" }, ...bucketCopy({ recursive: "-r" }) },
      { names: ["mv"], ...bucketCopy({ recursive: true, moves: true }) },
      {
        names: ["rsync"],
        options: { flag: "-r -R, -d, -n, -c", text: "-a, -x, -y, -j" },
        dryRun: "-n",
        ...bucketCopy({ recursive: true, mirrors: "-d" }),
      },
      ...groups(BUCKET_SETTINGS, [...verbs("get, list", "query"), { names: ["set"] }]),
      ...groups("hmac", [
        ...verbs("get, list", "query"),
        ...verbs("create", CREDENTIAL),
        ...verbs("delete", destroys("deletes an access key")),
      ]),
    ],
    examples: { "gsutil -m cp -r src gs://bucket": ["read src/**"] },
    classExamples: {
      "gsutil ls gs://bucket": "query",
      "gsutil iam get gs://bucket": "query",
      "gsutil -m rm -r gs://bucket": "destroy",
      "gsutil rsync -rd src gs://bucket": "destroy",
    },
  },
  {
    names: ["bq"],
    syntax: "words",
    options: {
      flag: "--dry_run, --replace, --help, -q --quiet, --headless, --use_legacy_sql, --nouse_legacy_sql, --batch",
      text: `--project_id, --dataset_id, --location, --format, --job_id, -n --max_rows, --parameter, --label,
        --destination_table, --maximum_bytes_billed`,
      host: "--api",
      settings: "--flagfile",
    },
    help: "--help",
    class: "change",
    commands: [
      ...verbs("ls, show, head, wait, get-iam-policy", "query"),
      ...verbs("help, version", "inspect"),
      ...verbs("rm, truncate", destroys("deletes BigQuery data")),
      ...verbs("shell", "execute"),
      { names: ["load"], classWith: { "--replace": destroys("overwrites a table") } },
      ...verbs("query", statementClasses, {
        dryRun: "--dry_run",
        alsoWith: { "--destination_table --schedule": "change", "--replace": destroys("overwrites a table") },
      }),
    ],
    examples: {},
    classExamples: {
      "bq --project_id p ls": "query",
      "bq rm -r -f sales": "destroy",
      "bq query 'select 1 from `a.b`'": "query",
      "bq query 'delete a.b where true'": "destroy change query",
    },
  },
];
