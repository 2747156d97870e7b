import { describe, expect, test } from "vitest";
import { verdictMessage } from "../../src/report/message";
import { bash, HOME, policyFrom } from "../support";

const over = (preset, rules) => policyFrom({ extends: preset, permission: { bash: rules } });
const alone = (rules) => policyFrom({ permission: { "*": "allow", bash: rules } });
const verdicts = (policy, ...commands) => commands.map((command) => bash(command, policy).verdict).join(" ");

describe("a class in a rule", () => {
  test("matches by what the command does", () => {
    expect(verdicts(alone({ "*": "deny", "@inspect": "allow" }), "ls src", "touch a", "mystery")).toBe(
      "allow deny deny",
    );
  });

  test("may follow a program's leading words, whatever options stand between them", () => {
    const policy = over("balanced", { "npm @install": "allow" });
    expect(verdicts(policy, "npm install", "npm --silent ci", "pip install x", "npm publish")).toBe(
      "allow allow ask ask",
    );
  });

  test("admits no other class of the same command", () => {
    const policy = over("balanced", { "npm @install": "allow" });
    expect(verdicts(policy, "./npm install", "LD_PRELOAD=x.so npm install")).toBe("ask ask");
  });

  test("admits no option that chooses other code", () => {
    const policy = over("balanced", { "ruby build.rb @execute": "allow" });
    expect(verdicts(policy, "ruby build.rb --fast", "ruby -e 'exit' build.rb")).toBe("allow ask");
  });

  test("loses to a later rule and wins over an earlier one", () => {
    expect(verdicts(alone({ "@edit": "deny", "touch *": "allow" }), "touch a", "mkdir a")).toBe("allow deny");
    expect(verdicts(alone({ "touch *": "allow", "@edit": "deny" }), "touch a")).toBe("deny");
  });

  test("can depend on a variable", () => {
    const policy = alone({ "STAGE=prod @edit": "deny" });
    expect(verdicts(policy, "STAGE=prod touch a", "STAGE=prod ls", "STAGE=dev touch a")).toBe("deny allow allow");
  });

  test("reaches through wrappers, and to another machine only for denies and harm that cannot be undone", () => {
    expect(verdicts(over("guard", {}), "timeout 5 npm publish", "ssh host npm publish")).toBe("ask ask");
    expect(verdicts(alone({ "@install": "ask" }), "npm ci", "ssh host npm ci")).toBe("ask allow");
    expect(verdicts(alone({ "@install": "deny" }), "ssh host npm ci")).toBe("deny");
  });

  test("is suspected behind the dashes of a program that pdp does not know", () => {
    expect(verdicts(over("guard", {}), "with-keys -- npm publish", "with-keys -- npm test")).toBe("ask allow");
  });

  test("is doubted when an unknown word could be the subcommand", () => {
    expect(bash('npm "$VERB"', alone({ "@publish": "deny" })).deciding).toMatchObject({
      verdict: "ask",
      cause: "unresolved",
    });
  });

  test.each([
    ["@destory", 'did you mean "@destroy"'],
    ["git @chnage", 'did you mean "@change"'],
    ["@Query", 'did you mean "@query"'],
    ["@everything", "the classes are inspect"],
  ])("%s does not load", (pattern, advice) => {
    expect(() => alone({ [pattern]: "deny" })).toThrow(advice);
  });

  test("is not what an argument with an @ is", () => {
    const policy = alone({ "tool --data @query": "deny", "tool add @types": "deny" });
    expect(verdicts(policy, "tool --data @query", "tool add @types", "tool other")).toBe("deny deny allow");
  });
});

describe("a policy written before classes", () => {
  test("still allows what it spells out, also for the tool that a launcher runs", () => {
    expect(verdicts(over("balanced", { "npm publish *": "allow" }), "npm publish")).toBe("allow");
    expect(verdicts(over("balanced", { "npx mystery *": "allow" }), "npx mystery go", "npx other")).toBe("allow ask");
  });

  test("still replaces the preset's catch-all with its own", () => {
    expect(verdicts(over("balanced", { "*": "deny" }), "mystery", "npm install", "ls")).toBe("deny deny allow");
    expect(verdicts(over("balanced", { "*": "allow" }), "mystery", "npm install", "npm publish")).toBe(
      "allow allow ask",
    );
  });
});

test("an allow for a launcher's class does not cover the tool that it runs", () => {
  expect(verdicts(alone({ "*": "ask", "@install": "allow", "@inspect": "allow" }), "npx mystery")).toBe("ask");
});

test("a message leads with the consequence", () => {
  expect(verdictMessage(bash("mystery go", over("balanced", {})), HOME)).toMatch(
    /^mystery go runs a program that pdp does not know \(bash "@execute", preset:balanced:\d+\)$/,
  );
});

describe("an added ask", () => {
  test("for a class lifts no deny of the preset, while an allow or a spelled-out rule does", () => {
    expect(verdicts(over("guard", { "@edit": "ask", "@discard": "ask" }), "rm -rf /usr", "rm a")).toBe("deny ask");
    expect(verdicts(over("guard", { "shutdown *": "allow", "@system": "ask" }), "shutdown now")).toBe("ask");
    expect(verdicts(over("guard", { "@system": "allow" }), "shutdown now")).toBe("allow");
  });

  test("for a command still reaches another machine, where its class did", () => {
    const lines = ["ssh host terraform destroy", "ssh host terraform plan"];
    expect(verdicts(over("guard", { "terraform *": "ask" }), ...lines)).toBe("ask allow");
  });
});
