import type { Use } from "../../model/use";
import { ANY, derived, UNKNOWN, type Value } from "../../model/value";
import type { CommandLine } from "../command-line";
import { withEachKindName } from "../grammars/kubernetes-kinds";
import { transfers } from "../grammars/transfer";
import {
  byConvention,
  destroys,
  executes,
  groups,
  isOneOf,
  listValues,
  publishes,
  reveals,
  skipsTlsWith,
  verbs,
} from "../grammars/verbs";
import { ALL_TEXT, each, type Options, type ProgramRow, type Row } from "../row";
import { addsClass, afterPrefix, contacts, hasUnknownText, isUrl, reads, runs } from "../uses";

const CREDENTIAL = reveals("prints a credential for the cluster");
const DELETES = destroys("deletes resources from the cluster");
const DELETES_CLUSTER = destroys("deletes a cluster");
const DEPLOYS = publishes("deploys to the cluster");
const IN_POD = executes("runs a command in the cluster");

/** `key=path`, or only a path. A folder gives all the files in it. */
const keyedPaths = (list: Value): Use[] =>
  list.text.split(",").flatMap((text) => {
    const word = derived(list, text);
    return reads(afterPrefix(word, /^[^=/]*=/) ?? word, {});
  });

const remoteSources = (sources: readonly Value[]): Use[] => sources.flatMap((url) => (isUrl(url) ? contacts(url) : []));

const SECRET_KIND = /(^|,)secrets?([./,]|$)/i;
const PUBLIC_FIELDS =
  /(\.items\[[\d*]*\])?\.(metadata\.(name|namespace|creationTimestamp)|type)\b|range \.items\[\*\]/g;

/** Whether an output format shows no more of a secret than its name and type. */
function hidesData({ text, known }: Value): boolean {
  if (text === "name" || text === "wide") return true;
  const rest = text.replace(PUBLIC_FIELDS, "field");
  return known && /^(jsonpath|custom-columns)=/.test(rest) && !/[.[@*$]|data|items|\{\s*\}/.test(rest) && rest !== text;
}

/** A secret's values are printed by any verb that is asked for the whole object, even in a dry run. */
function shownSecrets(line: CommandLine): Use[] {
  const verb = line.scan.subcommands[0]?.text;
  if (verb === "exec" || verb === "logs" || verb === "describe" || verb === "create" || verb === "explain") return [];
  // The kind comes first, perhaps after the values of unknown options, or else before the slash of each name.
  const first = line.operands.findIndex((word) => !line.scan.possibleValues.includes(word));
  const kinds = line.operands.filter(({ text }, index) => first < 0 || index <= first || text.includes("/"));
  const paths = line.values("--raw");
  const formats = line.values("-o --template");
  const isSecret = kinds.some(({ text }) => SECRET_KIND.test(text)) || paths.some(({ text }) => /\/secrets/.test(text));
  const mayBeSecret =
    line.has("-f -k") || paths.some(hasUnknownText) || kinds.some(({ text }) => text.split("/", 1)[0]?.includes(ANY));
  const showsData = paths.length > 0 || !formats.every(hidesData) || line.has("-v");
  // One quoted word after the kind is taken for a name, although it could be `-oyaml`.
  const mayShowData = line.argv.some((word) => word.splits && hasUnknownText(word));
  if (!(isSecret || (mayBeSecret && verb === "get")) || !(showsData || mayShowData)) return [];
  const consequence = { ...reveals("prints the values of secrets"), uncertain: !(isSecret && showsData) };
  return [{ kind: "class", consequence }];
}

const KUBECTL_OPTIONS: Options = {
  flag: `-h --help, -A --all-namespaces, --all, -w --watch, -R --recursive, -i --stdin, -t --tty, -q --quiet, --force,
    --dry-run, --prune, --insecure-skip-tls-verify, --disable-compression, --match-server-version, --warnings-as-errors,
    --no-headers, --show-labels, --ignore-not-found, --overwrite, --server-side, --wait, --rm, --command, --attach`,
  text: `-n --namespace, --context, --cluster, --user, --username, --password, --token, --as, --as-group, --as-uid,
    --request-timeout, --tls-server-name, --log-flush-frequency, --profile, -v --v, --vmodule, -o --output, --template,
    -l --selector --labels, -L --label-columns, -c --container, -p --patch, --image, --image-pull-policy, --from-literal,
    --from-file, --field-selector, --field-manager, --sort-by, --timeout, --pod-running-timeout, --grace-period, --raw,
    --chunk-size, --subresource, --type, --env, --port, --restart, --overrides, --annotations, --target, --copy-to`,
  host: "-s --server",
  use: "--kubeconfig, --certificate-authority, --client-certificate, --client-key",
  read: "-k --kustomize, --from-env-file, --patch-file, --cert, --key",
  write: "--cache-dir, --profile-output, --output-directory",
  source: "-f --filename",
};

const DRY_RUN = { dryRun: "--dry-run" } as const;

const KUSTOMIZE_BUILD: Omit<Row, "names"> = {
  class: "inspect",
  options: { write: "-o --output", program: "--helm-command" },
  operands: ["source..."],
  alsoWith: { "--enable-alpha-plugins --enable-exec --enable-helm": "execute", "-o": "edit" },
};

/** Whatever follows `--` is the command, even when the pod is named by a file or an unknown option comes first. */
const commandInPod = (line: CommandLine): Use[] => runs(line.operands.slice(line.scan.dashesAt ?? 1), { remote: true });

const KUBECTL_COMMANDS: readonly Row[] = [
  ...verbs("help, options, completion", "inspect"),
  ...verbs("get, describe, explain, top, events, diff, wait, version, api-resources, api-versions", "query"),
  ...verbs("cluster-info", "query", { alsoWith: { "--output-directory": "edit" } }),
  ...verbs("logs", "query", { options: { flag: "-f --follow, -p --previous" } }),
  { names: ["kustomize"], ...KUSTOMIZE_BUILD },
  ...verbs("exec, debug, rsh", IN_POD, { uses: commandInPod }),
  ...verbs("run", IN_POD, { uses: commandInPod, ...DRY_RUN }),
  ...verbs("attach, port-forward, proxy", "execute"),
  ...verbs("cp, rsync", "change", { uses: (line) => transfers(line, {}) }),
  ...groups("apply", verbs("view-last-applied", "query", { uses: lastApplied }), {
    ...DRY_RUN,
    classWith: { "--prune": destroys("deletes the resources that the files leave out") },
  }),
  ...groups("create", verbs("token", CREDENTIAL), DRY_RUN),
  ...verbs("replace", "change", { ...DRY_RUN, classWith: { "--force": destroys("deletes and recreates resources") } }),
  ...verbs("patch, scale, autoscale, expose, label, annotate, taint, cordon, uncordon, set", "change", DRY_RUN),
  ...verbs("drain", destroys("evicts every pod from a node"), DRY_RUN),
  // A raw request is sent even when a dry run is asked for.
  ...verbs("delete", DELETES, {
    ...DRY_RUN,
    uses: (line) => (line.has("--raw") ? addsClass(DELETES.class, DELETES.says) : []),
  }),
  ...groups("rollout", [...verbs("status, history", "query"), ...verbs("undo, restart, pause, resume", "change")]),
  ...groups("auth", verbs("can-i, whoami", "query")),
  ...groups("plugin", verbs("list", "inspect")),
  ...groups("alpha", verbs("events", "query")),
  ...groups("krew", verbs("list, search, info, version", "inspect"), { class: "install" }),
  ...groups(
    "config",
    [
      ...verbs("current-context, get-contexts, get-clusters, get-users", "inspect"),
      ...verbs("view", "inspect", { options: { flag: "--raw" }, classWith: { "--raw --flatten": CREDENTIAL } }),
      ...verbs("delete-context, delete-cluster, delete-user", destroys("deletes an entry of the kubeconfig")),
    ],
    { class: "system" },
  ),
  // OpenShift's own commands, and the usual plugin for secrets.
  ...verbs("status, projects", "query"),
  ...verbs("whoami", "query", { classWith: { "-t --show-token": CREDENTIAL } }),
  ...verbs("login, logout, project", "system"),
  ...verbs("extract, view-secret", reveals("prints or stores the values of secrets")),
];

/** The last applied configuration of a secret holds its values. */
function lastApplied(line: CommandLine): Use[] {
  const isSecret = line.operands.some((word) => hasUnknownText(word) || SECRET_KIND.test(word.text));
  return isSecret ? addsClass("reveal", "prints the values of secrets") : [];
}

/** A chart is a folder, an archive, a URL or a name in a repository. */
const CHARTS: Omit<Row, "names"> = { operands: ["target..."], uses: (line) => remoteSources(line.operands) };

const HELM_COMMANDS: readonly Row[] = [
  ...verbs("help, version, env, completion", "inspect"),
  ...verbs("list ls, status, history hist, search", "query"),
  ...each("show inspect, verify", { class: "query", ...CHARTS }),
  ...each("template, lint", { class: "inspect", ...CHARTS, alsoWith: { "--dependency-update": "install" } }),
  ...groups("get", [
    ...verbs("notes, metadata, hooks", "query"),
    ...verbs("values, manifest, all", reveals("prints a release's settings, with the secrets among them")),
  ]),
  ...each("install, upgrade", { class: DEPLOYS, ...CHARTS, ...DRY_RUN }),
  ...verbs("rollback", DEPLOYS, DRY_RUN),
  ...verbs("uninstall delete del un", destroys("deletes a release and its resources"), DRY_RUN),
  { names: ["push"], class: publishes("pushes a chart to a registry"), operands: ["read", "writeHost"] },
  ...each("pull fetch", { class: "install", ...CHARTS, writesWorkingFolder: true }),
  { names: ["package"], class: "build", operands: ["read..."], writesWorkingFolder: true },
  { names: ["create"], class: "edit", operands: ["write"] },
  ...groups("dependency dep dependencies", verbs("list ls", "inspect"), { class: "install" }),
  ...groups("plugin", verbs("list ls", "inspect"), { class: "install" }),
  ...groups("repo", verbs("list ls", "inspect"), { class: "system", uses: (line) => remoteSources(line.operands) }),
  ...verbs("registry", "system"),
  ...groups("diff", each("upgrade, release, revision, rollback", { class: "query", ...CHARTS }), {
    alsoWith: { "--show-secrets --show-secrets-decoded": reveals("prints the values of secrets") },
  }),
  ...groups("secrets", each("decrypt, view, dec", { class: reveals("prints decrypted values") })),
];

/** Small distributions of Kubernetes carry their own kubectl. */
const BUNDLED_KUBECTL: Row = {
  names: ["kubectl"],
  role: "wrapper",
  ...ALL_TEXT,
  uses: ({ argv, scan }) => {
    const [program = UNKNOWN, ...words] = argv.slice(argv.indexOf(scan.subcommands[0] ?? UNKNOWN));
    return runs([program, ...(words[0]?.text === "--" ? words.slice(1) : words)]);
  },
};

const COBRA = { syntax: "exact", help: "--help -h", class: "change" } as const;
const CLUSTER_ACCESS: Options = { text: "-n --namespace, --context, -o --output", use: "--kubeconfig" };

export const KUBERNETES_ROWS: readonly ProgramRow[] = [
  {
    names: ["kubectl", "oc", "kubecolor"],
    ...COBRA,
    options: KUBECTL_OPTIONS,
    harmless: "-n",
    ...ALL_TEXT,
    classAlone: "inspect",
    commands: KUBECTL_COMMANDS,
    otherOperands: withEachKindName,
    uses: (line) => [
      ...line.values("--from-file").flatMap(keyedPaths),
      ...remoteSources(line.values("-k")),
      ...line.values("-o").flatMap((format) => reads(afterPrefix(format, /^[a-z-]+-file=/))),
      ...shownSecrets(line),
      ...skipsTlsWith(line, "--insecure-skip-tls-verify"),
    ],
    examples: {
      "kubectl -n web exec -it pod -- ls -l /srv": ["remote run ls -l /srv"],
      "kubectl exec --new value pod -- ls": ["remote run ls"],
      "kubectl create secret generic s --from-file=k=a": ["read a/**"],
      "kubectl apply -f a": ["read a"],
      "kubectl logs -f pod": [],
      "kubectl get pods -o go-template-file=a": ["read a"],
      "kubectl --kubeconfig a -s https://cluster get pods": ["use a", "contact https://cluster"],
    },
    classExamples: {
      "kubectl -n delete get pods -o wide": "query",
      "kubectl delete pod get": "destroy",
      "kubectl delete pod a --dry-run=client": "inspect",
      "kubectl delete pod a --dry-run=none": "destroy",
      "kubectl exec pod -- rm --help": "execute",
      "kubectl apply -f a": "change",
      "kubectl frobnicate get": "change",
      "kubectl get secrets": "query",
      "kubectl get pod secret -o yaml": "query",
      "kubectl get secrets -o jsonpath={.items[*].metadata.name}": "query",
      "kubectl get secret db -o jsonpath={.data.password}": "reveal query",
      "kubectl get --new value secrets -o yaml": "reveal query",
      "kubectl get cm,secrets -oyaml": "reveal query",
      "kubectl get pod/a secret/b -o json": "reveal query",
      "kubectl get --raw /api/v1/secrets": "reveal query",
      'kubectl get "$X" -o yaml': "reveal? query",
      "kubectl label secret db a=b --dry-run=client -o yaml": "reveal inspect",
      "kubectl config view": "inspect",
      "kubectl config view --raw": "reveal",
      "kubectl create token builder": "reveal",
    },
  },
  {
    names: ["helm"],
    ...COBRA,
    options: {
      flag: "-h --help, --dry-run, --debug, -A --all-namespaces, -i --install, --wait, --atomic, --create-namespace",
      text: `-n --namespace, --set, --set-string, --set-json, --set-literal, --set-file, --version, --kube-context, --timeout,
        --kube-token, --kube-as-user, --kube-as-group, --kube-tls-server-name, --burst-limit, --qps, -o --output,
        --description, -s --show-only, --username, --password, --revision`,
      source: "-f --values",
      host: "--kube-apiserver, --repo",
      use: "--kubeconfig, --kube-ca-file, --ca-file, --cert-file, --key-file, --keyring, --registry-config, --repository-config",
      write: "--output-dir, --destination, --untardir, --repository-cache",
      program: "--post-renderer",
    },
    harmless: "-n",
    operands: ["target..."],
    classAlone: "inspect",
    commands: HELM_COMMANDS,
    uses: (line) => [
      ...line.values("--set-file").flatMap((list) => listValues(list, /./).flatMap((path) => reads(path))),
      ...skipsTlsWith(line, "--insecure-skip-tls-verify --kube-insecure-skip-tls-verify"),
    ],
    examples: { "helm install web ./src -f a --set-file k=b,l=c": ["read a", "read ./src", "read b", "read c"] },
    classExamples: {
      "helm -n web list": "query",
      "helm upgrade --install web ./chart": "publish",
      "helm upgrade web ./chart --dry-run": "inspect",
      "helm delete list": "destroy",
      "helm repo add a https://example.com": "system",
    },
  },
  {
    names: ["helmfile"],
    ...COBRA,
    options: { text: "-e --environment, -l --selector, -n --namespace, --kube-context", read: "-f --file" },
    commands: [
      ...verbs("version", "inspect"),
      ...verbs("list, status, diff, lint, template, build", ["query", "build"]),
      ...verbs("apply, sync", DEPLOYS),
      ...verbs("destroy, delete", destroys("deletes releases and their resources")),
    ],
    examples: {},
    classExamples: { "helmfile -e prod apply": "publish", "helmfile destroy": "destroy" },
  },
  {
    names: ["kustomize"],
    ...COBRA,
    commands: [
      { names: ["build"], ...KUSTOMIZE_BUILD },
      ...verbs("version, help", "inspect"),
      ...each("edit, create init", { class: "edit", writesWorkingFolder: true }),
    ],
    examples: { "kustomize build src -o a": ["write a", "read src"] },
    classExamples: { "kustomize build src": "inspect", "kustomize build --enable-exec src": "execute inspect" },
  },
  {
    names: ["kind", "k3d"],
    ...COBRA,
    options: { text: "-n --name", read: "--config", edit: "--kubeconfig" },
    commands: [
      ...verbs("version, help", "inspect"),
      ...groups("get", [...verbs("clusters, nodes", "query"), ...verbs("kubeconfig", CREDENTIAL)]),
      ...verbs("delete", DELETES_CLUSTER),
      ...groups("cluster, node, registry", [
        ...verbs("list ls get", "query"),
        ...verbs("delete del rm", DELETES_CLUSTER),
      ]),
      ...groups("kubeconfig", verbs("get print show", CREDENTIAL)),
    ],
    examples: {},
    classExamples: { "kind get clusters": "query", "kind delete cluster": "destroy", "k3d cluster rm a": "destroy" },
  },
  {
    names: ["minikube"],
    ...COBRA,
    options: { text: "-p --profile, -n --node" },
    class: "system",
    commands: [
      ...verbs("version, help, status, ip, docker-env", "inspect"),
      ...verbs("logs", "inspect", { options: { write: "--file" } }),
      ...groups("addons, profile, image, node, service, config", verbs("list ls, view, get", "inspect")),
      ...verbs("delete", DELETES_CLUSTER),
      { names: ["ssh"], class: IN_POD, operands: ["remoteCommand"] },
      BUNDLED_KUBECTL,
    ],
    examples: { "minikube kubectl -- get pods": ["run kubectl get pods"] },
    classExamples: { "minikube status": "inspect", "minikube start": "system", "minikube delete --all": "destroy" },
  },
  {
    names: ["microk8s", "k3s", "k0s"],
    ...COBRA,
    class: "system",
    commands: [
      BUNDLED_KUBECTL,
      ...verbs("status, version", "inspect"),
      ...verbs("config, token", CREDENTIAL),
      ...verbs("reset", DELETES_CLUSTER),
    ],
    examples: { "k3s kubectl -n web delete pod a": ["run kubectl -n web delete pod a"] },
  },
  {
    names: ["k9s"],
    ...COBRA,
    class: executes("opens a console on the cluster"),
    commands: verbs("version, info, help", "inspect"),
    examples: {},
    classExamples: { k9s: "execute" },
  },
  {
    names: ["kubectx", "kubens"],
    ...COBRA,
    ...ALL_TEXT,
    class: "system",
    classAlone: "inspect",
    classWith: { "-d": destroys("deletes an entry of the kubeconfig"), "-u --unset": "system" },
    examples: {},
    classExamples: { kubectx: "inspect", "kubectx prod": "system" },
  },
  {
    names: ["stern"],
    ...COBRA,
    options: { ...CLUSTER_ACCESS, host: "--server", read: "--template-file -T, --config" },
    ...ALL_TEXT,
    class: "query",
    examples: {},
    classExamples: { "stern -n web api": "query" },
  },
  {
    names: ["argocd"],
    ...COBRA,
    options: {
      flag: "--grpc-web, --insecure, --core, --plaintext",
      text: "--auth-token, -o --output",
      host: "--server",
    },
    ...byConvention({
      isGroup: isOneOf("app appset proj repo repocreds cluster account cert gpg admin role windows actions"),
      exceptions: {
        "version, help": "inspect",
        "login, logout, relogin, context": "system",
        "* (generate-token|create-token), admin (initial-password|export)": CREDENTIAL,
        "app sync": (line) => (line.has("--prune") ? [DEPLOYS, DELETES] : DEPLOYS),
        "app rollback": DEPLOYS,
      },
      verbs: {
        "list, get, diff, history, logs, manifests, resources, wait, can-i, get-user-info": "query",
        "delete(|-*), rm": DELETES,
      },
    }),
    examples: {},
    classExamples: { "argocd app list": "query", "argocd app sync a": "publish", "argocd app delete get": "destroy" },
  },
  {
    names: ["flux"],
    ...COBRA,
    options: { ...CLUSTER_ACCESS, host: "--server" },
    commands: [
      ...verbs("get, logs, events, tree, trace, check, stats, version, list", "query"),
      ...each("diff, build", { class: "query" }),
      ...verbs("export", "query", { classWith: { "--with-credentials": CREDENTIAL } }),
      ...each("bootstrap, install, push", { class: DEPLOYS }),
      ...verbs("delete, uninstall", DELETES),
    ],
    examples: {},
    classExamples: { "flux get all": "query", "flux reconcile source git a": "change", "flux uninstall": "destroy" },
  },
  {
    names: ["eksctl"],
    ...COBRA,
    options: { text: "-r --region, -p --profile, -n --name, -c --cluster, -o --output", read: "-f --config-file" },
    commands: [
      ...verbs("version, info, help", "inspect"),
      ...verbs("get", "query"),
      ...verbs("delete, drain, deregister", destroys("deletes a cluster or a part of one")),
    ],
    examples: {},
    classExamples: { "eksctl get clusters": "query", "eksctl delete cluster -n get": "destroy" },
  },
  {
    names: ["skaffold", "tilt"],
    ...COBRA,
    options: { text: "-p --profile, -n --namespace", read: "-f --filename --file" },
    commands: [
      ...verbs("version, help, diagnose, doctor", "inspect"),
      ...verbs("get, describe, logs", "query"),
      ...each("run, dev, debug, deploy, apply, up, ci", { class: DEPLOYS }),
      ...verbs("delete, down", DELETES),
    ],
    examples: {},
    classExamples: { "skaffold run": "publish", "tilt down": "destroy" },
  },
];
