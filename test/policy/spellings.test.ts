import { expect, test } from "vitest";
import { bash, HOME, policyFrom, tool, worldWith } from "../support";

const policy = (permission) => policyFrom({ permission: { "*": "allow", ...permission } });

test.each([
  ["AWS_PROFILE=prod aws s3 ls", "deny"],
  ["env AWS_PROFILE=prod aws s3 ls", "deny"],
  ["export AWS_PROFILE=prod; aws s3 ls", "deny"],
  ["aws s3 ls; CI=1 AWS_PROFILE=prod aws s3 ls", "deny"],
  ["AWS_PROFILE=prod bash -c 'aws s3 ls'", "deny"],
  ['AWS_PROFILE="$P" aws s3 ls', "ask"],
  ["AWS_PROFILE=dev aws s3 ls", "allow"],
  ["echo AWS_PROFILE=prod", "allow"],
])("a deny on an assignment: %s is %s", (command, verdict) => {
  expect(bash(command, policy({ bash: { "AWS_PROFILE=prod *": "deny" } })).verdict).toBe(verdict);
});

test.each([
  ["rm -rf ~/*", "deny"],
  ['rm -rf "${HOME:?}"/*', "deny"],
  ["cd ~ && rm -rf ./*", "deny"],
  ["cd ~ && rm -rf *", "deny"],
  ["rm -rf ../*/", "deny"],
  ["all=~/*; rm -rf $all", "deny"],
  ["rm -rf ~/n*", "allow"],
  ["rm -rf ~/notes/*", "allow"],
  ["rm -rf ~/'*'", "allow"],
])("a deny on a folder holds for a glob of all it holds: %s is %s", (command, verdict) => {
  expect(bash(command, policy({ bash: { "rm -r ~": "deny" } })).verdict).toBe(verdict);
});

test.each([
  ["./tools/ship.sh prod *", "tools/ship.sh prod", "deny"],
  ["tools/ship.sh prod *", "./tools/ship.sh prod -v", "deny"],
  ["tools/ship.sh prod *", "~/app/tools//ship.sh prod", "deny"],
  ["tools/ship.sh prod *", "cd tools && ./ship.sh prod", "deny"],
  ["tools/ship.sh prod *", "cd src && ../tools/ship.sh prod", "deny"],
  ["tools/ship.sh prod *", 'PATH=.:$PATH "tools/ship.sh" prod', "deny"],
  ["tools/ship.sh prod *", "linked/ship.sh prod", "deny"],
  ["tools/ship.sh prod *", "bash -e tools/ship.sh prod", "deny"],
  ["tools/ship.sh prod *", "cd tools; . ship.sh prod", "deny"],
  ["tools/ship.sh prod *", "sh -s prod < tools/ship.sh", "deny"],
  ["tools/ship.sh prod *", 'bash "tools/$(cat a)" prod', "ask"],
  ["tools/ship.sh prod *", "bash tools/ship.sh staging", "allow"],
  ["tools/ship.sh prod *", "bash -n tools/ship.sh prod", "allow"],
  ["tools/ship.sh prod *", "src/ship.sh prod", "allow"],
  ["tools/ship.sh *", "cat tools/ship.sh", "allow"],
  ["tools/ship.sh --force *", "zsh tools/ship.sh prod --force", "deny"],
  ["./ship.sh *", "cd tools && ../tools/ship.sh", "deny"],
  ["./ship.sh *", "ssh host bash ship.sh", "deny"],
  ["~/app/tools/*", "tools/ship.sh", "deny"],
  ["./tools/*", "python3 -u ~/app/tools/wipe.py", "deny"],
  ["./tools/*", "python3 src/wipe.py tools/a", "allow"],
  ["wipe.py *", "uv run tools/wipe.py", "deny"],
  ["wipe.py *", "python3 -m py_compile tools/wipe.py", "allow"],
  ["wipe.js *", "node tools/wipe.js", "deny"],
  ["wipe.js *", "deno run -A tools/wipe.js", "deny"],
  ["wipe.js *", "node --check tools/wipe.js", "allow"],
  ["ship.sh *", "perl -pi -e s/a/b/ tools/ship.sh", "allow"],
  ["rm *", "bash tools/rm", "allow"],
  ["bash tools/ship.sh *", "cd tools && sh ship.sh", "deny"],
  ["bash tools/ship.sh *", "./tools/ship.sh", "deny"],
  ["python manage.py flush *", "cd src && ../manage.py flush", "deny"],
  ["python manage.py flush *", "./manage.py check", "allow"],
  ["php artisan migrate:fresh *", "./artisan migrate:fresh", "deny"],
  ["bash *", "./tools/ship.sh", "allow"],
])("a deny on the file %s: %s is %s", (pattern, command, verdict) => {
  const world = worldWith({
    files: { "app/tools/ship.sh": "#!/bin/sh\necho $1\n" },
    links: { "app/linked": "tools" },
  });
  expect(bash(command, policy({ bash: { [pattern]: "deny" } }), world).verdict).toBe(verdict);
});

test.each([
  ["make deploy *", "make build deploy", "deny"],
  ["make deploy *", "make -j 4 deploy", "deny"],
  ["make deploy *", "gmake ENV=prod deploy", "deny"],
  ["make deploy *", "make release", "deny"],
  ["make deploy *", "make build TARGET=deploy", "allow"],
  ["make deploy ENV=prod", "make ENV=prod build deploy", "deny"],
  ["make deploy ENV=prod", "make ENV=test build deploy", "allow"],
  ["just deploy *", "just build deploy", "deny"],
  ["just deploy *", "just greet deploy", "allow"],
  ["mvn deploy *", "./mvnw clean deploy", "deny"],
  ["./gradlew publish *", "./gradlew clean :app:publish", "deny"],
  ["rails db:drop *", "bundle exec rails db:create db:drop", "deny"],
  ["rails db:drop *", "rails g migration db:drop", "allow"],
  ["rake db:drop *", "rake RAILS_ENV=test db:drop", "deny"],
  ["pnpm dev *", "pnpm run dev", "deny"],
  ["yarn run dev *", "yarn dev --port 1", "deny"],
  ["npm start *", "npm run start", "deny"],
  ["npm run *", "npm test", "allow"],
  ["pnpm publish *", "pnpm run publish", "allow"],
  ["bun test *", "bun run test", "allow"],
  ["kubectl delete namespace *", "kubectl delete ns/a", "deny"],
  ["kubectl delete deploy web", "kubectl delete Deployment.apps web", "deny"],
  ["kubectl get secret *", "kubectl get pods,secrets -A", "deny"],
  ["kubectl get secret *", "kubectl get pod secret", "allow"],
  ["gcloud projects delete *", "gcloud beta projects delete a", "deny"],
  ["fly deploy *", "flyctl deploy", "deny"],
  ["rm -r build", "rm -r ~/app/build", "deny"],
  ["rm -r build", "rm -r ~/app/src/build", "allow"],
  ["pip install *", "pip3.12 install a", "deny"],
  ["pip3 install *", "pip install a", "deny"],
  ["python2 *", "python3 a.py", "allow"],
  ["sed -i *", "gsed -i s/a/b/ a", "deny"],
  ["gsed *", "sed s/a/b/ a", "allow"],
  ["chmod 777 *", "chmod 0777 a", "deny"],
  ["chmod 777 *", "chmod -v a+rwx a", "deny"],
  ["chmod 777 *", "chmod u+rwx a", "allow"],
  ["git push * main", "git push --all", "deny"],
  ["git push * main", "git push origin 'refs/heads/*:refs/heads/*'", "deny"],
  ["git push * main", "git push origin 'refs/tags/*'", "allow"],
])("a deny on %s holds for what amounts to it: %s is %s", (pattern, command, verdict) => {
  const files = {
    "app/Makefile": "build:\n\techo a\ndeploy:\n\techo b\nrelease: build deploy\n",
    "app/package.json": JSON.stringify({ scripts: { dev: "echo", start: "echo", test: "echo", publish: "echo" } }),
    "app/justfile": "build:\n  echo a\ndeploy:\n  echo b\ngreet name:\n  echo {{name}}\n",
  };
  expect(bash(command, policy({ bash: { [pattern]: "deny" } }), worldWith({ files })).verdict).toBe(verdict);
});

test("an allow for a file admits no other way to start it", () => {
  const rules = policy({ bash: { "*": "ask", "./tools/ship *": "allow" } });
  const verdicts = ["./tools/ship", "cd src && ../tools/ship", "perl tools/ship"].map((line) => bash(line, rules));
  expect(verdicts.map(({ verdict }) => verdict)).toEqual(["allow", "ask", "ask"]);
});

test.each([
  ["mkfs.ext4 disk", "deny"],
  ["/sbin/mkfs.ext4 disk", "deny"],
  ["LD_PRELOAD=a.so 'mkfs.ext4' disk", "deny"],
  ["mkfs.$(cat a) disk", "deny"],
  ["mkfifo disk", "allow"],
])("a deny with a wildcard in the program's name: %s is %s", (command, verdict) => {
  expect(bash(command, policy({ bash: { "mkfs.* *": "deny" } })).verdict).toBe(verdict);
});

test("a deny on a URL holds on every port", () => {
  const rules = policy({
    webfetch: { "https://bad.example/*": "deny" },
    bash: { "curl https://bad.example/*": "deny" },
  });
  expect(tool("webfetch", { url: "https://bad.example:8443/x" }, rules).verdict).toBe("deny");
  expect(bash("curl https://bad.example:8443/x", rules).verdict).toBe("deny");
  expect(bash("curl https://good.example:8443/x", rules).verdict).toBe("allow");
});

test.each([
  ["https://*.docs.example/*", "https://www.docs.example/a", "allow"],
  ["https://*.docs.example/*", "https://other.example/x.docs.example/a", "ask"],
  ["https://*.docs.example/*", "https://other.example/?q=.docs.example/", "ask"],
  ["*.docs.example/*", "https://www.docs.example/a", "allow"],
  ["*.docs.example/*", "https://other.example/x.docs.example/a", "ask"],
  ["http://localhost:*", "http://localhost:3000/a", "allow"],
  ["http://localhost:*", "http://localhost:1@other.example/", "ask"],
  ["https://*", "https://other.example/a", "allow"],
])("a * in the host of an allowed %s stays in the host: %s is %s", (pattern, url, verdict) => {
  const rules = policy({
    webfetch: { "*": "ask", [pattern]: "allow" },
    bash: { "*": "ask", [`curl ${pattern}`]: "allow" },
  });
  expect(tool("webfetch", { url }, rules).verdict).toBe(verdict);
  if (pattern.includes("://")) expect(bash(`curl '${url}'`, rules).verdict).toBe(verdict);
});

test("on macOS a deny holds for a name in either Unicode form", () => {
  const [composed, decomposed] = ["cl\u00e9s", "cle\u0301s"];
  const verdictOn = (platform, denied, named) =>
    bash(`cat ${HOME}/${named}/a`, policy({ path: { [`~/${denied}/*`]: "deny" } }), worldWith({ platform })).verdict;
  expect(verdictOn("darwin", composed, decomposed)).toBe("deny");
  expect(verdictOn("darwin", decomposed, composed)).toBe("deny");
  expect(verdictOn("linux", composed, decomposed)).toBe("allow");
});
