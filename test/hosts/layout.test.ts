import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { expect, test } from "vitest";
import { loadInstaller, loadRuleImporter, loadTranscriptFormat } from "../../src/hosts/load";
import { HOOK_HOST_NAMES, HOST_NAMES, HOSTS } from "../../src/hosts/registry";

const SOURCE = join(__dirname, "../../src");
const sources = readdirSync(SOURCE, { recursive: true }).filter((file) => file.endsWith(".ts"));

/** A file without its comments and its help text. */
const codeOf = (file) =>
  readFileSync(join(SOURCE, file), "utf8")
    .replace(/^\s*(?:\/\/|\/\*\*|\*).*$/gm, "")
    .replace(/`[^`]*\bExamples:.*?`[,;]$|\.(?:addHelpText|option|argument)\(.*?\)(?=;?$)/gms, "");

test("each folder in src/hosts is a registered host", () => {
  const folders = readdirSync(join(SOURCE, "hosts"), { withFileTypes: true }).filter((entry) => entry.isDirectory());
  expect(folders.map(({ name }) => name).sort()).toEqual([...HOST_NAMES, "shared"].sort());
});

test.each(HOST_NAMES)("%s is named only in its folder and in the registry", (name) => {
  // `cursor` and `pi` are ordinary words too, so they count only as a string, a folder or the product's name.
  const title = name[0].toUpperCase() + name.slice(1);
  const mention = /^(?:cursor|pi)$/.test(name)
    ? new RegExp(`["./]${name}["/\\\\]|\\b${name.toUpperCase()}_[A-Z]+_|\\b${title}(?:'s|\\b[".,])`)
    : new RegExp(name, "i");
  // A plugin's entry point stands in the hook's layer, the table knows agents only as programs that can be run,
  // and a parser's cursor is no agent.
  const isElsewhere = (file) =>
    !file.startsWith(`hosts/${name}/`) && !/^(?:programs|languages)\//.test(file) && file !== `hook/${name}.ts`;
  expect(sources.filter((file) => isElsewhere(file) && mention.test(codeOf(file)))).toEqual(["hosts/registry.ts"]);
});

test.each(HOSTS)("$name has the modules that are loaded by their file names", async (host) => {
  expect((await loadInstaller(host)).kind).toBe(HOOK_HOST_NAMES.includes(host.name) ? "settings" : "plugin");
  expect((await loadTranscriptFormat(host)).recognises({})).toBe(false);
  expect(sources.includes(`hosts/${host.name}/rules.ts`)).toBe(host.importsRules === true);
  if (host.importsRules) expect((await loadRuleImporter(host)).read).toBeTypeOf("function");
});

test("the registry brings no installer, transcript reader or importer into the hook", () => {
  const entryPoints = [join(SOURCE, "hosts/decode.ts")];
  const { metafile } = buildSync({ entryPoints, bundle: true, platform: "node", write: false, metafile: true });
  const inputs = Object.keys(metafile.inputs);
  expect(inputs).toContain("src/hosts/gemini/tools.ts");
  expect(inputs.filter((file) => /node_modules|\/(?:install|transcript|rules|load)[/.]/.test(file))).toEqual([]);
});
