import { expect, test } from "vitest";
import { parseTrace } from "../../scripts/differential/strace";

test("an open gives the folder it started from, the name, the flags and the real file", () => {
  const [call] = parseTrace('[pid    12] openat(AT_FDCWD</h/app>, "hop", O_RDONLY|O_CLOEXEC) = 3</h/app/.env>\n');
  expect(call).toMatchObject({ pid: 12, name: "openat", strings: ["hop"], descriptors: ["/h/app"], result: 3 });
  expect(call.opened).toBe("/h/app/.env");
  expect(call.flags).toContain("O_RDONLY");
});

test("escapes are decoded, and text in a name is not taken for syntax", () => {
  const line = String.raw`[pid 1] openat(4</h/a\76b>, "\303\251 \"<x>\") = 1 O_RDWR\n", O_RDONLY) = 5</h/\303\251\74>`;
  const [call] = parseTrace(line);
  expect(call).toMatchObject({ strings: ['é "<x>") = 1 O_RDWR\n'], descriptors: ["/h/a>b"], opened: "/h/é<" });
  expect(call.flags).not.toContain("O_RDWR");
});

test("a program's words are its strings", () => {
  const [call] = parseTrace('[pid 3] execve("/usr/bin/cat", ["cat", "a b", ""], 0x55 /* 6 vars */) = 0');
  expect(call.strings).toEqual(["/usr/bin/cat", "cat", "a b", ""]);
});

test.each(["3</h/a (deleted)>", "3</h/a>(deleted)"])("a removed file keeps its name: %s", (result) => {
  expect(parseTrace(`open("/dev/fd/4", O_RDONLY) = ${result}`)[0].opened).toBe("/h/a");
});

test("calls that never finished are left out", () => {
  expect(parseTrace('[pid 3] vfork( <unfinished ...>\n[pid 3] open("p", O_RDONLY) = ? ERESTARTSYS (x)\n')).toEqual([]);
});

test("a line that cannot be read is an error, since it may be an access", () => {
  expect(() => parseTrace("strace: something new")).toThrow(/cannot read this line/);
});
