import { spawn } from "node:child_process";
import { once } from "node:events";
import { stripVTControlCharacters } from "node:util";
import { quote } from "shell-quote";
import { expect, onTestFinished, vi } from "vitest";
import { BIN } from "../../support";

/** Runs pdp in a pseudo-terminal, which util-linux's `script` provides. */
export function inTerminal({ app, home }, ...args) {
  const command = `stty cols 200 rows 50; exec ${quote([process.execPath, BIN, ...args])}`;
  const env = { HOME: home, PATH: process.env.PATH, TERM: "xterm" };
  const child = spawn("script", ["--quiet", "--return", "--command", command, "/dev/null"], { cwd: app, env });
  onTestFinished(() => void child.kill());
  const closed = once(child, "close");
  let output = "";
  let answeredAt = 0;
  child.stdout.setEncoding("utf8").on("data", (data) => (output += data));
  const screen = () => stripVTControlCharacters(output);
  return {
    /** Waits for a new question that holds `text`, and presses a key. */
    async answer(text, key) {
      const isAsked = () => {
        expect(screen().slice(answeredAt)).toContain(text);
        expect(screen().slice(answeredAt)).toMatch(/◆[^◆◇]*└\s*$/);
      };
      await vi.waitFor(isAsked, { timeout: 25_000 });
      answeredAt = screen().length;
      child.stdin.write(key);
    },
    async end() {
      const [status] = await closed;
      return { status, screen: screen(), output };
    },
  };
}
