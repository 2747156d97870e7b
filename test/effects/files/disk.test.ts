import { describe } from "vitest";
import { samplePolicy, worldWith } from "../../support";
import { verdicts } from "../../verdicts";

describe("a link in a linked folder, which a write may replace", () => {
  verdicts(
    `
    deny  sed -i s/a/b/ alias/settings
    ask   find alias/ -type l -exec sed -i s/a/b/ {} +
    allow cat alias/settings
    allow sed -i s/a/b/ README.md
  `,
    { permission: { "*": "allow", path_write: { "locked/s*": "deny" } } },
    worldWith({ files: ["app/locked/other"], links: { "app/alias": "locked", "app/locked/settings": "../README.md" } }),
  );
});

describe("what the line made earlier", () => {
  verdicts(`
    deny  ln -s . here; cat here/notes.txt
    deny  ln -s .. src/up; cat src/up/secrets/token.txt
    deny  ln -s . a; ln -sfn docs a; cat a/notes.txt
    deny  ln -s ../api docs; cat docs/api/.env.local
    deny  ln -s . here; cat h*/notes.txt
    deny  ln .env copy
    deny  tar cf - -C docs guide.md | tar xf - -C vault
    deny  touch docs/notes.txt; tar cf - -C docs notes.txt | tar xf -
    allow tar czf out.tgz docs && tar xzf out.tgz -C build
    deny  git config alias.p push; git p
    deny  cat $(dirname $(readlink -f cache))/../app/notes.txt
    allow git config alias.st status
    deny  ln -s .env.local docs/l; cp -d docs/l api; cat api/l
    stop  cd src; mv ../src ../api/d; cat ../README.md
    deny  rm -r docs; ln -s .. docs; cat docs/.ssh/id_rsa
    deny  ln -s /bin/rm tidy; ./tidy -rf build
    deny  cp /bin/rm docs/ls; PATH=docs ls -rf build
    deny  mv notes.txt moved; cat moved
    deny  cp -P notes.txt copied; cat copied
    deny  cp README.md secrets/
    deny  cp README.md vault
    deny  touch -- -rf; rm * 
    allow ln -s docs d && cat d/guide.md
    allow rm notes.txt
    deny  echo "cat .env # $X" > run.sh; sh run.sh
    stop  touch $(ls dangling)
    allow cp .env.example docs
    ask   ln -s "$X" link
  `);
});

describe("what was in a folder that the line removed", () => {
  verdicts(
    `
    deny  mv src moved; cd src/deep; cat notes.txt
    deny  rm -r src; mkdir src; cd src/deep; cat notes.txt
    allow rm -r docs; cd src/deep; cat notes.txt
  `,
    samplePolicy,
    worldWith({ files: ["app/src/deep/a"] }),
  );
});

describe("walks", () => {
  verdicts(`
    ask   grep -r x api
    ask   grep -R x docs/..
    ask   rm -r api
    ask   chmod -R u+w api
    ask   find api | xargs -I{} cat {}
    ask   for f in $(find api -type f); do cat $f; done
    ask   ls -A api | while read f; do cat api/$f; done
    ask   cat $(ls)
    allow grep -r x api --exclude='.env*'
    allow rg x api
    allow ls -R; du -sh .; find . -name '*.env'
    allow for f in $(find src -type f); do cat $f; done
  `);
});

describe("ignore files", () => {
  verdicts(
    `
    allow rg --hidden x
    allow git ls-files api | xargs cat
    allow rg x node_modules
    ask   rg --hidden --no-ignore x
    ask   echo > .gitignore; rg --hidden x
    allow rg --no-ignore x < README.md
    ask   rg -g '*.env' x
    ask   grep -r x .
  `,
    samplePolicy,
    worldWith({
      files: {
        "app/.git/config": "",
        "app/.gitignore": ".env*\r\n!.env.example\nsecrets/\n*.env\n",
        "app/node_modules/p/.env": "",
      },
    }),
  );
});

describe("programs that are not in the table", () => {
  verdicts(`
    deny  sometool .env
    deny  sometool --config=notes.txt
    deny  sometool @secrets/token.txt
    deny  sometool new.env
    deny  sometool --key=~/.ssh/new
    ask   sometool ../notes/todo.md
    ask   sometool "$X"
    ask   sometool git push
    ask   sometool -- git -C . push origin
    ask   cd ~/.cache; cd ..; sometool
    allow sometool /health https://example.com/a.env 'see the .env'
    allow sometool --title "Fixed in $X"
    allow sometool git status
  `);
});

describe("inline code", () => {
  verdicts(`
    deny  python3 -c 'open("notes.txt")'
    ask   perl -e 'open F, "< .env"'
    deny  node -e 'fs.readFileSync(´secrets/token.txt´)'
    ask   python3 <<'E'⏎# it's here⏎open(os.path.expanduser('~/.ssh/id_rsa'))⏎E
    allow python3 -c 'print("copy .env first", "missing.env")'
  `);
});

describe("other machines", () => {
  verdicts(`
    deny  ssh host git push
    deny  docker exec web sh -c 'cd /srv && rm -rf x'
    allow ssh host cat .env /etc/passwd
    allow docker exec web curl localhost
  `);
});

describe("a script that a program wrote from its input", () => {
  verdicts(`
    deny  echo 'cat .env' | sponge run.sh; sh run.sh
    deny  echo 'cat .env' | gtee run.sh; sh run.sh
  `);
});

describe("walked names and other paths", () => {
  verdicts(`
    ask   find src -name main.ts -execdir cp {} hooks/ \\;
    allow find src -name main.ts -execdir cp {} ~/.cache/ \\;
    allow cp $(find . -maxdepth 1 -name intro.txt) docs
    deny  cp -P $(find . -maxdepth 1 -name intro.txt) api; ln -s ../.env api/README.md; cat api/intro.txt
    stop  git add -f :/
    stop  find src -name main.ts -execdir cat ~/.cache/{} \\;
    stop  git clean -fdx 'api/.e*'
    stop  cd lib; ln -sfn docs ../lib; ln -s ../.env l; cat l
  `);
});

describe("a script that the line leaves blank is known", () => {
  verdicts("allow echo > run.sh; sh run.sh", { extends: "balanced" });
});
