import { decide } from "../../../src/engine";
import { toCall } from "../../../src/hosts/tools";
import { policyText } from "../../../src/report/import";
import { importRules, loadImporters } from "../../../src/workflows/import";
import { CWD, HOME, policyFrom, world } from "../../support";

const importers = await loadImporters();

/** Imports a file, loads the printed policy, and judges calls by it. */
export function imported(source, file, options = {}) {
  const result = importRules(typeof source === "string" ? source : JSON.stringify(source, null, 1), file, importers, {
    home: HOME,
    ...options,
  });
  const text = policyText(result, result.layout);
  const policy = policyFrom(text);
  const judge = (tool, input, context = {}) => decide(toCall(tool, input, { cwd: CWD, ...context }), policy, world);
  const call = (...args) => judge(...args).verdict;
  return {
    ...result,
    text,
    policy,
    judge,
    call,
    changes: result.notes.filter(({ rule }) => rule !== null).map(({ change, rule }) => `${change} ${rule}`),
    bash: (command, agent) => call("bash", { command }, { agent }),
    read: (path, agent) => call("read", { path }, { agent }),
    edit: (path, agent) => call("edit", { path }, { agent }),
    write: (path, agent) => call("write", { path }, { agent }),
    fetch: (url) => call("webfetch", { url }),
  };
}
