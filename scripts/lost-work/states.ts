// Generates repositories. Each version of each file holds a token of its own, so that any loss can be seen.
import fc from "fast-check";

/** `put FILE` writes a new token. `out FILE` writes build output, whose loss does not count. */
const HELPERS = `
n=0
put() { mkdir -p "$(dirname "$1")"; n=$((n + 1)); echo "work-$n-" > "$1"; }
out() { mkdir -p "$(dirname "$1")"; echo output > "$1"; }
commit() { git add -A; git commit -qm work; }`;

const START = `
git init -q -b main
printf '%s\\n' dist/ node_modules data/ '*.local' '*.pyc' 'build/*' > .gitignore
for file in README.md src/a.ts src/b.ts src/lib/c.ts docs/guide.md 'docs/two words.md'; do put "$file"; done
commit; put src/a.ts; commit; git branch merged; git tag v1
for name in topic twin keeps-local; do git branch $name; done
git tag lone; git update-ref refs/remotes/origin/main HEAD; git worktree add -q ../second -b second`;

/** Applied in this order, each with the chance beside it. */
const FEATURES: readonly (readonly [percent: number, script: string])[] = [
  [50, "git checkout -q topic; put src/b.ts; put notes/plan.md; commit; git checkout -q main"],
  [15, "git branch -f twin topic"],
  [15, "git checkout -q keeps-local; put app.local; git add -f app.local; commit; git checkout -q main"],
  [10, "git checkout -q --detach; put src/a.ts; commit; git tag -f lone; git checkout -q main"],
  [50, "put docs/guide.md; commit"],
  [60, "git update-ref refs/remotes/origin/main HEAD"],
  [25, "put src/lib/c.ts; commit"],
  [20, "git checkout -q topic"],
  [8, "git checkout -q --detach; put README.md; commit"],
  [25, "put README.md; git stash -q"],
  [30, "put ../second/src/a.ts"],
  [25, "put src/a.ts"],
  [12, "put src/b.ts; git add src/b.ts"],
  [8, "put 'docs/two words.md'"],
  [8, "put src/added.ts; git add src/added.ts"],
  [10, "rm docs/guide.md"],
  [5, "git mv src/lib/c.ts src/lib/d.ts"],
  [4, "git rm -q --cached README.md; put README.md"],
  [4, "git update-index --assume-unchanged src/lib/c.ts; put src/lib/c.ts"],
  [3, "rm -r src/lib; put src/lib"],
  [20, "put notes/plan.md"],
  [12, "put src/new.ts"],
  [4, "git init -q src/inner; put src/inner/x.ts"],
  [60, "out dist/out.js; out dist/assets/a.js; out node_modules/a/index.js; out src/a.pyc; out build/x"],
  [20, "put data/app.sqlite"],
  [12, "put app.local"],
  [4, "echo scratch/ >> .gitignore; put scratch/idea.md"],
];

/** A script that builds a repository in the working folder. */
export const repositoryStates: fc.Arbitrary<string> = fc
  .tuple(...FEATURES.map(() => fc.noBias(fc.integer({ min: 0, max: 99 }))))
  .map((rolls) => FEATURES.filter(([percent], index) => (rolls[index] ?? 0) < percent).map(([, script]) => script))
  .map((scripts) => [HELPERS, START, ...scripts].join("\n"));
