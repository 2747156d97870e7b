import { existsSync, readdirSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Host } from "../hosts/host";
import { HOSTS } from "../hosts/registry";
import { messageOf } from "../model/errors";
import { matches } from "../policy/match/wildcard";
import { readText } from "../system/files";
import { userFolder } from "../system/locations";
import { type Importers, type RuleFile, writtenRuleCounts } from "../workflows/import";
import type { Workspace } from "./policy-changes";

export interface FoundRules extends RuleFile {
  /** `project` rules are shared with the team. `local` ones are a person's own for this project. */
  readonly scope: "user" | "project" | "local";
  readonly counts: ReturnType<typeof writtenRuleCounts>;
}

export interface AgentInUse {
  readonly host: Host;
  readonly ruleFiles: readonly FoundRules[];
  /** Why some of its files could not be read. */
  readonly problems: readonly string[];
}

/** The files that a path names. Its last name may hold a `*`. */
function filesMatching(path: string): string[] {
  const folder = dirname(path);
  const names = statSync(folder, { throwIfNoEntry: false })?.isDirectory() ? readdirSync(folder).sort() : [];
  return names.filter((name) => matches(basename(path), name)).map((name) => join(folder, name));
}

function agentInUse(host: Host, importers: Importers, { root, caller }: Workspace): AgentInUse[] {
  const own = userFolder(host.folders, caller);
  const names = importers.get(host.name)?.files;
  const ruleFiles: FoundRules[] = [];
  const problems: string[] = [];
  for (const scope of ["user", "project", "local"] as const) {
    for (const name of names?.[scope] ?? []) {
      try {
        for (const file of filesMatching(join(scope === "user" ? own : root, name))) {
          const source = { file, location: file, text: readText(file), format: host.name };
          const counts = writtenRuleCounts(source, importers, caller.home);
          const isNew = !ruleFiles.some((found) => found.file === file);
          if (isNew && counts.allow + counts.ask + counts.deny > 0) ruleFiles.push({ ...source, scope, counts });
        }
      } catch (error) {
        problems.push(messageOf(error));
      }
    }
  }
  return existsSync(own) || ruleFiles.length > 0 ? [{ host, ruleFiles, problems }] : [];
}

/** The agents that have settings for this user or rules in this project, with their files of permission rules. */
export const findAgentsInUse = (importers: Importers, workspace: Workspace): AgentInUse[] =>
  HOSTS.flatMap((host) => agentInUse(host, importers, workspace));
