import type { Consequence } from "../../model/classes";
import { ANY, type Value } from "../../model/value";

/** `db:reset`, `docker-push` and `publishToMaven` become `db reset`, `docker push` and `publish to maven`. */
const wordsIn = (name: string): string =>
  name
    .replace(/([a-z\d])([A-Z])/g, "$1 $2")
    .replace(/[^A-Za-z\d]+/g, " ")
    .trim()
    .toLowerCase();

/** `test:deploy` and `lint-migrations` only check the thing that they name, unless they go on: `test-and-deploy`. */
const ONLY_CHECKS = /^(tests?|spec|lint|check|typecheck|format|fmt|verify|validate)\b(?!.*\b(and|then)\b)/;
/** Here `release` is the kind of build, as in `build:release` and `assembleRelease`. */
const RELEASE_BUILD = /^(build|assemble|compile|bundle|package|run)\b(?!.*\b(and|then)\b)/;

const DATABASE = "(db|database|schema|migrate|migrations?|prisma|drizzle|ecto|supabase|flyway|liquibase)";
const ERASES = "(reset|drop|wipe|purge|truncate|fresh|refresh|nuke|replant|rollback|redo)";

/** The first pattern that matches a name's words decides. */
const MEANINGS: readonly (readonly [RegExp, Consequence])[] = [
  [
    new RegExp(`\\b${DATABASE}\\b.*\\b${ERASES}\\b|\\b${ERASES} ?${DATABASE}\\b|\\b(flyway clean|schema load)\\b`),
    { class: "destroy", says: "by its name erases a database" },
  ],
  [
    new RegExp(`\\b${DATABASE} (status|version|check|info|pending)$`),
    { class: "query", says: "by its name reads a database's state" },
  ],
  [/\b(destroy|teardown|undeploy|unpublish)\b/, { class: "destroy", says: "by its name deletes what a service holds" }],
  [
    new RegExp(`\\b${DATABASE} (push|up|down|deploy|upgrade|update|setup|create|prepare)\\b|\\b(migrate|seed)\\b`),
    { class: "change", says: "by its name changes a database" },
  ],
  [
    /^(deploy|publish|release)|\b(deploy|redeploy|publish|release|ship|upload|push|promote)\b/,
    { class: "publish", says: "by its name releases or deploys" },
  ],
  [/\b(un|re)?install\b/, { class: "install", says: "by its name installs or removes software" }],
];

/** What a task's name says that it does. Most names say nothing more than `build`. */
export function classOfTaskName({ text }: Value): Consequence {
  if (text.includes(ANY)) return { class: "publish", says: "runs a task that could be any", uncertain: true };
  const words = wordsIn(text);
  if (ONLY_CHECKS.test(words)) return { class: "build" };
  const significant = RELEASE_BUILD.test(words) ? words.replace(/\brelease\b/g, "") : words;
  return MEANINGS.find(([pattern]) => pattern.test(significant))?.[1] ?? { class: "build" };
}

/** The classes of a line that runs these tasks. With none, the default task runs. */
export const classesOfTasks = (names: readonly Value[]): Consequence[] => [
  { class: "build" },
  ...names.map(classOfTaskName),
];
