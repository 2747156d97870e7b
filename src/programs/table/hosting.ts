import type { Use } from "../../model/use";
import type { CommandLine } from "../command-line";
import { givenTexts, orInput, scriptUses, sqlClasses } from "../grammars/databases/input";
import { readPsql } from "../grammars/databases/psql";
import {
  byConvention,
  type ClassesByPattern,
  DOWNLOADS,
  destroys,
  executes,
  isOneOf,
  onlyWith,
  publishes,
  reveals,
} from "../grammars/verbs";
import type { ProgramRow } from "../row";
import { joinWords, runs, runsScript, writes } from "../uses";

const DEPLOYS = publishes("deploys to the hosting service");
const DELETES = destroys("deletes what the hosting service holds");
const CREDENTIAL = reveals("prints a credential");
const SETTINGS = reveals("prints or stores settings, with the secrets among them");
const REMOTE_SESSION = executes("runs commands on the hosting service");
const WIPES_DATABASE = destroys("wipes or overwrites a database");

/** The verbs that hosting services have in common. */
const VERBS: ClassesByPattern = {
  "help, version, docs, completion": "inspect",
  "list, ls, list-*, get, show, view, info, inspect, describe, status, logs, log, tail, whoami, search, retrieve":
    "query",
  "login, logout, link, unlink, switch": "system",
  "deploy, redeploy, publish, promote, rollback": DEPLOYS,
  "delete, delete-*, del, destroy, remove, rm, purge, drop, prune": DELETES,
  "ssh, console, shell, exec, connect, proxy": REMOTE_SESSION,
};

/** Groups that list what they hold when no verb follows. */
const listsAlone = (names: string): ClassesByPattern => ({
  [names]: ({ operands, scan }) =>
    operands.slice(1).every((word) => scan.possibleValues.includes(word)) ? "query" : undefined,
});

const HOSTING = { syntax: "exact", help: "--help", writesWorkingFolder: true } as const;
const neverGroup = (): boolean => false;

/** These hand their text to psql, so its backslash commands count too. */
const psqlCommandUses = (line: CommandLine): Use[] =>
  scriptUses(line, orInput(line, givenTexts(line, "--command", "--file")), readPsql);

const isVercelCommand =
  isOneOf(`alias api bisect blob build cache certs curl deploy dev dns domains env git help init inspect
  install integration integration-resource link list login logout logs ls open project projects promote pull redeploy remove
  rm rollback secrets switch target teams telemetry whoami`);

const VERCEL = byConvention(
  {
    isGroup: isOneOf(`alias blob store cache certs dns domains env git integration integration-resource project projects
      secrets target teams`),
    exceptions: {
      "dev, build": "build",
      "pull, env pull": SETTINGS,
      "env run": executes("runs a command with the project's secrets"),
      // With no command, or with a folder in its place, it deploys.
      "*": ({ operands: [first] }) => (isVercelCommand(first?.text ?? "") ? undefined : DEPLOYS),
    },
    verbs: VERBS,
  },
  (_line, name, operands) => {
    if (name === "env run") return runs(operands);
    return name === "env pull" ? writes(operands[0]) : [];
  },
);

/** Wrangler's `--dry-run` can be switched off again, by a value or by its negation. */
const onlyBundles = (line: CommandLine): boolean =>
  line.has("--dry-run") &&
  !(line.last("--dry-run") || line.has("--no-dry-run") || line.scan.openOptions) &&
  !line.operands.some(({ text }) => text === "false");

const remoteCommand = (line: CommandLine, options: string): Use[] =>
  line.values(options).flatMap((code) => runsScript(code, { remote: true }));

export const HOSTING_ROWS: readonly ProgramRow[] = [
  {
    names: ["fly", "flyctl"],
    ...HOSTING,
    options: {
      flag: "-h --help, --verbose, --debug, -j --json, -y --yes",
      text: "-a --app, -o --org, -r --region, -t --access-token, -C --command",
      read: "-c --config",
    },
    ...byConvention(
      {
        isGroup:
          isOneOf(`apps app auth certs checks config image ips machine machines m orgs platform postgres pg mpg db
          users redis regions scale secrets services ssh sftp storage tokens volumes volume vol v snapshots wireguard`),
        exceptions: {
          "auth token, tokens create, ssh issue, redis status, storage create": CREDENTIAL,
          "releases, doctor, config (validate|env), platform *": "query",
          launch: DEPLOYS,
          "secrets unset, ips release, tokens revoke": DELETES,
          "(ssh sftp|sftp) *": REMOTE_SESSION,
        },
        verbs: VERBS,
      },
      (line) => remoteCommand(line, "-C"),
    ),
    examples: { "fly ssh console -C 'ls /srv'": ["remote shell ls /srv"] },
    classExamples: {
      "fly -a web status": "query",
      "fly deploy": "publish",
      "fly volumes destroy list": "destroy",
      "fly auth token": "reveal",
    },
  },
  {
    names: ["vercel", "vc"],
    ...HOSTING,
    options: {
      flag: "-h --help, -v --version, -d --debug, -y --yes, --prod, --prebuilt, --no-color",
      text: "-t --token, -S --scope, -T --team, -e --env, -b --build-env, --target, --environment",
      folder: "--cwd",
      host: "--api",
    },
    help: "--help --version",
    ...VERCEL,
    examples: { "vercel env pull a": ["write a"] },
    classExamples: {
      vercel: "publish",
      "vercel ./site --prod": "publish",
      "vercel env ls": "query",
      "vercel env add A": "change",
      "vercel env pull": "reveal",
      "vercel rm ls": "destroy",
    },
  },
  {
    names: ["wrangler"],
    ...HOSTING,
    options: {
      flag: "-h --help, -v --version, --local, --remote, --dry-run, --json, -y --yes",
      text: "-e --env, --name, --command, --binding, --namespace-id",
      read: "-c --config",
      use: "--env-file",
      guess: "-f --file, --path",
      write: "--output, --outdir",
      folder: "--cwd",
    },
    ...byConvention({
      isGroup:
        isOneOf(`kv key namespace bulk kv:key kv:namespace kv:bulk r2 bucket object d1 migrations time-travel secret
        pages project deployment deployments versions queues consumer vectorize hyperdrive workflows instances auth`),
      exceptions: {
        "auth token": CREDENTIAL,
        "dev, pages dev": (line) => (line.has("--remote") ? "change" : "build"),
        "types, check, build": "build",
        "init, generate": "install",
        "deploy, publish, versions upload": (line) => (onlyBundles(line) ? "build" : DEPLOYS),
        "d1 execute": (line) => sqlClasses(givenTexts(line, "--command", "--file"), "sqlite"),
        "d1 export, r2 object get": DOWNLOADS,
        "d1 time-travel restore": WIPES_DATABASE,
      },
      verbs: VERBS,
    }),
    examples: {},
    classExamples: {
      "wrangler deploy": "publish",
      "wrangler deploy --dry-run": "build",
      "wrangler deploy --dry-run false": "publish",
      "wrangler d1 execute app --command 'select 1'": "query",
      "wrangler d1 execute app --command 'drop table a'": "destroy change query",
      "wrangler kv key list": "query",
      "wrangler r2 bucket delete a": "destroy",
    },
  },
  {
    names: ["heroku"],
    ...HOSTING,
    options: {
      flag: "-h --help",
      text: "-a --app, -r --remote, -c --command, --confirm, -s --size",
      read: "-f --file",
    },
    ...byConvention(
      {
        isGroup: neverGroup,
        joinedByColons: true,
        exceptions: {
          ...listsAlone(`apps, addons, ps, releases, domains, pg, redis, pipelines, access, buildpacks, certs, features,
            regions, maintenance, stack, teams, spaces, drains, pg (backups|ps|diagnose|locks|outliers)`),
          "releases output": "query",
          "(|ci )config(| get), releases info": SETTINGS,
          "auth token, authorizations (create|info|rotate), (pg|redis) credentials*": CREDENTIAL,
          "run, run *, redis cli": REMOTE_SESSION,
          "(pg psql|psql)": "query",
          "pg (reset|copy|push|backups restore)": WIPES_DATABASE,
          "config unset, * clear": DELETES,
          "container (push|release)": DEPLOYS,
          local: "build",
        },
        verbs: VERBS,
      },
      (line, name, operands) => {
        if (/^(pg:)?psql$/.test(name)) return psqlCommandUses(line);
        return /^run(:|$)/.test(name) ? runsScript(joinWords(operands), { remote: true }) : [];
      },
    ),
    examples: { "heroku run -a web -- ls": ["remote shell ls", "guess ls"] },
    classExamples: {
      "heroku logs --tail -a web": "query",
      "heroku config -a web": "reveal",
      "heroku pg:psql -c 'truncate a'": "destroy change query",
      "heroku apps": "query",
      "heroku apps destroy web": "change",
      "heroku config:set A=1": "change",
      "heroku pg:reset": "destroy",
      "heroku apps:destroy web": "destroy",
    },
  },
  {
    names: ["supabase"],
    ...HOSTING,
    options: {
      flag: "-h --help, --debug, --local, --linked, --dry-run, --yes, --experimental",
      text: "--project-ref, --project-id, -o --output, -s --schema, -p --password, --profile",
      host: "--db-url",
      write: "-f --file",
      folder: "--workdir",
    },
    ...byConvention({
      isGroup:
        isOneOf(`db migration migrations functions projects secrets storage branches orgs gen inspect test backups
        config domains snippets sso seed`),
      exceptions: {
        "projects api-keys, branches get, gen (keys|signing-key|bearer-jwt)": CREDENTIAL,
        "inspect db *, gen types, db lint": "query",
        "db (diff|dump), functions download": DOWNLOADS,
        "init, (migration|migrations|functions|test) new": "edit",
        "functions serve, test db*": "build",
        stop: onlyWith("--no-backup", WIPES_DATABASE, "change"),
        "db reset, (migration|migrations) down, backups restore": WIPES_DATABASE,
        "db query": (line) =>
          sqlClasses(orInput(line, [...line.operands.slice(2), ...givenTexts(line, "", "--file")]), "postgres"),
        "secrets unset": DELETES,
      },
      verbs: VERBS,
    }),
    examples: {},
    classExamples: {
      "supabase migration list": "query",
      "supabase db push": "change",
      "supabase db reset --linked": "destroy",
      "supabase functions deploy": "publish",
    },
  },
  {
    names: ["netlify", "ntl"],
    ...HOSTING,
    options: {
      flag: "-h --help, --debug, --json",
      text: "-s --site, --auth, --filter, --context",
      tree: "-d --dir",
      script: "-c --command",
    },
    ...byConvention(
      {
        isGroup: neverGroup,
        joinedByColons: true,
        exceptions: {
          "env (list|get)": SETTINGS,
          "env unset": DELETES,
          "build, dev, serve, functions (build|serve)": "build",
          "logs *, watch": "query",
        },
        verbs: VERBS,
      },
      (_line, name, operands) => (name === "dev:exec" ? runs(operands) : []),
    ),
    examples: { "netlify dev -c 'ls a'": ["shell ls a"] },
    classExamples: {
      "netlify deploy --prod": "publish",
      "netlify sites:delete a": "destroy",
      "ntl env:list": "reveal",
    },
  },
  {
    names: ["firebase"],
    ...HOSTING,
    options: {
      flag: "-h --help, --debug, -j --json, --non-interactive, -f --force",
      text: "-P --project, --account, --token, --only, --except",
      write: "-o --output",
    },
    ...byConvention(
      {
        isGroup: neverGroup,
        joinedByColons: true,
        exceptions: {
          "login ci, auth export, * secrets access, functions config get": CREDENTIAL,
          "serve, emulators (start|exec)": "build",
          "firestore indexes, apps sdkconfig": "query",
          "database set, hosting disable": destroys("overwrites data or takes a site down"),
          "hosting clone": DEPLOYS,
        },
        verbs: VERBS,
      },
      (_line, name, operands) => (name === "emulators:exec" ? operands.flatMap((code) => runsScript(code)) : []),
    ),
    examples: {},
    classExamples: {
      "firebase projects:list": "query",
      "firebase deploy --only hosting": "publish",
      "firebase firestore:delete --all-collections": "destroy",
    },
  },
  {
    names: ["railway"],
    ...HOSTING,
    options: { flag: "-h --help, --json, -y --yes", text: "-s --service, -e --environment, -p --project, --set" },
    ...byConvention(
      {
        isGroup: isOneOf("environment env volume deployment service project functions variable variables vars"),
        exceptions: {
          "(variables|variable|vars)(| list| ls)": (line) => (line.has("--set") ? "change" : SETTINGS),
          "run, local": executes("runs a command with the project's secrets"),
          "up, deployment up": DEPLOYS,
          down: DELETES,
        },
        verbs: VERBS,
      },
      (line, name) => {
        if (!/^(run|local|ssh)$/.test(name)) return [];
        // The command keeps its own options, which the scan has taken for the program's.
        const [, program] = line.operands;
        return runs(program ? line.argv.slice(line.argv.indexOf(program)) : [], { remote: name === "ssh" });
      },
    ),
    examples: { "railway run -s web ls -l": ["run ls -l"] },
    classExamples: { "railway up": "publish", "railway variables": "reveal", "railway volume delete": "destroy" },
  },
  {
    names: ["doctl"],
    ...HOSTING,
    options: {
      flag: "-h --help, -v --verbose, --no-header, -f --force",
      text: "-t --access-token, --context, -o --output, --format",
      host: "-u --api-url",
      use: "-c --config",
    },
    ...byConvention({
      isGroup:
        isOneOf(`account apps app auth balance compute databases db kubernetes k8s registry projects vpcs monitoring
        serverless droplet droplet-action domain records firewall image load-balancer region size snapshot ssh-key tag volume
        certificate cdn reserved-ip cluster node-pool kubeconfig options repository spec user pool replica alert functions`),
      exceptions: {
        "auth token, * kubeconfig show, registry (docker-config|kubernetes-manifest)": CREDENTIAL,
        "(databases|db) (connection|get|(user|pool|replica) (get|list|connection|reset|create))": CREDENTIAL,
        "auth init, * kubeconfig save": "system",
        "(apps|app) create-deployment": DEPLOYS,
        "compute droplet-action (rebuild|restore)": destroys("overwrites a droplet's disk"),
      },
      verbs: { ...VERBS, "get-*": "query" },
    }),
    examples: {},
    classExamples: { "doctl compute droplet list": "query", "doctl compute droplet delete list": "destroy" },
  },
  {
    names: ["hcloud", "render", "koyeb", "pscale", "neon", "neonctl", "turso"],
    ...HOSTING,
    options: { flag: "-h --help, --debug, --confirm", text: "-o --output, --org, --project-id, --context, --format" },
    ...byConvention({
      isGroup: isOneOf(`server volume network firewall load-balancer image ssh-key context services service deploys jobs
        workspace apps app secrets deployments database databases db branch branches password backup deploy-request
        projects roles org orgs auth tokens api-tokens group`),
      exceptions: {
        "auth token, connection-string, cs, (db|group) tokens create, auth api-tokens mint, password create":
          CREDENTIAL,
        "secrets reveal, server reset-password": CREDENTIAL,
        "deploys create": DEPLOYS,
        "server rebuild, branches (reset|restore)": destroys("overwrites a server or a branch of a database"),
        "db shell": (line) => sqlClasses(orInput(line, line.operands.slice(3)), "sqlite"),
      },
      verbs: VERBS,
    }),
    examples: {},
    classExamples: {
      "hcloud server list": "query",
      "render deploys create srv": "publish",
      "turso db destroy a": "destroy",
      "neonctl connection-string": "reveal",
    },
  },
  {
    names: ["stripe"],
    ...HOSTING,
    options: {
      flag: "-h --help, --live",
      text: "--api-key, -p --project-name, -d --data",
      host: "--api-base",
      writeHost: "-f --forward-to",
    },
    ...byConvention({
      // A request by method takes a path, and every other command is a resource and then a verb.
      isGroup: (word, before) =>
        before.length === 0
          ? !/^(get|post|delete|listen|trigger|config|login|logout|status|version|help|fixtures|open)$/.test(word)
          : /^[a-z_]+s$/.test(word),
      exceptions: {
        config: onlyWith("--list", CREDENTIAL, "system"),
        listen: onlyWith("--print-secret", CREDENTIAL, "change"),
      },
      verbs: VERBS,
    }),
    examples: {},
    classExamples: {
      "stripe customers list": "query",
      "stripe checkout sessions retrieve a": "query",
      "stripe post list": "change",
      "stripe delete /v1/customers/a": "destroy",
      "stripe config --list": "reveal",
    },
  },
  {
    names: ["auth0"],
    ...HOSTING,
    options: { flag: "-h --help, --debug, --json, --no-input, -r --reveal-secrets", text: "--tenant, -d --data" },
    alsoWith: { "--reveal-secrets": CREDENTIAL },
    ...byConvention({
      isGroup: isOneOf(`actions api apis apps domains email templates logs streams orgs members roles permissions rules
        scopes tenants test users blocks protection universal-login`),
      exceptions: { "test (token|login)": CREDENTIAL },
      verbs: { ...VERBS, "search-by-email": "query" },
    }),
    examples: {},
    classExamples: {
      "auth0 apps list": "query",
      "auth0 apps show a -r": "reveal query",
      "auth0 api delete a": "destroy",
    },
  },
  {
    names: ["eas"],
    ...HOSTING,
    options: { flag: "-h --help, --non-interactive, --json", text: "-p --platform, -e --profile" },
    ...byConvention({
      isGroup: neverGroup,
      joinedByColons: true,
      exceptions: {
        "submit, update, update republish": publishes("releases the app"),
        build: onlyWith("--auto-submit --auto-submit-with-profile", publishes("releases the app"), "change"),
        "env (pull|get|list), credentials": SETTINGS,
      },
      verbs: VERBS,
    }),
    examples: {},
    classExamples: { "eas build:list": "query", "eas submit -p ios": "publish" },
  },
];
