import { INSPECTS, INSTALLS } from "../grammars/packages";
import { verbs } from "../grammars/verbs";
import { each, type ProgramRow } from "../row";

const READS = ["read..."] as const;
const EDITS = ["edit..."] as const;
const FIXES = "-w --fix -a --apply --apply-unsafe --fix-only --add-noqa";

export const LINTER_ROWS: readonly ProgramRow[] = [
  {
    // These check by default, and rewrite files when told to.
    names:
      `eslint eslint_d prettier biome stylelint oxlint xo standard markdownlint markdownlint-cli2 textlint ruff rubocop
      standardrb dprint swiftlint sqlfluff taplo rumdl`.split(/\s+/),
    syntax: "exact",
    options: {
      flag: `-w --write, --fix, -a -A --autocorrect --autocorrect-all, --check, --diff, -c, -l, --apply, --apply-unsafe,
        --fix-only, --add-noqa, --quiet, --cache, --unsafe, --unsafe-fixes`,
      text: `--ext, --rule, --max-warnings, -f --format, --parser, --select, --extend-select, --ignore, --ignore-pattern,
        --exclude, --reporter, --output-format, --only, --disable, --dialect, --stdin-filename --stdin-filepath`,
      read: "--config, --ignore-path",
      write: "-o --output-file --out",
    },
    commands: [
      ...each("check, lint, ci", { operands: READS, operandsWith: { [FIXES]: EDITS } }),
      ...each("format, fmt, fix", { operands: EDITS, operandsWith: { "--check --diff": READS } }),
      ...each("rule, explain, linter, version, help", INSPECTS),
      ...each("upgrade", INSTALLS),
    ],
    operands: READS,
    operandsWith: { [FIXES]: EDITS },
    shipsInProject: true,
    writesWorkingFolder: true,
    class: "build",
    examples: { "prettier --check a": ["read a"], "biome check --write a": ["read a", "write a"] },
  },
  {
    // These rewrite files unless told only to check.
    names:
      "black isort oxfmt stylua swiftformat mdformat yamlfmt pyupgrade nixfmt alejandra buildifier csharpier sort-package-json".split(
        " ",
      ),
    options: {
      flag: "--check --check-only, --diff, --lint, -q --quiet",
      text: "-l --line-length, --exclude, --profile, -t --target-version",
      read: "--config",
    },
    operands: EDITS,
    operandsWith: { "--check --diff --lint": READS },
    class: "build",
    examples: { "black a": ["read a", "write a"], "isort --check-only a": ["read a"] },
  },
  {
    names: ["clang-format", "autopep8", "yapf", "autoflake", "swift-format", "ormolu", "fourmolu", "ocamlformat"],
    syntax: "words",
    options: { flag: "-i --in-place --inplace", text: "--style" },
    operands: READS,
    operandsWith: { "-i": EDITS },
    class: "build",
    examples: { "clang-format -i a": ["read a", "write a"] },
  },
  {
    names: ["shfmt", "codespell", "typos"],
    options: { flag: "-w --write --write-changes, -l, -d, -s", text: "-i, -ln, -L, -S --skip, --format" },
    operands: READS,
    operandsWith: { "-w": EDITS },
    class: "build",
    examples: { "shfmt -i 2 -w a": ["read a", "write a"] },
  },
  {
    names:
      `mypy dmypy pyright basedpyright ty pyrefly flake8 pyflakes pycodestyle pydocstyle pylint bandit vulture radon deptry
      lint-imports shellcheck checkbashisms yamllint actionlint zizmor hadolint ansible-lint cfn-lint tflint kubeconform
      kube-linter cspell vale luacheck hlint cppcheck cpplint clang-tidy jshint htmlhint jsonlint check-jsonschema
      editorconfig-checker spectral statix`.split(/\s+/),
    options: {
      text: "-e --exclude, -s --shell, -f --format, -S --severity, --select, --ignore, --python-version, --disable",
      read: "--config --config-file --rcfile",
      write: "--output --output-file, --junit-xml, --cache-dir",
    },
    operands: READS,
    class: "build",
    alsoWith: { "--install-types --init": "install" },
    examples: { "shellcheck -e SC2086 a": ["read a"] },
  },
  {
    names: ["pre-commit", "pre_commit", "prek", "lefthook"],
    syntax: "exact",
    options: { flag: "-a --all-files", read: "-c --config" },
    writesWorkingFolder: true,
    class: "install",
    commands: [
      ...each("run, validate-config, validate-manifest, validate", { class: "build" }),
      ...each("version, dump, sample-config, help", INSPECTS),
      ...verbs("uninstall", { class: "bypass", says: "removes the project's git hooks" }),
    ],
    examples: {},
    classExamples: { "pre-commit run -a": "build", "pre-commit autoupdate": "install", "lefthook uninstall": "bypass" },
  },
  {
    names: ["buf"],
    writesWorkingFolder: true,
    class: "change",
    commands: [
      ...each("lint, format, build, generate, breaking, ls-files", { class: "build" }),
      ...verbs("push", "publish"),
    ],
    examples: {},
    classExamples: { "buf lint": "build", "buf push": "publish" },
  },
  {
    names: ["semgrep", "trivy", "grype", "syft", "checkov", "tfsec", "osv-scanner"],
    syntax: "exact",
    options: { text: "--config, -f --format, --severity", write: "--output" },
    class: "build",
    commands: verbs("login, logout, publish, ci, plugin, server", "change"),
    examples: {},
    classExamples: { "semgrep scan --config auto": "build", "semgrep publish a": "change" },
  },
];
