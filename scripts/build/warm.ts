// A V8 code cache holds only the functions that have run, so each is made after some everyday calls.
import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { Script } from "node:vm";

const LINES = [
  "git status --short && git diff HEAD~1 -- src | head -n 40",
  'cd src && grep -rn "TODO" . --include="*.ts" 2>/dev/null; ls -la',
  "npm test -- --run 2>&1 | tail -20 || echo failed",
  "cat .env",
  "for f in a.ts b.ts; do sed -n '1,5p' \"src/$f\"; done",
  "mkdir -p /tmp/out && cat > /tmp/out/notes.md <<'EOF'\ntext\nEOF",
  "git commit -m \"$(cat <<'EOF'\nSubject\nEOF\n)\"",
  'CI=1 python3 -c "print(1)" > out.txt',
  "rm -rf build && curl -s https://example.com/",
];
const CALLS = [
  ...LINES.map((command) => ({ tool_name: "Bash", tool_input: { command } })),
  ...["Read", "Edit", "Write"].map((tool_name) => ({ tool_name, tool_input: { file_path: "src/a.ts" } })),
  { tool_name: "mcp__docs__search", tool_input: {} },
  { tool_name: "Bash", tool_input: { command: "ls" }, turn_id: "1" },
];

function makeProject(home: string): string {
  const project = join(home, "app");
  for (const folder of [".git", ".pdp", "src"]) fs.mkdirSync(join(project, folder), { recursive: true });
  for (const file of [".env", "src/a.ts"]) fs.writeFileSync(join(project, file), "");
  const policy = '// A comment\n{ "extends": "balanced", "permission": { "bash": { "make *": "allow" } } }';
  fs.writeFileSync(join(project, ".pdp/policy.json"), policy);
  return project;
}

/** Loads the bundle as bin/pdp.js does, but gives it each payload as its stdin and drops its replies. */
function warmHook(dist: string, project: string): void {
  const filename = join(dist, "hook.js");
  const source = fs.readFileSync(filename, "utf8");
  const script = new Script(source, { filename });
  let stdin = Buffer.alloc(0);
  const piped = {
    ...fs,
    readSync(_descriptor: number, target: Uint8Array): number {
      const count = stdin.copy(target);
      stdin = stdin.subarray(count);
      return count;
    },
    writeSync: (descriptor: number, bytes: Uint8Array) =>
      descriptor === 1 ? bytes.length : fs.writeSync(descriptor, bytes),
  };
  const load = createRequire(filename);
  const bundle = { exports: { main: (_args: string[]): number => 2 } };
  // The cache remembers which functions grew hot, and every start would then compile those to machine code.
  setFlagsFromString("--no-sparkplug");
  script.runInThisContext()(bundle, bundle.exports, (name: string) => (name === "node:fs" ? piped : load(name)), dist);
  for (const call of CALLS) {
    stdin = Buffer.from(JSON.stringify({ hook_event_name: "PreToolUse", session_id: "s", cwd: project, ...call }));
    if (bundle.exports.main([]) !== 0) console.error("warning: the hook failed on a warm-up call");
  }
  // A cache is accepted only under the flags it was made with.
  setFlagsFromString("--sparkplug");
  const hash = source.slice("// ".length, source.indexOf("\n"));
  fs.writeFileSync(
    join(dist, `hook.${hash}.${process.versions.v8}-${process.platform}-${process.arch}.cache`),
    script.createCachedData(),
  );
}

export function warmCaches(dist: string): void {
  const home = fs.mkdtempSync(join(tmpdir(), "pdp-warm-"));
  const { env } = process;
  try {
    const cwd = makeProject(home);
    process.env = { HOME: home };
    // The command line's cache is the one that bin/pdp.js saves on a first run.
    const check = [join(dist, "../bin/pdp.js"), "check", LINES.join("\n")];
    spawnSync(process.execPath, check, { cwd, env: process.env, stdio: "ignore" });
    warmHook(dist, cwd);
  } finally {
    process.env = env;
    fs.rmSync(home, { recursive: true });
  }
}
