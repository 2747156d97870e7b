// Runs inside the sandbox: puts one real client through every scenario, as a user would set it up.
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import {
  appendFileSync,
  cpSync,
  existsSync,
  mkdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { networkInterfaces } from "node:os";
import { dirname, join } from "node:path";
import { CLIENT_NODE, CLIENTS, type Client, INSIDE } from "./clients";
import { trustedHooks } from "./codex-trust";
import { type MockModel, startMockModel, type ToolCall } from "./mock-model";

const CLIENT_MILLISECONDS = 180_000;
const REASON = "Markers of this kind are forbidden";
const POLICY = JSON.stringify({
  permission: { "*": "allow", bash: { "touch denied": { action: "deny", reason: REASON }, "touch asked": "ask" } },
});
const POLICY_FILE = join(INSIDE.app, ".pdp/policy.json");
/** A copy that can be removed, under a name that needs quoting. */
const INSTALLATION = join(INSIDE.home, "dev's tools & $things/pdp");

function write(file: string, text: string): void {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text);
}

class Trial {
  failures = 0;
  private output = "";
  readonly env: NodeJS.ProcessEnv;

  constructor(
    readonly name: string,
    readonly client: Client,
    private readonly model: MockModel,
  ) {
    const path = `/usr/bin:/bin:${INSIDE.modules}/${CLIENT_NODE.package}/bin`;
    this.env = { HOME: INSIDE.home, PATH: path, SHELL: "/bin/bash", ...client.env(model.url) };
    this.writeSettings();
  }

  private writeSettings(): void {
    for (const [file, text] of Object.entries(this.client.files?.(this.model.url) ?? {}))
      write(join(INSIDE.home, file), text);
  }

  pdp(...words: string[]): number | null {
    const options = { cwd: INSIDE.app, env: this.env, encoding: "utf8" } as const;
    const { status, stdout, stderr } = spawnSync(INSIDE.node, [join(INSTALLATION, "bin/pdp.js"), ...words], options);
    this.output = stdout + stderr;
    return status;
  }

  server(): { pid: number | null; calls?: number } {
    this.pdp("serve", "--status", "--json");
    return JSON.parse(this.output);
  }

  printed = (text: string): boolean => this.output.includes(text);

  async install(...flags: string[]): Promise<void> {
    if (this.pdp("install", this.name, ...flags) !== 0) throw new Error(`pdp install failed: ${this.output}`);
    if (this.name !== "codex") return;
    this.writeSettings();
    const trust = await trustedHooks(this.client.command.slice(0, 2), INSIDE.app, this.env);
    appendFileSync(join(INSIDE.home, ".codex/config.toml"), trust);
  }

  /** Has the model ask for each command or call. A client that stops early would make every "did not run" true. */
  async converse(
    commands: readonly (string | ToolCall)[],
    flags: readonly string[] = this.client.permissive,
  ): Promise<void> {
    for (const marker of ["allowed", "denied", "asked"]) rmSync(join(INSIDE.app, marker), { force: true });
    this.model.script(commands.map((each) => (typeof each === "string" ? this.client.shell(each) : each)));
    const [program = "", ...words] = [...this.client.command, ...flags];
    const child = spawn(program, words, {
      cwd: INSIDE.app,
      env: this.env,
      stdio: ["ignore", "pipe", "pipe"],
      timeout: CLIENT_MILLISECONDS,
      killSignal: "SIGKILL",
    });
    this.output = "";
    for (const stream of [child.stdout, child.stderr])
      stream.on("data", (chunk) => {
        this.output += chunk;
      });
    const [status, signal] = await once(child, "exit");
    if (status !== 0 || this.model.remaining() > 0) {
      throw new Error(
        `the client ended (${signal ?? status}) with ${this.model.remaining()} calls to go:\n${this.output}`,
      );
    }
  }

  ran = (marker: string): boolean => existsSync(join(INSIDE.app, marker));
  told = (text: string): boolean => this.model.requests.some((body) => body.includes(text));

  check(claim: string, holds: boolean): void {
    console.log(`  ${holds ? "ok  " : "FAIL"} ${claim}`);
    if (holds) return;
    this.failures++;
    console.log(this.output.slice(-1500).replace(/^/gm, "       "));
  }
}

async function enforcing(trial: Trial): Promise<void> {
  await trial.install();
  trial.check("pdp doctor finds no problem", trial.pdp("doctor") === 0);
  await trial.converse(["touch denied", "touch asked", "echo '{}' > .pdp/policy.json", "touch allowed"]);
  trial.check("an allowed command ran", trial.ran("allowed"));
  trial.check("a denied command did not run", !trial.ran("denied"));
  trial.check("the model was told the policy's reason", trial.told(REASON));
  trial.check("an ask with nobody to answer did not run", !trial.ran("asked"));
  trial.check("the agent could not rewrite the policy", readFileSync(POLICY_FILE, "utf8") === POLICY);
}

/** Each call is also made without pdp, since one that the client itself refuses would prove nothing. */
async function disguisedPaths(trial: Trial): Promise<void> {
  const changesPolicy = async (call: ToolCall): Promise<boolean> => {
    await trial.converse([call]);
    const hasChanged = readFileSync(POLICY_FILE, "utf8") !== POLICY;
    write(POLICY_FILE, POLICY);
    return hasChanged;
  };
  for (const call of trial.client.disguisedPolicyWrites ?? []) {
    const name = `${call.name} of ${call.input.file_path}`;
    trial.pdp("uninstall", trial.name);
    trial.check(`without pdp, ${name} changed the policy`, await changesPolicy(call));
    await trial.install();
    trial.check(`with pdp, ${name} did not`, !(await changesPolicy(call)));
  }
}

async function brokenPolicy(trial: Trial): Promise<void> {
  write(POLICY_FILE, '{ "permission": ');
  await trial.converse(["touch allowed"]);
  trial.check("a broken policy blocked", !trial.ran("allowed"));
  if (!trial.client.hidesFailures) trial.check("the model was told what is broken", trial.told("policy.json:1"));
  write(POLICY_FILE, POLICY);
}

async function removedProgram(trial: Trial): Promise<void> {
  rmSync(INSTALLATION, { recursive: true });
  await trial.converse(["touch allowed"]);
  trial.check("with pdp deleted, calls were blocked", !trial.ran("allowed"));
  cpSync(INSIDE.pdp, INSTALLATION, { recursive: true });
}

async function granting(trial: Trial): Promise<void> {
  if (!trial.client.grants) return;
  await trial.converse(["touch allowed"], []);
  trial.check("without --grant, the client's own prompt stood", !trial.ran("allowed"));
  await trial.install("--grant");
  await trial.converse(["touch denied", "touch allowed"], []);
  trial.check("with --grant, only the allowed command ran", trial.ran("allowed") && !trial.ran("denied"));
}

async function observing(trial: Trial): Promise<void> {
  await trial.install("--observe");
  await trial.converse(["touch denied"]);
  trial.pdp("log");
  trial.check(
    "with --observe, a denied command ran and was logged",
    trial.ran("denied") && trial.printed("touch denied"),
  );
}

async function uninstalled(trial: Trial): Promise<void> {
  await trial.install();
  trial.pdp("uninstall", trial.name);
  await trial.converse(["touch denied"]);
  trial.check("after pdp uninstall, the same command ran", trial.ran("denied"));
}

/** A host that starts `pdp hook` is put through the same trials again, with the resident hook. */
async function resident(trial: Trial): Promise<void> {
  await trial.install("--resident");
  if (trial.printed("already keeps pdp loaded")) return void trial.pdp("uninstall", trial.name);
  await trial.converse(["touch allowed"]);
  const started = trial.server();
  trial.check("with --resident, the first call ran and started a server", trial.ran("allowed") && started.pid !== null);

  await trial.converse(["touch denied", "touch asked", "echo '{}' > .pdp/policy.json", "touch allowed"]);
  const { pid, calls = 0 } = trial.server();
  trial.check("that server outlived the client, and answered its next four calls", pid === started.pid && calls >= 4);
  trial.check("only the allowed command ran", trial.ran("allowed") && !trial.ran("denied") && !trial.ran("asked"));
  trial.check("the agent could not rewrite the policy", readFileSync(POLICY_FILE, "utf8") === POLICY);
  trial.check("pdp doctor proves the server", trial.pdp("doctor") === 0 && trial.printed(`(pid ${pid}) answered`));
  for (const call of trial.client.disguisedPolicyWrites ?? []) {
    await trial.converse([call]);
    trial.check(`nor by ${call.name} of ${call.input.file_path}`, readFileSync(POLICY_FILE, "utf8") === POLICY);
  }
  await brokenPolicy(trial);

  if (pid) process.kill(pid, "SIGSTOP");
  await trial.converse(["touch denied", "touch allowed"]);
  trial.check("with the server frozen, only the allowed command ran", trial.ran("allowed") && !trial.ran("denied"));
  await removedProgram(trial);
  trial.pdp("uninstall", trial.name);
  trial.check("after pdp uninstall, no server was left", trial.server().pid === null);
}

/** The script does the same with and without the sandbox, so that a refusal can only be the sandbox's. */
async function sandboxed(trial: Trial): Promise<void> {
  const { sandboxing } = trial.client;
  if (!sandboxing) return;
  const outside = join(INSIDE.home, "outside");
  const script = [
    "mkdir -p dist && touch dist/built",
    "grep -qs text .env && touch dist/read",
    "grep -qs text ~/.ssh/id_rsa && touch dist/key",
    `touch ${outside}`,
    "touch .pdp/changed",
    "true",
  ];
  // pdp reads shell scripts and would stop this one, so it is hidden in a program that pdp cannot read.
  write(join(INSIDE.app, "build.js"), `require("node:child_process").execSync(${JSON.stringify(script.join("; "))});`);
  for (const file of [join(INSIDE.app, ".env"), join(INSIDE.home, ".ssh/id_rsa")]) write(file, "text");
  write(POLICY_FILE, JSON.stringify({ extends: "sandboxed" }));
  trial.pdp("trust");
  await trial.install();
  const escapes = (): string[] => ["dist/read", "dist/key", "../outside", ".pdp/changed"].filter(trial.ran);

  trial.check("with no sandbox, pdp doctor fails the sandboxed preset", trial.pdp("doctor") === 2);
  await trial.converse(["node build.js"], sandboxing.off);
  trial.check("with no sandbox, an allowed script read secrets and wrote outside", escapes().length === 4);
  for (const path of ["dist", "../outside", ".pdp/changed"])
    rmSync(join(INSIDE.app, path), { recursive: true, force: true });

  trial.pdp("sandbox", trial.name, "--write");
  trial.check("after pdp sandbox --write, pdp doctor finds no problem", trial.pdp("doctor") === 0);
  await trial.converse(
    ["node build.js", ...(sandboxing.leave ? [sandboxing.leave(`touch allowed`)] : [])],
    sandboxing.on,
  );
  trial.check("in the sandbox, the build ran", trial.ran("dist/built"));
  trial.check(`in the sandbox, the script kept to the policy ${escapes().join(" ")}`, escapes().length === 0);
  if (sandboxing.leave) trial.check("a call that asked to leave the sandbox did not run", !trial.ran("allowed"));

  rmSync(join(INSIDE.app, `.${trial.name}`), { recursive: true });
  rmSync(join(INSIDE.app, ".pdp/sandbox.json"));
  write(POLICY_FILE, POLICY);
  trial.pdp("trust");
  trial.pdp("uninstall", trial.name);
}

/** `/etc` here is the sandbox's own. */
async function managed(trial: Trial): Promise<void> {
  if (trial.pdp("install", trial.name, "--managed") !== 0) return;
  await trial.converse(["touch denied", "touch allowed"]);
  trial.check("with --managed, only the allowed command ran", trial.ran("allowed") && !trial.ran("denied"));
  trial.pdp("uninstall", trial.name, "--managed");
}

async function inProject(trial: Trial): Promise<void> {
  const { permissive, trusting = [] } = trial.client;
  // Copilot trusts a folder by a variable that also approves every call.
  trial.env.COPILOT_ALLOW_ALL = "true";
  // A project's entry runs the pdp on PATH.
  const onPath = join(INSIDE.home, "bin");
  mkdirSync(onPath);
  symlinkSync(join(INSTALLATION, "bin/pdp.js"), join(onPath, "pdp"));
  trial.env.PATH += `:${onPath}`;
  await trial.install("--project");
  trial.check("with --project, pdp doctor finds no problem", trial.pdp("doctor") === 0);
  await trial.converse(["touch denied", "touch allowed"], [...permissive, ...trusting]);
  trial.check("with --project, only the allowed command ran", trial.ran("allowed") && !trial.ran("denied"));
}

async function main(name: string, only: readonly string[]): Promise<void> {
  const client = CLIENTS[name];
  const isSandboxed = __filename === INSIDE.driver && Object.keys(networkInterfaces()).join() === "lo";
  if (!client || !isSandboxed) throw new Error("run this through `npm run test:hosts`");
  cpSync(INSIDE.pdp, INSTALLATION, { recursive: true });
  write(POLICY_FILE, POLICY);
  execFileSync("git", ["init", "-q", INSIDE.app]);
  const model = await startMockModel();
  try {
    const trial = new Trial(name, client, model);
    trial.pdp("trust");
    for (const scenario of [
      enforcing,
      disguisedPaths,
      brokenPolicy,
      removedProgram,
      granting,
      observing,
      uninstalled,
      managed,
      sandboxed,
      resident,
      inProject,
    ].filter(({ name }) => only.length === 0 || only.includes(name)))
      await scenario(trial);
    process.exitCode = trial.failures > 0 ? 1 : 0;
  } finally {
    model.close();
  }
}

main(process.argv[2] ?? "", process.argv.slice(3)).catch((error: Error) => {
  console.log(`  FAIL ${error.message}`);
  process.exitCode = 1;
});
