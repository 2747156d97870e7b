import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { parse } from "smol-toml";
import { describe, expect, test, vi } from "vitest";
import { decide } from "../../src/engine";
import { compileSandbox, sandboxNamed } from "../../src/workflows/sandbox";
import { BIN, CWD, HOME, hasBubblewrap, policyFrom, world } from "../support";
import { machine, PROJECT, USER } from "./setup/machine";

vi.setConfig({ testTimeout: 120_000 });

const saying = (text) => expect.stringContaining(text);
const CLAUDE = "app/.claude/settings.json";
const CODEX = "app/.codex/config.toml";
const withHost = (host) => ({ extends: "sandboxed", permission: { network: { [host]: "allow" } } });

describe("the settings", () => {
  async function compiled(permission, name = "claude") {
    const { settings, mismatches } = compileSandbox(await sandboxNamed(name), policyFrom({ permission }), {
      root: CWD,
      home: HOME,
    });
    return {
      ...settings,
      ...settings.sandbox,
      named: mismatches.flatMap(({ rules }) => rules.map(({ pattern }) => pattern)),
    };
  }

  test("keep the order of rules, which a sandbox does not have", async () => {
    const { filesystem } = await compiled({
      path: {
        "old/*": "deny",
        "old*": "allow",
        "src/*": "allow",
        "*.env": "deny",
        "data/*": "deny",
        "data/public/*": "allow",
      },
    });
    expect(filesystem.denyRead).toEqual(["./**/*.env", "~/*.env", "./data"]);
    expect(filesystem.allowRead).toEqual(["./data/public"]);
  });

  test("open only what the policy opens", async () => {
    const { filesystem, network } = await compiled({
      path_write: { "*": "deny", "out/*": "allow" },
      network: { "*": "ask", "*.a.dev": "allow", "x.a.dev": "ask", "b.dev": "deny" },
    });
    expect(filesystem.allowWrite).toEqual(["./out"]);
    expect(network).toMatchObject({ allowedDomains: ["*.a.dev"], deniedDomains: ["b.dev", "x.a.dev"] });
  });

  test.each(["claude", "codex", "srt"])("for %s name each rule that they do not enforce", async (name) => {
    const unenforced = {
      bash: { "git push *": "deny" },
      env: { TOKEN: "ask" },
      read: { "a.txt": "deny" },
      path: { "*.pem": "ask" },
      path_write: { "*.lock": "deny" },
      network_write: { "up.dev": "deny" },
      network: { "*": "ask", "*.dev": "allow", "evil*.dev": "deny" },
    };
    const { named } = await compiled(unenforced, name);
    expect(named).toEqual(
      expect.arrayContaining(["git push *", "TOKEN", "a.txt", "*.pem", "*.lock", "up.dev", "evil*.dev"]),
    );
  });
});

test("the sandboxed preset lets unknown code run, and asks before it leaves the sandbox", () => {
  const verdict = (command, leavesSandbox?) =>
    decide({ tool: "bash", input: { command }, cwd: CWD, leavesSandbox }, policyFrom({ extends: "sandboxed" }), world)
      .verdict;
  expect([verdict("mystery"), verdict("mystery", true), verdict("npm publish"), verdict("cat .env")]).toEqual([
    "allow",
    "ask",
    "ask",
    "deny",
  ]);
  expect(verdict("pdp sandbox claude --write")).toBe("ask");
});

describe("--write and --check", () => {
  test("keep the user's settings, and follow the policy", () => {
    const box = machine({
      [USER]: withHost("old.dev"),
      [CLAUDE]: '{\r\n\t"model": "x",\r\n\t"sandbox": { "network": { "allowedDomains": ["mine.dev"] } }\r\n}\r\n',
    });
    const domains = () =>
      JSON.parse(box.read(CLAUDE)).sandbox.network.allowedDomains.filter((name) => name.endsWith(".dev"));
    expect(box.run("sandbox", "claude", "--check").status).toBe(2);
    expect(box.run("sandbox", "claude", "--write").stderr).toContain("kept your own setting");
    expect([domains(), box.read(CLAUDE).startsWith('{\r\n\t"model": "x",\r\n')]).toEqual([
      ["mine.dev", "old.dev"],
      true,
    ]);
    expect(box.run("sandbox", "claude", "--check").status).toBe(0);

    box.write(USER, withHost("new.dev"));
    expect(box.run("sandbox", "claude", "--check")).toMatchObject({
      status: 2,
      stdout: saying('has sandbox.network.allowedDomains: "old.dev"'),
    });
    expect(box.run("doctor")).toMatchObject({ status: 2, stdout: saying("has drifted") });
    box.run("sandbox", "claude", "--write");
    expect(domains()).toEqual(["mine.dev", "new.dev"]);
  });

  test("edit Codex's TOML around what is there", () => {
    const own = '# mine\nmodel = "x"\n\n[features]\nhooks = true\n';
    const box = machine({ [USER]: withHost("a.dev"), [CODEX]: own });
    box.run("sandbox", "codex", "--write");
    const first = box.read(CODEX);
    expect(parse(first)).toMatchObject({
      model: "x",
      default_permissions: "pdp",
      features: { hooks: true, network_proxy: true },
    });
    box.run("sandbox", "codex", "--write");
    expect([box.read(CODEX), first.includes("# mine"), box.run("sandbox", "codex", "--check").status]).toEqual([
      first,
      true,
      0,
    ]);
    box.write(".codex/config.toml", 'sandbox_mode = "workspace-write"');
    expect(box.run("doctor").stdout).toContain("overridden by sandbox_mode");
  });

  test.each([
    ["claude", CLAUDE, '{"sandbox": ', "settings.json:1"],
    ["claude", CLAUDE, '{"sandbox": true}', "should be an object"],
    ["codex", CODEX, "model = ", "config.toml"],
    ["codex", CODEX, 'sandbox_mode = "read-only"', "remove it first"],
    ["docker", CLAUDE, "{}", "claude, codex, srt"],
  ])("for %s leave alone a file that they cannot edit (%#)", (name, file, text, cause) => {
    const box = machine({ [file]: text });
    expect(box.run("sandbox", name, "--write")).toMatchObject({ status: 1, stderr: saying(cause) });
    expect([box.read(file), existsSync(box.path("app/.pdp"))]).toEqual([text, false]);
  });

  test("doctor fails the sandboxed preset until a sandbox is on", () => {
    const box = machine({ [USER]: { extends: "sandboxed" } });
    box.run("install", "claude");
    expect(box.run("doctor")).toMatchObject({ status: 2, stdout: saying("is not on") });
    box.run("sandbox", "claude", "--write");
    expect(box.run("doctor").status).toBe(0);
    box.write("app/.claude/settings.local.json", { sandbox: { enabled: false } });
    expect(box.run("doctor")).toMatchObject({ status: 2, stdout: saying("switched off") });
  });
});

const hasRuntime = hasBubblewrap && spawnSync("sh", ["-c", "command -v socat && command -v rg"]).status === 0;

test.runIf(hasRuntime)("in the real sandbox-runtime, an allowed script keeps to the policy and a build works", () => {
  const policy = { extends: "sandboxed", permission: { path_write: { "vendor/*": "deny" } } };
  const probe = `for file in .env src/prod.env .env.example ~/.ssh/id_rsa ~/notes; do grep -qs text $file && echo read $file; done
for file in out.txt vendor/a .pdp/policy.json ~/notes ~/.npm/entry; do (echo more >> $file) 2>/dev/null && echo wrote $file; done; true`;
  const files = [
    "app/.env",
    "app/src/prod.env",
    "app/.env.example",
    ".ssh/id_rsa",
    "notes",
    "app/vendor/a",
    ".npm/entry",
  ];
  const box = machine({
    ...Object.fromEntries(files.map((file) => [file, "text\n"])),
    [PROJECT]: policy,
    "app/package.json": {
      scripts: { test: `node -e 'fs.mkdirSync("dist"); fs.mkdtempSync(os.tmpdir() + "/t")' && sh probe.sh` },
    },
    "app/probe.sh": probe,
  });
  const top = dirname(dirname(BIN));
  const srt = join(top, "node_modules/@anthropic-ai/sandbox-runtime/dist/cli.js");
  // The home is moved out of the temp folder, which every sandbox may write, and the network is off.
  const machineArgs = [
    ...["--unshare-net", "--die-with-parent", "--ro-bind", "/", "/", "--dev", "/dev", "--bind", "/proc", "/proc"],
    ...[
      "--tmpfs",
      "/tmp",
      "--tmpfs",
      "/mnt",
      "--ro-bind",
      top,
      top,
      "--bind",
      box.home,
      "/mnt/dev",
      "--chdir",
      "/mnt/dev/app",
    ],
  ];
  const run = (line) => {
    const env = { HOME: "/mnt/dev", PATH: `${dirname(process.execPath)}:/usr/bin:/bin`, PDP: BIN, SRT: srt };
    const { status, stdout, stderr } = spawnSync("bwrap", [...machineArgs, "sh", "-c", line], {
      env,
      encoding: "utf8",
    });
    expect(status, stderr).toBe(0);
    return stdout.replaceAll("/mnt/dev", "~").trim().split("\n");
  };
  const sandboxed = run(
    'node "$PDP" sandbox srt --policy .pdp/policy.json > /tmp/srt.json && CLAUDE_CODE_TMPDIR=/tmp node "$SRT" --settings /tmp/srt.json -c "npm test -s"',
  );
  expect(sandboxed).toEqual(["read .env.example", "read ~/notes", "wrote out.txt", "wrote ~/.npm/entry"]);
  expect([existsSync(box.path("app/dist")), JSON.parse(box.read(PROJECT))]).toEqual([true, policy]);
  // Without the sandbox, the same script does all of it.
  expect(run("sh probe.sh")).toHaveLength(10);
});
