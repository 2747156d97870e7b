import { symlinkSync } from "node:fs";
import { basename, join } from "node:path";
import { describe, expect, it, vi } from "vitest";
import { claudeCall, claudeResult, fixture, folderWith, jsonLines, read, readText } from "../audit-support";

const ls = jsonLines(claudeCall("a", "ls"));
const pwd = jsonLines(claudeCall("b", "pwd"));

describe("damaged transcripts", () => {
  it.each([
    ["a truncated last line", `${ls}${pwd}{"type":"assis`, [3]],
    ["a broken first line", `not json\n${ls}${pwd}`, [1]],
    ["a line cut where a document might open", `${ls}{"type":"user","message":{\n${pwd}`, [2]],
    ["two such lines", `${ls}{"a":[\n{"b":1,\n${pwd}`, [2, 3]],
    ["a last line of only a brace", `${ls}${pwd}{`, [3]],
    ["a line of only a bracket", `${ls}[\n${pwd}`, [2]],
    ["a broken line that holds no call", `${ls}{"type":"summary"}ut]"}}\n${pwd}`, [2]],
    ["a long broken line that holds no call", `${ls}{"type":"user","text":"${"é".repeat(400_000)}"}"}\n${pwd}`, [2]],
    ["NULs left by a crash", `${ls}\0\0\0\0\n${pwd}`, [2]],
    ["values that are not objects", `${ls}42\nnull\n${pwd}`, [2, 3]],
    ["a call with no command", ls + jsonLines(claudeCall("c", 7)) + pwd, [2]],
    ["a line that is no call among plain calls", '{"foo":1}\n{"command":"ls"}\n{"tool":7}\n{"command":"pwd"}', [1, 3]],
  ])("reports %s and reads on", async (_, text, lines) => {
    const { calls, problems } = await readText(text);
    expect(calls.map(({ call }) => call.input.command)).toEqual(["ls", "pwd"]);
    expect(problems.map(({ kind, line }) => [kind, line])).toEqual(lines.map((line) => ["line", line]));
  });

  it("keeps the calls of a document that is cut short", async () => {
    const text = fixture("gemini.json");
    const { calls, problems } = await readText(text.slice(0, text.indexOf('"m2"')));
    expect([calls.map(({ line }) => line), problems.length]).toEqual([[11], 1]);
  });

  it("passes over records of a kind that it does not know", async () => {
    expect((await readText(`${ls}{"type":"invented-next-year"}\n`)).problems).toEqual([]);
  });
});

it("reads lines that span many chunks, whichever letter a chunk ends in", async () => {
  const command = `echo ${"é€😀".repeat(200_000)}`;
  const { calls } = await readText(jsonLines(claudeCall("a", command), claudeResult("a", { content: command })) + pwd);
  expect(calls.map(({ line, outcome }) => [line, outcome])).toEqual([
    [1, "ran"],
    [3, undefined],
  ]);
  expect(calls[0].call.input.command === command).toBe(true);
});

describe("folders", () => {
  it("reports each file that is no transcript once", async () => {
    const folder = folderWith({
      "a/session": ls,
      "notes.md": "# Notes\n\nnone\n",
      "package.json": '{\n  "name": "x"\n}\n',
      "empty.jsonl": "",
      "image.png": Buffer.from([0x89, 0x50, 0, 0]),
      "old.jsonl.zst": Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0]),
      ".git/x.jsonl": pwd,
    });
    const { calls, problems } = await read(folder);
    expect(calls).toHaveLength(1);
    expect(problems.map(({ kind, file, message }) => `${kind} ${basename(file)}: ${message}`)).toEqual([
      "file empty.jsonl: empty",
      "file image.png: not UTF-8 text",
      "file notes.md: not a transcript in any known format",
      "file old.jsonl.zst: compressed: unpack it, or pipe it to standard input",
      "file package.json: not a transcript in any known format",
    ]);
  });

  it("follows links, but reads no file twice and survives loops", async () => {
    const folder = folderWith({ "in/calls.jsonl": '{"command":"ls"}\n', "out/more.jsonl": '{"command":"pwd"}\n' });
    for (const [name, target] of Object.entries({
      again: ".",
      a: "calls.jsonl",
      out: "../out",
      self: "self",
      gone: "x",
    })) {
      symlinkSync(target, join(folder, "in", name));
    }
    const { calls, problems } = await read([join(folder, "in"), join(folder, "in/calls.jsonl")]);
    expect(calls.map(({ file }) => file.slice(folder.length))).toEqual(["/in/calls.jsonl", "/in/out/more.jsonl"]);
    expect(problems.map(({ file }) => basename(file))).toEqual(["gone", "self"]);
  });

  it("refuses a named path that is not there", async () => {
    await expect(read(join(folderWith({}), "gone"))).rejects.toThrow(/cannot read .*gone: no such file/);
  });
});

describe("the recorded machine", () => {
  const machineOf = async (cwd, command = "ls", options = {}) =>
    (await readText(jsonLines({ command, cwd }), options)).calls[0];

  it.each([
    ["/home/ann/app", "/home/ann", "linux"],
    ["/home/ann", "/home/ann", "linux"],
    ["/Users/ann/app", "/Users/ann", "darwin"],
    ["/root/app", "/root", "linux"],
    ["C:\\Users\\Ann Lee\\app", "C:\\Users\\Ann Lee", "win32"],
    ["c:/users/ann/app", "c:/users/ann", "win32"],
    ["D:\\work", "/home/user", "win32"],
    ["/rooted/app", "/home/user", "linux"],
  ])("from %s has the home %s on %s, and no disk", async (cwd, home, platform) => {
    expect((await machineOf(cwd)).world).toMatchObject({ home, platform, hasDisk: false });
  });

  it("takes the home from the call when the folder implies none", async () => {
    expect((await machineOf("/workspace", "cat /home/ann/.ssh/id_rsa")).world.home).toBe("/home/ann");
  });

  it.each(["C:/Users/bob", "/c/Users/bob", "C:\\Users\\bob"])("sees %s as a home on Windows", async (home) => {
    const { world } = await machineOf("/workspace", `cat '${home}/.ssh/id_rsa'`);
    expect(world).toMatchObject({ home, platform: "win32" });
  });

  it("prefers the home that is given", async () => {
    expect((await machineOf("/home/ann/app", "ls", { home: "/srv/ann" })).world.home).toBe("/srv/ann");
  });

  it("protects that machine's settings, whatever this one's variables say", async () => {
    vi.stubEnv("XDG_CONFIG_HOME", "/elsewhere");
    const { protectedPaths } = await machineOf("/Users/ann/app").finally(vi.unstubAllEnvs);
    expect(protectedPaths).toEqual(expect.arrayContaining(["/Users/ann/.config/pdp", "/Users/ann/app/.pdp"]));
    expect(protectedPaths.filter((path) => path.startsWith("/elsewhere"))).toEqual([]);
  });

  it("shows a checkout in the project's place, and nothing else of this machine", async () => {
    const folder = folderWith({ "checkout/Src/a.txt": "inside", "private/b.txt": "outside" });
    const root = join(folder, "checkout");
    symlinkSync(join(folder, "private"), join(root, "out"));
    symlinkSync("../private", join(root, "up"));
    symlinkSync(join(root, "Src"), join(root, "in"));
    const { world } = await machineOf("/home/ann/app", "ls", { root });
    expect(world.read("/home/ann/app/in/a.txt")).toBe("inside");
    expect(world.entry("/home/ann/app/in")).toEqual({ kind: "link", target: "/home/ann/app/Src" });
    expect(world.list("/home", 10)).toEqual([{ name: "ann", kind: "folder" }]);
    for (const outside of ["/home/ann/app/out", "/home/ann/app/up", "/home/ann/private", join(folder, "private")]) {
      const seen = [world.list(outside, 10), world.entry(`${outside}/b.txt`), world.read(`${outside}/b.txt`)];
      expect(seen).toEqual([[], undefined, undefined]);
    }
    const windows = await machineOf("C:\\Users\\Ann\\App", "ls", { root });
    expect(windows.world.read("c:/users/ann/app/src/a.txt")).toBe("inside");
  });
});
