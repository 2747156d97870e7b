import type { Access } from "../../model/path";
import type { Use } from "../../model/use";
import { ANY, derived, type Value, value } from "../../model/value";
import type { CommandLine } from "../command-line";
import { addsClass, afterPrefix, contacts, isUrl, localUrl, runsScript } from "../uses";
import { currentBranches } from "./git";

/** `[user@]host:path`, which git takes for ssh when no slash comes before the colon. */
const SSH_ADDRESS = /^(?:[^/@]*@)?(?:\[[^\]]*\]|[^/:]{2,})(?=:)/;

/** The address of a repository on another machine. A remote's name has none. */
export function repositoryAddress(repository: Value | undefined): Value | undefined {
  if (!repository || /^file:/i.test(repository.text)) return undefined;
  if (isUrl(repository)) return repository;
  const login = SSH_ADDRESS.exec(repository.text)?.[0];
  return login === undefined ? undefined : derived(repository, login);
}

/** What it means to reach a repository that is named by a URL, a path or a remote's name. */
export function repositoryUses(repository: Value | undefined, access: Access): Use[] {
  if (!repository) return [];
  if (/^[\w+.-]+::/.test(repository.text)) {
    return [...addsClass("execute", "runs a transport helper"), ...runsScript(afterPrefix(repository, "ext::"))];
  }
  const address = repositoryAddress(repository);
  if (address) return contacts(address, access);
  if (isUrl(repository)) return localUrl(repository, access);
  if (/^\.{0,2}\//.test(repository.text)) return [{ kind: "file", path: repository, access }];
  return repository.text.includes(ANY) ? contacts(derived(repository, ANY), access) : [];
}

/** One `[+]source[:destination]` of a push. */
export interface Refspec {
  readonly forces: boolean;
  readonly deletes: boolean;
  /** The branch that changes on the remote, by its short name. */
  readonly destination: Value;
}

export function refspecsOf(line: CommandLine): Refspec[] {
  return line.operands.slice(1).map((word) => ({
    forces: word.text[0] === "+",
    deletes: /^\+?:./.test(word.text),
    destination: derived(word, word.text.replace(/^\+?(.*:)?((refs\/)?heads\/)?/s, "")),
  }));
}

/** A push of every branch is taken to include the two that rules usually protect. */
function branchesNamedBy(destination: Value, line: CommandLine): Value[] {
  const isEvery = /^\*?$/.test(destination.text) || line.has("--all --mirror");
  if (!isEvery && !/^(HEAD|@)$/.test(destination.text)) return [destination];
  const current = currentBranches(line).filter(({ known }) => known);
  return isEvery ? [...current, value("main"), value("master")] : current;
}

/**
 * A push as one command for each branch that it changes, so that a rule for `main` meets `+HEAD:refs/heads/main`, and a
 * bare `git push` on that branch.
 */
export function pushEquivalents(line: CommandLine): Value[][] {
  const [remote = value("origin"), ...typed] = line.operands;
  const command = line.argv.filter((word) => !line.operands.includes(word));
  const current = { forces: false, deletes: false, destination: value("HEAD") };
  const refspecs = typed.length > 0 || line.has("--tags") ? refspecsOf(line) : [current];
  return refspecs.flatMap(({ forces, deletes, destination }) => {
    const options = [...(forces ? [value("--force")] : []), ...(deletes ? [value("--delete")] : [])];
    return branchesNamedBy(destination, line)
      .filter(({ text }) => typed.length > 1 || text !== typed[0]?.text)
      .map((branch) => [...command, ...options, remote, branch]);
  });
}
