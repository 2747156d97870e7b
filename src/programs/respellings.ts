// Other ways to write the very same command, which deny and ask rules also match.
import { LIMITS, LimitExceeded } from "../model/limits";
import type { Use } from "../model/use";
import { type Value, value } from "../model/value";
import type { CommandLine } from "./command-line";

/** GNU's tools under a `g`, as macOS installs them. */
export const GNU_PREFIXED =
  /^g(awk|base64|cat|chmod|chown|cp|cut|date|dd|diff|du|echo|env|find|grep|head|install|ln|ls|make|md5sum|mkdir|mktemp|mv|nice|nohup|od|patch|readlink|realpath|rm|sed|seq|sha\d+sum|shred|shuf|sort|split|stat|stdbuf|tac|tail|tar|tee|time|timeout|touch|tr|truncate|uniq|wc|xargs)$/;

const VERSIONED = /^(python|pip)(\d?)[\d.]*$/;

/** Each lists the names of one program. Other programs that share a row only take the same options. */
const SYNONYMS = [
  "fly flyctl",
  "gradle gradlew",
  "mvn mvnw",
  "nc ncat netcat",
  "netlify ntl",
  "node nodejs",
  "pytest py.test",
  "serverless sls",
  "vercel vc",
  "yarn yarnpkg",
].map((names) => names.split(" "));

/** The other names under which a rule may mean a program. A rule for one version does not mean another. */
export function otherNamesOf(name: string): string[] {
  if (GNU_PREFIXED.test(name)) return [name.slice(1)];
  const [, base, major] = VERSIONED.exec(name) ?? [];
  const names = base ? [base, base + (major || "3")] : (SYNONYMS.find((each) => each.includes(name)) ?? []);
  return names.filter((other) => other !== name);
}

/** Each of `count` commands would repeat `repeated` words, which grows with the square of the line. */
export function checkRespellingSize(count: number, repeated: number): void {
  if (count * repeated > LIMITS.words) throw new LimitExceeded("stands for too many commands to judge");
}

const tasksAmong = (uses: readonly Use[]): Value[] =>
  uses.flatMap((use) => (use.kind === "task" ? [value(use.name), ...tasksAmong(use.uses)] : []));

/** Each goal alone, and followed by the line's variables such as `ENV=prod`. */
function withEachGoal({ operands, scan }: CommandLine, goals: readonly Value[]): Value[][] {
  const distinct = new Map(goals.filter(({ text }) => text !== "").map((goal) => [goal.text, goal]));
  const variables = operands.filter(({ text }) => /^\w+=/.test(text));
  checkRespellingSize(distinct.size, variables.length);
  const alone = [...distinct.values()].map((goal) => [...scan.subcommands, goal]);
  return variables.length > 0 ? [...alone, ...alone.map((words) => [...words, ...variables])] : alone;
}

/** See `CommandAnalysis.otherOperands`. The tasks that a goal needs count as goals too. */
export function otherOperandsOf(line: CommandLine, uses: readonly Use[]): (readonly Value[])[] {
  const { row, rows } = line.scan.optionTable;
  const others: (readonly Value[])[] = row.goals ? withEachGoal(line, [...row.goals(line), ...tasksAmong(uses)]) : [];
  for (const { otherOperands } of rows) if (otherOperands) others.push(...otherOperands(line));
  return others;
}
