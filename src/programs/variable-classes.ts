// The classes that a command gets from the variables that the line sets for it.
import type { Consequence } from "../model/classes";
import { ANY, hasGap, type Value } from "../model/value";
import { inside } from "../paths/spelling";
import { isSystemProgram } from "../paths/system-program";
import { isInToolFolder } from "./tool-folders";

const INJECTED_CODE: Consequence = { class: "execute", says: "runs code that a variable chooses" };
const PROJECT_CODE: Consequence = { class: "build", says: "runs with the project's own code or tools" };

/** They say where a language finds modules, or which of the project's files describes them. */
const MODULE_PATH = /^(PYTHONPATH|NODE_PATH|CLASSPATH|RUBYLIB|PERL5LIB|BUNDLE_GEMFILE)$/;

/** Whether a search path only adds the project's folders, or the usual homes of tools, to what it was. */
function addsUsualFolders(name: string, { text, taint }: Value, root: string): boolean {
  const isUsual = (folder: string): boolean => {
    if (hasGap(folder) || folder.split("/").includes("..")) return false;
    if (name === "PATH") return isSystemProgram(`${folder}/tool`) || isInToolFolder(`${folder}/tool`);
    return MODULE_PATH.test(name) && (folder[0] !== "/" || inside(root, folder) !== undefined);
  };
  const folders = text.split(":");
  const inherited = taint?.length === 1 && taint[0] === name && folders.length > 1 ? folders.indexOf(ANY) : -1;
  return folders.every((folder, index) => index === inherited || isUsual(folder));
}

/** The class that a variable adds when it changes which code runs. `root` is the project's. */
export const classOfCodeSource = (name: string, value: Value, root: string): Consequence =>
  addsUsualFolders(name, value, root) ? PROJECT_CODE : INJECTED_CODE;

const SKIPS_HOOKS =
  /^((HUSKY|LEFTHOOK)=(0|false|.*\ufdd0.*)|(HUSKY_SKIP_HOOKS|LEFTHOOK_EXCLUDE|SKIP_SIMPLE_GIT_HOOKS|OVERCOMMIT_DISABLE|PRE_COMMIT_ALLOW_NO_CONFIG|SKIP|SKIP_HOOKS|SKIP_PRE_?COMMIT|NO_VERIFY)=.+)$/s;
const SKIPS_VERIFICATION =
  /^((NODE_TLS_REJECT_UNAUTHORIZED|PYTHONHTTPSVERIFY)=0|(GIT_SSL_NO_VERIFY|GOINSECURE|PIP_TRUSTED_HOST|UV_INSECURE_HOST)=.+|GOSUMDB=off|(npm_config_strict_ssl|NPM_CONFIG_STRICT_SSL)=false)$/s;

/** `assignments` are `NAME=value`. Hooks matter to the programs that commit and push, unless they only look. */
export function skippedChecks(
  assignments: readonly string[],
  program: string,
  own: readonly Consequence[],
): Consequence[] {
  if (assignments.length === 0 || own.every((one) => one.class === "inspect")) return [];
  const runsHooks = /^(git(-\w+)?|gh|glab|jj|gt)$/.test(program);
  const skipped: Consequence[] = [];
  if (runsHooks && assignments.some((one) => SKIPS_HOOKS.test(one)))
    skipped.push({ class: "bypass", says: "skips the project's git hooks" });
  if (assignments.some((one) => SKIPS_VERIFICATION.test(one)))
    skipped.push({ class: "bypass", says: "does not verify whom it talks to" });
  return skipped;
}
