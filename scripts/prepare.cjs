// npm runs this on `npm ci`, on `npm pack` and in the clone that it makes for a git URL. It is plain JavaScript,
// because a global install leaves that clone without the tools that run TypeScript.
const { execFileSync } = require("node:child_process");
const { existsSync } = require("node:fs");

const npm = (...args) =>
  execFileSync(process.execPath, [process.env.npm_execpath, ...args, "--global=false"], { stdio: ["ignore", 2, 2] });

if (!existsSync("node_modules/tsx")) npm("ci", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund");
npm("run", "build");
