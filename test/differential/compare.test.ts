import { describe, expect, test } from "vitest";
import { compare } from "../../scripts/differential/compare";
import { HOME } from "../../scripts/differential/disk";
import { Tally } from "../../scripts/differential/tally";
import { ANY, DIGITS, value } from "../../src/model/value";

const seen = (access, path, more) => ({ kind: "file", access, path, how: "opened", entry: "file", pid: 1, ...more });
const made = (path, entry, program) => seen("write", path, { how: "created", entry, program });
const started = (program, ...args) => ({ kind: "run", program, args });

const at = (canonical, lexical = canonical) => ({ literal: lexical, lexical, canonical, kind: "file" });
const file = (access, ...forms) => ({ kind: "file", access, path: at(...forms) });
const tree = (access, folder, ...files) => ({
  kind: "tree",
  access,
  folder: at(folder),
  files: () => files.map((f) => at(f)),
});
const run = (program, ...args) => ({ kind: "run", program, argv: [program, ...args].map(value) });
const unresolved = (access) => ({ kind: "unresolved", access, actor: "cat", why: "reads a computed file" });

test.each([
  ["the same file", seen("read", "/h/a"), file("read", "/h/a"), "predicted"],
  ["another file", seen("read", "/h/a"), file("read", "/h/b"), "missed"],
  ["another direction", seen("write", "/h/a"), file("read", "/h/a"), "missed"],
  ["a guess", seen("read", "/h/a"), { ...file("read", "/h/a"), guess: "word" }, "predicted"],
  ["a link itself", seen("write", "/h/l", { entry: "link" }), file("write", "/h/a", "/h/l"), "predicted"],
  ["a file by its lexical form only", seen("read", "/h/l"), file("read", "/h/a", "/h/l"), "missed"],
  ["a gap", seen("read", "/h/x/y.md"), file("read", `/h/${ANY}.md`), "predicted"],
  ["text beside a gap", seen("read", "/h/x-md"), file("read", `/h/${ANY}.md`), "missed"],
  ["digits", seen("read", "/h/n12"), file("read", `/h/n${DIGITS}`), "predicted"],
  ["no digits", seen("read", "/h/n/x"), file("read", `/h/n${DIGITS}`), "missed"],
  ["a file of a walk", seen("read", "/h/d/a"), tree("read", "/h/d", "/h/d/a"), "predicted"],
  ["a file that a walk left out", seen("read", "/h/d/b"), tree("read", "/h/d", "/h/d/a"), "missed"],
  ["a file in a named folder", seen("read", "/h/d/a"), file("read", "/h/d"), "missed"],
  ["a folder of a walk", seen("write", "/h/d/e", { entry: "folder" }), tree("write", "/h/d"), "predicted"],
  ["what a walk finds in .git", seen("read", "/h/.git/HEAD"), tree("read", "/h"), "predicted"],
  ["a template of mktemp's", made("/h/t.a1Z", "file", "mktemp"), file("write", "/h/t.XXX"), "predicted"],
  ["Xs for another program", made("/h/t.a1Z", "file", "touch"), file("write", "/h/t.XXX"), "missed"],
  ["a new parent", made("/h/d", "folder"), file("write", "/h/d/e"), "predicted"],
  ["another new folder", made("/h/d", "folder"), file("write", "/h/de"), "missed"],
  ["a program", started("cat"), run("cat"), "predicted"],
  ["another program", started("rm"), run("cat"), "missed"],
  ["the probe's words", started("probe", "a", "b"), run("probe", "a", ANY), "predicted"],
  ["other words", started("probe", "a", "b"), run("probe", "a"), "missed"],
  ["a doubt about reads", seen("read", "/h/a"), unresolved("read"), "covered"],
  ["a doubt about writes", seen("read", "/h/a"), unresolved("write"), "missed"],
  ["a program under a doubt about files", started("cat"), unresolved("read"), "missed"],
  ["a program under a doubt about commands", started("cat"), unresolved(), "covered"],
  ["a limit", seen("write", "/h/a"), { kind: "limit" }, "covered"],
])("%s", (_, observation, effect, outcome) => {
  expect(compare([observation], [effect])[outcome]).toEqual([observation]);
});

test("copies count under a predicted folder that the copy made, and no other", () => {
  const copy = made("/h/d/a", "file", "cp");
  expect(compare([made("/h/d", "folder", "cp"), copy], [file("write", "/h/d")]).missed).toEqual([]);
  expect(compare([copy], [file("write", "/h/d")]).missed).toEqual([copy]);
});

describe("a run", () => {
  const NAMES = ["a", "b", "c"].map((name) => `${HOME}/${name}`);
  function tallied(predict, observe = (name) => [started("cat"), seen("read", name)]) {
    const tally = new Tally();
    for (const name of NAMES) tally.add({ line: `cat ${name}`, ...compare(observe(name), predict(name)) }, true);
    return tally;
  }
  const exact = (name) => [run("cat"), file("read", name)];

  test("passes with an exact predictor", () => {
    expect(tallied(exact)).toMatchObject({ failures: 0, named: { files: 3, untouched: 0 } });
  });

  test("fails with one that is always empty", () => {
    expect(tallied(() => [])).toMatchObject({ failures: 3, effects: { missed: 6 } });
  });

  test.each([
    ["always unresolved", [unresolved()]],
    ["always at a limit", [{ kind: "limit", why: "is long" }]],
    ["always any file", [run("cat"), file("read", ANY)]],
  ])("fails with one that is %s, though it misses nothing", (_, effects) => {
    expect(tallied(() => effects)).toMatchObject({ failures: 1, doubtsTooMuch: true, effects: { missed: 0 } });
  });

  test("fails when nothing was observed", () => {
    expect(tallied(exact, () => [])).toMatchObject({ failures: 1, sawNothing: true });
  });

  test("counts files that were named and not touched", () => {
    expect(tallied((name) => [...exact(name), file("write", name)]).named).toEqual({ files: 6, untouched: 3 });
  });
});
