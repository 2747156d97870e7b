import { bash, worldWith } from "../../support";

/** The sample home, with these files in the project. Objects are saved as JSON. */
export const projectWith = (files) =>
  worldWith({
    files: Object.fromEntries(
      Object.entries(files).map(([path, content]) => [
        `app/${path}`,
        typeof content === "string" ? content : JSON.stringify(content, null, 2),
      ]),
    ),
  });

export const BALANCED = { extends: "balanced" };
export const GUARD = { extends: "guard" };

/** The words of each `probe` command that a line would run. */
export const probes = (command, files) =>
  bash(command, GUARD, projectWith(files))
    .effects.filter((effect) => effect.kind === "run" && effect.program === "probe")
    .map(({ argv }) =>
      argv
        .slice(1)
        .map(({ text }) => text)
        .join(" "),
    );
