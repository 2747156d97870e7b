import { inside } from "../paths/spelling";
import { installationFolder } from "./locations";
import { protectedPaths } from "./protected-paths";

// A recorded folder may be of another platform, which `node:path` would misread, so it is filled in afterwards.
const ANY_ROOT = "/any-root";
const ANY_HOME = "/any-home";

let templates: readonly string[] | undefined;

function withoutThisMachine(): string[] {
  const { env, execPath } = process;
  process.env = {};
  try {
    return protectedPaths(ANY_ROOT, ANY_ROOT, ANY_HOME).filter(
      (path) => path !== execPath && inside(installationFolder(), path) === undefined,
    );
  } finally {
    process.env = env;
  }
}

/** What self-protection covers on any machine: this one's variables and installation say nothing about another's. */
export function usualProtectedPaths(root: string, home: string): string[] {
  templates ??= withoutThisMachine();
  return templates.map((path) => path.replace(ANY_ROOT, () => root).replace(ANY_HOME, () => home));
}
