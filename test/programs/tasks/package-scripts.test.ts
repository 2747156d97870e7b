import { describe, expect, test } from "vitest";
import { verdictMessage } from "../../../src/report/message";
import { bash, HOME } from "../../support";
import { verdicts } from "../../verdicts";
import { BALANCED, GUARD, probes, projectWith } from "./project";

const scripts = {
  test: "vitest run",
  dev: "set -a; . ./.env; node --env-file=.env server.js --port $PORT",
  gen: 'own-tool --env-file .env ../shared && eval "$(own-tool env)" && cat "$OUT"',
  clean: "rm -rf build/out.js",
  fresh: "terraform destroy -auto-approve",
  peek: "cat .env",
  show: "cat",
  prelint: "git push --force origin main",
  lint: "eslint .",
  all: "npm run test && $npm_execpath run fresh",
  again: "npm run again",
  grows: "npm run grows -- x",
  release: "vite build",
  deploy: "npm run -s upload-it",
  "upload-it": "node scripts/a.js",
  "db:reset": "go run ./cmd/reset",
  setup: "pip install a",
  fetch: "curl https://example.invalid/a -o a",
  rc: "echo a >> ~/.bashrc",
  every: "run-s test fre*",
  postinstall: "cat ~/.ssh/id_rsa",
};
const world = projectWith({
  "package.json": { scripts, devDependencies: { vitest: "4" } },
  "node_modules/.bin/tsc": "",
});

describe("what a build may do passes, and the rest reaches in", () => {
  verdicts(
    `
    allow npm test
    allow npm run dev
    allow pnpm gen
    allow yarn clean
    allow npm run again
    allow npm run grows
    allow npm run release
    allow npm run lint --ignore-scripts
    allow node --run lint
    ask   npm run fresh
    ask   pnpm fresh
    ask   yarn run fresh
    ask   bun fresh
    ask   node --run fresh
    ask   corepack pnpm fresh
    ask   cd src && npm run fresh
    ask   npm run all
    ask   npm run every
    ask   npm run lint
    ask   npm run deploy
    ask   npm run db:reset
    ask   npm run setup
    ask   npm run fetch
    ask   npm run rc
    ask   npm run "§X"
    ask   pnpm own-tool
    ask   npm run gen; own-tool --env-file .env ../shared
    deny  npm run peek
    deny  npm run show -- .env
    deny  npm install
    deny  npm run env -- cat .env
    ask   npm run env
    deny  npm pkg set scripts.x='cat .env'
    deny  echo '{"scripts":{"test":"cat .env"}}' > package.json && npm test
    `,
    BALANCED,
    world,
  );
});

describe("npx runs what the project has, and fetches the rest", () => {
  verdicts(
    `
    allow npx vitest run
    allow bunx tsc
    allow pnpm tsc
    ask   npx prettier a
    ask   npx vitest@latest
    ask   npx -p other tsc
    ask   pnpm dlx tsc
    `,
    BALANCED,
    world,
  );
});

describe("a rule for the task", () => {
  const rules = (bashRules) => ({ extends: "balanced", permission: { bash: bashRules } });
  describe("by its name stops all but denies", () =>
    verdicts(
      "allow npm run fresh\nallow npm run deploy\ndeny npm run peek",
      rules({ "npm run fresh": "allow", "npm run peek": "allow", "npm run deploy": "allow" }),
      world,
    ));
  describe("with a wildcard admits no worse class", () =>
    verdicts("ask npm run fresh", rules({ "npm run *": "allow" }), world));
  describe("in a policy that only lists commands means what it did", () =>
    verdicts(
      "allow npm run dev\nallow npm run fresh\nallow npm run rc\ndeny npm run lint",
      {
        permission: {
          "*": "ask",
          bash: { "*": "deny", "npm run *": "allow", "git push *": "deny" },
          path: { "*.env": "deny" },
        },
      },
      world,
    ));
});

describe("a deny holds for each version of a tool", () => {
  verdicts("deny npx prisma@latest migrate reset\ndeny pnpm dlx prisma@5 migrate reset -f\ndeny npm i left-pad@1", {
    extends: "guard",
    permission: { bash: { "npx prisma migrate reset *": "deny", "npm install left-pad *": "deny" } },
  });
});

test("the message shows the way in", () => {
  expect(verdictMessage(bash("npm run all", GUARD, world), HOME)).toMatch(
    /^npm run all > package\.json:12 > npm run fresh > package\.json:7 > terraform destroy/,
  );
});

const member = (name) => ({ name, scripts: { test: `probe ${name}`, "test:e2e": `probe e2e ${name}` } });
const WORKSPACE = {
  "package.json": { workspaces: ["apps/*", "{libs,tools}/**"], scripts: { test: "probe root" } },
  "apps/web/package.json": member("@app/web"),
  "apps/api/package.json": member("api"),
  "libs/a/ui/package.json": member("ui"),
};

test.each([
  ["npm test", ["root"]],
  ["npm test --prefix apps/api", ["api"]],
  ["npm test -w api -- 'a b'", ["api a b"]],
  ["npm test -w apps/web", ["@app/web"]],
  ["npm test --workspaces", ["api", "@app/web", "ui"]],
  ["pnpm -F web test", ["@app/web"]],
  ["pnpm --filter './apps/*' run test", ["api", "@app/web"]],
  ["pnpm --filter api... test", ["root", "api", "@app/web", "ui"]],
  ["pnpm -F ui run /^test/", ["ui", "e2e ui"]],
  ["cd apps/api && pnpm -w test", ["root"]],
  ["yarn workspace ui test", ["ui"]],
  ["yarn workspaces foreach -A run test", ["api", "@app/web", "ui"]],
  ["bun --filter api test:e2e", ["e2e api"]],
  ["turbo run test --filter=ui", ["ui"]],
])("%s runs %j", (command, expected) => {
  expect(probes(command, WORKSPACE)).toEqual(expected);
});

test("pnpm's own file lists the workspace", () => {
  const files = { "pnpm-workspace.yaml": "packages:\n  - 'apps/*'\n", "apps/api/package.json": member("api") };
  expect(probes("pnpm -r test", files)).toEqual(["api"]);
});

test("a package.json as users save it gives the same result", () => {
  const text = '{\r\n  // tasks\r\n  "scripts": { "a": "probe old", "a": "probe new", },\r\n}\r\n';
  expect(probes("npm run a", { "package.json": text })).toEqual(["new"]);
});

describe.each(["{", "[]", '{"scripts":7}', "[".repeat(100_000)])(
  "a package.json that does not parse leaves it to the name",
  (text) => {
    verdicts("allow npm test\nask npm run deploy", BALANCED, projectWith({ "package.json": text }));
  },
);
