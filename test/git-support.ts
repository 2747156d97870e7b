import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { decide, loadPolicy, realWorld } from "../src";
import { scratch } from "./support";

const FILES = { ".gitignore": ".env\ndist/\ndata/\n", "README.md": "x", "src/a.ts": "x", "src/b.ts": "x" };

/** A real repository on `main` in a scratch home, with `files` committed and `unsaved` written on top. */
export function repository({ files = {}, unsaved = {}, setUp = "" } = {}) {
  const { home, cwd } = scratch();
  const write = (contents, folder = cwd) => {
    for (const [name, text] of Object.entries(contents)) {
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      writeFileSync(join(folder, name), typeof text === "string" ? text : JSON.stringify(text));
    }
  };
  const sh = (script) =>
    execFileSync("sh", ["-ec", script], {
      cwd,
      env: { PATH: process.env.PATH, HOME: home },
      encoding: "utf8",
      stdio: "pipe",
    });
  write({ ".gitconfig": "[user]\nname = dev\nemail = dev@example.invalid\n" }, home);
  write({ ...FILES, ...files });
  sh("git init -qb main; git add -A; git commit -qm start");
  write(unsaved);
  if (setUp) sh(setUp);

  /** With no `policy`, the scopes decide. The scratch home lies in a temp folder, which the presets would allow. */
  const check = (call, { policy, from = cwd } = {}) => {
    if (typeof policy === "object") write({ "given.json": policy }, home);
    const given = typeof policy === "object" ? [join(home, "given.json")] : policy && [policy];
    const request = typeof call === "string" ? { tool: "bash", input: { command: call } } : call;
    return decide({ ...request, cwd: from }, loadPolicy({ files: given, cwd: from, home }), realWorld(home));
  };
  return { home, cwd, write, sh, check };
}
