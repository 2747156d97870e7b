import { describe, expect, test } from "vitest";
import { policyFrom, tool } from "../../support";

const verdictOn = (name, args, policy) => tool("mcp", { server: "db", tool: name, arguments: args }, policy).verdict;

describe("paths and URLs", () => {
  const policy = policyFrom({
    extends: "balanced",
    permission: {
      mcp: { "db:*": "allow" },
      network: { "*": "ask", "bad.example": "deny" },
      network_read: { "docs.example": "allow" },
    },
  });

  test.each([
    [{ source: ".env" }, "deny"],
    [{ job: { inputs: [{ from: "~/.ssh/id_rsa" }] } }, "deny"],
    [{ uri: "file:///home/dev/app/%2Eenv" }, "deny"],
    [{ files: { ".env": "A=1" } }, "deny"],
    [{ destination: "../elsewhere/new.txt" }, "ask"],
    [{ destination: "~/My Notes/new file.txt" }, "ask"],
    [{ source: "README.md", label: "src", route: "/api/users", count: 3 }, "allow"],
    [{ text: "Never commit .env" }, "allow"],
    [{ text: "~/.ssh/id_rsa is where the key goes" }, "allow"],
    [{ text: "// a comment on a.ts" }, "allow"],
    [{ text: "https://bad.example is down" }, "allow"],
    [{ page: "notion://bad.example" }, "allow"],
    [{ target: "https://docs.example/a" }, "allow"],
    [{ target: "https://docs.example/a", method: "POST" }, "ask"],
    [{ target: "https://docs.example/a", body: { a: 1 } }, "ask"],
    [{ steps: [{ go: " HTTPS://bad.example/a" }] }, "deny"],
    [{ url: "bad.example/a" }, "deny"],
    [{ url: "https://bad.example/a b" }, "deny"],
    [{ repository: "git@bad.example:a/b.git" }, "deny"],
    [{ connection: "postgres://me:secret@bad.example/app" }, "deny"],
  ])("%j is %s", (args, verdict) => {
    expect(verdictOn("run", args, policy)).toBe(verdict);
  });

  test("a tool that the user allows by name may take any URL that only a preset's catch-all would stop", () => {
    const allowing = { extends: "balanced", permission: { mcp: { "db:*": "allow" } } };
    expect(verdictOn("run", { url: "https://other.example/" }, allowing)).toBe("allow");
  });

  test("arguments that are too many to read are not allowed", () => {
    expect(verdictOn("run", { rows: Array(60_000).fill(1) }, policy)).not.toBe("allow");
    expect(verdictOn("run", { rows: Array.from({ length: 3000 }, (_, at) => `row-${at}`) }, policy)).toBe("allow");
  });
});

describe("a rule that names an argument", () => {
  const policy = policyFrom({
    permission: {
      mcp: {
        "*": "ask",
        "db:query sql=SELECT *": "allow",
        "db:query sql=*DROP TABLE*": "deny",
        "* force=true": "deny",
      },
    },
  });

  test.each([
    [{ sql: "SELECT 1" }, "allow"],
    [{ sql: ["SELECT 1", "SELECT 2"] }, "allow"],
    [{ sql: ["SELECT 1", "UPDATE a SET b = 1"] }, "ask"],
    [{ other: { sql: "SELECT 1" } }, "ask"],
    [{}, "ask"],
    [{ sql: "SELECT 1;\ndrop\n\ttable a" }, "deny"],
    [{ batch: [{ SQL: "DROP TABLE a" }] }, "deny"],
    [{ sql: "SELECT 1", note: "DROP TABLE a" }, "allow"],
    [{ sql: "SELECT 1", options: { force: true } }, "deny"],
  ])("%j is %s", (args, verdict) => {
    expect(verdictOn("query", args, policy)).toBe(verdict);
  });

  test("it does not match another tool", () => {
    expect(verdictOn("explain", { sql: "SELECT 1" }, policy)).toBe("ask");
  });
});
