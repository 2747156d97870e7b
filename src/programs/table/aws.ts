import type { Use } from "../../model/use";
import { UNKNOWN, type Value } from "../../model/value";
import type { CommandLine } from "../command-line";
import { bucketCopy } from "../grammars/buckets";
import { sqlClasses } from "../grammars/databases/input";
import {
  byConvention,
  type Conventions,
  DOWNLOADS,
  destroys,
  executes,
  groups,
  matchesPattern,
  onlyWith,
  publishes,
  reveals,
  skipsTlsWith,
  verbs,
} from "../grammars/verbs";
import type { Classes, ProgramRow, Row } from "../row";
import { afterPrefix, hasUnknownText, reads, runsScript, writes } from "../uses";

const CREDENTIAL = reveals("prints a credential");

/** These save their result in a file that is given as an operand. */
const READS_TO_FILE = `s3api (get-object|get-object-torrent|select-object-content), apigateway get-(export|sdk),
  glacier get-job-output, appconfig get-configuration, appconfigdata get-latest-configuration, ebs get-snapshot-block,
  codeartifact get-package-version-asset, iot-data get-thing-shadow, kinesis-video-* get-(media*|clip),
  mediastore-data get-object, workmailmessageflow get-raw-message-content, apigatewayv2 export-api`;
const CALLS_TO_FILE = "lambda invoke, *-runtime invoke-(model|endpoint), polly synthesize-speech";

/** `aws configure get` prints any setting, and some settings are keys. */
const setting = ({ operands }: CommandLine): Classes =>
  operands.slice(2).some((name) => hasUnknownText(name) || /key|secret|token|password/i.test(name.text))
    ? CREDENTIAL
    : "inspect";

/** An operation that runs SQL. `--sqls` takes a list, whose other items are operands here. */
function statement(line: CommandLine): Classes {
  const given = [
    ...line.values("--query-string --sql --sqls --statement"),
    ...(line.has("--sqls") ? line.operands.slice(2) : []),
  ];
  const texts = given.flatMap((word) => {
    const path = afterPrefix(word, /^fileb?:\/\//);
    return path ? line.context.possibleTexts(path) : word;
  });
  return sqlClasses(texts.length > 0 ? texts : [UNKNOWN], "standard");
}

/** These take their changes as JSON, in which one may be a deletion. */
const batchChange = ({ argv }: CommandLine): Classes =>
  argv.some(({ text }) => /"Delete(Request)?"|Action"?\s*[:=]\s*"?DELETE/.test(text))
    ? destroys("deletes items or records")
    : "change";

const AWS: Conventions = {
  isGroup: (_word, before) => before.length === 0,
  exceptions: {
    "help, help *, * help, configure list, configure list-profiles, history list": "inspect",
    "configure get": setting,
    "configure export-credentials, history show": CREDENTIAL,
    "configure, configure *, sso (login|logout), login, logout, eks update-kubeconfig, codeartifact login": "system",
    "secretsmanager (get|batch-get)-secret-value, kms (decrypt|generate-data-key|generate-data-key-pair)":
      reveals("prints a secret"),
    "ssm get-parameter*": onlyWith(
      "--with-decryption --cli-input-json --cli-input-yaml",
      reveals("prints a decrypted parameter"),
      "query",
    ),
    "apigateway get-api-key*": onlyWith("--include-value --include-values", CREDENTIAL, "query"),
    "iam (get-account-password-policy|get-credential-report), secretsmanager get-random-password": "query",
    "iam generate-(credential-report|service-last-accessed-details), sts decode-authorization-message": "query",
    [`sts assume-*, iam (create|reset)-(access-key|service-specific-credential), ec2 create-key-pair, ecr get-login,
      ec2 get-password-data, lightsail (download-default-key-pair|get-*-access-details|create-key-pair),
      cognito-idp (*initiate-auth|describe-user-pool-client), acm export-certificate, sso-oidc create-token,
      codecommit credential-helper, appsync list-api-keys, apigateway get-usage-plan-key*, gamelift get-*-access,
      iot create-keys-and-certificate`]: CREDENTIAL,
    "athena start-query-execution, (rds-data|redshift-data|dynamodb) (|batch-)execute-statement, timestream-query query":
      statement,
    [READS_TO_FILE]: DOWNLOADS,
    "logs (tail|start-query|stop-query|start-live-tail|test-metric-filter), cloudformation detect-stack-*": "query",
    "servicediscovery discover-instances*": "query",
    "dynamodb (batch|transact)-write-item*, route53 change-resource-record-sets": batchChange,
    "s3api abort-multipart-upload": destroys("deletes the parts of an upload"),
    "resource-explorer-2 search, rds download-db-log-file-portion, route53 test-dns-answer": "query",
    "cognito-identity get-id, license-manager check-in-license": "change",
    "ssm (start-session|send-command), ecs execute-command, ec2-instance-connect (ssh|open-tunnel), emr ssh": executes(
      "runs commands on another machine",
    ),
    [`cloudformation (create-stack|update-stack|execute-change-set), lambda (update-function-code|publish-*),
      * (create|start)-deployment, codeartifact publish-package-version, ecs deploy`]: publishes("deploys to AWS"),
    "organizations (close-account|leave-organization), kms schedule-key-deletion, ec2 release-(address|hosts)":
      destroys("gives up an AWS resource for good"),
  },
  verbs: {
    "(get|generate)-*(token|credentials|password), get-*credentials-*, get-*token-for-*, get-tokens-*": CREDENTIAL,
    [`(describe|list|get|batch-get|batch-describe|head|lookup|search|filter|validate|estimate|simulate|preview)-*,
      (admin-get|admin-list|check|batch-check|view|select)-*, describe, list, get, search, query, scan, wait, transact-get-items`]:
      "query",
    "(|batch-|admin-|force-|bulk-)(delete|terminate|purge|remove|deregister|destroy|deprovision)(|-*)": destroys(
      "deletes AWS resources or data",
    ),
    deploy: publishes("deploys to AWS"),
  },
};

/** Any parameter takes its value from a file when it is written as `file://path`. */
const parameterFiles = (line: CommandLine): Use[] =>
  line.argv.slice(1).flatMap((word) => reads(afterPrefix(word, /^(--[\w-]+=|.*@=)?fileb?:\/\//)));

function operationUses(line: CommandLine, name: string, operands: readonly Value[]): Use[] {
  if (name === "ecs execute-command") return runsScript(line.last("--command"), { remote: true });
  if (!matchesPattern(`${READS_TO_FILE}, ${CALLS_TO_FILE}`, name)) return [];
  const certain = operands.filter((word) => !line.scan.possibleValues.includes(word));
  return (certain.length > 0 ? certain : operands.slice(-1)).flatMap((path) => writes(path));
}

const OPERATIONS = byConvention(AWS, operationUses);

/** `help` in place of a command's arguments shows its manual. */
function operationClasses(line: CommandLine): Classes | undefined {
  const { operands, scan } = line;
  const words = [...scan.subcommands, ...operands];
  const [, verb, last] = words;
  const wantsManual = last?.text === "help" && line.argv.at(-1) === last && line.argv.at(-2) === verb;
  if (wantsManual && !scan.openOptions && scan.possibleValues.length === 0) return "inspect";
  return OPERATIONS.class(line);
}

const S3_COMMANDS: readonly Row[] = [
  ...verbs("ls", "query"),
  ...verbs("help", "inspect"),
  ...verbs("presign", reveals("prints a link that grants access to an object")),
  ...verbs("rm", destroys("deletes stored objects"), { dryRun: "--dryrun" }),
  ...verbs("rb", destroys("deletes a bucket")),
  { names: ["cp"], dryRun: "--dryrun", ...bucketCopy({ recursive: "--recursive" }) },
  { names: ["mv"], dryRun: "--dryrun", ...bucketCopy({ recursive: "--recursive", moves: true }) },
  { names: ["sync"], dryRun: "--dryrun", ...bucketCopy({ recursive: true, mirrors: "--delete" }) },
];

export const AWS_ROWS: readonly ProgramRow[] = [
  {
    names: ["aws", "awslocal"],
    options: {
      flag: `--debug, --no-verify-ssl, --no-paginate, --no-sign-request, --no-cli-pager, --no-cli-auto-prompt,
        --with-decryption, --include-value, --include-values, --generate-cli-skeleton, --help`,
      text: `--profile, --region, --output, --query, --color, --cli-read-timeout, --cli-connect-timeout, --cli-binary-format,
        --name, --names, --path, --path-prefix, --key, --prefix, --bucket, --secret-id, --command, --log-group-name,
        --log-group-names, --log-group-name-prefix, --log-stream-name, --filter-pattern, --include, --exclude,
        --instance-id, --instance-ids, --filters, --stack-name, --function-name, --table-name, --cluster, --service,
        --services, --tasks, --task-definition, --role-name, --user-name, --policy-arn, --repository-name, --queue-url,
        --id, --query-id, --query-execution-id, --start-time, --end-time, --query-string, --sql, --sqls, --statement`,
      host: "--endpoint-url",
      use: "--ca-bundle, --priv-launch-key",
      read: "--template-file",
      write: "--output-template-file, --outfile",
      edit: "--kubeconfig",
    },
    help: "--help --generate-cli-skeleton",
    ...OPERATIONS,
    class: operationClasses,
    uses: (line) => [...parameterFiles(line), ...OPERATIONS.uses(line), ...skipsTlsWith(line, "--no-verify-ssl")],
    commands: [
      ...groups("ec2", [], { options: { flag: "--dry-run" }, dryRun: "--dry-run" }),
      ...groups("s3", S3_COMMANDS, {
        class: "change",
        options: {
          flag: `--recursive, --delete, --dryrun, --quiet, --force, --only-show-errors, --no-progress, --size-only,
          --exact-timestamps, --follow-symlinks, --human-readable, --summarize`,
          text: `--acl, --content-type, --content-encoding, --cache-control, --storage-class, --metadata, --expires,
          --metadata-directive, --source-region, --sse-kms-key-id, --expected-size, --page-size`,
        },
      }),
    ],
    examples: {
      "aws s3 cp a s3://bucket/b": ["read a"],
      "aws s3 cp s3://bucket/b a --checksum-mode ENABLED": ["copy b to a", "guess ENABLED"],
      "aws s3 sync src s3://bucket": ["read src/**"],
      "aws s3 sync s3://bucket src --delete": ["write src", "remove src/**"],
      "aws s3 mv a s3://bucket": ["read a", "remove a"],
      "aws ssm get-parameter --name /prod/key": [],
      "aws s3api get-object --bucket b --key k a": ["write a"],
      "aws iam create-policy --policy-document file://a": ["read a"],
      "aws --endpoint http://localhost:4566 sqs list-queues": ["contact http://localhost:4566"],
    },
    classExamples: {
      "aws --profile dev ec2 describe-instances": "query",
      "aws --profile list-users iam delete-user": "destroy",
      "aws ec2 terminate-instances --instance-ids describe-instances": "destroy",
      "aws ec2 terminate-instances help": "inspect",
      "aws ec2 terminate-instances --instance-ids help": "destroy",
      "aws ec2 terminate-instances --dry-run": "inspect",
      "aws ec2 terminate-instances --dry-run --no-dry-run": "destroy",
      "aws --no-verify-ssl s3 ls": "bypass query",
      "aws ec2 frobnicate": "change",
      "aws ec2 $X": "reveal? destroy? publish? change",
      "aws --new-option ec2 list-things delete-things": "reveal? destroy? publish? change",
      "aws ecr get-login-password": "reveal",
      "aws sts get-caller-identity": "query",
      "aws sts assume-role --role-arn a": "reveal",
      "aws ssm get-parameter --name a": "query",
      "aws ssm get-parameter --name a --with-decrypt": "reveal",
      "aws configure get region": "inspect",
      "aws configure get aws_secret_access_key": "reveal",
      "aws cloudformation deploy --template-file a": "publish",
      "aws athena start-query-execution --query-string 'select 1'": "query",
      "aws redshift-data batch-execute-statement --sqls 'select 1' 'drop table a'": "destroy change query",
      'aws dynamodb batch-write-item --request-items \'{"a":[{"DeleteRequest":{}}]}\'': "destroy",
      "aws s3 ls": "query",
      "aws s3 cp s3://bucket/a -": "query",
      "aws s3 cp s3://bucket/a b": "install",
      "aws s3 cp a s3://bucket/a": "change",
      "aws s3 sync . s3://bucket --delete": "destroy",
      "aws s3 rm s3://bucket --recursive --dryrun": "inspect",
    },
  },
];
