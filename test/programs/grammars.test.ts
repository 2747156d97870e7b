import { expect, test } from "vitest";
import { read } from "./reading";

test.each([
  ["/start/,/end/{s/a/b/;p}", []],
  ["\\,a/b,Id;$!N;0~3d;2,+4y/we/ew/", []],
  ["s|/etc/passwd|w e|g", []],
  ["s/a\\/w x/b/", []],
  [":a;N;$!ba;s/\\n/ /g", []],
  ["1a text; w x", []],
  ["1i\\\nw x\n2w y", ["write y"]],
  ["# w x\np", []],
  ["/a/I,/b/ ! W x", ["write x"]],
  ["b end;R x", ["read x"]],
  ["s/a/b/gpw x", ["write x"]],
  ["s/[^/]*$//;e", ["unresolved"]],
  ["s/a/b", ["unresolved"]],
])("sed %j", (script, uses) => {
  expect(read(`sed '${script}'`).described).toEqual(uses);
});

test.each([
  ['NR > 1 && $2 < 3 { print "a > b | c" }', []],
  ["/system\\(|[/]>/ { n = n / 2 } END { print n / 2 }", []],
  ['{ if ($1 > 2) print $1; else printf("%d", $2 > 1) } # system("id")', []],
  ["{ getline; if (n < 3) next }", []],
  ["FILENAME == ARGV[1]", []],
  ['{ print $1,\n $2 >> "x" "y" }', ["write xy"]],
  ['{ print > "\\056env" }', ["write .env"]],
  ['{ print > $1 ".txt" }', ["write …"]],
  ['{ printf("%s", $1) > ("out/" $2) }', ["write out/…"]],
  ["{ while (getline line < file) n++ }", ["read …"]],
  ['{ n = a / 2; system("id"); n = b / 2 }', ["shell id"]],
  ['{ system("cat " $1) }', ["shell cat …", "unresolved"]],
  ['{ "cat " $1 | getline }', ["unresolved"]],
  ['{ f = "system"; @f("id") }', ["unresolved"]],
])("awk %j", (program, uses) => {
  expect(read(`awk '${program}'`).described).toEqual(uses);
});

test("find with too long an expression is unresolved, not followed", () => {
  expect(read(`find . ${"! ( ".repeat(5000)}`).described).toEqual(["list .", "unresolved"]);
});
