import type { Use } from "../../model/use";
import { derived, type Value } from "../../model/value";
import type { CommandLine } from "../command-line";
import { transfers } from "../grammars/transfer";
import { ALL_TEXT, each, type Options, type ProgramRow, type Row } from "../row";
import { after, edits, guesses, isUrl, reads, runs, writes } from "../uses";

const RUN_OPTIONS: Options = {
  flag: "-d --detach, -i --interactive, -t --tty, -T, -P, --rm, --init, --privileged, --read-only",
  text: `-e --env, -p --publish, -v --volume, -w --workdir, -u --user, -l --label, -m --memory, -h --hostname, -a --attach,
    --name, --network --net, --mount, --entrypoint, --platform, --restart, --add-host, --cap-add, --cap-drop, --cpus,
    --device, --dns, --expose, --gpus, --ipc, --pid, --pull, --security-opt, --shm-size, --tmpfs, --ulimit, --userns,
    --volumes-from, --health-cmd, --log-driver, --log-opt, --group-add, --link, --index`,
  read: "--env-file, --label-file",
  write: "--cidfile",
};

/** A container can do as it likes with a folder that is mounted into it. */
function mounts(line: CommandLine): Use[] {
  const volumes = line.values("-v").flatMap((volume) => {
    const [source = "", target, mode = ""] = volume.text.split(":");
    const isNamedVolume = /^[\w-][\w.-]*$/.test(source) || (target === undefined && volume.known);
    return isNamedVolume ? [] : (/\bro\b/.test(mode) ? reads : edits)(derived(volume, source));
  });
  const bound = line.values("--mount").flatMap((mount) => {
    const source = mount.text.includes("type=bind") ? /(?:^|,)(?:source|src)=([^,]*)/.exec(mount.text)?.[1] : undefined;
    return source ? (/,(ro|readonly)(,|$)/.test(mount.text) ? reads : edits)(derived(mount, source)) : [];
  });
  return [...volumes, ...bound];
}

const IN_CONTAINER: Omit<Row, "names"> = {
  options: RUN_OPTIONS,
  stopsAt: 1,
  ...ALL_TEXT,
  uses: (line) => [
    ...mounts(line),
    ...runs([...line.values("--entrypoint"), ...line.operands.slice(1)], { remote: true }),
  ],
};

const COPY: Row = {
  names: ["cp"],
  options: { text: "-c --container" },
  ...ALL_TEXT,
  uses: (line) => transfers(line, {}),
};

const BUILD: Row = {
  names: ["build"],
  options: {
    text: "-t --tag, --build-arg, --target, --platform, --label, --secret, --progress, --network",
    read: "-f --file",
  },
  operands: ["source..."],
  uses: (line) =>
    line.values("--secret").flatMap((secret) => {
      const path = /(?:^|,)(?:src|source)=([^,]*)/.exec(secret.text)?.[1];
      return path ? reads(derived(secret, path)) : [];
    }),
};

const COMPOSE: Omit<Row, "names"> = {
  options: { text: "-p --project-name, --profile, --progress", read: "-f --file, --env-file, --project-directory" },
  stopsAt: 1,
  ...ALL_TEXT,
  commands: [
    ...each("exec, run", IN_CONTAINER),
    COPY,
    ...each("up, down, logs, ps, build, pull, restart, stop, rm, config", {
      ...ALL_TEXT,
      options: { flag: "-v --volumes, -f" },
    }),
  ],
};

const CONTAINER_COMMANDS: readonly Row[] = [
  ...each("run, exec, create", IN_CONTAINER),
  COPY,
  BUILD,
  ...each("save, export", { ...ALL_TEXT, options: { write: "-o --output" } }),
  { names: ["load"], options: { read: "-i --input" } },
  { names: ["import"], operands: ["source", "text..."] },
  ...each("rm remove, rmi, prune", { ...ALL_TEXT, options: { flag: "-f --force, -a --all, -v --volumes" } }),
];

/** `key=path`, or only a path. */
const keyedPath = (word: Value): Use[] => reads(after(word, /^[^=/]*=/) ?? word);

/** Cloud tools read a file for `file://path`, `@path` and any word that is one. */
const cloudFiles = (line: CommandLine): Use[] =>
  line.argv.slice(1).flatMap((word) => reads(after(word, /^(--[\w-]+=)?fileb?:\/\//)));

const bucketCopies = (line: CommandLine): Use[] => {
  const destination = line.operands.at(-1);
  const walk = line.has("--recursive -r -R") || /sync$/.test(line.scan.subcommands.at(-1)?.text ?? "") ? {} : undefined;
  return line.operands.flatMap((word) => (isUrl(word) ? [] : word === destination ? writes(word) : reads(word, walk)));
};

const BUCKET_COMMANDS = each("cp, mv, sync, rsync", {
  options: {
    flag: "-r -R --recursive, --delete",
    text: "--exclude, --include, --acl, --content-type, --cache-control",
  },
  operands: ["text..."],
  uses: bucketCopies,
});

export const CONTAINER_ROWS: readonly ProgramRow[] = [
  {
    names: ["docker", "podman", "nerdctl"],
    syntax: "exact",
    options: { text: "-H --host, -c --context, -l --log-level", read: "--config" },
    stopsAt: 1,
    ...ALL_TEXT,
    commands: [
      ...CONTAINER_COMMANDS,
      ...each("container, image, buildx, volume, system, network", { ...ALL_TEXT, commands: CONTAINER_COMMANDS }),
      { names: ["compose"], ...COMPOSE },
    ],
    examples: {
      "docker exec -it -u dev web ls -l /srv": ["remote run ls -l /srv"],
      "docker run --rm -v ./src:/app:ro -v data:/data --env-file a node ls": ["read a", "read ./src", "remote run ls"],
      "docker compose -f a exec -T web ls": ["read a", "remote run ls"],
      "docker cp a web:/srv": ["read a/**"],
      "docker build -t app -f a .": ["read a", "read ."],
    },
  },
  {
    names: ["docker-compose", "podman-compose"],
    syntax: "exact",
    ...COMPOSE,
    examples: { "docker-compose run web ls": ["remote run ls"] },
  },
  {
    names: ["kubectl", "oc"],
    syntax: "exact",
    options: {
      text: `-n --namespace, --context, --cluster, --user, -s --server, -o --output, -l --selector, -c --container,
        -p --patch, --image, --from-literal, --from-file, --field-selector, --sort-by, --timeout, --as, --token`,
      read: "--kubeconfig, -k --kustomize, --from-env-file, --patch-file, --cert, --key",
      source: "-f --filename",
    },
    harmless: "-n",
    ...ALL_TEXT,
    commands: [
      ...each("exec, run, debug, rsh", { operands: ["text", "remoteCommand"] }),
      { names: ["logs"], ...ALL_TEXT, options: { flag: "-f --follow, -p --previous" } },
      COPY,
      ...each("get, describe, apply, create, delete, edit, patch, scale, rollout, config", ALL_TEXT),
    ],
    uses: (line) => line.values("--from-file").flatMap(keyedPath),
    examples: {
      "kubectl -n web exec -it pod -- ls -l /srv": ["remote run ls -l /srv"],
      "kubectl create secret generic s --from-file=k=a": ["read a"],
      "kubectl apply -f a": ["read a"],
      "kubectl logs -f pod": [],
    },
  },
  {
    names: ["helm"],
    syntax: "exact",
    options: {
      text: "-n --namespace, --set, --set-string, --set-file, --version, --kube-context",
      source: "-f --values, --kubeconfig",
      program: "--post-renderer",
    },
    harmless: "-n",
    operands: ["target..."],
    uses: (line) => line.values("--set-file").flatMap(keyedPath),
    examples: { "helm install web ./src -f a": ["read a", "read ./src"] },
  },
  {
    names: ["terraform", "tofu", "terragrunt"],
    syntax: "words",
    options: { text: "-var, -target", read: "-var-file", write: "-out", edit: "-state", folder: "-chdir" },
    harmless: "-chdir",
    writesWorkingFolder: true,
    examples: { "terraform -chdir=src plan -var-file a": ["cd src", "read a", "guess plan"] },
  },
  {
    names: ["aws"],
    options: {
      text: "--profile, --region, --output, --query, --endpoint-url, --name, --names, --path, --key, --prefix, --log-group-name",
    },
    commands: [{ names: ["s3"], ...ALL_TEXT, commands: BUCKET_COMMANDS }],
    operands: ["text..."],
    uses: (line) => [
      ...cloudFiles(line),
      ...line.operands.slice(2).flatMap((word) => (line.scan.subcommands.length > 0 ? [] : guesses(word))),
    ],
    examples: {
      "aws s3 cp a s3://bucket/b": ["read a"],
      "aws s3 sync src s3://bucket": ["read src/**"],
      "aws ssm get-parameter --name /prod/key": [],
      "aws iam create-policy --policy-document file://a": ["read a"],
    },
  },
  {
    names: ["gsutil"],
    ...ALL_TEXT,
    commands: BUCKET_COMMANDS,
    examples: { "gsutil cp -r src gs://bucket": ["read src/**"] },
  },
  {
    names: ["rclone"],
    syntax: "exact",
    commands: each("copy, copyto, sync, move, moveto", { ...ALL_TEXT, uses: (line) => transfers(line, {}) }),
    examples: { "rclone copy src bucket:x": ["read src/**"] },
  },
];
