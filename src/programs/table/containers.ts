import { posix } from "node:path";
import type { Use } from "../../model/use";
import { derived, type Value, value } from "../../model/value";
import type { CommandLine } from "../command-line";
import { transfers } from "../grammars/transfer";
import { DOWNLOADS, destroys, executes, groups, listValues, publishes, reveals, verbs } from "../grammars/verbs";
import { ALL_TEXT, type Classes, each, type Options, type ProgramRow, type Row } from "../row";
import { addsClass, contacts, edits, isUrl, reads, runs, unresolved, usesFile, writes } from "../uses";

const PUSHES = publishes("pushes an image to a registry");
const DELETES_VOLUMES = destroys("deletes volumes and the data in them");
const DELETES_CONTAINERS = destroys("deletes containers and the files in them");
const PULLS: Classes = { class: "install", says: "fetches images to run" };

const RUN_OPTIONS: Options = {
  flag: `-d --detach, -i --interactive, -t --tty, -T --no-tty --no-TTY, -P --publish-all --service-ports, -q --quiet, --rm,
    --init, --privileged, --read-only, --disable-content-trust, --no-healthcheck, --oom-kill-disable, --sig-proxy, --help,
    --use-api-socket, --build, --no-deps, --quiet-build, --quiet-pull, --remove-orphans, --use-aliases, --replace`,
  text: `-e --env, -p --publish, -v --volume, -w --workdir, -u --user, -l --label, -m --memory, -h --hostname, -a --attach,
    -c --cpu-shares, --name, --network --net, --network-alias --net-alias, --mount, --entrypoint, --platform, --restart,
    --add-host, --annotation, --blkio-weight, --blkio-weight-device, --cap-add, --cap-drop, --cgroup-parent, --cgroupns,
    --cpu-count, --cpu-percent, --cpu-period, --cpu-quota, --cpu-rt-period, --cpu-rt-runtime, --cpus, --cpuset-cpus,
    --cpuset-mems, --detach-keys, --device, --device-cgroup-rule, --device-read-bps, --device-read-iops,
    --device-write-bps, --device-write-iops, --dns, --dns-option --dns-opt, --dns-search, --domainname, --expose, --gpus,
    --group-add, --health-cmd, --health-interval, --health-retries, --health-start-interval, --health-start-period,
    --health-timeout, --index, --io-maxbandwidth, --io-maxiops, --ip, --ip6, --ipc, --isolation, --kernel-memory, --link,
    --link-local-ip, --log-driver, --log-opt, --mac-address, --memory-reservation, --memory-swap, --memory-swappiness,
    --oom-score-adj, --pid, --pids-limit, --pod, --pull, --runtime, --security-opt, --shm-size, --stop-signal,
    --stop-timeout, --storage-opt, --sysctl, --tmpfs, --ulimit, --userns, --uts, --volume-driver, --volumes-from`,
  use: "--env-file --env-from-file",
  read: "--label-file",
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
    const sources = mount.text.includes("type=bind") ? listValues(mount, /^(source|src)$/) : [];
    return sources.flatMap((source) => (/,(ro|readonly)(=(true|1))?(,|$)/.test(mount.text) ? reads : edits)(source));
  });
  return [...volumes, ...bound];
}

const MOST_WORDS_REREAD = 200;

/** The word that was taken for the image may be the value of an unknown option, so the line is also read without both. */
function usesPastUnknownOption(line: CommandLine): readonly Use[] {
  const [image] = line.operands;
  if (!image || !line.scan.possibleValues.includes(image)) return [];
  if (line.argv.length > MOST_WORDS_REREAD) return unresolved("has too many words after an unknown option");
  const at = line.argv.indexOf(image);
  return line.read([...line.argv.slice(0, at - 1), ...line.argv.slice(at + 1)]).uses;
}

const IN_CONTAINER: Omit<Row, "names"> = {
  options: RUN_OPTIONS,
  stopsAt: 1,
  ...ALL_TEXT,
  class: executes("runs a command in a container"),
  uses: (line) => [
    ...mounts(line),
    ...runs([...line.values("--entrypoint"), ...line.operands.slice(1)], { remote: true }),
    ...usesPastUnknownOption(line),
  ],
};

const COPY = verbs("cp", "change", { options: { text: "--index" }, uses: (line) => transfers(line, {}) });

/** `--output` is a folder, or a list that names a file, a folder or a registry. */
function buildOutputs(output: Value): Use[] {
  if (!output.text.includes("=")) return writes(output);
  const pushes = /(^|,)(type=registry|push=true)(,|$)/.test(output.text);
  return [
    ...listValues(output, /^dest$/).flatMap((path) => writes(path)),
    ...(pushes ? addsClass(PUSHES.class, PUSHES.says) : []),
  ];
}

const BUILD: Row = {
  names: ["build", "b"],
  options: {
    flag: "--push, --load, --pull, --no-cache, -q --quiet, --rm, --check",
    text: `-t --tag, --build-arg, --target, --platform, --label, --secret, --progress, --network, -o --output, --builder,
      --cache-from, --cache-to, --add-host, --build-context, --ssh`,
    read: "-f --file",
    write: "--iidfile, --metadata-file",
  },
  operands: ["source..."],
  class: { class: "install", says: "builds an image, with whatever its Dockerfile fetches" },
  alsoWith: { "--push": PUSHES },
  uses: (line) => [
    ...line.values("--secret").flatMap((secret) => listValues(secret, /^(src|source)$/).flatMap(usesFile)),
    ...line.values("--build-context").flatMap((context) => listValues(context, /./).flatMap(buildContext)),
    ...line.values("--output --cache-to").flatMap((output) => buildOutputs(output)),
  ],
};

const buildContext = (context: Value): Use[] => (isUrl(context) ? [] : reads(context));

/** `docker compose` and `docker-compose` are one program, so a rule that stops either stops both. */
function otherCompose({ argv, scan }: CommandLine): Value[][] {
  const at = argv.indexOf(scan.subcommands[0] as Value);
  return scan.subcommands[0]?.text === "compose"
    ? [[value("docker-compose"), ...argv.slice(at + 1)]]
    : [[value("docker"), value("compose"), ...argv.slice(1)]];
}

/** The resolved file holds the values from `.env`, which Compose reads without being asked. */
function configClasses(line: CommandLine): Classes {
  const showsOnlyNames = line.has("-q --services --volumes --networks --profiles --images --hash");
  const resolvesNothing = line.has("--no-interpolate") && line.has("--no-env-resolution");
  const folders = [
    ".",
    ...line.values("--project-directory").map(({ text }) => text),
    ...line.values("--file").map(({ text }) => posix.dirname(text)),
  ];
  const hasValues = line.has("--env-file") || folders.some((folder) => line.context.exists(`${folder}/.env`));
  return hasValues && !showsOnlyNames && !resolvesNothing ? reveals("prints the values from .env") : "inspect";
}

const REMOVING: Options = { flag: "-v --volumes, -f --force, -a --all" };

const COMPOSE: Omit<Row, "names"> = {
  options: {
    flag: "--dry-run, --compatibility, --all-resources, --verbose",
    text: "-p --project-name, --profile, --progress, --ansi, --parallel",
    read: "-f --file, --project-directory",
    use: "--env-file",
  },
  stopsAt: 1,
  ...ALL_TEXT,
  class: "change",
  classAlone: "inspect",
  equivalents: otherCompose,
  commands: [
    ...each("exec, run", IN_CONTAINER),
    ...COPY,
    ...verbs("version, help", "inspect"),
    ...verbs("ps, ls, logs, top, images, port, events, stats, volumes, wait", "query"),
    ...verbs("config convert", configClasses, {
      options: { flag: "-q --quiet", write: "-o --output" },
      alsoWith: { "-o": "edit", "--environment": reveals("prints the environment") },
    }),
    ...verbs("attach", "execute"),
    ...verbs("pull, build", PULLS, { alsoWith: { "--push": PUSHES } }),
    ...verbs("push, publish", PUSHES),
    ...verbs("export", "change", { options: { write: "-o --output" } }),
    ...verbs("up, create", "change", {
      options: { flag: "-d --detach, -V --renew-anon-volumes" },
      alsoWith: { "-V": destroys("replaces anonymous volumes with empty ones") },
    }),
    ...verbs("down", "change", {
      options: { flag: "-v --volumes --volume", text: "-t --timeout, --rmi" },
      classWith: { "-v": DELETES_VOLUMES, "--rmi": destroys("deletes the images of the services") },
    }),
    ...verbs("rm", DELETES_CONTAINERS, { options: REMOVING }),
    ...verbs("start, stop, restart, kill, pause, unpause, scale, watch", "change"),
  ],
};

const LOOKING = verbs("ls list, inspect, exists", "query");
const removing = (classes: Classes): Row[] => verbs("rm remove, prune", classes, { options: REMOVING });

/** The commands that exist both alone and under `docker container`. */
const CONTAINER_COMMANDS: readonly Row[] = [
  ...each("run, exec, create", IN_CONTAINER),
  ...COPY,
  ...verbs("logs, top, stats, port, diff, wait", "query"),
  ...verbs("attach", "execute"),
  ...verbs("export", DOWNLOADS, { options: { write: "-o --output" } }),
  ...verbs("start, stop, restart, kill, pause, unpause, rename, update, commit", "change"),
  ...verbs("rm remove", DELETES_CONTAINERS, { options: REMOVING }),
];

/** The commands that exist both alone and under `docker image`. */
const IMAGE_COMMANDS: readonly Row[] = [
  BUILD,
  ...verbs("history, tree", "query"),
  ...verbs("pull", PULLS),
  ...verbs("push", PUSHES),
  ...verbs("tag", "change"),
  ...verbs("save", DOWNLOADS, { options: { write: "-o --output" } }),
  { names: ["load"], options: { read: "-i --input" } },
  { names: ["import"], operands: ["source", "text..."] },
];

/** Docker's short commands, and the long forms that do the same. */
const LONG_FORMS: Readonly<Record<string, readonly string[]>> = {
  ...Object.fromEntries(CONTAINER_COMMANDS.map(({ names: [name] }) => [name, [`container ${name}`]])),
  ...Object.fromEntries(IMAGE_COMMANDS.map(({ names: [name] }) => [name, [`image ${name}`]])),
  build: ["image build", "buildx build", "builder build"],
  ps: ["container ls"],
  images: ["image ls"],
  rmi: ["image rm"],
};

function otherForms({ argv, scan }: CommandLine): Value[][] {
  const typed = scan.subcommands.map(({ text }) => text).join(" ");
  const forms = Object.entries(LONG_FORMS)
    .map(([short, long]) => [short, ...long])
    .find((same) => same.includes(typed));
  if (!forms) return [];
  const last = scan.subcommands.at(-1);
  // An alias such as `remove` is recorded under its main name, so its place is found by its aliases.
  const at = argv.findIndex((word) => word === last || scan.optionTable.row.names.slice(1).includes(word.text));
  return forms
    .filter((form) => form !== typed)
    .map((form) => [...argv.slice(0, 1), ...form.split(" ").map(value), ...argv.slice(at + 1)]);
}

/** A daemon on a local socket is the user's own, and any other is a host that the line names. */
const daemons = (line: CommandLine): Use[] =>
  line.values("-H").flatMap((address) => (/^(unix|npipe|fd):/.test(address.text) ? [] : contacts(address)));

const DOCKER_COMMANDS: readonly Row[] = [
  ...CONTAINER_COMMANDS,
  ...IMAGE_COMMANDS,
  ...verbs("help", "inspect"),
  ...verbs("ps, images, inspect, info, version, events, search", "query"),
  ...verbs("rmi", destroys("deletes images"), { options: REMOVING }),
  ...verbs("login, logout", "system"),
  ...verbs("debug, unshare", "execute"),
  { names: ["compose"], ...COMPOSE },
  ...groups("container", [
    ...CONTAINER_COMMANDS,
    ...verbs("ls list ps, inspect, exists", "query"),
    ...verbs("prune", DELETES_CONTAINERS, { options: REMOVING }),
  ]),
  ...groups("image", [
    ...IMAGE_COMMANDS,
    ...LOOKING,
    ...verbs("rm remove rmi, prune", destroys("deletes images"), { options: REMOVING }),
  ]),
  ...groups("volume", [...LOOKING, ...removing(DELETES_VOLUMES)]),
  ...groups("network, node, plugin, pod", [
    ...LOOKING,
    ...verbs("ps, logs, top, stats", "query"),
    ...verbs("install, upgrade", "install"),
    ...verbs("push", PUSHES),
    ...removing(destroys("deletes what the daemon holds")),
  ]),
  ...groups("checkpoint", [...verbs("ls list", "query"), ...removing(destroys("deletes a checkpoint"))]),
  ...groups(
    "scout",
    verbs("cves, quickview, recommendations, compare, sbom, version", "query", { options: { write: "-o --output" } }),
  ),
  ...groups("system", [
    ...groups("connection", verbs("list ls", "inspect")),
    ...verbs("df, info, events", "query"),
    ...verbs("prune, reset", destroys("deletes unused containers, images and perhaps volumes"), { options: REMOVING }),
  ]),
  ...groups(
    "buildx, builder",
    [
      BUILD,
      ...verbs("ls, inspect, du, version", "query", { classWith: { "--bootstrap": "change" } }),
      ...verbs("bake", BUILD.class, {
        options: { read: "-f --file" },
        alsoWith: { "--push": PUSHES },
        dryRun: "--print",
      }),
      ...removing(destroys("deletes a builder or its cache")),
      ...groups("imagetools", [...verbs("inspect", "query"), ...verbs("create", PUSHES, { dryRun: "--dry-run" })]),
      ...groups("history", verbs("ls, inspect, logs", "query")),
    ],
    { options: { text: "--builder" } },
  ),
  ...groups("manifest, trust", [
    ...verbs("inspect", "query"),
    ...verbs("push, sign", PUSHES),
    ...verbs("rm, revoke", destroys("deletes a manifest or a signature")),
  ]),
  ...groups(
    "context, machine",
    [...verbs("ls list, inspect, show, info", "inspect"), ...removing(destroys("deletes a context or a machine"))],
    { class: "system", operands: ["guess..."] },
  ),
  ...groups("service, stack", [
    ...verbs("ls list, inspect, ps, logs, services", "query"),
    { names: ["deploy", "up"], class: publishes("deploys a stack"), options: { read: "-c --compose-file" } },
    ...verbs("rm remove down", destroys("deletes running services")),
  ]),
  ...groups("secret, config", [
    ...verbs("ls list, inspect", "query", { classWith: { "--showsecret": reveals("prints a secret") } }),
    { names: ["create"], operands: ["text", "read"] },
    ...removing(destroys("deletes a secret or a configuration")),
  ]),
  ...groups("swarm", [
    ...verbs("join-token, unlock-key", reveals("prints a key to the swarm")),
    ...verbs("leave", destroys("leaves the swarm, and loses its state")),
  ]),
];

export const CONTAINER_ROWS: readonly ProgramRow[] = [
  {
    names: ["docker", "podman", "nerdctl", "finch"],
    syntax: "exact",
    options: {
      flag: "-D --debug, --tls, --tlsverify, -v --version, -r --remote",
      text: "-H --host --url, -c --context --connection, -l --log-level, -n --namespace",
      use: "--config, --tlscacert, --tlscert, --tlskey, --identity",
      program: "--runtime, --conmon",
    },
    stopsAt: 1,
    ...ALL_TEXT,
    class: "change",
    classAlone: "inspect",
    help: "--help",
    uses: daemons,
    equivalents: otherForms,
    commands: DOCKER_COMMANDS,
    examples: {
      "docker exec -it -u dev web ls -l /srv": ["remote run ls -l /srv"],
      "docker run --rm -v ./src:/app:ro -v data:/data --env-file a node ls": ["use a", "read ./src", "remote run ls"],
      "docker run --runtime nvidia --env-file a node ls": ["use a", "remote run ls"],
      "docker run --new b -v ./a:/a:ro node": ["remote run -v ./a:/a:ro node", "read ./a"],
      "docker compose -f a exec -T web ls": ["read a", "remote run ls"],
      "docker cp a web:/srv": ["read a/**"],
      "docker build -t app -f a --secret id=k,src=b -o type=local,dest=c .": ["read a", "read .", "use b", "write c"],
      "docker -H tcp://build:2375 ps": ["contact tcp://build:2375"],
      "docker -H unix:///run/docker.sock ps": [],
    },
    classExamples: {
      "docker --context ci ps -a": "query",
      "docker run alpine --help": "execute",
      "docker volume rm --help": "inspect",
      "docker volume remove ls": "destroy",
      "docker frobnicate ps": "change",
      "docker buildx build --push .": "publish install",
      "docker build -o type=registry .": "publish install",
      "docker compose logs -f web": "query",
      "docker compose config": "inspect",
      "docker compose --env-file a config": "reveal",
      "docker compose --env-file a config --services": "inspect",
      "docker compose down": "change",
      "docker compose -p down down -v": "destroy",
      "docker system prune -af": "destroy",
    },
  },
  {
    names: ["docker-compose", "podman-compose"],
    syntax: "exact",
    help: "--help",
    ...COMPOSE,
    examples: { "docker-compose run web ls": ["remote run ls"] },
    classExamples: { "docker-compose ps": "query", "docker-compose down --volumes": "destroy" },
  },
  {
    names: ["desktop", "osxkeychain", "secretservice", "pass", "wincred", "ecr-login", "gcloud", "gcr"].map(
      (store) => `docker-credential-${store}`,
    ),
    ...ALL_TEXT,
    class: "system",
    commands: [
      ...verbs("version, list", "inspect"),
      ...verbs("get", reveals("prints a registry's password")),
      ...verbs("erase", destroys("deletes a stored password")),
    ],
    examples: {},
    classExamples: { "docker-credential-desktop get": "reveal" },
  },
];
