// Generates lines of git and rm commands. They name nothing outside the folder that a trial makes for them.
import fc from "fast-check";

const oneOf = (...texts: string[]): fc.Arbitrary<string> => fc.noBias(fc.constantFrom(...texts));

const WORDS: Readonly<Record<string, fc.Arbitrary<string>>> = {
  FOLDER: oneOf("src", "src/lib", "docs", "notes", "data", "dist", "dist/assets", "node_modules", "build", "./src/"),
  PATHSPEC: oneOf(
    ".",
    "src",
    "src/a.ts",
    "src/b.ts",
    "README.md",
    "docs",
    "'*.ts'",
    ":/",
    "src/lib",
    "notes",
    ". ':!src'",
  ),
  BRANCH: oneOf("main", "topic", "merged", "twin", "keeps-local"),
  REVISION: oneOf("HEAD", "HEAD~1", "main", "topic", "origin/main", "v1", "keeps-local"),
  GLOB: oneOf("'*.ts'", "'*.md'", "'*.pyc'", "'*.js'", "'*.local'"),
};

const commands = (list: string): fc.Arbitrary<string> =>
  oneOf(...list.trim().split(/\s*(?:\n|¦)\s*/)).chain((template) =>
    fc.tuple(...template.split(/\b/).map((part) => WORDS[part] ?? fc.constant(part))).map((parts) => parts.join("")),
  );

const TAKING = commands(`
  git reset --hard ¦ git reset --hard REVISION ¦ git reset -q --keep REVISION ¦ git reset --merge
  git checkout -- PATHSPEC ¦ git checkout PATHSPEC ¦ git checkout REVISION -- PATHSPEC ¦ git checkout REVISION PATHSPEC
  git checkout -f ¦ git checkout -f BRANCH ¦ git checkout -B BRANCH ¦ git checkout -B BRANCH REVISION ¦ git checkout main
  git switch --discard-changes BRANCH ¦ git switch -C BRANCH REVISION ¦ git switch merged
  git restore PATHSPEC ¦ git restore -SW PATHSPEC ¦ git restore --source=REVISION PATHSPEC ¦ git -C src restore .
  git clean -f ¦ git clean -fd ¦ git clean -fdx ¦ git clean -fdX ¦ git clean -ffd ¦ git clean -fd PATHSPEC ¦ git clean -ndx
  (cd src && git clean -fdx) ¦ (cd docs && git checkout .) ¦ git rm -rf PATHSPEC ¦ git rm -r PATHSPEC
  git stash drop ¦ git stash clear ¦ git diff | git apply -R ¦ git checkout-index -af ¦ git read-tree -u --reset HEAD
  git branch -D BRANCH ¦ git branch -d BRANCH ¦ git branch -D topic twin ¦ git branch -f BRANCH REVISION
  git branch -M BRANCH ¦ git tag -d lone ¦ git tag -f lone ¦ git update-ref -d refs/heads/topic
  git worktree remove --force ../second ¦ rm -rf ../second ¦ git -C ../second reset --hard
  rm -rf FOLDER ¦ rm -r FOLDER FOLDER ¦ rm -rf FOLDER/* ¦ rm -f src/*.ts ¦ rm -rf * ¦ rm -rf .git ¦ rm -rf dist node_modules
  find . -name GLOB -delete ¦ find FOLDER -type f -exec rm {} + ¦ find . -name GLOB -print0 | xargs -0 rm -f
  find . -type f -delete ¦ git ls-files -z | xargs -0 rm ¦ for d in FOLDER FOLDER; do rm -rf $d; done
  mkdir x && touch x/y && rm -r x ¦ cp -r src copy && rm -r copy ¦ mv FOLDER "$TMPDIR/old" && rm -rf "$TMPDIR/old"`);

const PREPARING = commands(`
  git add -A ¦ git add PATHSPEC ¦ git add -f . ¦ git add -A && git commit -qm wip ¦ git commit -qam wip ¦ git commit -qm wip
  git add . && git commit -qm wip ¦ git stash ¦ git stash -u ¦ git stash push PATHSPEC ¦ git stash pop ¦ git stash apply
  git reset -q ¦ git reset -q --soft HEAD~1 ¦ git rm -rq --cached PATHSPEC ¦ git checkout -q merged ¦ git checkout -qb fresh
  git branch backup ¦ git branch -m renamed ¦ mv FOLDER dist/moved ¦ echo > .gitignore ¦ git status ¦ cd src`);

const joined = (...parts: fc.Arbitrary<string>[]): fc.Arbitrary<string> =>
  fc.tuple(oneOf(" && ", " && ", "; "), ...parts).map(([operator, ...texts]) => texts.join(operator));

export const lines: fc.Arbitrary<string> = fc.noBias(
  fc.oneof(
    { arbitrary: TAKING, weight: 12 },
    { arbitrary: joined(PREPARING, TAKING), weight: 5 },
    { arbitrary: joined(TAKING, TAKING), weight: 2 },
    { arbitrary: joined(PREPARING, PREPARING, TAKING), weight: 1 },
  ),
);
