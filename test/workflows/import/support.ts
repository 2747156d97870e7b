import { decide } from "../../../src/engine";
import { toCall } from "../../../src/hosts/tools";
import { importedPolicyText } from "../../../src/report/import";
import { importFiles, loadImporters } from "../../../src/workflows/import";
import { CWD, HOME, policyFrom, world } from "../../support";

const importers = await loadImporters();

/** Imports a file (and those in `options.more`), loads the printed policy, and judges calls by it. */
export function imported(source, file, options = {}) {
  const result = importFiles(
    [[source, file], ...(options.more ?? [])].map(([data, name]) => ({
      text: typeof data === "string" ? data : JSON.stringify(data, null, 1),
      file: name,
      ...options,
    })),
    importers,
    { home: HOME, ...options },
  );
  const text = importedPolicyText(result, options);
  const policy = policyFrom(text);
  const judge = (tool, input, context = {}) => decide(toCall(tool, input, { cwd: CWD, ...context }), policy, world);
  const call = (...args) => judge(...args).verdict;
  return {
    ...result,
    format: result.files[0].format,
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
