import { posix } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { CWD, DISK, HOME } from "../../scripts/differential/disk";
import { Tree } from "../../scripts/differential/tree";
import { STRICTNESS, stricter } from "../../src/model/policy";
import * as any from "./arbitraries";
import { bash, judge, runs, world } from "./arbitraries";

const tree = new Tree(DISK);
const kindAt = (path) => tree.get(path)?.kind;

const STARTS = [
  ["", CWD],
  ["./", CWD],
  ["~/", HOME],
  [`${HOME}/`, HOME],
  [`${HOME}/app-link/`, CWD],
  ["/../home//dev/app/", CWD],
];

/** A wander through the disk's folders and links that ends at a file, with where the kernel would end up. */
const spelling = fc
  .tuple(fc.constantFrom(...STARTS), fc.array(fc.nat(), { maxLength: 5 }), fc.nat())
  .map(([[start, base], turns, last]) => {
    let typed = start;
    let folder = base;
    const leadsToFolder = (name) => kindAt(tree.resolve(folder, name, true)) === "folder";
    const names = () =>
      world
        .list(folder, 100)
        .map(({ name }) => name)
        .filter((name) => /^[\w.][\w.-]*$/.test(name) && name !== "loop");
    for (const turn of turns) {
      const ways = [...names().filter(leadsToFolder), ".", "./", ...(folder === HOME ? [] : [".."])];
      const way = ways[turn % ways.length];
      typed += `${way}/`;
      folder = tree.resolve(folder, way, true);
    }
    const files = [...names().filter((name) => !leadsToFolder(name)), "new"];
    const file = files[last % files.length];
    return { typed: typed + file, target: tree.resolve(folder, file, true) };
  });

/** Hosts' file tools fold `..` as text, so after a link they reach another file than bash does. */
const toolSpelling = spelling.filter(
  ({ typed, target }) => tree.resolve("/", posix.resolve(CWD, typed.replace(/^~/, HOME)), true) === target,
);

const withoutCommandRules = any.policy.map((policy) => ({
  ...policy,
  permission: { ...policy.permission, bash: "allow" },
}));

test.each([
  ["cat", spelling, (path) => bash(`cat ${path}`)],
  ["a redirection", spelling, (path) => bash(`echo x >${path}`)],
  ["the read tool", toolSpelling, (path) => ({ tool: "read", input: { path } })],
  ["the write tool", toolSpelling, (path) => ({ tool: "write", input: { path } })],
])("for %s, every spelling of a path gets its target's verdict or a stricter one", (_, spellings, callOn) => {
  const property = fc.property(spellings, withoutCommandRules, ({ typed, target }, policy) => {
    const strictness = (path) => STRICTNESS[judge(callOn(path), policy).verdict];
    expect(strictness(typed)).toBeGreaterThanOrEqual(strictness(target));
  });
  fc.assert(property, runs(300));
});

test("the read tool and cat agree on the path surfaces", () => {
  const onPathSurfaces = ({ findings }) =>
    any.PATH_SURFACES.map((name) =>
      findings.reduce((worst, { surface, verdict }) => (surface === name ? stricter(worst, verdict) : worst), "allow"),
    );
  const property = fc.property(toolSpelling, any.policy, ({ typed }, policy) => {
    const read = judge({ tool: "read", input: { path: typed } }, policy);
    expect(onPathSurfaces(judge(bash(`cat ${typed}`), policy))).toEqual(onPathSurfaces(read));
  });
  fc.assert(property, runs(400));
});
