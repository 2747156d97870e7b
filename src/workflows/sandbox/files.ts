// What a sandbox lets programs read and write.
import {
  isGlob,
  type Mismatch,
  mismatchFor,
  type PlanEntry,
  type SandboxPlan,
} from "../../hosts/shared/sandbox/target";
import type { Policy, Rule } from "../../model/policy";
import { inside, withTilde } from "../../paths/spelling";
import { intersection } from "../../policy/match/intersection";
import { isCatchAll } from "../../policy/match/wildcard";
import { anchored, globsOf, holdsAnywhere } from "./globs";
import { SurfaceRules } from "./layers";

/** Where package managers and compilers keep what they fetch and build. */
const BUILD_CACHES = [
  ...["~/.npm", "~/.cache/node", "~/.cache/node-gyp", "~/.cache/yarn", "~/.yarn/berry/cache", "~/.cache/pnpm"],
  ...["~/.local/share/pnpm/store", "~/Library/pnpm/store", "~/.bun/install/cache", "~/.cache/deno"],
  ...["~/.cache/pip", "~/.cache/uv", "~/.cache/go-build", "~/go/pkg/mod", "~/.cache/ccache"],
  ...["~/.cargo/registry", "~/.cargo/git", "~/.m2/repository", "~/.gradle/caches", "~/.nuget/packages"],
  ...["~/Library/Caches/go-build", "~/Library/Caches/pip", "~/Library/Caches/Yarn"],
];

export interface Place {
  readonly root: string;
  readonly home: string;
}

const CANNOT_ASK = "a sandbox cannot ask, and a deny would break builds";

const withRules = (rules: readonly Rule[]): { rule: Rule }[] => rules.map((rule) => ({ rule }));

const entriesOf = (rules: readonly Rule[], { root }: Place): PlanEntry[] =>
  rules.flatMap((rule) => globsOf(rule.pattern, root).map((text) => ({ text, rule })));

const meet = (one: string, other: string, { root, home }: Place): boolean =>
  intersection(anchored(one, root, home), anchored(other, root, home))?.length !== 0;

/** `external_directory` judges only paths outside the project, so its other patterns must not reach into it. */
const isOutside = ({ pattern }: Rule, place: Place): boolean =>
  /^(?:[~/$]|\.\.\/)/.test(pattern) && !meet(pattern, "./*", place);

function denyMismatches(denies: readonly Rule[], place: Place): Mismatch[] {
  const unwritten = denies.filter(({ pattern }) => globsOf(pattern, place.root).length === 0);
  const partly = denies.filter((rule) => holdsAnywhere(rule.pattern) && !unwritten.includes(rule));
  return [
    ...mismatchFor("looser", "it takes no such path, and has a /proc and a /dev of its own", withRules(unwritten)),
    ...mismatchFor(
      "looser",
      "it covers these only in the project and at the top of the home folder",
      withRules(partly),
    ),
  ];
}

export function planReads(
  policy: Policy,
  place: Place,
): Pick<SandboxPlan, "denyRead" | "allowRead"> & { mismatches: Mismatch[] } {
  const paths = new SurfaceRules(policy, "path_read");
  const outside = new SurfaceRules(policy, "external_directory_read");
  const outsideDenies = outside.specific("deny").filter((rule) => isOutside(rule, place));
  const denies = [...paths.specific("deny"), ...outsideDenies];

  // An exception outranks every deny of the sandbox, whatever their order in the policy.
  const exceptionsOn = (rules: SurfaceRules) =>
    rules.specific("allow").flatMap((rule) => {
      const met = denies.filter(({ pattern }) => meet(pattern, rule.pattern, place));
      const own = met.filter((deny) => rules.lists.flat().includes(deny) && rules.overrides(rule, deny));
      return own.length > 0 ? { rule, reopened: met.filter((deny) => !own.includes(deny)) } : [];
    });
  const exceptions = [paths, outside].flatMap(exceptionsOn);
  // One for a kind of file, such as `*.env.example`, is kept although such a file could lie in a denied folder.
  const isKept = ({ rule, reopened }: (typeof exceptions)[number]): boolean =>
    reopened.every(
      (deny) =>
        holdsAnywhere(rule.pattern) &&
        !rule.pattern.endsWith("*") &&
        deny.pattern.endsWith("*") &&
        paths.lists[0]?.includes(deny),
    ) && paths.permits(rule.pattern);
  const kept = exceptions.filter(isKept);

  const catchAlls = [paths, outside].flatMap((rules) => (rules.permits("*") ? [] : (rules.ruleFor("*") ?? [])));
  const notOutside = outside.specific("deny").filter((rule) => !outsideDenies.includes(rule));
  const mismatches = [
    ...denyMismatches(denies, place),
    ...mismatchFor("looser", CANNOT_ASK, withRules([paths, outside].flatMap((rules) => rules.specific("ask")))),
    ...mismatchFor(
      "looser",
      "programs need the system's files, so all that no rule names stays readable",
      withRules([...catchAlls, ...notOutside]),
    ),
    ...mismatchFor(
      "looser",
      "an allowed kind of file, such as a template, stays readable there too",
      withRules(kept.flatMap(({ reopened }) => reopened)),
    ),
    ...mismatchFor(
      "stricter",
      "as exceptions, these would also lift other denies",
      exceptions.filter((one) => !isKept(one)),
    ),
  ];
  return {
    denyRead: entriesOf(denies, place),
    allowRead: entriesOf(
      kept.map(({ rule }) => rule),
      place,
    ),
    mismatches,
  };
}

export function planWrites(
  policy: Policy,
  place: Place,
  protectedPaths: readonly string[],
): Pick<SandboxPlan, "denyWrite" | "allowWrite"> & { mismatches: Mismatch[] } {
  const paths = new SurfaceRules(policy, "path_write");
  const outside = new SurfaceRules(policy, "external_directory_write");
  const writesProject = paths.permits("*");
  const allows = [
    ...(writesProject ? [] : paths.specific("allow").filter(({ pattern }) => !/^[~/$]/.test(pattern))),
    ...outside.specific("allow").filter(({ pattern }) => /^(?:[~/$]|\.\.\/)/.test(pattern) && outside.permits(pattern)),
  ].filter(({ pattern }) => paths.permits(pattern));
  const folders = entriesOf(allows, place).filter((entry) => !isGlob(entry));
  // A build writes to its caches unasked, unless a rule names one or denies all that is outside.
  const isOpen = (folder: string): boolean => {
    const rule = outside.ruleFor(`${folder}/*`);
    return (
      paths.permits(`${folder}/*`) &&
      (!rule || rule.action === "allow" || (rule.action === "ask" && isCatchAll(rule.pattern)))
    );
  };
  const usual = writesProject ? [".", ...["/tmp", ...BUILD_CACHES].filter(isOpen)] : [];
  const allowWrite = [...usual.map((text) => ({ text })), ...folders];

  const isWritable = ({ pattern }: Rule): boolean =>
    allowWrite.some(({ text }) => [text, `${text}/*`].some((area) => meet(pattern, area, place)));
  const stopping = (action: "ask" | "deny"): Rule[] =>
    [...paths.specific(action), ...outside.specific(action).filter((rule) => isOutside(rule, place))].filter(
      isWritable,
    );
  const denies = stopping("deny");
  const own = protectedPaths.map((path) => {
    const fromRoot = inside(place.root, path);
    return { text: fromRoot === undefined ? withTilde(path, place.home) : `./${fromRoot}` };
  });

  const everywhere = outside.ruleFor("*");
  const unplaced = ["ask", "deny"] as const;
  const mismatches = [
    ...denyMismatches(denies, place),
    ...mismatchFor("looser", CANNOT_ASK, withRules(stopping("ask"))),
    ...mismatchFor(
      "looser",
      "it cannot keep these out of the folders that it lets programs write",
      withRules(unplaced.flatMap((action) => outside.specific(action)).filter((rule) => !isOutside(rule, place))),
    ),
    ...mismatchFor(
      "stricter",
      "only whole, named folders can be made writable",
      withRules([
        ...allows.filter((rule) => !folders.some((entry) => entry.rule === rule)),
        ...(everywhere?.action === "allow" ? [everywhere] : []),
      ]),
    ),
  ];
  return {
    allowWrite,
    denyWrite: [
      ...own,
      ...entriesOf(denies, place).filter(({ text, rule }) => !(rule && holdsAnywhere(rule.pattern) && text[0] === "~")),
    ],
    mismatches,
  };
}
