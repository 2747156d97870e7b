import { describe, expect, test } from "vitest";
import { read } from "./reading";

const spellings = (line) => read(line).arguments.options.flatMap((option) => option.spellings);
const texts = (words) => words.map((word) => word.text).join(" ");

describe("every way to write an option means the same", () => {
  test.each([
    "sort -o b a",
    "sort -ob a",
    "sort -ruob a",
    "sort --output b a",
    "sort --output=b a",
    "sort --ou=b a",
    "sort a -o b",
    "gsort -o b -- a",
    "/usr/bin/SORT.exe -o b a",
  ])("%s", (line) => {
    expect(read(line).described).toEqual(["write b", "read a"]);
  });

  test.each(["go test -coverprofile b", "go test --coverprofile=b", "go test x -coverprofile b"])("%s", (line) => {
    expect(read(line).described).toEqual(["write b"]);
  });

  test.each(["tar cfC b src a", "tar -c -f b -C src a", "tar --create --file=b --dir src a"])("%s", (line) => {
    expect(read(line).described).toEqual(["write b", "cd src", "read a/**"]);
  });
});

test.each([
  ["rm build -R --force", ["-r", "--recursive", "-f"]],
  ["rm --rec --forc build", ["-r", "-f"]],
  ["git push origin -uf", ["--force"]],
  ["git push origin +main", ["--force"]],
  ["git push origin :main", ["--delete"]],
  ["git branch -df x", ["-D"]],
  ["git branch -D x", ["--delete", "--force"]],
  ["git commit -anm x", ["--no-verify"]],
  ["git reset --har", ["--hard"]],
  ["sometool -xy --z=1", ["-x", "-y", "-xy", "--z"]],
])("%s has the options %j", (line, expected) => {
  expect(spellings(line)).toEqual(expect.arrayContaining(expected));
});

test.each([
  ["git push --force-with-lease", "--force"],
  ["git commit -m --no-verify", "--no-verify"],
  ["rm -- -rf", "-r"],
  ["timeout 5 rm -f a", "-f"],
])("%s does not have %s", (line, option) => {
  expect(spellings(line)).not.toContain(option);
});

test.each([
  ["npm i lodash", "install lodash"],
  ["npm --registry x pub", "publish"],
  ["npm --brand-new value publish", "publish"],
  ["npm -- publish", "publish"],
  ["git -c a=b -C src push origin", "push origin"],
  ["docker container remove web", "container rm web"],
])("%s has the operands %s", (line, operands) => {
  expect(texts(read(line).arguments.operands)).toBe(operands);
});

test.each([
  ["git -C src --no-pager log -C", "git log -C"],
  ["git -c core.pager=id log", "git -c core.pager=id log"],
  ["git --git-dir=x log", "git --git-dir=x log"],
  ["pnpm --filter web -r test", "pnpm test"],
  ["npm --silent --prefix=src run build", "npm run build"],
  ["make -sC src test", "make test"],
  ["make -sf a test", "make -sf a test"],
  ["go -C src test", "go test"],
])("the plain spelling of %s is %s", (line, plain) => {
  expect(texts(read(line).plain)).toBe(plain);
});

test("a file use holds the very word that is the operand", () => {
  const { uses, arguments: args } = read("rm -r a");
  expect(uses[0].path).toBe(args.operands[0]);
});

test.each([
  ["head --brand-new=b a", ["read a", "guess b"]],
  ["head -Zn b a", ["read a", "guess b"]],
  ["head -Z./b a", ["read a", "guess ./b"]],
  [
    "sometool a k=b @c --d=@e -f./g https://example.invalid/h",
    ["guess a", "guess k=b", "guess b", "guess @c", "guess c", "guess @e", "guess e", "guess ./g"],
  ],
])("an unknown option hides no file in %s", (line, uses) => {
  expect(read(line).described).toEqual(uses);
});

test.each([
  ['grep "$X" a', true, ["read a"]],
  ['grep -e "$X" a', false, ["read a"]],
  ['grep "x$X" a', false, ["read a"]],
  ['grep -- "$X" a', false, ["read a"]],
  ["grep -e $X a", true, ["read a", "read …"]],
  ['git commit -m "$X"', false, []],
  ["git commit -m $X", true, ["read …"]],
  ["git log $X", true, []],
  ["cp a $X", true, ["read a", "copy a to …", "read …"]],
  ["timeout 5 echo $X", false, ["run echo …"]],
])("unknown words in %s", (line, open, uses) => {
  const reading = read(line);
  expect([reading.arguments.openOptions, reading.described]).toEqual([open, uses]);
});

test.each([
  ["env ls", "wrapper"],
  ["env", "program"],
  ["./env ls", "program"],
  ["bash -c ls", "wrapper"],
  ["bash a", "program"],
  ["uv run pytest", "wrapper"],
  ["npx tsc", "program"],
  ["ssh host ls", "program"],
  ["sudo ls", "privileged"],
  ["sometool ls", "unlisted"],
  ["constructor", "unlisted"],
])("%s has the role %s", (line, role) => {
  expect(read(line).role).toBe(role);
});

test.each([
  ["git log", true],
  ["git commit", false],
  ["cat a", true],
  ["./cat a", false],
  ["make", false],
  ["sometool", false],
])("%s leaves its folder alone: %s", (line, leaves) => {
  expect(read(line).keepsFolderUnchanged).toBe(leaves);
});

test.each([
  ["env -i sh", "dropsVariables", true],
  ["env -u A sh", "dropsVariables", true],
  ["env A=1 sh", "dropsVariables", false],
  ["sudo sh", "dropsVariables", true],
  ["ln -sfn a b", "into", "never"],
  ["ln -sfn a b/", "into", undefined],
  ["ln -s a b c", "into", "always"],
])("%s has %s %s", (line, field, expected) => {
  expect(read(line).uses[0][field]).toBe(expected);
});
