import { writeFileSync } from "node:fs";
import { join } from "node:path";
import Ajv from "ajv";
import { describe, expect, test } from "vitest";
import schema from "../../schemas/answer.schema.json";
import { layOut, pdp, scratch } from "../support";

const fitsSchema = new Ajv({ strict: false }).compile(schema);

function project(
  policy = {
    permission: { "*": "allow", path: { "*.env": { action: "deny", reason: "Ask Sam" } }, bash: { "curl *": "ask" } },
    agents: { idle: { permission: { bash: "deny" } } },
  },
) {
  const place = scratch();
  layOut(place.home);
  writeFileSync(join(place.cwd, "p.json"), typeof policy === "string" ? policy : JSON.stringify(policy));
  return {
    ...place,
    run: (command, args, input) => pdp([command, "--policy", "p.json", ...args], { ...place, input }),
  };
}

describe.each(["check", "explain"])("pdp %s", (command) => {
  test("exits 0, 3 and 2 for allow, ask and deny, the verdict first", () => {
    const { run } = project();
    const results = ["ls", "curl x", "cat .env"].map((line) => run(command, [line]));
    expect(results.map(({ status, stdout }) => [status, stdout.split(" ")[0]])).toEqual([
      [0, "allow"],
      [3, "ask"],
      [2, "deny"],
    ]);
  });

  test("prints JSON that fits the schema", () => {
    const { run, cwd } = project();
    const answer = JSON.parse(run(command, ["--json"], "cd src && cat ../notes.txt\n").stdout);
    expect(fitsSchema(answer), JSON.stringify(fitsSchema.errors)).toBe(true);
    expect(answer).toMatchObject({
      verdict: "deny",
      surface: "path",
      pattern: "*.env",
      reason: "Ask Sam",
      source: { file: join(cwd, "p.json"), line: 1 },
      subject: "../notes.txt",
    });
    expect(answer.matchSet).toContain(".env");
  });

  test("keeps terminal escapes in a command as text", () => {
    expect(project().run(command, ["curl '\u001b[2J\u202e'"]).stdout).not.toMatch(/[^\n -~…]/);
  });
});

test("the message names the rule, the part of the call and the reason", () => {
  expect(project().run("check", [], "cd src && cat ../notes.txt").stdout).toBe(
    'deny  cat reads ../notes.txt, a link to .env (path "*.env", p.json:1). Ask Sam\n',
  );
});

test("a call as people save it reads like a clean one", () => {
  const saved =
    '\ufeff// exported\r\n\r\n{\r\n  "tool": "READ", // the host\'s name\r\n  "input": { "file_path": ".env", },\r\n}\r\n';
  expect(project().run("check", [], saved).status).toBe(2);
});

test("a brace group is bash", () => expect(project().run("check", ["{ cat .env; }"]).status).toBe(2));

test("--cwd, --root and --agent apply", () => {
  const { run } = project({
    permission: { bash: "allow", path: { "*.env": "deny" } },
    agents: { idle: { permission: { bash: "deny" } } },
  });
  const statuses = [
    ["--cwd", "src", "cat ../notes.txt"],
    ["--root", "src", "cat README.md"],
    ["--agent", "idle", "ls"],
  ].map((args) => run("check", args).status);
  expect(statuses).toEqual([2, 3, 2]);
});

test.each([
  [[], '{"tool": "read"', "the call:1:16"],
  [[], '{"input": {}}', "names no tool"],
  [[], "", "no command"],
  [["--policy", "missing.json", "ls"], "", "cannot read"],
  [["--nonsense"], "ls", "unknown option"],
  [[], " ".repeat(33 * 2 ** 20), "longer than 32 MiB"],
])("bad input exits 1 with its cause (%#)", (args, input, cause) => {
  const { status, stdout, stderr } = project().run("check", args, input);
  expect([status, stdout]).toEqual([1, ""]);
  expect(stderr).toContain(cause);
  expect(stderr).not.toContain("    at ");
});

test("--batch answers each line, and a bad one with a deny and an error", () => {
  const { run } = project();
  const call = (command) => JSON.stringify({ tool: "bash", input: { command } });
  const good = run(
    "check",
    ["--batch"],
    `\ufeff${call("ls")}\r\n\r\n${call(`echo ${"x".repeat(200_000)}`)}\n${call("cat .env")}`,
  );
  const bad = run("check", ["--batch"], `nonsense\n${call("ls")}\n`);
  const answers = ({ stdout }) =>
    stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
  expect([good.status, ...answers(good).map(({ verdict }) => verdict)]).toEqual([0, "allow", "allow", "deny"]);
  expect([bad.status, ...answers(bad).map(({ verdict, error }) => [verdict, typeof error])]).toEqual([
    1,
    ["deny", "string"],
    ["allow", "undefined"],
  ]);
  expect(answers(bad).every((answer) => fitsSchema(answer))).toBe(true);
});

test("a broken policy allows nothing, in a batch either", () => {
  const { status, stdout } = project('{ "permission": "alow" }').run("check", ["--batch"], '{"tool":"ls"}\n');
  expect([status, JSON.parse(stdout).verdict]).toEqual([1, "deny"]);
});

test("explain underlines the deciding part, and shows how it was reached and what it overrode", () => {
  const { run } = project({ permission: { "*": "allow", path: { "*": "allow", "*.env": "deny" } } });
  const { stdout } = run("explain", ["for d in src; do cd $d; bash -c 'cat ../notes.txt'; done"]);
  expect(stdout).toContain("bash -c 'cat ../notes.txt'; done\n                                  ^^^^^^^^^^^^^^^^^^\n");
  expect(stdout).toContain("(via for loop > bash -c > cd src)");
  expect(stdout).toContain('allow  path "*", p.json:1  overridden');
  expect(stdout).toContain('"path_read": { ".env": "allow" }');
});

test("a batch takes a bare command, and numbers its bad lines", () => {
  const { home, cwd } = scratch();
  const input = ['{"command":"ls"}', "", "{oops", '{"command":"cat ../.env","cwd":"sub"}', "{}", "{}"].join("\r\n");
  const { status, stdout, stderr } = pdp(["check", "--batch"], { home, cwd, input });
  const answers = stdout.match(/.+/g).map((line) => JSON.parse(line));
  expect(answers.map(({ verdict, error }) => error?.split(":")[0] ?? verdict)).toEqual([
    "allow",
    "line 3",
    "deny",
    "line 5",
    "line 6",
  ]);
  expect([status, stderr.match(/^pdp: line \d/gm).length]).toEqual([1, 3]);
});
