import { expect, test } from "vitest";
import { DIGITS } from "../../src/model/value";
import { read } from "./reading";

const NAME = "\ufdef";

test.each([
  ["xargs cat", "a 'b c'\nd\\ e\n", ["run cat a b c d e"]],
  ["xargs -n 2 cp", "a b c d\n", ["run cp a b", "run cp c d"]],
  ["xargs -L1 cp", "a b\nc d\n", ["run cp a b", "run cp c d"]],
  ["xargs -I{} cp {} out/{}", "a b\nc\n", ["run cp a b out/a b", "run cp c out/c"]],
  ["xargs -0 -n1 cat", "a b\0'c'\0", ["run cat a b", "run cat 'c'"]],
  ["xargs -d , -n1 cat", "a,b", ["run cat a", "run cat b"]],
  ["xargs wc -l", `${NAME}\n`, ["run wc -l <name>"]],
  ["xargs -E b cat", "a b c", ["run cat …"]],
  ["xargs", "", ["run echo"]],
  ["parallel cat", "a\n", ["shell cat 'a'"]],
  ["tar cf out -T -", "a\nb\n", ["write out", "read a/**", "read b/**"]],
  ["sed -f - a", "w b\n", ["write b", "read a"]],
  ["awk -f /dev/stdin", 'BEGIN { system("id") }', ["read /dev/stdin", "shell id"]],
  ["patch -p1", "--- a/x\n+++ b/x\n@@ -1 +1 @@\n", ["write .", "read x", "write x"]],
  ["git apply", "--- /dev/null\n+++ b/y\n", ["write .", "read y", "write y"]],
  ["sha256sum -c", "ab12  a\nSHA256 (b) = ab12\n", ["read a", "read b"]],
  ["bash", "ls", ["shell ls"]],
  ["python3", "import x", ["code import x"]],
  ["ssh host", "ls", ["send to host:22", "remote shell ls"]],
  ["sqlite3", ".shell id", ["shell id"]],
  ["ed", "r a\n!id\n", ["read a", "write a", "shell id"]],
  ["crontab -", "*/5 * * * * id\n", ["write /var/spool/cron/crontabs", "shell id\n"]],
  ["rg x", "text", []],
  ["grep -r x", "text", ["read ./**"]],
])("%s, fed %j", (line, stdin, uses) => {
  expect(read(line, stdin).described).toEqual(uses);
});

const printed = (line, stdin) => {
  const { prints, text } = read(line, stdin);
  return prints && text({ text: prints.text.replaceAll(DIGITS, "#") });
};

test.each([
  ["find src -name '*.ts'", "<src>\n"],
  ["find src -print0", "<src>\0"],
  ["find src -printf %f", undefined],
  ["fd x src", "<src>\n"],
  ["ls src", "<src>\n"],
  ["ls -l src", undefined],
  ["grep -rl x src", "<src>\n"],
  ["rg --files", "<.>\n"],
  ["git ls-files src", "<src>\n"],
  ["git diff --name-only main", "<.>\n"],
  ["git rev-parse --show-toplevel", "/home/dev/app\n"],
  ["git -C src rev-parse --show-toplevel", undefined],
  ["git rev-parse --short HEAD", "#\n"],
  ["git rev-parse --abbrev-ref HEAD", undefined],
  ["git rev-parse keys/id_rsa", undefined],
  ["git log -1 --format=%H", "#\n"],
  ["git log --format=%H --name-only", undefined],
  ["date +%F_%H%M", "#-#-#_#\n"],
  ["date +%a", undefined],
  ["seq 3", "#\n"],
  ["seq -f a%g 3", undefined],
  ["id -un", undefined],
  ["wc -l a", undefined],
  ["basename src/a.ts .ts", "a\n"],
  ["dirname src//a/ a /a", "src\n.\n/\n"],
  ["realpath a", "/home/dev/app/a\n"],
  ["readlink a", undefined],
  ["mktemp -d", "/tmp/tmp.XXXXXXXXXX\n"],
  ["./date +%s", undefined],
])("%s prints %j", (line, output) => {
  expect(printed(line, undefined)).toBe(output);
});

test.each(["head -3", "tail -n 3", "sort -u", "uniq", "grep -v x", "rg x", "tee a", "cat", "sed -n 1,3p"])(
  "%s passes names on",
  (line) => {
    expect(printed(line, `${NAME}\n`)).toBe("<name>\n");
  },
);

test.each(["head -c 3", "uniq -c", "grep -o x", "grep -n x", "cat -n", "sort a", "sed s/a/b/", "tr a b"])(
  "%s does not pass names on",
  (line) => {
    expect(printed(line, `${NAME}\n`)).toBeUndefined();
  },
);

test("a filter does not pass on known text, of which it may drop a part", () => {
  expect(printed("head -1", "a\nb\n")).toBeUndefined();
  expect(printed("cat", "a\nb\n")).toBe("a\nb\n");
});
