// npm runs this on `npm ci`, on `npm pack` and in the clone that it makes for a git URL. It is plain JavaScript,
// because a global install leaves that clone without the tools that run TypeScript.
const { execFileSync } = require("node:child_process");
const { existsSync, mkdirSync, realpathSync, unlinkSync } = require("node:fs");
const { basename, join } = require("node:path");

const { env } = process;

const npm = (...args) =>
  execFileSync(process.execPath, [env.npm_execpath, ...args, "--global=false"], { stdio: ["ignore", 2, 2] });

/**
 * For a git URL, npm first runs an install inside its clone, and that inherits `--global`: it replaces the package's
 * new folder with a link to the clone, which is deleted at the end. This puts the folder back before it is filled.
 */
function undoLinkToClone() {
  const isInnerInstall = env._PACOTE_NO_PREPARE_ !== undefined;
  if (isInnerInstall || env.npm_config_global !== "true" || !basename(process.cwd()).startsWith("git-clone")) return;
  const modules = process.platform === "win32" ? "node_modules" : "lib/node_modules";
  const installed = join(env.npm_config_global_prefix, modules, env.npm_package_name);
  if (!existsSync(installed) || realpathSync(installed) !== realpathSync(".")) return;
  unlinkSync(installed);
  mkdirSync(installed);
}

if (!existsSync("node_modules/tsx")) npm("ci", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund");
npm("run", "build");
undoLinkToClone();
