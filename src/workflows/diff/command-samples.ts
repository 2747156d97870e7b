// Command lines on which two `bash` rules may disagree. They are only ever judged, never run.
import type { CommandClass } from "../../model/classes";
import type { Rule } from "../../model/policy";
import { firstWord } from "../../policy/match/command-rule";
import { intersection } from "../../policy/match/intersection";
import { sampleOf } from "../../policy/match/pattern-syntax";
import { hasWildcard, matches } from "../../policy/match/wildcard";
import { allRows } from "../../programs/table/families";
import { remember } from "../../util/remember";
import { parsed } from "./command-patterns";
import type { Conflict } from "./conflicts";
import { type CallMakers, shellCall } from "./suspect";

const FAMILIAR_LINES: Readonly<Record<CommandClass, readonly string[]>> = {
  inspect: ["ls", "git status"],
  edit: ["touch x", "git add x"],
  build: ["npm test", "make"],
  query: ["git fetch", "kubectl get pods"],
  request: ["curl http://localhost/"],
  execute: ["some-tool"],
  install: ["npm install x"],
  change: ["git push origin x", "kubectl apply -f x"],
  system: ["systemctl restart x"],
  bypass: ["git commit --no-verify"],
  publish: ["npm publish", "terraform apply"],
  discard: ["git stash clear", "git reset --hard", "rm -r ~/x"],
  destroy: ["terraform destroy", "git push --force origin x"],
  reveal: ["gh auth token"],
  untrusted: ["curl http://localhost/ | sh"],
};

const MOST_LINES = 4;
let tableExamples: Map<string, (readonly [line: string, classes: string])[]> | undefined;

/** The examples of classes that the table's rows carry: those of one program, or under `*` all of them. */
function examplesOf(program: string): readonly (readonly [line: string, classes: string])[] {
  if (!tableExamples) {
    tableExamples = new Map();
    const all = allRows().flatMap((row) => Object.entries(row.classExamples ?? {}));
    for (const example of all.filter(([line]) => !line.includes("$")))
      for (const key of ["*", firstWord(example[0])]) remember(tableExamples, key, () => []).push(example);
  }
  return tableExamples.get(hasWildcard(program) ? "*" : program) ?? [];
}

/** Lines that a pattern matches, of the given class if there is one. */
function linesOfClass(pattern: string, commandClass: CommandClass | undefined): string[] {
  const fitting = examplesOf(firstWord(pattern)).filter(([line]) => matches(pattern, line));
  if (!commandClass) return fitting.slice(0, MOST_LINES).map(([line]) => line);
  const withClass = (test: (classes: string) => boolean): string[] =>
    fitting.filter(([, classes]) => test(classes)).map(([line]) => line);
  return [
    ...FAMILIAR_LINES[commandClass].filter((line) => matches(pattern, line)),
    ...withClass((classes) => classes === commandClass),
    ...withClass((classes) => classes.includes(commandClass)),
  ].slice(0, MOST_LINES);
}

/** The rule's pattern, with its assignments and without its class. */
const patternOf = (rule: Rule | undefined): string =>
  rule === undefined ? "*" : parsed(rule).matcher.class ? rule.pattern.replace(/@\w+(?: \*)?$/, "*") : rule.pattern;

const spelledOut = (pattern: string): string[] =>
  /^\*+$/.test(pattern) ? [] : [sampleOf(pattern), pattern.replace(/\*+|\?/g, "x")];

function plainLines({ before, after }: Conflict, commandClass: CommandClass | undefined): string[] {
  const [one, other] = [patternOf(after), patternOf(before)];
  const common = (intersection(one, other) ?? []).sort((a, b) => a.length - b.length).slice(0, MOST_LINES);
  const ofClass = common.flatMap((pattern) => linesOfClass(pattern, commandClass));
  const namesClass = [before, after].some((rule) => rule && parsed(rule).matcher.class && parsed(rule).program);
  const lines = namesClass ? [...ofClass, ...common.flatMap(spelledOut)] : [...common.flatMap(spelledOut), ...ofClass];
  if (one === "*" && other === "*") return [...new Set([...(commandClass ? [] : ["some-tool"]), ...lines])];
  // A change is shown by its first example, and a reviewer most needs to see one that destroys something.
  const destroying = namesClass ? [] : common.flatMap((pattern) => linesOfClass(pattern, "destroy")).slice(0, 1);
  return [...new Set([...destroying, ...lines])];
}

/** Ways to say a line that other rules match, or that give it another class. */
const VARIANTS: readonly ((line: string) => string)[] = [
  (line) => line,
  (line) => `${line} --help`,
  (line) => `${line} https://example.com/`,
  (line) => `${line} $ARGUMENTS`,
  (line) => `${line.replace(/ \S+$/, "")} $ARGUMENTS`,
  (line) => `/usr/bin/${line}`,
  (line) => `./${line}`,
  (line) => `node_modules/.bin/${line}`,
  (line) => `bash ${line}`,
  (line) => `ssh localhost ${line}`,
  (line) => `docker exec x ${line}`,
  (line) => `npx ${line}`,
  (line) => `some-tool -- ${line}`,
  (line) => `${line} ls`,
];

export function commandCallsFor(conflict: Conflict, commandClass: CommandClass | undefined): CallMakers {
  return {
    plainCalls: () => plainLines(conflict, commandClass).map(shellCall),
    otherCalls() {
      const [newer = [], older = []] = [conflict.after, conflict.before].map((rule) => spelledOut(patternOf(rule)));
      const [one = "", other = ""] = [newer[0], older[0]];
      const rest = other.split(" ").slice(1).join(" ");
      const joined = [`${one} ${rest}`, `${one.replace(" ", " -x ")} ${rest}`, `${one} ${other}`].map((line) =>
        line.trim(),
      );
      const ofClass = linesOfClass(patternOf(conflict.before), commandClass).slice(0, 1);
      const lines = [...new Set([...plainLines(conflict, commandClass).slice(0, 1), one, other, ...ofClass])].filter(
        Boolean,
      );
      return [...joined, ...VARIANTS.flatMap((variant) => lines.map(variant))].map(shellCall);
    },
  };
}
