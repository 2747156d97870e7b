import { derived, type Value } from "../../model/value";
import type { CommandLine } from "../command-line";
import { checkRespellingSize } from "../respellings";

/** The singular, the plural and the short name of the kinds that rules usually name. */
const KINDS =
  `configmap configmaps cm, cronjob cronjobs cj, customresourcedefinition customresourcedefinitions crd crds,
  daemonset daemonsets ds, deployment deployments deploy, ingress ingresses ing, job jobs, namespace namespaces ns,
  node nodes no, persistentvolume persistentvolumes pv, persistentvolumeclaim persistentvolumeclaims pvc, pod pods po,
  replicaset replicasets rs, secret secrets, service services svc, serviceaccount serviceaccounts sa,
  statefulset statefulsets sts`
    .split(/,\s*/)
    .map((names) => names.split(" "));

/** A kind may be written in any case, and with its API group: `Deployment.apps`. */
function namesOfKind(written: string): string[] {
  const kind = written.toLowerCase().replace(/\..*/s, "");
  return KINDS.find((names) => names.includes(kind)) ?? [written];
}

/** `delete ns/a` as `delete namespace a`, and `get pods,secrets` as one command for each kind. */
export function withEachKindName({ operands, scan }: CommandLine): Value[][] {
  const [first, ...names] = operands;
  if (!first || !/^(?:get|describe|delete|edit|patch|scale|create|rollout)$/.test(scan.subcommands[0]?.text ?? ""))
    return [];
  const kinds = first.text.split(",");
  checkRespellingSize(kinds.length - 1, operands.length);
  const resources = first.text.includes("/")
    ? operands.map((word) => word.text.split("/", 2).map((part) => derived(word, part)))
    : kinds.map((kind) => [derived(first, kind), ...names]);
  return resources.flatMap(([kind = first, ...rest]) =>
    namesOfKind(kind.text).map((name) => [...scan.subcommands, derived(kind, name), ...rest]),
  );
}
