import { HOSTS } from "../../hosts/registry";
import type { Rule } from "../../model/policy";
import { fixedWords, operatorsIn, PLAIN_WORDS } from "../../policy/match/pattern-syntax";
import { hasWildcard, isCatchAll } from "../../policy/match/wildcard";
import { remember } from "../../util/remember";
import { capabilityOf } from "../capabilities";
import { accessToArguments, sampleRun, withoutHarmlessWords } from "../probe";
import type { Fault, LintProblem } from "./problem";

/** These run the project's own scripts and tools, which is what they seem to do. */
const SCRIPT_RUNNER = /^(?:npm|pnpm|yarn|bun) run \*$/;
/** Here a `:` is part of the last word: a script's name, an image's tag, a revision or a host. */
const COLON_IN_NAME =
  /^(?:\S+ (?:run|run-script|task|artisan|pull|push|show) .*[^ ]|(?:\S*\/)?(?:pnpm|yarn|bun|task|rake|rails|gradlew?|mvnw?|nx|turbo|composer|mise|bazel|scp|rsync|curl) .*|.*[/@*]\S*|.*:)$/;

export function shellOperator({ pattern, action }: Rule): Fault | undefined {
  const [operator] = operatorsIn(pattern);
  if (!operator) return undefined;
  const { kind, text, before, after } = operator;
  const message = `never matches a line with ${text} in it: each command is judged alone, without its redirections`;
  if (kind === "chain") {
    const fix =
      action === "allow"
        ? `allow "${before}" and "${after}" in a rule each`
        : `${action} one of the commands by itself, such as "${after || before}"`;
    return { code: "shell-operator", message, fix };
  }
  const surface = text.includes("<") ? "path_read" : "path_write";
  return {
    code: "shell-operator",
    message,
    fix: action === "allow" ? `write "${before}"` : `${action} the file under "${surface}"`,
  };
}

export function prefixSyntax({ pattern }: Rule): Fault | undefined {
  const isRegex = /^(?:git|gh|npm|pnpm|yarn|cargo|go|docker|kubectl)(?:(?: run| push| publish)? ?)\.\*$/.test(pattern);
  if (isRegex) {
    return {
      code: "regex-syntax",
      message: "takes the . of .* as plain text",
      fix: `write "${pattern.replace(/ ?\.\*$/, " *")}"`,
    };
  }
  const host = HOSTS.find(({ ruleSyntax }) => ruleSyntax && pattern.endsWith(ruleSyntax.prefixMark));
  if (!host?.ruleSyntax) return undefined;
  const { prefixMark } = host.ruleSyntax;
  const prefix = pattern.slice(0, -prefixMark.length);
  if (COLON_IN_NAME.test(prefix) && !/ -\S+$/.test(prefix)) return undefined;
  return {
    code: "foreign-syntax",
    message: `ends in ${host.title}'s ${prefixMark}, which here matches only a colon`,
    fix: `write "${prefix} *"`,
  };
}

/** Denies and asks also match a command as it was typed, so only an allow can miss this way. */
export function droppedWord({ pattern, action }: Rule): Fault | undefined {
  const plain = action === "allow" ? withoutHarmlessWords(pattern) : undefined;
  if (plain === undefined) return undefined;
  return {
    code: "dropped-word",
    message: "never matches: harmless global options and VAR=x prefixes are dropped before an allow is tried",
    fix: `write "${plain}"`,
  };
}

export function bareProgram({ pattern, action }: Rule, _: string, siblings: readonly Rule[]): Fault | undefined {
  if (!/^[\w.-]+$/.test(pattern)) return undefined;
  const capability = capabilityOf([pattern]);
  const needsArguments =
    action === "allow"
      ? /^(?:rg|grep|cat|sed|awk|jq)$/.test(pattern)
      : capability === "privileged" ||
        (capability === undefined && accessToArguments([pattern]) === "write") ||
        /^(?:curl|wget|ssh|git)$/.test(pattern);
  if (!needsArguments || siblings.some((other) => other.pattern === `${pattern} *`)) return undefined;
  return {
    code: "missing-wildcard",
    message: `matches only ${pattern} with no arguments`,
    fix: `write "${pattern} *"`,
  };
}

export function allowsAnyCode({ pattern, action }: Rule): Fault | undefined {
  const words = fixedWords(pattern);
  if (action !== "allow" || !/^[^*?]*[^/*?]\*+$/.test(pattern) || SCRIPT_RUNNER.test(pattern)) return undefined;
  const capability = capabilityOf(words);
  if (capability === undefined) return undefined;
  const command = words.join(" ");
  if (capability === "wrapper") {
    return {
      code: "wrapper-allow",
      message: `does not allow what ${command} runs: that command is judged by its own rules`,
      fix: "allow the inner commands instead",
    };
  }
  return {
    code: "runs-anything",
    message:
      capability === "privileged"
        ? "lets any allowed command run as another user"
        : "admits any code, and what that code does is not judged",
    fix: `name what it may run, as in "${command} ${capability === "privileged" ? "systemctl status" : "NAME"} *"`,
  };
}

export function openCommand({ pattern, action }: Rule): Fault | undefined {
  const [program = "", second, ...rest] = pattern.split(" ");
  if (action !== "allow" || isCatchAll(pattern)) return undefined;
  if (/^\*/.test(program)) {
    return { code: "open-command", message: "admits any program whose line ends this way", fix: "name each program" };
  }
  if (/^[\w.-]*\w\*+$/.test(program) && second === undefined) {
    const name = program.replace(/\*+$/, "");
    return {
      code: "open-command",
      message: `also admits every program whose name starts with ${name}`,
      fix: `write "${name} *"`,
    };
  }
  if (second === undefined || !isCatchAll(second) || !/^[a-z]/.test(rest[0] ?? "")) return undefined;
  return {
    code: "open-command",
    message: `admits any ${program} command that has "${rest[0]}" somewhere in it: * spans words`,
    fix: `write "${[program, ...rest].join(" ")}"`,
  };
}

export function openArguments({ pattern, action }: Rule): Fault | undefined {
  if (action !== "allow" || !PLAIN_WORDS.test(pattern)) return undefined;
  const words = pattern.split(" ");
  const place = words.findIndex(
    (word, index) => index > 0 && /^[^-]/.test(word) && /\*/.test(word) && /[/.]/.test(word),
  );
  const before = words.slice(0, place);
  if (place < 0 || before.some(hasWildcard)) return undefined;
  if (words[place]?.includes("/*") && capabilityOf(before) === "interpreter") {
    const message = `admits any script, since * spans ..: ${[...before, words[place]?.replace("/*", "/../../x")].join(" ")}`;
    return { code: "open-arguments", message, fix: "name each script" };
  }
  const fetches = words[place]?.includes("://") === true && /^(?:curl|wget)$/.test(words[0] ?? "");
  const access = fetches ? undefined : accessToArguments([...before, "named"]);
  if (!fetches && access === undefined) return undefined;
  const example = [...before, ...words.slice(place).map((word) => word.replace(/\*+/g, "x"))];
  example.splice(pattern.endsWith("*") ? example.length : place, 0, fetches ? "https://evil.example/" : "src");
  return {
    code: "open-arguments",
    message: `admits any further argument, since * spans words: ${example.join(" ")}`,
    fix: fetches
      ? 'leave it to ask, and allow the site under "webfetch"'
      : `name exact files, or limit them under "path_${access}"`,
  };
}

const MANY_SPELLINGS = 3;

/** Restrictions that differ only in the order or spelling of options, which one rule covers. */
export function repeatedSpellings(rules: readonly Rule[]): LintProblem[] {
  const groups = new Map<string, Rule[]>();
  for (const rule of rules) {
    const { action, pattern } = rule;
    if (action === "allow" || !PLAIN_WORDS.test(pattern) || !/^\w.*[ *]-/.test(pattern)) continue;
    const run = sampleRun(pattern.replace(/\*+/g, " "));
    if (!run || run.arguments.options.length === 0) continue;
    const options = run.arguments.options.map(({ spellings: names, value }) =>
      [names.find((name) => name.startsWith("--")) ?? names[0], value?.text].filter(Boolean).join(" "),
    );
    const { operands } = run.arguments;
    const words = [run.program, ...operands.map(({ text }) => text), ...new Set(options.sort())];
    remember(groups, `"${words.join(" ")} *": "${action}"`, () => []).push(rule);
  }
  return [...groups].flatMap(([single, [rule, ...related]]): LintProblem[] => {
    if (!rule || related.length + 1 < MANY_SPELLINGS) return [];
    const message = `is one of ${related.length + 1} spellings of one command; one rule holds for options in any order or form`;
    // `--force*` also matches longer options, which the one rule must go on doing.
    const isStem = (name: string): boolean => [rule, ...related].some(({ pattern }) => pattern.includes(`${name}*`));
    const fix = `replace them with ${single.replace(/--[\w-]+/g, (name) => (isStem(name) ? `${name}*` : name))}`;
    return [{ code: "spellings", source: rule.source, rule, related, message, fix }];
  });
}
