import { describe, expect, test } from "vitest";
import { ANY } from "../../src/model/value";
import { parseAddress } from "../../src/paths/address";
import { decidingFinding, findingsOn } from "../../src/policy/judge/findings";
import { bash, CWD, policyFrom, world } from "../support";

const context = { world, root: { lexical: CWD, canonical: CWD }, agent: undefined };
const verdictOn = (effect, policy) =>
  decidingFinding(findingsOn([{ actor: "tool", via: [], ...effect }], policyFrom(policy), context))?.verdict ??
  "silent";
const request = (address, more = {}) => ({ kind: "network", access: "read", ...parseAddress(address), ...more });

test("a policy that does not name network or env says nothing on them, whatever its wildcards", () => {
  const policy = { permission: { "*": { "*": "deny", "?*": "deny" }, "*e*": "deny" } };
  expect(verdictOn(request("https://a.example"), policy)).toBe("silent");
  expect(verdictOn({ kind: "variable", name: "TOKEN" }, policy)).toBe("silent");
});

describe("network", () => {
  const policy = {
    permission: {
      network: { "*": "ask", "127.0.0.1": "allow", "localhost:22": "deny", "db.example:5432": "allow" },
      network_read: { "*.docs.example": "allow", "Bad.docs.example": "deny" },
    },
  };

  test.each([
    ["http://localhost:3000/a", {}, "allow"],
    ["http://[::1]/", { access: "write" }, "allow"],
    ["ssh://0x7f.1", {}, "deny"],
    ["db.example:5432", {}, "allow"],
    ["db.example:5433", {}, "ask"],
    ["https://www.docs.example/", {}, "allow"],
    ["https://www.docs.example/", { access: "write" }, "ask"],
    ["https://www.docs.example/", { redirected: true }, "ask"],
    ["https://other.example/www.docs.example", {}, "ask"],
    ["https://BAD.docs.example.:8443/", {}, "deny"],
  ])("%s %j is %s", (address, more, verdict) => {
    expect(verdictOn(request(address, more), policy)).toBe(verdict);
  });

  test("an unknown or redirected host is doubted only if a rule could stop it", () => {
    const denying = { permission: { network: { "bad.example": "deny" } } };
    expect(verdictOn(request(ANY), denying)).toBe("ask");
    expect(verdictOn(request("good.example", { redirected: true }), denying)).toBe("ask");
    expect(verdictOn(request(ANY), { permission: { network: "allow" } })).toBe("allow");
  });

  test("a user's allow for the command outranks a preset's catch-all, and no other rule", () => {
    const by = bash("curl x").effects[0];
    const withRules = (permission) => verdictOn(request("a.example", { by }), { extends: "balanced", permission });
    expect(withRules({})).toBe("ask");
    expect(withRules({ bash: { "curl *": "allow" } })).toBe("silent");
    expect(withRules({ bash: { "curl @request": "allow" } })).toBe("ask");
    expect(withRules({ bash: { "curl *": "allow" }, network: { "*": "ask" } })).toBe("ask");
    expect(withRules({ bash: { "curl *": "allow" }, network: { "a.example": "deny" } })).toBe("deny");
  });
});

test.each([
  ["NPM_TOKEN", "ask"],
  ["npm_token", "ask"],
  ["PUBLIC_TOKEN", "allow"],
  ["VAULT_KEY", "deny"],
  ["LANG", "silent"],
  [`NPM_${ANY}`, "ask"],
  [ANY, "deny"],
])("env: showing %s is %s", (name, verdict) => {
  const policy = { permission: { env: { "*TOKEN*": "ask", PUBLIC_TOKEN: "allow", VAULT_KEY: "deny" } } };
  expect(verdictOn({ kind: "variable", name }, policy)).toBe(verdict);
});

describe("path_list and path_use", () => {
  test("come after path_read, which still covers both", () => {
    const { path } = bash("cat .env").effects.find(({ kind }) => kind === "file");
    const verdicts = (permission) =>
      [undefined, "list", "use"].map((purpose) =>
        verdictOn({ kind: "file", access: "read", path, purpose }, { permission }),
      );
    expect(verdicts({ path_read: { "*.env": "deny" } })).toEqual(["deny", "deny", "deny"]);
    expect(
      verdicts({ path_list: { "*.env": "allow" }, path_use: { "*.env": "ask" }, path: { "*.env": "deny" } }),
    ).toEqual(["deny", "allow", "ask"]);
  });

  test("a preset's allow for listing gives way to a user's deny", () => {
    expect(bash("ls .env", { extends: "balanced" }).verdict).toBe("allow");
    expect(bash("ls .env", { extends: "balanced", permission: { path: { "*.env": "deny" } } }).verdict).toBe("deny");
  });
});

describe("sets", () => {
  test("stand for one rule for each pattern, at the pattern's own line", () => {
    const policy =
      '{ "permission": { "*": "allow", "path": { "@docs": "deny" } },\n"sets": { "docs": ["*.md",\n"*.txt"] } }';
    expect(bash("cat a.txt", policy).deciding.rule).toMatchObject({
      pattern: "*.txt",
      action: "deny",
      source: { line: 3 },
    });
    expect(bash("cat a.ts @docs", policy).verdict).toBe("allow");
  });

  test("cannot take the name of a class", () => {
    expect(() => policyFrom({ sets: { query: ["a"] } })).toThrow('"query" is a class');
  });
});
