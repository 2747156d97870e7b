import { describe } from "vitest";
import { worldWith } from "../support";
import { verdicts } from "../verdicts";

const BALANCED = { extends: "balanced" };
const denying = (...patterns) => ({
  extends: "guard",
  permission: { bash: Object.fromEntries(patterns.map((pattern) => [pattern, "deny"])) },
});

describe("one tool has one class however it is launched", () => {
  verdicts(
    `
    allow .venv/bin/python -m pytest -q
    allow node_modules/.bin/vitest run
    allow node node_modules/.bin/jest
    allow uv run -m pytest
    allow poetry run coverage run -m pytest
    allow bundle exec rspec
    allow fnm exec --using=22 tsc
    allow go tool staticcheck ./...
    allow ./gradlew test
    allow xcrun swift test
    ask   .venv/bin/twine upload dist/a
    ask   uv run a.py
    ask   node -r ./a node_modules/.bin/jest
    ask   uvx ruff check
    `,
    BALANCED,
  );
});

describe("a module of the working folder is not the tool of that name", () => {
  verdicts("ask python -m pytest", BALANCED, worldWith({ files: ["app/pytest.py"] }));
});

describe("variables", () => {
  verdicts(
    `
    allow PYTHONPATH=src:tests pytest
    allow PYTHONPATH=§PWD/src:§PYTHONPATH pytest
    allow export PATH="§HOME/.cargo/bin:§PATH"; cargo test
    ask   PYTHONPATH=/tmp/a pytest
    ask   PYTHONPATH=src/../.. pytest
    ask   PYTHONPATH=§X pytest
    ask   PATH=/tmp/a:§PATH ls
    ask   PATH=.:§PATH ls
    ask   PATH=/usr/bin:§X ls
    ask   PYTHONPATH=src LD_PRELOAD=a.so pytest
    ask   HUSKY=0 git commit -m a
    ask   export LEFTHOOK=0; git commit -m a
    ask   env SKIP=ruff git commit -m a
    ask   NODE_TLS_REJECT_UNAUTHORIZED=0 vitest
    allow HUSKY=0 git status
    allow HUSKY=1 git commit -m a
    allow SKIP=slow pytest
    ask   GOPROXY=https://example.invalid,direct go test
    allow GOPROXY=off go test
    `,
    BALANCED,
  );
});

describe("a deny holds for other spellings of a script, a version or a command", () => {
  verdicts(
    `
    deny  php ./artisan --env=testing migrate:fresh
    deny  php8.3 -d a=1 ~/app/artisan migrate:fresh --seed
    allow php artisan migrate:status
    deny  python3.12 -u src/../manage.py flush
    deny  pip install left-pad==1.0
    deny  pipx run cowsay==6 hello
    deny  systemctl reboot
    deny  init 0
    `,
    denying("php artisan migrate:fresh *", "python manage.py flush *", "pip install left-pad *", "uvx cowsay *"),
  );
});

describe("package managers cannot remove or replace pdp unasked", () => {
  verdicts(
    `
    ask   npm uninstall -g pdp
    ask   npm i -g a pdp@0.0.1
    ask   pnpm rm -g pdp
    ask   bun remove -g pdp
    ask   volta uninstall pdp
    ask   mise uninstall npm:pdp
    allow npm view pdp
    allow npx pdp check ls
    allow npm i pdp-client
    `,
    { extends: "guard" },
  );
});
