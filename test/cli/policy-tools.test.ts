import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { pdp, scratch } from "../support";

function project(files) {
  const place = scratch();
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(place.cwd, name)), { recursive: true });
    writeFileSync(join(place.cwd, name), typeof content === "string" ? content : JSON.stringify(content, null, 2));
  }
  return {
    run: (...args) => pdp(args, place),
    runWith: (env, ...args) => pdp(args, { ...place, env }),
    pipe: (input, ...args) => pdp(args, { ...place, input }),
    read: (name) => readFileSync(join(place.cwd, name), "utf8"),
  };
}

const cases = (command, expected) => ({ version: 1, cases: [{ command, expect: expected }] });
const calls = (...commands) =>
  commands.map((command) => JSON.stringify({ tool: "bash", input: { command } })).join("\n");

describe("test", () => {
  test("a project's policy is tested as if trusted, and without the user's", () => {
    const { run } = project({
      ".pdp/policy.json": { permission: { bash: { "mytool *": "allow" } } },
      ".pdp/policy.test.json": cases("mytool", "allow"),
      "../.config/pdp/policy.json": { permission: { bash: "deny" } },
    });
    expect(run("test")).toMatchObject({
      status: 0,
      stderr: "",
      stdout: "1 case: 1 passed, 0 failed; every rule decided a case\n",
    });
  });

  test("a failure shows its place and the explanation", () => {
    const { run } = project({
      "team.json": { permission: { bash: { "make *": "deny" } } },
      "team.test.json": cases("make", "allow"),
    });
    const { status, stdout } = run("test", "--policy", "team.json");
    expect(status).toBe(2);
    expect(stdout).toMatch(
      /^FAIL team.test.json:4:5: make\n {2}expected allow, got deny\n\n {2}deny {2}runs make \(bash "make \*"/,
    );
    expect(JSON.parse(run("test", "team.test.json", "--json").stdout)).toMatchObject({
      summary: { cases: 1, failed: 1 },
      cases: [{ passed: false, line: 4, answer: { verdict: "deny", pattern: "make *" } }],
    });
  });

  test("the policy file is protected in the made-up project too", () => {
    const { run } = project({
      "team.json": { permission: "allow" },
      "team.test.json": cases("echo > team.json", "ask"),
    });
    expect(run("test", "team.test.json").status).toBe(0);
  });

  test("this machine's variables do not move what is protected there", () => {
    const { runWith } = project({
      "team.json": { permission: "allow" },
      "team.test.json": cases("echo > ~/.config/pdp/policy.json", "ask"),
    });
    expect(runWith({ XDG_CONFIG_HOME: "/elsewhere" }, "test", "team.test.json").status).toBe(0);
  });

  test("having nothing to run is an error", () => {
    expect(project({}).run("test")).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("write .pdp/policy.test.json"),
    });
  });
});

test.each(["lint", "test"])("%s refuses a --root that is not there", (command) => {
  expect(project({}).run(command, "--root", "absent")).toMatchObject({
    status: 1,
    stdout: "",
    stderr: expect.stringContaining("there is no folder"),
  });
});

describe("lint", () => {
  test("exit codes, and an untrusted project's file", () => {
    const { run } = project({
      ".pdp/policy.json": { permission: { bash: { "python *": "allow" } } },
      "broken.json": "{",
    });
    const { status, stdout } = run("lint", "--json");
    expect([status, run("lint", "balanced").status, run("lint", "broken.json").status]).toEqual([2, 0, 1]);
    expect(JSON.parse(stdout).problems).toMatchObject([
      { code: "runs-anything", line: 4, column: 7, pattern: "python *" },
    ]);
  });

  test("a pattern cannot write to the terminal", () => {
    const { run } = project({ "a.json": { permission: { bash: { "a\u001b[2J && b": "allow" } } } });
    expect(run("lint", "a.json").stdout).toContain('allow "a\\u001b[2J"');
  });
});

describe("suggest", () => {
  test("--write keeps comments and trust, and leaves nothing more to suggest", () => {
    const { run, read } = project({
      ".pdp/policy.json": '{\n  // Ours.\n  "extends": "balanced"\n}\n',
      "calls.jsonl": calls("mytool build 1", "mytool build 2"),
    });
    expect(run("trust").status).toBe(0);
    expect(JSON.parse(run("suggest", "calls.jsonl", "--write", "--json").stdout)).toMatchObject({
      summary: { prompts: 2, saved: 2 },
      written: expect.stringMatching(/policy.json$/),
    });
    expect(read(".pdp/policy.json")).toContain("// Ours.");
    expect(run("check", "mytool build 3").status).toBe(0);
    expect(run("suggest", "calls.jsonl").stdout).toContain("No prompts in 2 calls");
  });

  test("--write does not make a file trusted", () => {
    const { run, pipe } = project({ ".pdp/policy.json": {} });
    expect(pipe(calls("mytool build 1", "mytool build 2"), "suggest", "--write").stderr).toContain("not trusted");
    expect(run("check", "mytool build 3").status).toBe(3);
  });

  test("self-protection covers the recorded machine, as in an audit", () => {
    const { pipe } = project({ "open.json": { permission: "allow" } });
    const input = JSON.stringify({ command: "touch .pi/extensions/a.ts", cwd: "/home/ann/app" });
    const summaryOf = (...args) => JSON.parse(pipe(input, ...args, "--policy", "open.json").stdout).summary;
    expect(summaryOf("audit", "--format", "json").ask).toBe(1);
    expect(summaryOf("suggest", "--json")).toMatchObject({ prompts: 1, left: { doubt: 1 } });
  });

  test("finding no calls is an error", () => {
    expect(project({ "a.txt": "hello" }).run("suggest", "a.txt")).toMatchObject({ status: 1, stdout: "" });
  });
});

describe("import", () => {
  test("the report goes to standard error and into comments", () => {
    const { pipe } = project({});
    const input = '\ufeff{\r\n// Ours.\r\n"permissions": {"allow": ["Write(a)",],}}';
    const { status, stdout, stderr } = pipe(input, "import", "-", "--policy", "balanced");
    expect(status).toBe(0);
    expect(stderr).toContain("stdin:3: dropped Write(a)");
    expect(stdout).toContain("// stdin:3: dropped Write(a)");
    expect(stdout).toContain('"extends": ["balanced"]');
    expect(JSON.parse(pipe(input, "import", "-", "--json").stdout)).toMatchObject({
      format: "claude",
      notes: [{ change: "dropped", line: 3 }, {}],
    });
  });

  test.each(["hello", "{}", '{"permissions": ', '{"permission": {"path_wrote": "deny"}}'])(
    "%s prints no policy",
    (input) => {
      expect(project({}).pipe(input, "import", "-")).toMatchObject({
        status: 1,
        stdout: "",
        stderr: expect.stringContaining("stdin"),
      });
    },
  );
});

test.skipIf(!process.env.PDP_SHARED)(
  "policies that people committed import and load",
  () => {
    const folder = join(process.env.PDP_SHARED, "field/policies");
    for (const name of readdirSync(folder, { recursive: true }).filter((file) => file.endsWith(".json"))) {
      const { policy } = JSON.parse(project({}).run("import", join(folder, name), "--json").stdout);
      expect([0, 3], name).toContain(project({ "a.json": policy }).run("check", "--policy", "a.json", "whoami").status);
    }
  },
  30_000,
);
