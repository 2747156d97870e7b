// Drives the real agent clients against a mock model: npm run test:hosts [-- HOST... --only=SCENARIO]
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { buildSync } from "esbuild";
import { CLIENT_NODE, CLIENTS, INSIDE } from "./clients";

const CHECKOUT = resolve(__dirname, "../..");
const CACHE = process.env.PDP_HOSTS_CACHE ?? join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "pdp-hosts");
const PINNED = [CLIENT_NODE, ...Object.values(CLIENTS)];
/** All that the sandbox sees of the machine: no home folder, no agent's settings and no socket. */
const SYSTEM = [
  "/usr",
  "/bin",
  "/sbin",
  "/lib",
  "/lib64",
  "/etc/alternatives",
  "/etc/ssl",
  "/etc/passwd",
  "/etc/group",
];

function versionInCache(name: string): string | undefined {
  const manifest = join(CACHE, "node_modules", name, "package.json");
  return existsSync(manifest) ? JSON.parse(readFileSync(manifest, "utf8")).version : undefined;
}

function installClients(): void {
  if (PINNED.every((pin) => versionInCache(pin.package) === pin.version)) return;
  console.log(`Installing the clients in ${CACHE}`);
  const dependencies = Object.fromEntries(PINNED.map((pin) => [pin.package, pin.version]));
  mkdirSync(CACHE, { recursive: true });
  writeFileSync(join(CACHE, "package.json"), JSON.stringify({ private: true, dependencies }));
  const flags = ["--prefix", CACHE, "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"];
  execFileSync("npm", ["install", ...flags], { stdio: "inherit" });
}

function passesInSandbox(name: string, driver: string, scenarios: readonly string[]): boolean {
  const sandbox = [
    ["--unshare-all", "--die-with-parent", "--new-session", "--clearenv", "--setenv", "PATH", "/usr/bin:/bin"],
    ...SYSTEM.map((path) => ["--ro-bind-try", path, path]),
    ["--dev", "/dev", "--proc", "/proc", "--tmpfs", "/tmp", "--tmpfs", INSIDE.home, "--chdir", INSIDE.home],
    ["--ro-bind", join(CACHE, "node_modules"), INSIDE.modules],
    ...["bin", "dist", "package.json"].map((part) => ["--ro-bind", join(CHECKOUT, part), join(INSIDE.pdp, part)]),
    ["--ro-bind", process.execPath, INSIDE.node, "--ro-bind", driver, INSIDE.driver],
  ].flat();
  return (
    spawnSync("bwrap", [...sandbox, INSIDE.node, INSIDE.driver, name, ...scenarios], {
      stdio: ["ignore", "inherit", "inherit"],
    }).status === 0
  );
}

function main(args: readonly string[]): string | undefined {
  const asked = args.filter((arg) => !arg.startsWith("--only="));
  const scenarios = args.flatMap((arg) => /^--only=(.+)/.exec(arg)?.[1] ?? []);
  const unknown = asked.find((name) => !Object.hasOwn(CLIENTS, name));
  if (unknown) return `there is no client "${unknown}"; choose from ${Object.keys(CLIENTS).join(", ")}`;
  if (spawnSync("bwrap", ["--version"]).status !== 0) return "this needs Linux and bubblewrap (bwrap)";
  installClients();
  execFileSync("npm", ["run", "--silent", "build"], { cwd: CHECKOUT, stdio: "inherit" });

  const scratch = mkdtempSync(join(tmpdir(), "pdp-hosts-"));
  try {
    const driver = join(scratch, "driver.cjs");
    buildSync({ entryPoints: [join(__dirname, "driver.ts")], outfile: driver, bundle: true, platform: "node" });
    const failed: string[] = [];
    for (const [name, client] of Object.entries(CLIENTS)) {
      if (asked.length > 0 && !asked.includes(name)) continue;
      console.log(`${name}: ${client.package} ${client.version}`);
      if (!passesInSandbox(name, driver, scenarios)) failed.push(name);
    }
    return failed.length > 0 ? `failed: ${failed.join(", ")}` : undefined;
  } finally {
    rmSync(scratch, { recursive: true });
  }
}

const failure = main(process.argv.slice(2));
console.log(failure ?? "Every client passed.");
process.exitCode = failure ? 1 : 0;
