/** What a command does, from the least harmful to the most. Rules name a class as `@query`. */
export const COMMAND_CLASSES = [
  "inspect",
  "edit",
  "build",
  "query",
  "request",
  "execute",
  "install",
  "change",
  "system",
  "bypass",
  "publish",
  "discard",
  "destroy",
  "reveal",
  "untrusted",
] as const;

export type CommandClass = (typeof COMMAND_CLASSES)[number];

/** One class of one command. */
export interface Consequence {
  readonly class: CommandClass;
  /** What happens, as the rest of a sentence that starts with the command: `deletes infrastructure`. */
  readonly says?: string;
  /** The command has this class only if a word that pdp cannot work out turns out badly. */
  readonly uncertain?: boolean;
  /** For `discard`: it holds only if no commit keeps what the command takes, which the effects layer works out. */
  readonly unlessSaved?: boolean;
}

/** The project's own program, which counts as a build although pdp cannot tell what it does. */
export const RUNS_PROJECT_PROGRAM: Consequence = { class: "build", says: "runs one of the project's programs" };

/** What a class says of a command whose row has no words of its own for it. */
export const CLASS_PHRASES: Readonly<Record<CommandClass, string>> = {
  inspect: "only looks",
  edit: "changes local files",
  build: "builds, tests or runs the project",
  query: "reads from a service",
  request: "contacts an address",
  execute: "runs code that pdp cannot read",
  install: "fetches packages or tools to run",
  change: "changes something on a service",
  system: "changes this machine's services, settings or processes",
  bypass: "skips a check",
  publish: "releases or deploys",
  discard: "loses local work for good",
  destroy: "deletes or overwrites what a service holds",
  reveal: "prints a credential",
  untrusted: "runs code that came from the network",
};

export const isCommandClass = (name: string): name is CommandClass => Object.hasOwn(CLASS_PHRASES, name);

export const isWorseClass = (one: CommandClass, than: CommandClass): boolean =>
  COMMAND_CLASSES.indexOf(one) > COMMAND_CLASSES.indexOf(than);

/** The classes whose harm cannot be taken back. Every preset stops them, also on another machine. */
export const isIrreversible = (name: CommandClass): boolean => isWorseClass(name, "bypass");

/** Whether a command at most looks at and edits local files. */
export const onlyWorksOnFiles = (consequences: readonly Consequence[]): boolean =>
  consequences.every((one) => one.class === "inspect" || one.class === "edit");

/** Each class once, the worst first. A class that is certain replaces the same class in doubt. */
export function distinctConsequences(consequences: readonly Consequence[]): Consequence[] {
  if (consequences.length < 2) return [...consequences];
  const byClass = new Map<CommandClass, Consequence>();
  for (const consequence of consequences) {
    const known = byClass.get(consequence.class);
    if (!known || (!consequence.uncertain && !consequence.unlessSaved && (known.uncertain || !known.says)))
      byClass.set(consequence.class, consequence);
  }
  return [...byClass.values()].sort((a, b) => (isWorseClass(a.class, b.class) ? -1 : 1));
}

/** The classes that a command surely has. */
export const classesIn = (consequences: readonly Consequence[]): CommandClass[] =>
  consequences.filter(({ uncertain }) => !uncertain).map((consequence) => consequence.class);
