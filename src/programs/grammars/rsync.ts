import type { Use } from "../../model/use";
import { derived, type Value, value } from "../../model/value";
import type { Walk } from "../../model/walk";
import type { CommandLine } from "../command-line";
import { allOf, anyOf, IS_FOLDER, MAYBE, matching, not } from "../filters";
import { listedIn } from "../roles";
import type { Classes } from "../row";
import { afterPrefix, edits, inFolder, reads, runsScript, writes } from "../uses";
import { remoteOperandUses, uploads } from "./ssh";
import { isRemote, transfers } from "./transfer";

/** The first filter that matches decides, so an exclusion holds only where no inclusion before it does. */
export function rsyncWalk(line: CommandLine): Walk | undefined {
  if (!line.has("-r -a")) return undefined;
  const filters = line.given("--exclude --include --include-from -f").map(({ value: pattern, spellings }) => {
    const name = pattern && derived(pattern, pattern.text.replace(/\/$/, ""));
    const isReadable = name && /^--(ex|in)clude$/.test(spellings[0] ?? "");
    const test = isReadable ? matching("glob", name) : MAYBE;
    return {
      excludes: spellings[0] === "--exclude",
      test: pattern?.text.endsWith("/") ? allOf(IS_FOLDER, test) : test,
    };
  });
  const pruned = filters.flatMap(({ excludes, test }, index) =>
    excludes
      ? allOf(test, ...filters.slice(0, index).flatMap((earlier) => (earlier.excludes ? [] : not(earlier.test))))
      : [],
  );
  return {
    prune: pruned.length > 0 ? anyOf(...pruned) : undefined,
    followsLinks: line.has("-L"),
    exclusion: "--exclude=%s",
  };
}

/** `-e ssh` with a port, a key or a user, which leave the host as it is. */
const PLAIN_SSH =
  /^ssh(?: +(?:-[pil] *[^\s\ufdd0]+|-[46CqTx]+|-o *(?:StrictHostKeyChecking|BatchMode|ConnectTimeout)=\S+))*$/;

function hostUses(line: CommandLine): Use[] {
  const shell = line.last("-e");
  const port: Value = value(/ -p *(\d+)/.exec(shell?.text ?? "")?.[1] ?? "22");
  return remoteOperandUses(line, port, shell !== undefined && !PLAIN_SSH.test(shell.text));
}

/** `--delete` works in the destination itself for `src/`, and in a folder inside it for `src`. */
function mirrored(line: CommandLine, destination: Value): Use[] {
  const folders = line.operands.slice(0, -1).map((source) => {
    const name = /(?:^|[/:])([^/:]+)$/.exec(source.text)?.[1] ?? ".";
    return /^\.\.?$/.test(name) || !source.known || line.has("-R")
      ? destination
      : inFolder(destination, derived(source, name));
  });
  const empties = !line.has("-n --backup");
  return folders.flatMap((folder) => writes(folder, line.walk)).map((use) => ({ ...use, empties }));
}

export function rsyncUses(line: CommandLine): Use[] {
  const { walk } = line;
  const destination = line.operands.length > 1 ? line.operands.at(-1) : undefined;
  const listed = line.values("--files-from").flatMap((list) => listedIn(list, line));
  const contents = (use: Use): Use =>
    use.kind === "copy" && use.source.text.endsWith("/") ? { ...use, into: "never" } : use;
  return [
    ...transfers(line, walk, line.has("--remove-source-files") ? edits : reads).map(contents),
    ...listed.flatMap((name) => reads(inFolder(line.operands[0], name))),
    ...line.values("-f").flatMap((rule) => reads(afterPrefix(rule, /^(?:merge|\.)\S*[ _]/))),
    ...(destination && !isRemote(destination) && line.has("--delete") ? mirrored(line, destination) : []),
    ...hostUses(line),
    ...line.values("--rsync-path").flatMap((code) => runsScript(code, { remote: true })),
  ];
}

export function rsyncClasses(line: CommandLine): Classes {
  const copies = line.operands.length > 1 && !line.has("--list-only");
  if (!line.operands.some(isRemote)) return copies ? "edit" : "inspect";
  if (!copies) return "request";
  if (uploads(line) ? line.has("--delete") : line.has("--remove-source-files"))
    return [{ class: "destroy", says: "deletes files on another machine" }, "request"];
  return uploads(line)
    ? [{ class: "change", says: "writes files on another machine" }, "request"]
    : ["request", "edit"];
}
