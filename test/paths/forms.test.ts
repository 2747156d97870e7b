import { describe, expect, test } from "vitest";
import { decide } from "../../src/engine";
import { matchSet } from "../../src/paths/forms";
import { findRoot } from "../../src/paths/root";
import { virtualWorld } from "../../src/paths/virtual-world";
import { bash, CWD, HOME, policyFrom, samplePolicy, tool, worldWith } from "../support";

const formsIn = (verdict) => matchSet(verdict.effects.findLast(({ kind }) => kind === "file").path);

test("a path has its literal, cd-folded and resolved forms", () => {
  expect(formsIn(bash("cd src && cat ../notes.txt"))).toEqual([
    "../notes.txt",
    `${CWD}/notes.txt`,
    "notes.txt",
    `${CWD}/.env`,
    ".env",
  ]);
});

test("after an unknown cd it has only its literal form", () => {
  expect(formsIn(bash('cd "$X" && cat notes.txt'))).toEqual(["notes.txt"]);
});

test.each([
  ['"notes.txt"', "deny"],
  ["@notes.txt", "deny"],
  ["notes.txt\r", "deny"],
  ["file:///home/dev/app/%2Eenv", "deny"],
  ["${HOME}/.ssh/id_rsa", "deny"],
  ["my\u00a0docs/../notes.txt", "deny"],
  ["shared/../notes.txt", "deny"],
  ["keys/../.aws/credentials", "deny"],
  ["keys/../README.md", "allow"],
  ["/dev/null", "allow"],
  ["README.md\0.txt", "ask"],
])("a tool's path %j is %s", (path, verdict) => expect(tool("read", { path }).verdict).toBe(verdict));

test("a missing path is matched as * on the tool's own surface", () => {
  const policy = { permission: { read: { "*": "deny", "src/*": "allow" } } };
  expect([tool("read", {}, policy).verdict, tool("read", { path: 5 }, policy).verdict]).toEqual(["deny", "deny"]);
});

test("the root is the nearest folder with .git or .pdp, short of home", () => {
  const world = worldWith({ files: [".git/", "app/.git/", "app/api/.pdp/"] });
  expect(["app/src", "app/api/x", "notes"].map((folder) => findRoot(`${HOME}/${folder}`, world))).toEqual([
    CWD,
    `${CWD}/api`,
    `${HOME}/notes`,
  ]);
});

test("a folder that is changed to is written by a command that may write there", () => {
  const policy = { permission: { "*": "allow", external_directory_write: "deny" } };
  const verdicts = ["cd ~/notes && ls", "cd ~/notes && make", "git -C ~/notes log", "git -C ~/notes commit"].map(
    (line) => bash(line, policy).verdict,
  );
  expect(verdicts).toEqual(["allow", "deny", "allow", "deny"]);
});

describe("on Windows", () => {
  const world = virtualWorld({ home: "C:\\Users\\Dev", platform: "win32", files: ["C:\\Users\\Dev\\App\\README.md"] });
  const verdict = (name, input) =>
    decide({ tool: name, input, cwd: "C:\\Users\\Dev\\App" }, samplePolicy, world).verdict;

  test.each([
    ["c:\\users\\dev\\.SSH\\id_rsa", "deny"],
    ["/c/Users/Dev/.ssh/id_rsa", "deny"],
    ["~\\.aws\\credentials", "deny"],
    ["Secrets\\token.txt", "deny"],
    [".ENV", "deny"],
    ["D:\\other", "ask"],
    ["C:/USERS/dev/app/README.md", "allow"],
  ])("%s is %s", (path, expected) => {
    expect(verdict("read", { path })).toBe(expected);
    if (path[0] !== "~") expect(verdict("bash", { command: `cat '${path}'` })).toBe(expected);
  });

  test("a program's case and extension do not hide it", () =>
    expect(verdict("bash", { command: "GIT.exe push" })).toBe("deny"));
});

describe("on macOS", () => {
  const world = worldWith({ platform: "darwin", files: ["/private/var/x"], links: { "/var": "private/var" } });

  test.each([
    ["cat .ENV", "deny"],
    ["cat ~/.SSH/id_rsa", "deny"],
    ["RM -rf build", "deny"],
    ["cat /HOME/dev/app/README.md", "allow"],
    ["cat ~/.CACHE/tool/x", "ask"],
  ])("%s is %s", (command, verdict) => expect(bash(command, samplePolicy, world).verdict).toBe(verdict));

  test("a rule's folder counts in its resolved spelling", () => {
    const policy = policyFrom({ permission: { bash: "allow", external_directory: { "/var/*": "allow" } } });
    expect(bash("cat /var/x /private/var/x", policy, world).verdict).toBe("allow");
  });
});

test("a catch-all does not stop output to /dev/null, but a rule that names it does", () => {
  const verdict = (rules) => bash("ls 2>/dev/null", { permission: { bash: "allow", path_write: rules } }).verdict;
  expect([verdict("deny"), verdict({ "/dev/*": "deny" })]).toEqual(["allow", "deny"]);
});
