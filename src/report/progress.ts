const QUIET_MILLISECONDS = 700;
const FRAME_MILLISECONDS = 100;
const WIDTH = 24;
const CLEAR_LINE = "\r\x1b[K";

export interface Terminal {
  readonly isTTY?: boolean;
  write(text: string): unknown;
}

export interface ProgressBar {
  update(bytes: number, totalBytes: number | undefined): void;
  clear(): void;
}

const megabytes = (bytes: number): string => `${Math.round(bytes / 1e6)} MB`;

function frame(bytes: number, totalBytes: number | undefined): string {
  if (!totalBytes) return `${megabytes(bytes)} read`;
  const done = Math.min(1, bytes / totalBytes);
  const bar = "█".repeat(Math.round(done * WIDTH)).padEnd(WIDTH, "░");
  return `${bar} ${Math.floor(done * 100)}% of ${megabytes(totalBytes)}`;
}

/** It shows only on a terminal, and only once a run has proved to be long. */
export function progressBar(terminal: Terminal, now: () => number = Date.now): ProgressBar {
  let due = terminal.isTTY && process.env.TERM !== "dumb" ? now() + QUIET_MILLISECONDS : Number.POSITIVE_INFINITY;
  let drawn = false;
  return {
    update(bytes, totalBytes) {
      if (now() < due) return;
      due = now() + FRAME_MILLISECONDS;
      drawn = true;
      terminal.write(CLEAR_LINE + frame(bytes, totalBytes));
    },
    clear() {
      if (drawn) terminal.write(CLEAR_LINE);
    },
  };
}
