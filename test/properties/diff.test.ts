import fc from "fast-check";
import { expect, test } from "vitest";
import { CWD } from "../../scripts/differential/disk";
import { decide } from "../../src/engine";
import { decodeCall } from "../../src/hosts/decode";
import { STRICTNESS } from "../../src/model/policy";
import { diffPolicies, isProven } from "../../src/workflows/diff";
import { policyFrom } from "../support";
import * as any from "./arbitraries";
import { runs, world } from "./arbitraries";

const action = fc.constantFrom("allow", "ask", "deny");
const shell = (...lines) => lines.map(any.bash);
const PATHS = [
  ...["a.txt", "src/a.txt", "lib/b.md", "docs/.env", ".env", "keys/a.txt", "alias", "hop", "new", "docs", "src"],
  ...["~/.ssh/id", "~/notes/new.md", "../notes", "src/../docs/a.txt", "docs/../a.txt", "/dev/null", "/tmp/a.env"],
];
const fileCalls = PATHS.flatMap((path) => [
  ...["read", "write", "grep"].map((tool) => ({ tool, input: { path } })),
  ...shell(`ls ${path}`, `probe ${path}`, `cd docs; cat ${path}`, `ssh -i ${path} localhost`),
]);
const COMMANDS = [
  ...["git status", "git push", "git push -f origin main", "git -C src push", "git fetch", "git $X", "git push $X"],
  ...["rm -rf /", "rm a.txt", "npm test", "npm publish", "npx probe go", "npx tsc", "probe go", "probe -- git push -f"],
  ...["terraform apply -destroy", "terraform destroy", "terraform plan", "curl https://a.dev/", "ls", "$X", "cd src"],
];
const WRAPPINGS = ["", "sudo ", "env ", "timeout 5 ", "ssh localhost ", "/usr/bin/", "./"];
const HOSTS = ["a.dev", "x.a.dev", "a.dev:8080", "b.dev", "localhost", "$X", "x$(date +%s).a.dev"];
const URLS = [
  "https://a.dev",
  "https://a.dev/docs/x",
  "https://a.dev:8080/docs/x",
  "https://x.a.dev/",
  "https://b.dev/x.a.dev/",
];
const requests = [
  ...HOSTS.flatMap((host) =>
    shell(`curl https://${host}/`, `curl -d x http://${host}/`, `curl --resolve a:1:b https://${host}`),
  ),
  ...URLS.flatMap((url) => ["webfetch", "mcp__db__query"].map((tool) => ({ tool, input: { url } }))),
];
const toolCalls = [
  ...["db__query", "db__drop", "git__db", "git__add_todo"].flatMap((name) =>
    ["SELECT 1", "drop table"].map((sql) => ({ tool: `mcp__${name}`, input: { sql } })),
  ),
  ...["a", "ab", "b", "ba"].flatMap((name) =>
    ["skill", "other", "todo_add"].map((tool) => ({ tool, input: { name } })),
  ),
  ...["a.txt", "b.md"].map((file_path) => ({ tool: "MultiEdit", input: { file_path } })),
];
const variables = shell(
  ...["A_TOKEN", "a_token", "A_KEY", "B"].map((name) => `printenv ${name}`),
  "env",
  "printenv A_$X",
);

/** For each family of surfaces: its keys, patterns that overlap in every way, and calls that meet them. */
const FAMILIES = {
  paths: {
    keys: ["path", "path", "path_read", "path_write", "path_list", "external_directory", "read"],
    pattern: any.pathPattern,
    calls: [
      ...fileCalls,
      ...shell("cat $X", "touch $X", "cat $(date +%s).txt", "grep -r x .", "rm -r docs", "cd $X; cat a.txt"),
    ],
  },
  commands: {
    keys: ["bash"],
    pattern: fc.constantFrom(
      ...[
        "*",
        "git *",
        "git push *",
        "git push --force *",
        "git status",
        "git status *",
        "git @change",
        "git @destroy",
      ],
      ...[
        "@query",
        "@destroy",
        "@execute",
        "@inspect",
        "@build",
        "@install",
        "rm *",
        "rm -r /",
        "sudo *",
        "env *",
        "npx *",
      ],
      ...[
        "npx probe *",
        "probe *",
        "timeout 5 npm *",
        "npm *",
        "terraform apply *",
        "terraform destroy *",
        "curl *",
        "* -f *",
      ],
    ),
    calls: shell(...WRAPPINGS.flatMap((wrapping) => COMMANDS.map((line) => wrapping + line))),
  },
  scripts: {
    keys: ["bash"],
    // An allow for a script takes in whatever the script runs, for which there is no example.
    unprovenShare: 1 / 2,
    pattern: fc.constantFrom(
      ...["*", "./probe *", "./probe go", "src/probe *", "./src/*", "probe.sh *", "probe *", "pro* *"],
      ...["bash *", "bash -e *", "python3 *", "source *", "ls *", "@execute"],
      ...["bash probe *", "python3 src/probe *", "python3 other.py *", "bash src/*", "python *"],
    ),
    calls: shell(
      ...["", "cd src; ", "cd lib; "].flatMap((folder) =>
        ["", "bash ", "/bin/bash -e ", "python3 ", "source ", "ls "].flatMap((runner) =>
          ["probe", "./probe go", "src/probe", "../src/probe go", "./probe.sh"].map((file) => folder + runner + file),
        ),
      ),
    ),
  },
  goals: {
    keys: ["bash"],
    pattern: fc.constantFrom(
      ...[
        "*",
        "make *",
        "make a *",
        "make b *",
        "make a",
        "gmake *",
        "pip *",
        "pip3 *",
        "pip3 list *",
        "pip install *",
      ],
    ),
    calls: shell(
      ...["make", "gmake"].flatMap((make) => ["a", "b", "a b", "b a", "V=1 a"].map((goals) => `${make} ${goals}`)),
      ...["pip", "pip3", "pip3.12"].flatMap((pip) => [`${pip} list`, `${pip} install a`]),
    ),
  },
  operands: {
    keys: ["bash"],
    runCount: 100,
    pattern: fc.constantFrom(
      ...["*", "npm run *", "npm test *", "npm run a *", "pnpm run *", "pnpm a *", "pnpm run a *", "pnpm run b *"],
      ...["kubectl get *", "kubectl get pod *", "kubectl get secrets *", "kubectl delete ns *", "kubectl delete pod *"],
    ),
    calls: shell(
      ...["npm run", "npm", "pnpm run", "pnpm"].flatMap((run) => ["a", "b", "test"].map((name) => `${run} ${name}`)),
      ...["get", "delete"].flatMap((verb) =>
        ["po", "pod a", "secret/a", "pods,secrets", "ns/a pod/b"].map((what) => `kubectl ${verb} ${what}`),
      ),
    ),
  },
  hosts: {
    keys: ["network", "network", "network_write"],
    pattern: fc.constantFrom("*", "a.dev", "*.a.dev", "*.dev", "a.dev:8080", "*:443", "?.dev", "x1.a.dev", "127.0.0.1"),
    calls: requests,
  },
  urls: {
    keys: ["webfetch"],
    pattern: fc.constantFrom(
      "*",
      "https://a.dev",
      "https://a.dev/*",
      "https://*.a.dev/*",
      "https://a.dev:8080/*",
      "*/docs/*",
      "https://b.dev/*",
    ),
    calls: requests,
  },
  variables: {
    keys: ["env"],
    pattern: fc.constantFrom("*", "*TOKEN*", "A_*", "a_token", "A_TOKEN", "?"),
    calls: variables,
  },
  tools: {
    keys: ["mcp", "mcp", "skill", "other", "todo*", "*_add", "MultiEdit", "mcp__db__drop"],
    pattern: fc.constantFrom(
      "*",
      "db",
      "db:*",
      "db:drop",
      "git:*",
      "db:query sql=*DROP*",
      "a*",
      "*b",
      "ab",
      "?",
      "*.md",
    ),
    calls: [...toolCalls, ...requests.slice(-4)],
  },
};

const settings = fc.record(
  {
    extends: fc.constantFrom("balanced", "guard", "readonly", "guard@1"),
    fallback: fc.constantFrom("allow", "allow", "ask", "deny"),
    unresolved: action,
    recursive: action,
    yoloMode: fc.constantFrom(false, false, false, true),
  },
  { requiredKeys: [] },
);

/** A policy and a small edit of it, which is what a review sees and where a proof is hardest. */
function changes({ keys, pattern }) {
  const rule = fc.record({
    key: fc.constantFrom(...keys),
    pattern,
    action,
    agent: fc.constantFrom(...Array(7), "helper"),
  });
  const edit = fc.oneof(
    fc.tuple(fc.nat(), rule).map(([at, added]) => (old) => ({
      ...old,
      rules: old.rules.toSpliced(at % (old.rules.length + 1), 0, added),
    })),
    fc.nat().map((at) => (old) => ({ ...old, rules: old.rules.toSpliced(at % old.rules.length, 1) })),
    fc.nat().map((at) => (old) => ({
      ...old,
      rules: [...old.rules.toSpliced(at % old.rules.length, 1), old.rules[at % old.rules.length]],
    })),
    fc.tuple(fc.nat(), rule).map(([at, { action }]) => (old) => ({
      ...old,
      rules: old.rules.map((one, index) => (index === at % old.rules.length ? { ...one, action } : one)),
    })),
    fc.tuple(fc.nat(), rule).map(([at, { pattern }]) => (old) => ({
      ...old,
      rules: old.rules.map((one, index) => (index === at % old.rules.length ? { ...one, pattern } : one)),
    })),
    settings.map((changed) => (old) => ({ ...old, ...Object.fromEntries(Object.entries(changed).slice(-1)) })),
  );
  return fc
    .tuple(fc.noBias(settings), fc.array(rule, { minLength: 1, maxLength: 5 }), edit, fc.boolean())
    .map(([base, rules, apply, isReversed]) => {
      const pair = [{ ...base, rules }, apply({ ...base, rules })].map(textOf);
      return isReversed ? pair.reverse() : pair;
    });
}

function textOf({ rules, fallback, ...others }) {
  const section = (agent) => {
    const permission = {};
    for (const { key, pattern, action } of rules.filter((rule) => rule.agent === agent)) {
      const { [pattern]: _, ...earlier } = permission[key] ?? {};
      permission[key] = { ...earlier, [pattern]: action };
    }
    return permission;
  };
  const agents = { helper: { permission: section("helper") } };
  return JSON.stringify({ ...others, permission: { "*": fallback, ...section(undefined) }, agents });
}

const strictness = (call, policy) => STRICTNESS[decide(decodeCall(call, { cwd: CWD }), policy, world).verdict];

test.each(Object.entries(FAMILIES))(
  "%s: no call is looser where diff proved none, and every example is",
  (_, family) => {
    const seen = { proofs: 0, proofsThatTighten: 0, examples: 0, unproven: 0 };
    const property = fc.property(changes(family), fc.array(any.call, { maxLength: 3 }), (texts, generated) => {
      const [before, after] = texts.map(policyFrom);
      const diff = diffPolicies(before, after, world, CWD);
      for (const { call } of diff.loosened) expect(strictness(call, after)).toBeLessThan(strictness(call, before));
      for (const { call } of diff.tightened) expect(strictness(call, after)).toBeGreaterThan(strictness(call, before));
      if (!isProven(diff)) {
        seen[diff.loosened.length > 0 ? "examples" : "unproven"]++;
        return;
      }
      const agent = texts.some((text) => !text.includes('"helper":{"permission":{}}'))
        ? [undefined, "helper"]
        : [undefined];
      const calls = [...family.calls, ...generated].flatMap((call) => agent.map((name) => ({ ...call, agent: name })));
      const moves = calls.map((call) => strictness(call, after) - strictness(call, before));
      expect(calls.filter((_, index) => moves[index] < 0)).toEqual([]);
      seen.proofs++;
      if (moves.some((move) => move > 0)) seen.proofsThatTighten++;
    });
    const options = runs(family.runCount ?? 40);
    fc.assert(property, options);

    // A diff that proved nothing, or calls that met no rule, would pass all of the above.
    expect(seen.proofsThatTighten, JSON.stringify(seen)).toBeGreaterThan(options.numRuns / 30);
    expect(seen.examples, JSON.stringify(seen)).toBeGreaterThan(options.numRuns / 10);
    expect(seen.unproven, JSON.stringify(seen)).toBeLessThan(options.numRuns * (family.unprovenShare ?? 1 / 4));
  },
  600_000,
);
