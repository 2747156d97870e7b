import { execFileSync } from "node:child_process";
import Ajv from "ajv";
import { expect, test } from "vitest";
import schema from "../../schemas/diff.schema.json";
import { pdp } from "../support";
import { machine, PROJECT, rules } from "./setup/machine";

const saying = (text) => expect.stringContaining(text);

function repository(files) {
  const box = machine(files);
  const git = (...words) =>
    execFileSync("git", ["-c", "user.name=dev", "-c", "user.email=dev@example.com", ...words], {
      cwd: box.app,
      env: { PATH: process.env.PATH, HOME: box.home },
    });
  git("init", "-q");
  git("add", "--", ".", ":!node_modules");
  git("commit", "-qm", "first");
  return box;
}

test("reads a revision with the files that it extended then, and pdp check repeats each example", () => {
  const box = repository({ [PROJECT]: { extends: "./team.json" }, "app/.pdp/team.json": { extends: "balanced" } });
  expect(box.run("diff", "HEAD:.pdp/policy.json", ".pdp/policy.json")).toMatchObject({
    status: 0,
    stdout: saying("Proven"),
  });
  box.write("app/.pdp/team.json", {
    extends: "balanced",
    ...rules({ "terraform destroy *": "allow", "ls *": "deny" }),
  });
  const { status, stdout } = box.run("diff", "HEAD:.pdp/policy.json", ".pdp/policy.json", "--format", "json");
  const report = JSON.parse(stdout);
  expect([status, new Ajv().validate(schema, report), report.tightened.length]).toEqual([2, true, 1]);
  const [{ call, before, after }] = report.loosened;
  const check = (policy) =>
    JSON.parse(
      pdp(["check", "--json", "--policy", policy], { cwd: box.app, home: box.home, input: JSON.stringify(call) })
        .stdout,
    ).verdict;
  expect([check("balanced"), check(".pdp/policy.json")]).toEqual([before, after]);
}, 60_000);

test("does not take an installed package for the one that a revision had", () => {
  const box = repository({
    [PROJECT]: { extends: "rules" },
    "app/package.json": { devDependencies: { rules: "1.0.0" } },
    "app/node_modules/rules/policy.json": { extends: "guard" },
  });
  expect(box.run("diff", "HEAD:.pdp/policy.json", ".pdp/policy.json").status).toBe(0);
  box.write("app/package.json", { devDependencies: { rules: "2.0.0" } });
  expect(box.run("diff", "HEAD:.pdp/policy.json", ".pdp/policy.json")).toMatchObject({
    status: 2,
    stdout: saying("another version"),
  });
}, 60_000);

test("moving a preset from the floor to the defaults is not proven", () => {
  const box = machine({
    "app/old.json": { extends: "guard" },
    "app/new.json": { defaults: "guard", ...rules({ x: "deny" }) },
  });
  expect(box.run("diff", "old.json", "new.json")).toMatchObject({
    status: 2,
    stdout: saying("what users cannot loosen"),
  });
}, 60_000);

test("a policy's text stays text in Markdown", () => {
  const box = machine({ "app/a.json": { permission: { skill: { "`<img>` @all\n#": "allow" } } }, "app/b.json": {} });
  const { stdout } = box.run("diff", "b.json", "a.json", "--format", "markdown");
  expect(stdout).toContain("**ask → allow**");
  expect(stdout.replace(/`` .*? ``/g, "")).not.toMatch(/<img>|@all/);
}, 60_000);

test.each([
  ["nope:.pdp/policy.json", 'no revision "nope"'],
  ["--output=x:.pdp/policy.json", "no revision"],
  ["HEAD:missing.json", "no file missing.json in HEAD"],
  ["missing.json", "cannot read"],
  ["broken.json", "broken.json:1"],
])(
  "%s is an error",
  (old, cause) => {
    const box = repository({ [PROJECT]: {}, "app/broken.json": "{" });
    expect(box.run("diff", "--", old, "balanced")).toMatchObject({ status: 1, stdout: "", stderr: saying(cause) });
  },
  60_000,
);

test("pdp trust shows what has changed since it last did", () => {
  const box = machine({ [PROJECT]: { extends: "balanced" } });
  expect(box.run("trust").stdout).not.toContain("last trusted");
  box.write(PROJECT, { extends: "balanced", ...rules({ "npm publish *": "allow" }) });
  expect(box.run("trust")).toMatchObject({ status: 0, stdout: saying("ask -> allow  npm publish") });
}, 60_000);
