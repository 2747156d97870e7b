import { expect, test } from "vitest";
import { ANY, value } from "../../src/model/value";
import { changesCode, variableUses } from "../../src/programs/environment";

const parts = (assignment) => [
  assignment.slice(0, assignment.indexOf("=")),
  value(assignment.slice(assignment.indexOf("=") + 1)),
];

test.each([
  "PATH=.",
  "LD_PRELOAD=x.so",
  "DYLD_INSERT_LIBRARIES=x",
  "BASH_ENV=x",
  "ENV=./x",
  "PAGER=./x",
  `PAGER=${ANY}`,
  "GIT_EDITOR=cat;id",
  "GIT_CONFIG_KEY_0=core.pager",
  "NODE_OPTIONS=--no-warnings -r x",
  "BASH_FUNC_ls%%=() { id; }",
  "npm_config_script_shell=x",
  "GOFLAGS=-toolexec=x",
  "CC=./x",
  "RUSTC_WRAPPER=x",
])("%s changes what runs", (assignment) => {
  expect(changesCode(...parts(assignment))).toBe(true);
});

test.each([
  "CI=1",
  "LC_ALL=C",
  "ENV=production",
  "PAGER=cat",
  "GIT_PAGER=",
  "GIT_EDITOR=true",
  "GOFLAGS=-count=1",
  "NODE_OPTIONS=--max-old-space-size=4096",
  "GIT_CONFIG_GLOBAL=/dev/null",
  "CC=clang",
  `MY_PATH=${ANY}`,
])("%s does not", (assignment) => {
  expect(changesCode(...parts(assignment))).toBe(false);
});

test.each([
  ["GIT_SSH_COMMAND=ssh -i a", ["script ssh -i a"]],
  ["LESSOPEN=|cat %s", ["script cat %s"]],
  ["BASH_ENV=a", ["read a"]],
  ["KUBECONFIG=a:b", ["read a", "read b"]],
  ["GIT_DIR=a", ["both a"]],
  ["GIT_TRACE=/a", ["write /a"]],
  ["GIT_TRACE=1", []],
  ["PAGER=cat", []],
])("the uses of %s", (assignment, expected) => {
  const uses = variableUses(...parts(assignment));
  expect(uses.map((use) => `${use.access ?? use.kind} ${(use.path ?? use.code).text}`)).toEqual(expected);
});

test.each([
  ["GH_HOST=git.example.com", ["git.example.com"]],
  ["GH_HOST=github.com", []],
  ["GH_REPO=git.example.com/o/r", ["git.example.com"]],
  ["GH_REPO=o/r", []],
  ["DOCKER_HOST=ssh://me@build", ["ssh://me@build"]],
  ["DOCKER_HOST=unix:///run/docker.sock", []],
  ["AWS_ENDPOINT_URL_S3=http://localhost:9000", ["http://localhost:9000"]],
])("%s names the hosts %j", (assignment, hosts) => {
  expect(variableUses(...parts(assignment)).map((use) => use.address.text)).toEqual(hosts);
});
