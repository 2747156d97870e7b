import { describe } from "vitest";
import { verdicts } from "../verdicts";

describe("spellings that only tighten", () => {
  verdicts(
    `
    deny  /bin/rm build -fr
    deny  rm --recursive --force build
    deny  rm --rec -vf build
    deny  rm -Rf -- build
    deny  PATH=. rm -rf build
    deny  git -c a=b push origin -f
    deny  git push -uf origin
    deny  gh api repos/a --method=DELETE
    deny  gh api -XDELETE repos/a
    deny  git --no-pager stash
    deny  tool deploy --env prod
    deny  tool deploy --env=prod
    deny  cloud --profile p bucket delete b
    ask   git commit -n -m x
    allow rm -r build
    allow rm -- -rf
    allow git push --force-with-lease
    allow git stash list
    allow gh api -X GET repos/a
    allow tool --env dev prod
    ask   git $X
    ask   git push origin "$X"
    ask   rm -f "$X"
    ask   $X build
    allow git log $X
    allow git push origin "refs/$X"
    allow echo "$X"
  `,
    {
      permission: {
        "*": "allow",
        bash: {
          "rm -rf *": "deny",
          "git push --force *": "deny",
          "gh api -X DELETE *": "deny",
          "git stash": "deny",
          "tool --env prod *": "deny",
          "cloud bucket delete *": "deny",
          "git commit *--no-verify*": "ask",
        },
      },
    },
  );
});

describe("paths in command patterns", () => {
  verdicts(
    `
    deny  rm -rf $HOME/
    deny  rm -fr build /home/dev
    deny  rm -rf ..
    deny  cd / && rm -rf .
    deny  rm -rf --no-preserve-root /
    deny  cat ~/notes/todo.md
    allow rm -rf build
    allow rm -rf ~/app/build
  `,
    { permission: { "*": "allow", bash: { "rm -rf ~": "deny", "rm -rf /": "deny", "cat $HOME/notes/*": "deny" } } },
  );
});

describe("narrow allows", () => {
  verdicts(
    `
    allow LANG=C git -C src --no-pager log
    allow timeout 5 nice env A=1 ls
    allow echo 'a b'
    allow sudo apt update
    allow PAGER=cat git log
    ask   sudo ls
    ask   ./ls
    ask   ./env ls
    ask   export PATH=.; ls
    ask   PATH=.; ls
    ask   PATH=. timeout 5 ls
    ask   for PATH in .; do ls; done
    ask   : §{LD_PRELOAD:=./x.so}; ls
    ask   npm run §{test:+}deploy
    ask   ls | xargs rm
  `,
    {
      permission: {
        bash: {
          "*": "ask",
          "git log *": "allow",
          "ls *": "allow",
          "export *": "allow",
          "echo 'a b'": "allow",
          "npm run *test*": "allow",
          "sudo apt update": "allow",
          "xargs *": "allow",
        },
      },
    },
  );
});

describe("a later ask never softens a deny", () => {
  verdicts(
    `
    deny  rm -r -f x
  `,
    { permission: { "*": "allow", bash: { "rm -r *": "deny", "rm -f *": "ask" } } },
  );
});
