import type { Use } from "../../model/use";
import { value } from "../../model/value";
import type { CommandLine } from "../command-line";
import { destroys, executes, groups, publishes, reveals, verbs } from "../grammars/verbs";
import { type Classes, each, type ProgramRow, type Row } from "../row";
import { hasUnknownText, runsScript } from "../uses";

const DESTROYS = destroys("deletes infrastructure");
const DEPLOYS = publishes("deploys changes to infrastructure");
const STATE = reveals("prints the state, with the secrets in it");
const SECRETS = reveals("prints secrets");
/** It runs the project's own description of the infrastructure, and compares it with what exists. */
const PLANS: Classes = ["query", "build"];

/** A plain `terraform output` hides sensitive values. Naming one, or asking for JSON, shows them. */
function outputClasses(line: CommandLine): Classes {
  const consequence = reveals("prints outputs that may be sensitive");
  if (line.operands.some(({ text }) => /secret|passw|token|key|credential|connection|kube_?config/i.test(text)))
    return consequence;
  if (line.operands.some(hasUnknownText)) return ["query", { ...consequence, uncertain: true }];
  return line.has("-json -show-sensitive") && line.operands.length === 0 ? consequence : "query";
}

const SHOWS_SENSITIVE = { "-show-sensitive": STATE };

const TERRAFORM_COMMANDS: readonly Row[] = [
  ...verbs("version, help, graph, modules, metadata", "inspect"),
  ...each("validate, fmt, hclfmt, hclvalidate", { class: "build" }),
  ...each("init, get", { class: "install", alsoWith: { "-migrate-state -force-copy": "change" } }),
  { names: ["plan"], class: PLANS, options: { write: "-generate-config-out" }, alsoWith: SHOWS_SENSITIVE },
  { names: ["show"], class: "query", operands: ["read"], classWith: { "-json -show-sensitive": STATE } },
  ...verbs("output", outputClasses),
  ...verbs("console", executes("evaluates expressions, which can read files and secrets")),
  {
    names: ["apply"],
    class: DEPLOYS,
    operands: ["read"],
    classWith: { "-destroy": DESTROYS, "-replace": [DEPLOYS, destroys("deletes and recreates a resource")] },
    equivalents: (line) =>
      line.has("-destroy")
        ? [line.argv.map((word) => (word === line.scan.subcommands.at(-1) ? value("destroy") : word))]
        : [],
  },
  ...verbs("destroy", DESTROYS, {
    // It is also an `apply`, which a rule for `apply -destroy` is meant to stop.
    equivalents: (line) => [
      line.argv.flatMap((word) => (word === line.scan.subcommands.at(-1) ? [value("apply"), value("-destroy")] : word)),
    ],
  }),
  ...verbs("import, taint, untaint, refresh, test, force-unlock", "change"),
  ...verbs("login, logout", "system"),
  ...groups("providers", [...verbs("schema", "inspect"), ...each("lock, mirror", { class: "install" })], {
    classAlone: "inspect",
  }),
  ...groups("state", [
    ...verbs("list ls, show, identities", "query", { alsoWith: SHOWS_SENSITIVE }),
    ...verbs("pull", STATE),
    ...verbs("rm remove", destroys("drops resources from the state"), { dryRun: "-dry-run" }),
    ...verbs("mv move", "change", { dryRun: "-dry-run" }),
    { names: ["push"], class: destroys("overwrites the state"), operands: ["read"] },
  ]),
  ...groups("workspace env", [
    ...verbs("list, show", "query"),
    // The choice decides which infrastructure the next command changes.
    ...verbs("select, new", "change"),
    ...verbs("delete", destroys("deletes a workspace and its state")),
  ]),
];

const TERRAFORM: Omit<Row, "names"> = {
  syntax: "words",
  options: {
    flag: "-destroy, -auto-approve, -json, -raw, -no-color, -help -h, -version -v, -dry-run, -show-sensitive, -all",
    text: "-var, -target, -exclude, -replace, -lock-timeout, -parallelism",
    read: "-var-file",
    write: "-out, -state-out, -backup",
    edit: "-state",
    folder: "-chdir, -working-dir -terragrunt-working-dir",
    program: "-tf-path -terragrunt-tfpath",
  },
  harmless: "-chdir",
  writesWorkingFolder: true,
  class: "change",
  classAlone: "inspect",
  help: "-help",
};

const SHOWS_SECRETS = { "--show-secrets": SECRETS };

const PULUMI_COMMANDS: readonly Row[] = [
  ...verbs("version, help, about", "inspect"),
  ...verbs("whoami, logs", "query"),
  ...verbs("preview pre", PLANS),
  ...verbs("up update, watch", DEPLOYS),
  ...verbs("destroy down dn", DESTROYS, { classWith: { "--preview-only": PLANS } }),
  ...verbs("login, logout", "system"),
  ...verbs("new, install", "install"),
  ...groups("plugin", verbs("ls list", "inspect"), { class: "install" }),
  ...groups("config", [...verbs("get", reveals("prints a setting, decrypted if it is a secret"))], {
    classAlone: "query",
  }),
  ...groups("state", verbs("delete rm remove", destroys("drops resources from the state"))),
  ...groups(
    "stack",
    [
      ...verbs("ls list, output, history hist", "query"),
      ...verbs("export", "query", { options: { write: "--file" } }),
      ...verbs("import", destroys("overwrites the state"), { options: { read: "--file" } }),
      ...verbs("rm remove", destroys("deletes a stack and its state")),
    ],
    { classAlone: "query" },
  ),
  ...groups("env", [
    ...verbs("ls list, get", "query"),
    ...verbs("open", SECRETS),
    ...verbs("rm", destroys("deletes an environment or a value in it")),
    { names: ["run"], class: "execute", operands: ["text", "command"] },
  ]),
];

/** Ansible's ad hoc command runs a module on each host, and the default module runs its argument. */
function moduleCommand(line: CommandLine): Use[] {
  const runsArgument = /(^|\.)(command|shell|raw)$/.test(line.last("-m")?.text ?? "command");
  return runsArgument ? runsScript(line.last("-a"), { remote: true }) : [];
}

const ANSIBLE: Omit<Row, "names"> = {
  options: {
    flag: "-h --help, -C --check, -D --diff, --syntax-check, --list-hosts, --list-tasks, --list-tags, -b --become",
    text: "-l --limit, -u --user, -t --tags, --skip-tags, -c --connection, -f --forks, -m --module-name, -a --args",
    data: "-e --extra-vars",
    guess: "-i --inventory",
    use: "--private-key --key-file, --vault-password-file --vault-pass-file, --become-password-file",
  },
  help: "--help",
};

export const INFRASTRUCTURE_ROWS: readonly ProgramRow[] = [
  {
    names: ["terraform", "tofu"],
    ...TERRAFORM,
    commands: TERRAFORM_COMMANDS,
    examples: { "terraform -chdir=src plan -var-file a": ["cd src", "read a"] },
    classExamples: {
      "terraform validate": "build",
      "terraform plan -destroy": "query build",
      "terraform apply -auto-approve": "publish",
      "terraform apply --destroy": "destroy",
      "terraform destroy --help": "inspect",
      "terraform state list": "query",
      "terraform state rm list": "destroy",
      "terraform output": "query",
      "terraform output -raw vpc_id": "query",
      "terraform output db_password": "reveal",
      "terraform output -json": "reveal",
    },
  },
  {
    names: ["terragrunt"],
    ...TERRAFORM,
    commands: [
      ...TERRAFORM_COMMANDS,
      ...groups("run, run-all, stack", [...TERRAFORM_COMMANDS, ...groups("run", TERRAFORM_COMMANDS)]),
      ...verbs("apply-all", DEPLOYS),
      ...verbs("destroy-all", DESTROYS),
      ...groups("backend", verbs("delete", destroys("deletes the stored state"))),
      { names: ["exec"], class: "execute", operands: ["command"] },
    ],
    examples: {},
    classExamples: { "terragrunt run-all plan": "query build", "terragrunt run --all -- destroy": "destroy" },
  },
  {
    names: ["pulumi"],
    syntax: "exact",
    options: {
      flag: "-h --help, -y --yes, --non-interactive, --show-secrets",
      text: "-s --stack, --color, -v --verbose, -m --message",
      folder: "-C --cwd",
    },
    help: "--help",
    class: "change",
    alsoWith: SHOWS_SECRETS,
    writesWorkingFolder: true,
    commands: PULUMI_COMMANDS,
    examples: {},
    classExamples: {
      "pulumi preview -s dev": "query build",
      "pulumi up --yes": "publish",
      "pulumi down": "destroy",
      "pulumi stack output --show-secrets": "reveal query",
    },
  },
  {
    names: ["cdk", "cdktf", "cdklocal", "aws-cdk"],
    syntax: "exact",
    options: {
      flag: "-h --help, -v --verbose, -j --json, --all, -f --force, --debug, --ci, -q --quiet",
      text: "--profile, -c --context, -r --role-arn, --require-approval, --region",
      script: "-a --app, --build",
      opaque: "-p --plugin",
      write: "-o --output, -O --outputs-file",
      host: "--proxy",
    },
    help: "--help",
    class: "change",
    writesWorkingFolder: true,
    commands: [
      ...verbs("version, doctor, docs doc, notices", "inspect"),
      ...verbs("synth synthesize, list ls, metadata", "build"),
      ...verbs("diff plan, drift, output", PLANS),
      ...verbs("context", "inspect", { classWith: { "--clear --reset -e": "change" } }),
      ...verbs("init, get", "install"),
      ...verbs("deploy apply, watch, bootstrap, rollback", DEPLOYS),
      ...verbs("destroy, gc", DESTROYS),
    ],
    examples: { "cdk synth --app 'node app.js'": ["shell node app.js"] },
    classExamples: { "cdk synth": "build", "cdk deploy --all": "publish", "cdk destroy list": "destroy" },
  },
  {
    names: ["sam"],
    syntax: "exact",
    options: {
      flag: "-h --help, --debug",
      text: "--profile, --region, --stack-name",
      read: "-t --template --template-file",
    },
    help: "--help",
    class: "change",
    writesWorkingFolder: true,
    commands: [
      ...each("build, validate, local", { class: "build" }),
      ...verbs("logs, list, traces", "query"),
      ...verbs("init", "install"),
      ...verbs("deploy, sync, publish", DEPLOYS),
      ...verbs("delete", DESTROYS),
    ],
    examples: {},
    classExamples: { "sam build": "build", "sam deploy --guided": "publish", "sam delete": "destroy" },
  },
  {
    names: ["serverless", "sls", "sst"],
    syntax: "exact",
    options: { flag: "-h --help, --verbose", text: "-s --stage, -r --region, -f --function, --aws-profile" },
    help: "--help",
    class: "change",
    writesWorkingFolder: true,
    commands: [
      ...verbs("version, help", "inspect"),
      ...verbs("package, offline", "build"),
      ...verbs("info, logs, metrics, diff", PLANS),
      ...verbs("print", reveals("prints its settings, with the secrets that they refer to")),
      ...groups("deploy", verbs("list", PLANS), { class: DEPLOYS }),
      ...verbs("dev, rollback", DEPLOYS),
      ...verbs("remove", DESTROYS),
      ...groups("secret secrets", [...verbs("list, get", SECRETS), ...verbs("remove", destroys("deletes a secret"))]),
      { names: ["shell"], class: "execute", operands: ["command"] },
    ],
    examples: {},
    classExamples: { "sls deploy -s prod": "publish", "sls deploy list": "query build", "sst remove": "destroy" },
  },
  {
    names: ["packer"],
    syntax: "words",
    options: { flag: "-help -h, -force", text: "-var, -only, -except", read: "-var-file" },
    help: "-help",
    class: "change",
    writesWorkingFolder: true,
    commands: [
      ...each("version, inspect", { class: "inspect" }),
      ...each("validate, fmt", { class: "build" }),
      ...each("init, plugins", { class: "install" }),
      { names: ["build"], alsoWith: { "-force": destroys("deletes the images of an earlier build") } },
    ],
    examples: {},
    classExamples: { "packer validate .": "build", "packer build .": "change" },
  },
  {
    names: ["vagrant"],
    syntax: "exact",
    options: { flag: "-h --help, -f --force" },
    help: "--help",
    class: "system",
    commands: [
      ...verbs("version, status, global-status, port, ssh-config", "inspect"),
      ...verbs("validate", "build"),
      ...verbs("ssh", "execute", {
        options: { text: "-c --command" },
        uses: (line) => runsScript(line.last("-c"), { remote: true }),
      }),
      ...verbs("destroy", destroys("deletes virtual machines")),
      ...groups("box, snapshot, plugin", [
        ...verbs("list", "inspect"),
        ...verbs("remove, delete, prune, restore", destroys("deletes or overwrites a box or a snapshot")),
      ]),
    ],
    examples: {},
    classExamples: { "vagrant status": "inspect", "vagrant destroy -f": "destroy" },
  },
  {
    names: ["ansible"],
    ...ANSIBLE,
    operands: ["text..."],
    class: executes("runs a module on other machines"),
    classWith: { "--list-hosts": "query" },
    uses: moduleCommand,
    examples: { "ansible web -a 'ls /srv'": ["remote shell ls /srv"] },
    classExamples: { "ansible all -m ping": "execute" },
  },
  {
    names: ["ansible-playbook"],
    ...ANSIBLE,
    operands: ["read..."],
    // Tasks can opt out of `--check`, so it is no dry run.
    class: publishes("applies a playbook to other machines"),
    classWith: { "--syntax-check --list-hosts --list-tasks --list-tags": "build", "--check": "change" },
    examples: { "ansible-playbook -e @a b": ["read a", "read b"] },
    classExamples: { "ansible-playbook site.yml": "publish", "ansible-playbook --syntax-check site.yml": "build" },
  },
  {
    names: ["ansible-vault"],
    ...ANSIBLE,
    class: "execute",
    commands: [
      { names: ["view"], class: SECRETS, operands: ["read..."] },
      { names: ["decrypt"], class: reveals("prints or stores decrypted secrets"), operands: ["edit..."] },
      ...each("encrypt, rekey", { operands: ["edit..."] }),
    ],
    examples: {},
    classExamples: { "ansible-vault view a": "reveal" },
  },
  {
    names: ["ansible-galaxy"],
    help: "--help -h",
    class: "install",
    commands: groups("role, collection", [
      ...verbs("list", "inspect"),
      { names: ["publish"], class: publishes("publishes a collection") },
    ]),
    examples: {},
    classExamples: { "ansible-galaxy collection list": "inspect", "ansible-galaxy install a.b": "install" },
  },
];
