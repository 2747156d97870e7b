// Finds a policy in an installed npm package. `require.resolve` would not do: it keeps its answers for the life of the
// process, and follows NODE_PATH. No code of the package is ever run.
import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { PdpError } from "../model/errors";
import { dataOf, jsonTree } from "../policy/load/tree";
import { asObject, asString } from "../util/json";
import { readText } from "./files";

/** A package's name, and the path of a file inside it. */
const PACKAGE_REFERENCE = /^((?:@[\w.-]+\/)?\w[\w.@-]*)(?:\/(.+))?$/;

export const isPackageReference = (reference: string): boolean => PACKAGE_REFERENCE.test(reference);

/** The JSON file that the manifest offers under this path, or as the package's main file. */
function offeredFile(folder: string, subpath: string | undefined): string | undefined {
  const file = join(folder, "package.json");
  const { exports, main } = existsSync(file) ? asObject(dataOf(jsonTree(readText(file), file))) : asObject({});
  const exported = asObject(exports);
  const offers = subpath === undefined ? [exports, exported["."], main] : [exported[`./${subpath}`]];
  return offers.map(asString).find((offer) => offer !== undefined && /\.jsonc?$/.test(offer));
}

/** The policy that `NAME` or `NAME/FILE` stands for, from the nearest `node_modules` that has the package. */
export function packagePolicy(reference: string, from: string): string | undefined {
  const [, name = "", subpath] = PACKAGE_REFERENCE.exec(reference) ?? [];
  for (let folder = resolve(from); ; folder = dirname(folder)) {
    const installed = join(folder, "node_modules", name);
    if (existsSync(installed)) {
      const inner = offeredFile(installed, subpath) ?? subpath ?? "policy.json";
      if (!existsSync(join(installed, inner))) throw new PdpError(`the package in ${installed} has no ${inner}`);
      return join(installed, inner);
    }
    if (folder === dirname(folder)) return undefined;
  }
}
