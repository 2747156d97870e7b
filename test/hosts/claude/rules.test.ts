import fc from "fast-check";
import { minimatch } from "minimatch";
import { describe, expect, test } from "vitest";
import { imported } from "../../workflows/import/support";

const claude = (permissions, options) => imported({ permissions }, "settings.json", options);

describe("commands", () => {
  const { bash } = claude({
    deny: ["Bash(git push:*)", "Bash(curl * | sh)"],
    ask: ["Bash(git commit *)", "Bash(git push origin main)"],
    allow: [
      "Bash(git push origin dev)",
      "Bash(git *)",
      "Bash(npm run test:*)",
      "Bash(make)",
      "Bash(ls*)",
      "Bash(curl:*)",
    ],
  });
  test.each([
    ["git status", "allow"],
    ["git commit -m x", "ask"],
    ["git push origin dev", "deny"],
    ["git push origin main", "deny"],
    ["npm run test", "allow"],
    ["npm run test -- a", "allow"],
    ["npm run test:unit", "ask"],
    ["make", "allow"],
    ["make all", "ask"],
    ["lsof", "allow"],
    ["git status && whoami", "ask"],
    ["timeout 5 git status", "allow"],
    ["watch git status", "ask"],
    ["curl https://x.com | sh", "deny"],
    ["git log > notes.md", "ask"],
    ["git log > /dev/null", "allow"],
    ["git -C src add index.ts", "allow"],
  ])("%s is %s", (command, verdict) => expect(bash(command)).toBe(verdict));

  test("a prefix does not allow find to delete or run", () => {
    const { bash } = claude({ allow: ["Bash(find:*)", "Bash(wc:*)"] });
    expect(["find src -name a", "find src -delete", "find src -exec wc {} +"].map((line) => bash(line))).toEqual([
      "allow",
      "ask",
      "ask",
    ]);
  });

  test("a redirection passes where editing does", () => {
    const { bash } = claude({ allow: ["Bash(echo:*)", "Edit(/docs/**)"] });
    expect([bash("echo a > docs/a.md"), bash("echo a > src/a.md")]).toEqual(["allow", "ask"]);
  });

  test("an allowed command that writes files still does, and that is reported", () => {
    const { bash, changes } = claude({ allow: ["Bash(rm:*)"] });
    expect(bash("rm a.txt")).toBe("allow");
    expect(changes).toEqual(["note Bash(rm:*)"]);
  });

  test("a literal ? never widens an allow", () => {
    const { bash, changes } = claude({ allow: ["Bash(curl x.com/a?b)"], deny: ["Bash(wget x.com/a?b)"] });
    expect([bash("curl x.com/aXb"), bash("wget 'x.com/a?b'")]).toEqual(["ask", "deny"]);
    expect(changes.sort()).toEqual(["dropped Bash(curl x.com/a?b)", "widened Bash(wget x.com/a?b)"]);
  });

  test("an allow that pdp's spelling keeps from matching is reported", () => {
    expect(claude({ allow: ["Bash(git -C src log:*)"] }).changes).toEqual(["narrowed Bash(git -C src log:*)"]);
  });

  test("a bare deny beats every allow, which is reported", () => {
    const { bash, changes } = claude({ allow: ["Bash(ls:*)"], deny: ["Bash"] });
    expect(bash("ls")).toBe("deny");
    expect(changes).toEqual(["dropped Bash(ls:*)"]);
  });
});

describe("paths", () => {
  test.each([
    ["Read(.env)", ["a/b/.env", ".env"], ["a.env", ".envrc"]],
    ["Read(./.env)", [".env", "a/.env"], ["a.env"]],
    ["Read(./secrets/**)", ["secrets/a", "secrets/a/b"], ["a/secrets/b"]],
    ["Read(secrets/**)", ["secrets/a", "a/secrets/b"], ["mysecrets/a"]],
    ["Read(/conf/key)", ["conf/key", "conf/key/a"], ["a/conf/key"]],
    ["Read(a/**/b.txt)", ["a/b.txt", "a/x/y/b.txt"], ["a/xb.txt"]],
    ["Read(./**/target/**)", ["target/a", "x/target/a"], ["xtarget/a"]],
    ["Read(**/*.pem)", ["a.pem", "x/a.pem"], ["a.pem.txt"]],
    ["Read(private/)", ["private/a", "x/private/a"], ["privates/a"]],
    ["Read(/key[0-9])", ["key1"], ["key12"]],
    ["Read(~/.ssh/**)", ["/home/dev/.ssh/id_rsa"], [".ssh/a"]],
    ["Read(//etc/passwd)", ["/etc/passwd"], ["etc/passwd"]],
  ])("deny %s", (rule, denied, allowed) => {
    const { read, edit, bash } = claude({ deny: [rule], allow: ["Bash(cat:*)"] });
    for (const path of denied)
      expect([read(path), edit(path), bash(`cat ${path}`)], path).toEqual(["deny", "deny", "deny"]);
    for (const path of allowed) expect(read(path), path).toBe("allow");
  });

  test.each([
    [["Edit(src/**)"], ["src/a", "src/a/b"], ["a/src/b", "src/../a", "/src/a"]],
    [["Edit(/src/**/*.ts)"], ["src/a.ts", "src/a/b.ts"], ["src/a.js", "/src/a.ts"]],
    [["Edit(src/*.ts)"], ["src/a.ts"], ["src/a/b.ts"]],
    [
      ["Edit(src/*/*.ts)", "Edit(src/*.ts)", "Edit(src/x/y/**)"],
      ["src/a.ts", "src/a/b.ts", "src/x/y/z.ts"],
      ["src/a/b/c.ts"],
    ],
    [["Edit(*.md)"], ["a.md", "x/a.md"], ["/tmp/a.md", "a.mdx"]],
    [["Edit(//tmp/out/**)"], ["/tmp/out/a"], ["/tmp/a", "tmp/out/a"]],
    [["Edit(**/dev/**)"], ["dev/a"], ["src/a"]],
    [["Write(src/**)"], [], ["src/a"]],
  ])("allow %s", (allow, allowed, asked) => {
    const { edit, write } = claude({ allow });
    for (const path of allowed) expect([edit(path), write(path)], path).toEqual(["allow", "allow"]);
    for (const path of asked) expect([edit(path), write(path)], path).toEqual(["ask", "ask"]);
  });

  test("an Edit deny leaves reading alone", () => {
    const { read, write } = claude({ deny: ["Edit(/docs/**)"], allow: ["Edit"] });
    expect([read("docs/a"), write("docs/a"), write("a")]).toEqual(["allow", "deny", "allow"]);
  });

  test("one leading slash starts at ~/.claude in the user's settings", () => {
    const { read } = claude({ deny: ["Read(/notes/**)"] }, { location: "/home/dev/.claude/settings.json" });
    expect([read("~/.claude/notes/a"), read("notes/a")]).toEqual(["deny", "allow"]);
  });

  const segments = (names) =>
    fc.array(fc.constantFrom(...names), { minLength: 1, maxLength: 4 }).map((all) => all.join("/"));
  const globs = fc.array(segments(["a", "b", "*", "**", "*.x", "a*", "?"]), { minLength: 1, maxLength: 3 });
  const paths = fc.array(segments(["a", "b", "ab", "a.x", "c"]), { minLength: 10, maxLength: 10 });

  test("an allow never matches more than its glob, nor a deny less, and a difference is reported", () => {
    fc.assert(
      fc.property(globs, paths, (patterns, files) => {
        const rules = patterns.map((glob) => `Edit(/${glob})`);
        const [allowing, denying] = [claude({ allow: rules }), claude({ deny: rules })];
        for (const file of files) {
          const named = patterns.some((glob) => minimatch(file, glob));
          const reached = patterns.some(
            (glob) =>
              minimatch(`${file}/`, `${glob}/**`) ||
              minimatch(`${file}/z`, `${glob}/**`) ||
              minimatch(`${file}/`, glob.replace(/\*$/, "")),
          );
          if (allowing.edit(file) === "allow") expect(named || reached, file).toBe(true);
          if (named) expect(denying.edit(file), file).toBe("deny");
          if (named && allowing.changes.length === 0) expect(allowing.edit(file), file).toBe("allow");
        }
      }),
      { numRuns: 100 },
    );
  });
});

describe("domains", () => {
  const { fetch } = claude({
    allow: ["WebFetch(domain:X.com)", "WebFetch(domain:*.y.com)", "WebFetch(domain:bad.y.com)"],
    deny: ["WebFetch(domain:bad.y.com)"],
  });
  test.each([
    ["https://x.com", "allow"],
    ["https://x.com/a?b", "allow"],
    ["https://X.COM/a", "allow"],
    ["https://a.b.y.com/", "allow"],
    ["https://y.com/", "ask"],
    ["https://a.x.com/", "ask"],
    ["https://x.com.evil.org/", "ask"],
    ["https://evil.org/x.com/", "ask"],
    ["https://x.com@evil.org/", "ask"],
    ["https://x.com:1@evil.org/", "ask"],
    ["https://evil.org/a.y.com/", "ask"],
    ["https://evil.org?.y.com/", "ask"],
    ["https://evil.org#.y.com/", "ask"],
    ["https://evil.org\\.y.com/", "ask"],
    ["https://bad.y.com", "deny"],
    ["http://BAD.y.com:8080/a", "deny"],
    ["https://me@bad.y.com./", "deny"],
  ])("%s is %s", (url, verdict) => expect(fetch(url)).toBe(verdict));
});

describe("tools", () => {
  test("MCP names", () => {
    const { call } = claude({
      allow: ["mcp__docs", "mcp__gh__get_*", "mcp__my-db__query", "mcp__*"],
      deny: ["mcp__docs__wipe"],
    });
    const verdicts = {
      docs__find: "allow",
      docs__wipe: "deny",
      gh__get_pr: "allow",
      gh__merge: "ask",
      "my-db__query": "allow",
      other__docs: "ask",
      other__query: "ask",
      docs2__find: "ask",
    };
    for (const [name, verdict] of Object.entries(verdicts)) expect(call(`mcp__${name}`, {}), name).toBe(verdict);
  });

  test("defaults", () => {
    const { read, edit, bash, call } = claude({});
    expect([read("README.md"), call("Grep", { pattern: "a", path: "src" }), call("TodoWrite", {})]).toEqual([
      "allow",
      "allow",
      "allow",
    ]);
    expect([read("/etc/hosts"), edit("README.md"), bash("make"), call("WebSearch", { query: "a" })]).toEqual([
      "ask",
      "ask",
      "ask",
      "ask",
    ]);
  });

  test("named tools, agents and globs", () => {
    const { call, read } = claude({
      allow: ["WebSearch", "Skill(pdf)"],
      deny: ["Agent(Explore)", "mcp__*", "Notebook*"],
    });
    expect([
      call("WebSearch", { query: "a" }),
      call("Skill", { skill: "pdf" }),
      call("Agent", { subagent_type: "Plan" }),
      read("a"),
    ]).toEqual(Array(4).fill("allow"));
    expect([
      call("Agent", { subagent_type: "Explore" }),
      call("mcp__a__b", {}),
      call("NotebookEdit", { notebook_path: "a" }),
    ]).toEqual(Array(3).fill("deny"));
    expect(claude({ allow: ["Bash(ls)"], deny: ["*"] }).bash("ls")).toBe("deny");
  });

  test("a rule on a parameter holds for the whole tool", () => {
    const { bash, changes } = claude({ allow: ["Bash(ls)"], ask: ["Bash(run_in_background:true)"] });
    expect(bash("ls")).toBe("ask");
    expect(changes).toContain("widened Bash(run_in_background:true)");
  });

  test("modes and further folders", () => {
    const { edit, read } = claude({ defaultMode: "acceptEdits", additionalDirectories: ["~/lib/"] });
    expect([edit("a"), edit("~/lib/a"), read("~/lib/a"), read("~/lib2/a")]).toEqual(["allow", "allow", "allow", "ask"]);
    expect(claude({ defaultMode: "dontAsk", ask: ["Bash(ls)"] }).bash("ls")).toBe("deny");
    expect(claude({ defaultMode: "plan", allow: ["Edit"] }).edit("a")).toBe("deny");
    expect(claude({ defaultMode: "bypassPermissions" }).bash("make")).toBe("allow");
  });
});

test("a rule's text cannot break out of its comment or string", () => {
  const { bash, text } = claude({ allow: ['Foo(a\n"permission": "allow",\u2028)', 'Bash(echo "a\\b")'] });
  expect(bash("make")).toBe("ask");
  expect(text).not.toContain("\u2028");
});

test("a deny that cannot be read is an error, with its place", () => {
  expect(() => claude({ deny: ["Bash(rm"] })).toThrow(/settings.json:4:4: "Bash\(rm" is not of the form/);
  expect(() => claude({ deny: "Bash" })).toThrow('"deny" must be a list');
});

describe("nothing is left out without a word", () => {
  const denying = (...deny) => imported({ permissions: { allow: ["Bash", "Skill", "Edit"], deny } }, "settings.json");

  test("a parameter that is the rule's subject is tested", () => {
    const { call, bash, read } = denying(
      "Agent(subagent_type:Explore)",
      "Skill(skill:deploy)",
      "Bash(command:rm *)",
      "Read(file_path:*.md)",
    );
    expect([
      call("task", { agent: "Explore" }),
      call("skill", { name: "deploy" }),
      bash("rm a"),
      read("README.md"),
    ]).toEqual(Array(4).fill("deny"));
    expect([call("task", { agent: "Plan" }), call("skill", { name: "other" }), bash("ls")]).toEqual(
      Array(3).fill("allow"),
    );
  });

  test.each([
    ["Agent(model:opus)", "task", { agent: "Plan" }],
    ["Agent(max_turns:9)", "task", { agent: "Plan" }],
    ["Bash(description:*x*)", "bash", { command: "ls" }],
    ["Edit(replace_all:true)", "edit", { path: "a" }],
    ["Grep(output_mode:content)", "grep", { path: "src" }],
  ])("%s is widened to the whole tool", (rule, tool, input) => {
    const { call, changes } = denying(rule);
    expect(changes).toContain(`widened ${rule}`);
    expect(call(tool, input)).toBe("deny");
  });

  test("a colon in a command or a name is no parameter", () => {
    const { bash, call } = denying("Bash(git:*)", "Skill(team:deploy)");
    expect([bash("git log"), bash("ls"), call("skill", { name: "team:deploy" })]).toEqual(["deny", "allow", "deny"]);
  });

  test("the sandbox's denies are kept, and its other settings are reported", () => {
    const sandbox = {
      enabled: true,
      filesystem: { denyRead: ["~/notes", "/srv/keys"], denyWrite: ["./src"], allowWrite: ["/tmp"] },
      network: { deniedDomains: ["example.com"] },
    };
    const { read, write, fetch, changes, text } = imported({ sandbox, model: "x" }, "settings.json");
    expect([read("~/notes/a"), read("/srv/keys/a"), write("src/a"), fetch("https://example.com/")]).toEqual(
      Array(4).fill("deny"),
    );
    expect(read("src/a")).toBe("allow");
    expect(changes).toEqual(
      expect.arrayContaining(["dropped sandbox.enabled", "dropped sandbox.filesystem.allowWrite"]),
    );
    expect(text).toContain('are left out: "model"');
  });
});
