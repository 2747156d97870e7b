import { expect, test } from "vitest";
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
