export const FORMATS = ["claude", "opencode", "codex", "gemini", "pi"] as const;
export type Format = (typeof FORMATS)[number];
