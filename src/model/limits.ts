/** Past any of these the answer is never allow. */
export const LIMITS = {
  inputBytes: 32 * 1024 * 1024,
  /** Shell code outside quoted heredocs. */
  codeLength: 256 * 1024,
  nesting: 64,
  /** From one expansion. */
  words: 10_000,
  /** Listed for the globs of one call. */
  folderEntries: 50_000,
  /** Listed for the walks of one call. */
  walkEntries: 2_000_000,
  walkMilliseconds: 3500,
  /** The files of one walk that have to be judged one by one, because a rule might name them. */
  judgedFiles: 250_000,
  /** Commands visited and words made in one call. */
  steps: 200_000,
  /** The same inside all the tasks and script files of one call, which do not count against `steps`. */
  enclosedSteps: 35_000,
  parseMilliseconds: 500,
} as const;

/** Thrown to end the analysis of a call. The message completes "the call has…". */
export class LimitExceeded extends Error {}
