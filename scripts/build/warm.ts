// A V8 code cache holds only the functions that have run, so each is made after some everyday calls.
import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { loadHook } from "./loaded-hook";

/** What nearly every session does. A function that few calls run is cheaper to compile than to load every time. */
const EVERYDAY_LINES = [
  "git status --short && git diff HEAD~1 -- src | head -n 40",
  'cd src && grep -n "TODO" a.ts 2>/dev/null; ls -la',
  "npm test -- --run 2>&1 | tail -20 || echo failed",
  "cat .env",
  "sometool run /etc/hosts",
];
const OTHER_LINES = [
  'for f in *.ts {a,b}.md; do if [ -f "$f" ]; then sed -n "1,$((2+3))p" "src/${f%.ts}"; fi; done',
  'x=$(pwd); find . -name "*.ts" | while read -r f; do echo "$x/$f" | awk "{print}"; done',
  "mkdir -p /tmp/out && cat > /tmp/out/notes.md <<'EOF'\ntext\nEOF",
  "git commit -m \"$(cat <<'EOF'\nSubject\nEOF\n)\"",
  "rg -n TODO -g '*.ts'; grep -rn TODO . --include=*.ts",
  'CI=1 python3 -c "print(1)" > out.txt',
];
const bashCall = (command: string): object => ({ tool_name: "Bash", tool_input: { command } });
const EVERYDAY_CALLS = [
  ...EVERYDAY_LINES.map(bashCall),
  ...["Read", "Edit"].map((tool_name) => ({ tool_name, tool_input: { file_path: "src/a.ts" } })),
];

function makeProject(home: string): string {
  const project = join(home, "app");
  for (const folder of [".git", ".pdp", "src"]) fs.mkdirSync(join(project, folder), { recursive: true });
  for (const file of [".env", ".gitignore", "src/a.ts"]) fs.writeFileSync(join(project, file), "");
  const policy = '// A comment\n{ "extends": "balanced", "permission": { "bash": { "make *": "allow" } } }';
  fs.writeFileSync(join(project, ".pdp/policy.json"), policy);
  return project;
}

function warmHook(dist: string, project: string): void {
  // The cache remembers which functions grew hot, and every start would then compile those to machine code.
  setFlagsFromString("--no-sparkplug");
  const hook = loadHook();
  for (const call of EVERYDAY_CALLS) {
    const payload = { hook_event_name: "PreToolUse", session_id: "s", cwd: project, ...call };
    if (hook.answer(payload).status !== 0) console.error("warning: the hook failed on a warm-up call");
  }
  // The other bundles get a cache too, since the installed folder may be read-only.
  for (const name of fs.readdirSync(dist)) if (name.endsWith(".js") && name !== "cli.js") hook.load(`./${name}`);
  // A cache is accepted only under the flags it was made with.
  setFlagsFromString("--sparkplug");
  hook.saveCaches();
}

export function warmCaches(dist: string): void {
  const home = fs.mkdtempSync(join(tmpdir(), "pdp-warm-"));
  const { env, execArgv } = process;
  try {
    const cwd = makeProject(home);
    // The loader names a cache after the flags of its process, and those that load tsx are none of V8's.
    Object.assign(process, { env: { HOME: home }, execArgv: [] });
    // The command line's cache is the one that bin/pdp.js saves on a first run.
    const check = [join(dist, "../bin/pdp.js"), "check", [...EVERYDAY_LINES, ...OTHER_LINES].join("\n")];
    spawnSync(process.execPath, check, { cwd, env: process.env, stdio: "ignore" });
    warmHook(dist, cwd);
  } finally {
    Object.assign(process, { env, execArgv });
    fs.rmSync(home, { recursive: true });
  }
}
