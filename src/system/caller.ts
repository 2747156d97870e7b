import { homedir } from "node:os";

export type Variables = Readonly<Record<string, string | undefined>>;

/**
 * The process on whose behalf pdp works. The resident hook answers many, so code below the entry points takes the
 * folder and the variables from here, and never from `process`.
 */
export interface Caller {
  readonly cwd: string;
  readonly env: Variables;
  readonly home: string;
}

export const callerOf = (cwd: string, env: Variables): Caller => ({ cwd, env, home: env.HOME || homedir() });
