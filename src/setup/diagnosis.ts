/** A `problem` means that the agent is not guarded as the user would think. */
export interface Remark {
  readonly level: "ok" | "note" | "problem";
  readonly text: string;
}

/** What `pdp doctor` found about one policy or one hook. */
export interface Diagnosis {
  readonly name: string;
  readonly file: string;
  readonly remarks: readonly Remark[];
}

export const ok = (text: string): Remark => ({ level: "ok", text });
export const note = (text: string): Remark => ({ level: "note", text });
export const problem = (text: string): Remark => ({ level: "problem", text });
