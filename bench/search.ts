// Times the hook on a project-wide search in large repositories, beside ripgrep listing the same files.
import { execFileSync, spawnSync } from "node:child_process";
import { linkSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { PDP, sampleHome } from "./sample-home";

const SIZES = [200_000, 1_000_000];
const FILES_IN_FOLDER = 20;
const FOLDERS_IN_PACKAGE = 100;
const RUNS = 3;

const { home } = sampleHome();
const cwd = join(home, "large");
const env = { HOME: home, PATH: process.env.PATH };
const git = (args: string[], input?: string): string =>
  execFileSync("git", args, { cwd, env, input, encoding: "utf8" });

mkdirSync(cwd);
git(["init", "-q"]);
const rules = Array.from({ length: 100 }, (_, index) => (index % 2 ? `*.output${index}` : `cache${index}/`));
writeFileSync(join(cwd, ".gitignore"), rules.join("\n"));
const emptyBlob = git(["hash-object", "-w", "--stdin"], "").trim();

/** Adds tracked files, among them one `.env` fixture in each package. Hard links are quicker to make than files. */
function grow(from: number, to: number): void {
  const names: string[] = [];
  for (let index = from / FILES_IN_FOLDER; index < to / FILES_IN_FOLDER; index++) {
    const folder = `packages/p${Math.floor(index / FOLDERS_IN_PACKAGE)}/src/d${index}`;
    const first = `${folder}/${index % FOLDERS_IN_PACKAGE === 0 ? "test.env" : "index.ts"}`;
    mkdirSync(join(cwd, folder), { recursive: true });
    writeFileSync(join(cwd, first), "");
    names.push(first);
    for (let file = 1; file < FILES_IN_FOLDER; file++) {
      names.push(`${folder}/module${file}.ts`);
      linkSync(join(cwd, first), join(cwd, folder, `module${file}.ts`));
    }
  }
  git(["update-index", "--index-info"], names.map((name) => `100644 ${emptyBlob}\t${name}\n`).join(""));
}

function fastest(program: string, args: string[], input = ""): { ms: number; output: string } {
  const runs = Array.from({ length: RUNS }, () => {
    const start = performance.now();
    const { stdout, error } = spawnSync(program, args, { cwd, env, input, encoding: "utf8", maxBuffer: 2 ** 30 });
    if (error) throw error;
    return { ms: Math.round(performance.now() - start), output: stdout };
  });
  return runs.reduce((best, run) => (run.ms < best.ms ? run : best));
}

const payload = JSON.stringify({ hook_event_name: "PreToolUse", cwd, tool_name: "Grep", tool_input: { pattern: "x" } });
const search = () => fastest(process.execPath, [PDP, "hook"], payload);

const rows = SIZES.map((size, index) => {
  grow(SIZES[index - 1] ?? 0, size);
  const listing = fastest("rg", ["--files", "--threads", "1", "."]);
  const clean = search();
  const secret = join(cwd, "packages/p7/src/d777/.env");
  writeFileSync(secret, "A=1\n");
  const found = search();
  rmSync(secret);
  const passes = !clean.output.includes("permissionDecision");
  if (!passes || !found.output.includes("d777/.env")) process.exitCode = 1;
  return {
    files: size,
    passes,
    "finds the secret": found.output.includes("d777/.env"),
    "ms, passing": clean.ms,
    "ms, finding": found.ms,
    "ms, rg --files": listing.ms,
    ratio: Number((Math.max(clean.ms, found.ms) / listing.ms).toFixed(2)),
  };
});
console.table(rows);
