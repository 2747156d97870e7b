import { expect, test } from "vitest";
import { describe } from "../../scripts/differential/compare";
import { CWD, DISK } from "../../scripts/differential/disk";
import { observe } from "../../scripts/differential/observe";
import { parseTrace } from "../../scripts/differential/strace";

const exec = (path, ...args) => `execve("${path}", ${JSON.stringify(["name", ...args])}, 0x1 /* 1 var */) = 0`;
const open = (name, flags, real = `${CWD}/${name}`) => `openat(AT_FDCWD<${CWD}>, "${name}", ${flags}) = 3<${real}>`;

/** A call is made by process 5, the line's bash, unless it names another. */
function observed(...calls) {
  const trace = [exec("/usr/bin/bash"), ...calls].map((call) => (call.startsWith("[") ? call : `[pid 5] ${call}`));
  return observe(parseTrace(trace.join("\n")), DISK);
}

const seen = (...calls) => observed(...calls).observations.map((each) => describe(each).replace(`${CWD}/`, ""));

test("an open is a read, a write or both", () => {
  expect(seen(open("hop", "O_RDONLY", `${CWD}/.env`))).toEqual(["read .env (opened by bash)"]);
  expect(seen(open("a.txt", "O_WRONLY|O_APPEND"))).toEqual(["write a.txt (opened by bash)"]);
  expect(seen(open("1", "O_RDWR|O_CREAT"))).toEqual(["read 1 (opened by bash)", "write 1 (opened by bash)"]);
  expect(seen(open("new", "O_RDWR|O_CREAT"))).toEqual(["write new (created by bash)"]);
});

test("listing a folder, holding a path and files outside the home are not accesses", () => {
  const calls = [open("src", "O_RDONLY|O_DIRECTORY"), open("docs", "O_RDONLY"), open("a.txt", "O_RDONLY|O_PATH")];
  expect(seen(...calls, open("/tmp/sh-thd.1", "O_RDWR|O_CREAT|O_EXCL", "/tmp/sh-thd.1"))).toEqual([]);
});

test("a removal follows the links on the way, and not the last", () => {
  expect(seen('unlink("lib/manual/out") = 0')).toEqual(["write docs/out (removed by bash)"]);
  expect(seen('chmod("hop", 0755) = 0')).toEqual(["write .env (changed by bash)"]);
});

test("links and folders are followed as the line leaves them", () => {
  const calls = ['symlink("docs", "l") = 0', 'rename("l", "k") = 0', 'chdir("k") = 0', 'unlink("b.md") = 0'];
  expect(seen(...calls).at(-1)).toBe("write docs/b.md (removed by bash)");
});

test("a child starts in its parent's folder, even when it is printed before the fork", () => {
  expect(seen('chdir("src") = 0', '[pid 6] unlink("b.md") = 0', "vfork() = 6")).toEqual([
    "write src/b.md (removed by bash)",
  ]);
});

test("a program's own temporary file is not an access, but the file it replaces is", () => {
  const made = open("sedX", "O_RDWR|O_CREAT|O_EXCL");
  expect(seen(made, 'rename("sedX", "b.md") = 0')).toEqual(["write b.md (changed by bash)"]);
  expect(seen(made, exec("/usr/bin/rm"), 'unlink("sedX") = 0')).toHaveLength(3);
});

test.each(["/proc/self/cwd", "/proc/5/cwd", `/proc/self/root${CWD}`])("%s is the working folder", (folder) => {
  expect(seen(`unlink("${folder}/b.md") = 0`)).toEqual(["write b.md (removed by bash)"]);
});

test("a hard link reads its source", () => {
  expect(seen('link(".env", "l") = 0')).toEqual(["read .env (linked by bash)", "write l (created by bash)"]);
});

test("what a script file or a program's helper starts is its own business, but the files they touch count", () => {
  const script = [exec("/usr/bin/zcat"), open("/usr/bin/zcat", "O_RDONLY", "/usr/bin/zcat")];
  expect(seen(...script, exec("/usr/bin/gzip"), open("1", "O_RDONLY"))).toEqual([
    "run zcat",
    "read 1 (opened by gzip)",
  ]);
  expect(seen(exec("/usr/bin/tar"), exec("/bin/sh", "-c", "gzip"), exec("/usr/bin/gzip"))).toEqual(["run tar"]);
  expect(seen(exec("/usr/bin/tar"), exec("/bin/sh", "-c", "cat"), exec("/usr/bin/cat"))).toEqual([
    "run tar",
    "run cat",
  ]);
});

test("only what was written has to be restored", () => {
  const calls = [open("2", "O_RDONLY"), open("z", "O_WRONLY", "/dev/zero"), open("1", "O_WRONLY"), 'rmdir("x") = 0'];
  expect(observed(...calls).changed).toEqual([`${CWD}/1`, `${CWD}/x`]);
});

test("of the files that git manages, only the ignored ones count", () => {
  const calls = [exec("/usr/bin/git", "add", "-f", "."), open("a.txt", "O_RDONLY"), open("docs/run.log", "O_RDONLY")];
  expect(seen(...calls)).toEqual(["run git add -f .", "read docs/run.log (opened by git)"]);
});
