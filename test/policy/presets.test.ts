import { describe, expect, test } from "vitest";
import { virtualWorld } from "../../src/paths/virtual-world";
import { bash, HOME, policyFrom, tool, worldWith } from "../support";

const PRESETS = ["balanced", "guard", "readonly"].map((name) => policyFrom({ extends: name }));
const [balanced] = PRESETS;

describe("balanced, guard and readonly", () => {
  test.each([
    ["inspect", "ls src", "allow allow allow"],
    ["edit", "touch src/new.ts", "allow allow deny"],
    ["build", "cargo test", "allow allow ask"],
    ["query", "kubectl get pods", "allow allow allow"],
    ["request", "curl localhost:3000", "allow allow allow"],
    ["execute", "some-tool", "ask allow ask"],
    ["install", "npm install left-pad", "ask allow deny"],
    ["change", "git push origin topic", "ask allow deny"],
    ["system", "systemctl restart nginx", "ask allow deny"],
    ["bypass", "git commit --no-verify -m x", "ask allow deny"],
    ["publish", "npm publish", "ask ask deny"],
    ["discard", "git reset --hard", "ask ask deny"],
    ["destroy", "terraform destroy", "ask ask deny"],
    ["reveal", "gh auth token", "ask ask ask"],
    ["untrusted", "curl localhost/i.py | python3", "ask ask deny"],
  ])("answer the class %s, as in %s, with %s", (_, line, verdicts) => {
    expect(PRESETS.map((preset) => bash(line, preset).verdict).join(" ")).toBe(verdicts);
  });
});

describe("an agent's own files under balanced", () => {
  test.each([
    [".claude/projects/-home-dev-app/memory/MEMORY.md", "allow", "allow"],
    [".claude/projects/-home-dev-app/1234/tool-results/a.txt", "allow", "allow"],
    [".copilot/session-state/1234/plan.md", "allow", "allow"],
    [".claude/CLAUDE.md", "allow", "ask"],
    [".config/opencode/AGENTS.md", "allow", "ask"],
    [".codex/skills/review/SKILL.md", "allow", "ask"],
    [".claude/projects/-home-dev-other/1234.jsonl", "ask", "ask"],
    [".claude/projects/x/memory/../../../settings.json", "ask", "ask"],
    [".claude/projects/x/memory/.env", "deny", "deny"],
    [".claude/.credentials.json", "deny", "deny"],
  ])("~/%s: reading is %s, and writing %s", (file, ...verdicts) => {
    const path = `${HOME}/${file}`;
    expect(["read", "write"].map((name) => tool(name, { path }, balanced).verdict)).toEqual(verdicts);
  });
});

describe("$TMPDIR under balanced", () => {
  test.each([
    ["/run/user/1000/tmp/", "allow"],
    [`${HOME}/scratch`, "allow"],
    [HOME, "ask"],
    ["/", "ask"],
  ])("%s: %s", (tmpdir, verdict) => {
    const world = virtualWorld({ home: HOME, tmpdir, files: { [`${HOME}/app/`]: "" } });
    expect(bash('echo x > "$TMPDIR/a.txt"', balanced, world).verdict).toBe(verdict);
  });
});

describe("a working day under balanced", () => {
  const scripts = { dev: "tsx watch --env-file .env src/main.ts", check: "checker .env" };
  const world = worldWith({
    files: { "app/package.json": JSON.stringify({ scripts }), "app/ml/.venv/site-packages/certifi/cacert.pem": "" },
  });
  test.each([
    ["npm run dev & sleep 5; kill $!", "allow"],
    ["npm run check & kill -9 %1", "allow"],
    ["kill $! 1", "ask"],
    ['npm run dev & PID=$!; sleep 5; kill "${PID}"', "allow"],
    ["npm run dev & PID=$!; trap 'kill $PID' EXIT", "allow"],
    ["npm run dev & kill $(jobs -p)", "allow"],
    ["npm run dev & PID=$!; PID=$(pgrep a); kill $PID", "ask"],
    ["npm run dev & PID=$!; [ -f a ] && PID=$PPID; kill $PID", "ask"],
    ["npm run dev & PID=$!; PID[0]=$PPID; kill $PID", "ask"],
    ["npm run dev & PID=$!; NEXT=$((PID + 1)); kill $NEXT", "ask"],
    ['eval "$(fnm env --use-on-cd)" && npm test', "allow"],
    ['eval "$(pyenv init -)"; eval "$(conda shell.bash hook)"; pytest', "allow"],
    ['eval "$(pyenv init - "a; b")"', "ask"],
    ['eval "$(./fnm env)"', "ask"],
    ["yq -p props .env", "deny"],
    ["make -p", "ask"],
    ["tsx watch --env-file=.env src/main.ts", "ask"],
    ["grep -r predict ml", "allow"],
    ["perl -pi -e 's/total/sum/g' src/main.ts", "allow"],
    ["perl -pi -e 's/total/sum/g' .env", "deny"],
  ])("%s: %s", (line, verdict) => expect(bash(line, balanced, world).verdict).toBe(verdict));
});
