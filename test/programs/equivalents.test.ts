import { expect, test } from "vitest";
import { allRows } from "../../src/programs/table/families";
import { familyOf } from "../../src/workflows/diff/command-patterns";
import { bash } from "../support";
import { read } from "./reading";

test.each([
  ["docker-compose down -v", ["docker compose down -v"]],
  ["docker --context ci compose down -v", ["docker-compose down -v"]],
  ["docker container remove -f web", ["docker rm -f web"]],
  ["docker rm web", ["docker container rm web"]],
  ["docker image ls", ["docker images"]],
  ["docker buildx build .", ["docker build .", "docker image build .", "docker builder build ."]],
  ["docker volume rm data", []],
  ["terraform apply -destroy", ["terraform destroy -destroy"]],
  ["terraform destroy -auto-approve", ["terraform apply -destroy -auto-approve"]],
  ["terraform plan -destroy", []],
  ["git push origin +main", ["git push --force origin main"]],
  ["git push -f origin HEAD:refs/heads/main", ["git push -f origin main"]],
  ["git push origin :main topic", ["git push --delete origin main", "git push origin topic"]],
  ["git push origin main", []],
])("%s is also %j", (line, expected) => {
  const { equivalents, text } = read(line);
  expect(equivalents.map((argv) => argv.map(text).join(" "))).toEqual(expected);
});

test("a command amounts only to commands of its own family, as pdp diff assumes", () => {
  const lines = allRows().flatMap((row) => Object.keys({ ...row.examples, ...row.classExamples }));
  const programs = allRows().filter(function has(row) {
    return row.equivalents || row.commands?.some(has);
  });
  const pairs = lines
    .filter((line) => programs.some(({ names }) => names.includes(line.split(" ")[0])))
    .flatMap((line) => bash(line).effects.filter(({ kind }) => kind === "run"))
    .flatMap((run) => run.equivalents.map(({ program }) => [run.program, program]));
  expect(pairs.length).toBeGreaterThan(0);
  expect(pairs.filter(([one, other]) => familyOf(one) !== familyOf(other))).toEqual([]);
});
