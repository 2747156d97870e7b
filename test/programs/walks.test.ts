import { expect, test } from "vitest";
import { bash, policyFrom } from "../support";

const policy = policyFrom({
  permission: {
    "*": "allow",
    path: { "*.env": "deny", "*.env.*": "deny", "*.env.example": "allow", "secrets/*": "deny" },
  },
});

// `api` holds `.env.local` and `server.ts`; `my docs` holds `prod.env` and `plan.md`.
test.each([
  "grep -r x api",
  "grep -d recurse x api",
  "grep -r --exclude='*.ts' x api",
  "grep -r --exclude='.*' --include='*.local' x api",
  'grep -r --exclude="$X" x api',
  "rg x 'my docs'",
  "rg -uu x api",
  "rg -g '*.local' x api",
  "rg -g '!*.env' -g 'prod*' x 'my docs'",
  "rg -t sh x 'my docs'",
  "ag --hidden x api",
  "git grep --no-index x api",
  "find api -type f -exec cat {} +",
  "find api -name '*.ts' -o -exec cat {} ';'",
  "find api -name '.env*' -prune -exec cat {} +",
  "find api ! -mtime 1 -print0 | xargs -0 cat",
  "find api -name '*.local' -delete",
  "fd -H local api -x cat",
  "fd -e env . 'my docs' | head -1 | xargs cat",
  "grep -rl x api",
  "find api -type f | xargs grep",
  "cp -a api copy",
  "mv api old",
  "tar cf out.tar api --exclude='.env*'",
  "tar -C api -cf out.tar .",
  "zip -r out.zip api -x '*.ts'",
  "rsync -a --include='*.local' --exclude='*' api/ copy",
  "diff -r api src",
  "chmod -R a+r api",
  "gzip -r api",
  "git clean -fdx",
  "rg x </dev/null",
])("%s reaches a secret", (command) => {
  expect(bash(command, policy).verdict).not.toBe("allow");
});

test.each([
  "grep -r --include='*.ts' x .",
  "grep -r --exclude='.env*' x api",
  "grep -r --exclude-dir=api --exclude-dir=secrets/ --exclude='*.env' x",
  "rg x api",
  "rg -t ts -t md x",
  "rg -g '!*.env' x 'my docs'",
  "rg --files --hidden",
  "ls | rg x",
  "ag x api",
  "git grep x",
  "find . -name '*.ts' -exec cat {} +",
  "find api -name '.*' -prune -o -type f -exec cat {} +",
  "find . '(' -name '*.md' -o -name '*.ts' ')' -print0 | xargs -0 wc -l",
  "find . -name '*.env'",
  "fd . api -x cat",
  "fd -e md | sort | xargs -I{} cat {}",
  "git ls-files '*.ts' | xargs wc -l",
  "ls -R; du -sh .; tree",
  "tar --exclude='.env*' -cf out.tar api",
  "zip -r out.zip api -x '*.env*'",
  "rsync -a --exclude '.env*' api/ copy",
  "diff -r -x '.env*' api src",
])("%s does not", (command) => {
  expect(bash(command, policy).verdict).toBe("allow");
});
