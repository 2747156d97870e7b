import { decodeCall } from "../../hosts/decode";
import type { Call } from "../../model/call";
import { messageOf, PdpError } from "../../model/errors";
import type { Action, Source } from "../../model/policy";
import type { World } from "../../model/world";
import { expandHome, join } from "../../paths/spelling";
import { virtualWorld } from "../../paths/virtual-world";
import { nearMiss } from "../../policy/load/near-miss";
import { childOf, childrenOf, dataOf, jsonTree, type Tree } from "../../policy/load/tree";
import { asObject } from "../../util/json";

/** Cases run here, whatever the machine. */
export const TEST_HOME = "/home/dev";
export const TEST_ROOT = "/home/dev/app";

const VERSION = 1;
const SHARED_KEYS = ["files", "links", "agent"];
const FILE_KEYS = ["$schema", "version", "cases", ...SHARED_KEYS];
const CASE_KEYS = ["name", "command", "call", "expect", "rule", "surface", "cwd", ...SHARED_KEYS];

export interface TestCase {
  readonly name: string;
  readonly source: Source;
  readonly call: Call;
  readonly world: World;
  /** Any of these passes. */
  readonly expect: readonly Action[];
  /** The pattern and the surface of the rule that must decide. */
  readonly rule?: string;
  readonly surface?: string;
}

/** Absolute paths, with the text of each file and the target of each link. */
interface Disk {
  readonly files: Readonly<Record<string, string>>;
  readonly links: Readonly<Record<string, string>>;
}

/** A misspelt key would leave a case checking less than it seems to, so every unknown one is an error. */
function checkKeys(tree: Tree, what: string, known: readonly string[]): void {
  if (tree.kind !== "map") throw new PdpError(`${what} must be an object`, tree.source);
  for (const { key, source, repeated } of tree.children) {
    if (repeated) throw new PdpError(`"${key}" is given twice`, source);
    if (known.includes(key)) continue;
    const meant = nearMiss(key, known);
    throw new PdpError(
      `unknown key "${key}"; ${meant ? `did you mean "${meant}"?` : `use ${known.join(", ")}`}`,
      source,
    );
  }
}

function textOf({ key, value, source }: Tree): string {
  if (typeof value !== "string") throw new PdpError(`${key ? `"${key}"` : "this"} must be a string`, source);
  return value;
}

function textAt(tree: Tree, key: string): string | undefined {
  const child = childOf(tree, key);
  return child && textOf(child);
}

const placed = (path: string): string => join(TEST_ROOT, expandHome(path, TEST_HOME));

function diskOf(tree: Tree, inherited: Disk): Disk {
  const given = childOf(tree, "files");
  const entries: [string, string][] =
    given?.kind === "map"
      ? given.children.map((file) => [file.key, textOf(file)])
      : childrenOf(given, "list").map((file) => [textOf(file), ""]);
  const files = entries.map(([path, text]) => [placed(path) + (path.endsWith("/") ? "/" : ""), text]);
  const links = childrenOf(childOf(tree, "links"), "map").map((link) => [
    placed(link.key),
    expandHome(textOf(link), TEST_HOME),
  ]);
  const disk = {
    files: { ...inherited.files, ...Object.fromEntries(files) },
    links: { ...inherited.links, ...Object.fromEntries(links) },
  };
  for (const link of Object.keys(disk.links)) {
    const clash = Object.keys(disk.files).find((file) => `${file}/`.startsWith(`${link}/`));
    if (clash) throw new PdpError(`${link} is a link, so list ${clash} at the link's target instead`, tree.source);
  }
  return disk;
}

function expectationOf(tree: Tree): Action[] {
  const expect = childOf(tree, "expect");
  const items = expect?.kind === "list" ? expect.children : expect ? [expect] : [];
  if (items.length === 0) throw new PdpError('a case needs "expect": "allow", "ask" or "deny"', tree.source);
  return items.map(({ value, source }) => {
    if (value === "allow" || value === "ask" || value === "deny") return value;
    throw new PdpError('"expect" must be "allow", "ask" or "deny", or a list of them', source);
  });
}

function callOf(tree: Tree): Call {
  const command = textAt(tree, "command");
  const call = childOf(tree, "call");
  const cwd = placed(textAt(tree, "cwd") ?? ".");
  if (command !== undefined && !call) return { tool: "bash", input: { command }, cwd };
  if (command !== undefined || !call) throw new PdpError('a case needs either "command" or "call"', tree.source);
  const payload = asObject(dataOf(call));
  try {
    return decodeCall(typeof payload.cwd === "string" ? { ...payload, cwd: placed(payload.cwd) } : payload, { cwd });
  } catch (error) {
    throw new PdpError(messageOf(error), call.source);
  }
}

const worldOf = (disk: Disk): World => virtualWorld({ home: TEST_HOME, ...disk });

/** Reads a file of cases; see `schemas/policy-test.schema.json`. */
export function parseSuite(text: string, file: string): TestCase[] {
  const tree = jsonTree(text, file);
  const version = childOf(tree, "version");
  if (version && version.value !== VERSION)
    throw new PdpError(`this pdp reads only "version": ${VERSION}`, version.source);
  checkKeys(tree, "a test file", FILE_KEYS);
  const disk = diskOf(tree, { files: { [`${TEST_ROOT}/.git/`]: "", "/tmp/": "" }, links: {} });
  const world = worldOf(disk);
  const cases = childrenOf(childOf(tree, "cases"), "list").map((item): TestCase => {
    checkKeys(item, "a case", CASE_KEYS);
    const call = callOf(item);
    const { tool, input } = call.sent ?? call;
    return {
      name: textAt(item, "name") ?? textAt(item, "command") ?? `${tool} ${JSON.stringify(input)}`,
      source: item.source,
      call: { ...call, root: TEST_ROOT, agent: textAt(item, "agent") ?? call.agent ?? textAt(tree, "agent") },
      world: childOf(item, "files") || childOf(item, "links") ? worldOf(diskOf(item, disk)) : world,
      expect: expectationOf(item),
      rule: textAt(item, "rule"),
      surface: textAt(item, "surface"),
    };
  });
  if (cases.length === 0) throw new PdpError('there are no "cases" to run', tree.source);
  return cases;
}
