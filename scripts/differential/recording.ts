// What a real shell did for a line, in a form that tests can replay where that shell is not installed.
import { HOME } from "./disk";
import type { FileObservation, Observation } from "./observe";
import type { Trial } from "./trial";

/** `[line, …observations]`. A run is its words, and a file access is `access how entry program pid path`. */
export type Recording = readonly [string, ...(string | readonly string[])[]];

export function recordingOf({ line, predicted, covered, missed }: Trial): Recording {
  const observations = [...predicted, ...covered, ...missed];
  const pids = [...new Set(observations.flatMap((seen) => (seen.kind === "file" ? seen.pid : [])))];
  const short = (seen: Observation): string | string[] =>
    seen.kind === "run"
      ? [seen.program, ...seen.args]
      : [seen.access, seen.how, seen.entry, seen.program, pids.indexOf(seen.pid), seen.path.slice(HOME.length)].join(
          " ",
        );
  return [line, ...observations.map(short)];
}

export const observationsIn = ([, ...recorded]: Recording): Observation[] =>
  recorded.map((seen) => {
    if (typeof seen !== "string") return { kind: "run", program: seen[0] ?? "", args: seen.slice(1) };
    const [access, how, entry, program, pid, ...path] = seen.split(" ");
    return {
      kind: "file",
      access,
      how,
      entry,
      program,
      pid: Number(pid),
      path: HOME + path.join(" "),
    } as FileObservation;
  });
