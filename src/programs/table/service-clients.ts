// The tools of smaller clouds, schedulers, registries and trackers, which all name their commands as groups and a verb.
import {
  byConvention,
  type ClassesByPattern,
  DOWNLOADS,
  destroys,
  executes,
  isOneOf,
  publishes,
  reveals,
} from "../grammars/verbs";
import type { Options, ProgramRow } from "../row";

const CREDENTIAL = reveals("prints a credential");
const DELETES = destroys("deletes what the service holds");
const RELEASES = publishes("releases or deploys");
const SESSION = executes("runs commands on another machine");
const TUNNEL = publishes("opens this machine to other networks");

const VERBS: ClassesByPattern = {
  "help, version, completion": "inspect",
  "list, ls, list-*, get, show, view, info, inspect, describe, status, logs, search, whoami, history": "query",
  "login, logout": "system",
  "deploy, publish": RELEASES,
  "delete, delete-*, bulk-delete, del, destroy, remove, rm, purge, prune, terminate": DELETES,
  "ssh, exec, shell": SESSION,
};

interface Service {
  /** Spaces separate them. */
  readonly groups: string;
  readonly exceptions?: ClassesByPattern;
  readonly options?: Options;
  readonly classExamples: ProgramRow["classExamples"];
}

const service = (names: string, { groups, exceptions, options, classExamples }: Service): ProgramRow => ({
  names: names.split(" "),
  syntax: "words",
  help: "--help",
  writesWorkingFolder: true,
  options,
  ...byConvention({ isGroup: isOneOf(groups), exceptions, verbs: VERBS }),
  examples: {},
  classExamples,
});

export const SERVICE_CLIENT_ROWS: readonly ProgramRow[] = [
  service("oci", {
    groups: `compute instance image iam user group policy compartment region network vcn subnet os bucket object ns db database
      autonomous-database bv volume boot-volume ce cluster node-pool lb load-balancer secrets secret-bundle`,
    exceptions: { "secrets secret-bundle *": CREDENTIAL, "os object get": DOWNLOADS },
    options: { text: "--profile, --region, --output, -c --compartment-id", host: "--endpoint" },
    classExamples: { "oci compute instance list": "query", "oci compute instance terminate": "destroy" },
  }),
  service("linode-cli", {
    groups: "linodes volumes domains images regions nodebalancers firewalls lke databases account events",
    exceptions: {
      "lke kubeconfig-view, databases *-creds-view": CREDENTIAL,
      "* *-(list|view)": "query",
      "* *-delete, linodes rebuild": DELETES,
    },
    classExamples: { "linode-cli lke clusters-list": "query", "linode-cli linodes delete 1": "destroy" },
  }),
  service("nomad", {
    groups: "job node alloc deployment eval namespace server volume var acl token policy system service",
    exceptions: {
      "var get, acl (bootstrap|token (create|info|self))": CREDENTIAL,
      "(|job )(plan|validate), job (allocs|deployments), server members": "query",
      "(|job )run": RELEASES,
      "(|job )stop, system gc, volume deregister": DELETES,
    },
    options: { text: "-namespace, -region", host: "-address" },
    classExamples: { "nomad job status web": "query", "nomad job stop web": "destroy" },
  }),
  service("consul", {
    groups: "kv catalog services config intention acl token policy snapshot operator raft",
    exceptions: {
      "acl (bootstrap|token (create|list|read))": CREDENTIAL,
      "members, catalog (datacenters|nodes|services), config read": "query",
      "snapshot restore, services deregister": DELETES,
      "watch, lock": "execute",
    },
    options: { text: "-datacenter", host: "-http-addr" },
    classExamples: { "consul members": "query", "consul kv delete -recurse a": "destroy" },
  }),
  service("temporal", {
    groups: "workflow schedule task-queue operator namespace cluster batch",
    exceptions: { "workflow count, operator cluster health": "query" },
    options: { text: "-n --namespace, -w --workflow-id", host: "--address" },
    classExamples: { "temporal workflow list": "query", "temporal workflow terminate -w a": "destroy" },
  }),
  service("velero", {
    groups: "backup restore schedule backup-location snapshot-location plugin repo",
    exceptions: { uninstall: DELETES },
    options: { text: "-n --namespace, --kubecontext", use: "--kubeconfig" },
    classExamples: { "velero backup get": "query", "velero backup delete a": "destroy" },
  }),
  service("istioctl", {
    groups: "proxy-config pc",
    exceptions: {
      "(proxy-config|pc) (secret|secrets|s|all)": CREDENTIAL,
      "analyze, validate, proxy-status, ps, (proxy-config|pc) (cluster|listener|route|endpoint)*": "query",
      "install, upgrade": RELEASES,
      uninstall: DELETES,
    },
    options: { text: "-n --namespace, --context", use: "-c --kubeconfig" },
    classExamples: { "istioctl analyze": "query", "istioctl uninstall --purge": "destroy" },
  }),
  service("crane skopeo oras", {
    groups: "auth repo manifest",
    exceptions: {
      "auth (get|token)": CREDENTIAL,
      "digest, config, catalog, repo tags, manifest fetch": "query",
      "push, copy, cp, sync, tag, append, mutate, attach, manifest push": RELEASES,
      "pull, export": DOWNLOADS,
    },
    classExamples: { "crane digest a": "query", "skopeo copy a b": "publish", "skopeo delete a": "destroy" },
  }),
  service("jira acli", {
    groups: "jira issue issues workitem epic sprint board project comment auth",
    exceptions: { "me, serverinfo": "query" },
    options: { text: "-p --project" },
    classExamples: { "jira issue view A-1": "query", "jira issue move A-1 list": "change" },
  }),
  service("tea", {
    groups: "issues issue pulls pull pr repos repo releases release labels milestones branches",
    exceptions: { "(releases|release) create": RELEASES, "clone, (pulls|pull|pr) checkout": DOWNLOADS },
    options: { text: "-r --repo, -l --login" },
    classExamples: { "tea pr list": "query", "tea release create": "publish" },
  }),
  service("sentry-cli", {
    groups: "releases deploys projects organizations issues events monitors repos sourcemaps debug-files",
    exceptions: { "releases (new|finalize), deploys new": RELEASES, "monitors run, bash-hook": "execute" },
    options: { text: "-o --org, -p --project", host: "--url" },
    classExamples: { "sentry-cli releases list": "query", "sentry-cli releases delete 1": "destroy" },
  }),
  service("circleci", {
    groups: "config context orb pipeline project local",
    exceptions: {
      "config (validate|process|pack), orb (validate|source)": "query",
      "context remove-secret": DELETES,
      "local execute": "execute",
    },
    classExamples: { "circleci config validate": "query", "circleci orb publish": "publish" },
  }),
  service("promtool", {
    groups: "check test tsdb",
    exceptions: { "check (config|rules|metrics|web-config), test rules, tsdb (analyze|list)": "build" },
    classExamples: { "promtool check rules a": "build", "promtool push metrics": "change" },
  }),
  service("modal", {
    groups: "app volume secret container environment profile token",
    exceptions: { "run, serve": SESSION, "volume get": DOWNLOADS, "app stop": DELETES, "token *": "system" },
    options: { text: "-e --env" },
    classExamples: { "modal app list": "query", "modal deploy a.py": "publish" },
  }),
  service("hf huggingface-cli", {
    groups: "auth repo repo-files cache",
    exceptions: { "upload*": RELEASES, download: DOWNLOADS, "env, scan-cache, cache scan": "inspect" },
    classExamples: { "hf auth whoami": "query", "hf upload a": "publish" },
  }),
  service("amplify", {
    groups: "env",
    exceptions: { push: RELEASES, "env get": CREDENTIAL, pull: DOWNLOADS },
    classExamples: { "amplify status": "query", "amplify delete": "destroy" },
  }),
  service("tailscale", {
    groups: "",
    exceptions: { "ip, netcheck, whois": "query", "up, down, set, switch": "system", "serve, funnel": TUNNEL },
    classExamples: { "tailscale status": "query", "tailscale funnel 3000": "publish" },
  }),
  service("cloudflared", {
    groups: "tunnel access",
    exceptions: { "tunnel, tunnel run": TUNNEL, "(tunnel|access) token": CREDENTIAL },
    options: { text: "--url" },
    classExamples: { "cloudflared tunnel list": "query", "cloudflared tunnel --url localhost:3000": "publish" },
  }),
  service("colima limactl", {
    groups: "",
    exceptions: { "start, stop, restart": "system", "factory-reset": DELETES },
    classExamples: { "colima status": "query", "colima delete": "destroy" },
  }),
];
