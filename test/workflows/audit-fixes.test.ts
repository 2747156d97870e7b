import { expect, test } from "vitest";
import { auditHtml } from "../../src/report/audit/html";
import { auditJson } from "../../src/report/audit/json";
import { reportOn } from "../audit-report";
import { jsonLines } from "../audit-support";
import { machine } from "../cli/setup/machine";

const inProject = (name, ...commands) => commands.map((command) => ({ command, cwd: `/home/dev/work/${name}` }));
const CALLS = [
  ...inProject("app", "gh pr create --fill", "gh pr ready", "terraform destroy", "ls"),
  ...inProject(
    "app-two",
    "gh pr ready",
    "curl https://docs.rs/a",
    "curl https://crates.io/b",
    "curl https://docs.rs/c",
  ),
  ...inProject("app-two", "gh pr create -t x && npm ci"),
];
const policy = { extends: "balanced" };

test("asks are grouped by class and program, each with the rules that would end it", async () => {
  const { fixes, projects, findings } = JSON.parse(auditJson(await reportOn(CALLS, { policy })));
  expect(fixes).toMatchObject([
    {
      class: "change",
      program: "gh pr",
      calls: 4,
      rules: [{ surface: "bash", pattern: "gh pr @change", calls: 4 }],
      projects: { "/home/dev/work/app": 2, "/home/dev/work/app-two": 2 },
    },
    {
      class: null,
      surface: "network_read",
      program: "curl",
      rules: [{ pattern: "docs.rs", calls: 2 }, { pattern: "crates.io" }],
    },
    { class: "destroy", program: "terraform destroy", rules: [] },
  ]);
  expect(projects).toMatchObject([
    { folder: "/home/dev/work/app-two", ask: 5 },
    { ask: 3, allow: 1 },
  ]);
  expect(findings.at(-1)).toMatchObject({ project: "/home/dev/work/app-two", classes: ["change", "install"] });
});

test("the page shows a project's name and an example as text", async () => {
  const page = auditHtml(await reportOn(inProject('"><img src=x>', "tickets '<img src=y>'"), { policy }));
  expect(page).toContain("pdp allow bash &#39;tickets @execute&#39;");
  expect(page).not.toContain("<img");
});

test.each([
  [["app"], "4 calls"],
  [["/home/dev/work/app-two/"], "5 calls"],
  [["work"], "9 calls"],
  [["app", "app-two"], "9 calls"],
  [["pp"], "found no tool calls made in pp"],
])("--project %j gives %s", (projects, text) => {
  const box = machine({ "app/calls.jsonl": jsonLines(...CALLS) });
  const { stdout, stderr } = box.run("audit", "calls.jsonl", ...projects.flatMap((name) => ["--project", name]));
  expect(stdout + stderr).toContain(text);
});
