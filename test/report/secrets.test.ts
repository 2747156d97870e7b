import { expect, test } from "vitest";
import { maskSecrets } from "../../src/report/secrets";

const FILLER = "a1B2".repeat(9);

test.each([
  "export API_KEY=§ && make",
  "DB_PASSWORD='§' psql",
  'GITHUB_TOKEN="§" gh pr list',
  "AWS_SECRET_ACCESS_KEY=§ aws s3 ls",
  "STRIPE_KEY=§ node a.js",
  "SECRET_KEY_BASE=§ rails s",
  'curl -H "Authorization: Bearer §" https://a/',
  "curl -H 'authorization: §' https://a/",
  "curl -H 'X-Api-Key: §' https://a/",
  "curl -H 'Cookie: §' https://a/",
  "curl -u me:§ https://a/",
  'curl -d \'{"password": "§"}\' https://a/',
  'curl -d "{\\"token\\":\\"§\\"}" https://a/',
  "curl 'https://a/?access_token=§&x=1'",
  "git clone https://me:§@a/b.git",
  "redis-cli -u redis://:§@a",
  "tool --password § x",
  "tool --api-key=§",
  "mysql -u root -p§ db",
  "sshpass -p § ssh a",
  "aws configure set aws_secret_access_key §",
])("masks %s", (template) => {
  expect(maskSecrets(template.replace("§", "hunter22"))).toBe(template.replace("§", "REDACTED"));
});

test.each([
  `ghp_${FILLER}`,
  `sk-ant-${FILLER}`,
  `xoxb-${FILLER}`,
  `npm_${FILLER}`,
  `AKIA${"A2".repeat(8)}`,
  `eyJ${FILLER}.${FILLER}.${FILLER}`,
])("masks the token %s wherever it stands", (token) =>
  expect(maskSecrets(`echo ${token} | wc`)).toBe("echo REDACTED | wc"),
);

test("masks a quoted value whole, and a private key's body", () => {
  expect(maskSecrets("PASSWORD='two words' a")).toBe("PASSWORD='REDACTED' a");
  const key = (body) => `-----BEGIN RSA PRIVATE KEY-----${body}-----END RSA PRIVATE KEY-----`;
  expect(maskSecrets(key(`\n${FILLER}\n${FILLER}\n`))).toBe(key("REDACTED"));
});

test.each([
  "grep -rn password src",
  "cat secrets/token.txt",
  'TOKEN="$(cat .env)" make',
  "TOKEN=$OTHER make",
  'curl -H "Authorization: Bearer $TOKEN" https://a:8080/b@c',
  "mkdir -p task-1234567890123456789",
  "docker login --password-stdin",
  "git checkout 0123456789abcdef0123456789abcdef01234567",
  'grep "token=" a.ts && cat "b.ts"',
  "grep 'password: ' a.ts; rm 'b.ts'",
])("leaves %s alone", (text) => expect(maskSecrets(text)).toBe(text));
