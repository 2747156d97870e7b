// The hook starts afresh for every tool call, and pays for each byte of code that it loads. So what few calls need
// goes into parts, which the core loads when one of their functions is first called. The source knows nothing of this.
import { readFileSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import type { Plugin } from "esbuild";
import { type Bundle, script } from "./bundles";
import { FAMILY_FILES, lazyTable } from "./lazy-table";
import { lazyOs, OTHER_PRESETS, otherPresets, packedPresets } from "./plugins";

const sources = (names: string): string[] => names.split(" ").map((name) => resolve("src", `${name}.ts`));

/** The modules by which each part is entered. What only they import goes with them, so it must hold no state. */
const PARTS: Readonly<Record<string, readonly string[]>> = {
  parser: sources("languages/bash/syntax/parse-any"),
  builtins: sources("languages/bash/builtins/others"),
  compound: sources("languages/bash/run/compound"),
  variables: sources("languages/bash/expand/variables languages/bash/expand/parameters languages/bash/run/assignment"),
  arithmetic: sources("languages/bash/expand/arithmetic"),
  rewrite: sources("languages/bash/expand/rewrite"),
  patterns: sources("languages/bash/syntax/pattern languages/bash/expand/glob languages/bash/expand/braces"),
  tools: sources("effects/tools"),
  protection: sources("policy/judge/protection system/protected-paths"),
  presets: [OTHER_PRESETS],
  walk: sources("effects/walk"),
  policy: sources("policy/load/parse system/trust"),
  log: sources("report/log-entry system/decision-log"),
  environment: sources("programs/environment"),
  suggestion: sources("policy/judge/suggestion hook/message"),
  find: sources("programs/grammars/find"),
  awk: sources("programs/grammars/awk"),
  ignore: ["ignore"],
  minimatch: ["minimatch"],
  ...Object.fromEntries(FAMILY_FILES.map((file) => [basename(file, ".ts"), [file]])),
};

const PACKAGE_EXPORTS: Readonly<Record<string, readonly string[]>> = {
  ignore: ["default"],
  minimatch: ["Minimatch"],
  [OTHER_PRESETS]: ["packedPreset"],
};

const partOf = (module: string): string | undefined => Object.keys(PARTS).find((part) => PARTS[part]?.includes(module));

/** Only functions and classes can wait until they are called: to import anything else from a part fails the build. */
const exportsOf = (module: string): readonly string[] =>
  PACKAGE_EXPORTS[module] ??
  Object.keys(require(module)).filter(
    (name) => FAMILY_FILES.includes(module) || typeof require(module)[name] === "function",
  );

const moduleAt = (path: string, folder: string): string => (path[0] === "." ? `${resolve(folder, path)}.ts` : path);

function importedNames(importer: string, module: string): string[] {
  const imports = readFileSync(importer, "utf8").matchAll(/^import (\w+)?(?:, )?(?:\{([^}]*)\})? from "(.+)";$/gm);
  return [...imports]
    .filter(([, , , path = ""]) => moduleAt(path, dirname(importer)) === module)
    .flatMap(([, byDefault, list = ""]) => [...(byDefault ? ["default"] : []), ...list.split(",")])
    .map((name) => name.trim().split(" ")[0] ?? "")
    .filter((name) => name !== "" && name !== "type");
}

/** In the core, each function of a part is one that loads the part and passes the call on. */
const forwarding = (files: ReadonlyMap<string, string>): Plugin => ({
  name: "forwarding",
  setup(bundler) {
    bundler.onResolve({ filter: /./ }, ({ path, resolveDir }) => {
      const module = moduleAt(path, resolveDir);
      return partOf(module) ? { path: module, namespace: "forwarded", sideEffects: false } : undefined;
    });
    bundler.onLoad({ filter: /./, namespace: "forwarded" }, ({ path }) => ({
      contents: exportsOf(path)
        .map(
          (name) =>
            `const _${name} = /* @__PURE__ */ __forward("${files.get(partOf(path) ?? "")}", "${name}");\nexport { _${name} as ${name} };`,
        )
        .concat('import { __forward } from "hook:core";')
        .join("\n"),
    }));
  },
});

/** In a part, what comes from the core or from another part is taken from a list that the core hands over. */
const borrowing = (part: string, core: ReadonlySet<string>, lent: string[]): Plugin => ({
  name: "borrowing",
  setup(bundler) {
    bundler.onResolve({ filter: /./, namespace: "file" }, ({ path, resolveDir, importer }) => {
      const module = moduleAt(path, resolveDir);
      const isBorrowed = importer.endsWith(".ts") && (core.has(module) || (partOf(module) ?? part) !== part);
      return isBorrowed ? { path: `${importer}>${module}`, namespace: "borrowed" } : undefined;
    });
    bundler.onLoad({ filter: /./, namespace: "borrowed" }, ({ path }) => {
      const [importer = "", module = ""] = path.split(">");
      const borrow = (name: string): string => {
        const wanted = `${name} from ${module}`;
        const place = lent.includes(wanted) ? lent.indexOf(wanted) : lent.push(wanted) - 1;
        return `const _${name} = __lent[${place}];\nexport { _${name} as ${name} };`;
      };
      return { contents: importedNames(importer, module).map(borrow).join("\n") };
    });
  },
});

const coreEntry = (lent: readonly string[]): Plugin => ({
  name: "core-entry",
  setup(bundler) {
    const imports = lent.map((each, place) =>
      each.replace(
        /(\w+) from (.*)/,
        (_, name, module) => `import { ${name} as _${place} } from ${JSON.stringify(module)};`,
      ),
    );
    bundler.onResolve({ filter: /^hook:/ }, ({ path }) => ({ path, namespace: "core" }));
    bundler.onLoad({ filter: /^hook:entry$/, namespace: "core" }, () => ({ contents: 'import "hook:core";' }));
    bundler.onLoad({ filter: /./, namespace: "core" }, () => ({
      resolveDir: resolve("."),
      contents: `
        import { main } from "./src/hook/main";
        ${imports.join("\n")}
        var parts;
        export function __forward(file, name) {
          return function (...args) {
            const real = ((parts ??= {})[file] ??= __load(file, [${lent.map((_, place) => `_${place}`)}]))[name];
            return new.target ? new real(...args) : real(...args);
          };
        }
        __exports.main = main;`,
    }));
  },
});

function partEntry(part: string): Plugin {
  const contents = PARTS[part]?.flatMap((module) =>
    exportsOf(module).map(
      (name) => `import { ${name} as _${name} } from ${JSON.stringify(module)};\n__exports.${name} = _${name};`,
    ),
  );
  return {
    name: "part-entry",
    setup(bundler) {
      bundler.onResolve({ filter: /^hook:part$/ }, ({ path }) => ({ path, namespace: "part" }));
      bundler.onLoad({ filter: /./, namespace: "part" }, () => ({
        contents: contents?.join("\n"),
        resolveDir: resolve("."),
      }));
    },
  };
}

const buildCore = (files: ReadonlyMap<string, string>, lent: readonly string[]): Promise<Bundle> =>
  script("hook:entry", "hook.js", [coreEntry(lent), packedPresets, forwarding(files), lazyTable, lazyOs]);

/** The core, and then its parts. */
export async function hookBundles(): Promise<Bundle[]> {
  const core = new Set((await buildCore(new Map(), [])).inputs.map((input) => resolve(input)));
  const lent: string[] = [];
  const files = new Map<string, string>();
  const parts: Bundle[] = [];
  for (const part of Object.keys(PARTS)) {
    const built = await script("hook:part", "part.js", [
      partEntry(part),
      borrowing(part, core, lent),
      otherPresets,
      lazyTable,
      lazyOs,
    ]);
    // By its hash, so that a core never meets a part of another build.
    files.set(part, `hook/${part}-${built.hash}`);
    parts.push({ ...built, name: `${files.get(part)}.js` });
  }
  return [await buildCore(files, lent), ...parts];
}
