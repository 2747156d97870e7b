import { spawnSync } from "node:child_process";
import { delimiter, isAbsolute, parse } from "node:path";
import type { World } from "../model/world";
import { canonicalFolder } from "../paths/canonical";
import { absolute } from "../paths/root";
import { inside } from "../paths/spelling";
import type { Caller } from "./caller";

/** Half of the hook's deadline. */
const TIME_LIMIT_MILLISECONDS = 2500;
/** A run that is this quick does not use up the time limit, so that one World can answer a long batch of calls. */
const FREE_MILLISECONDS = 50;
const LARGEST_OUTPUT = 256 * 1024 * 1024;

/** What git needs in order to find the user's own settings. Any `GIT_*` variable could point it at another repository. */
const KEPT_VARIABLES = /^(XDG_CONFIG_HOME|USERPROFILE|HOMEDRIVE|HOMEPATH|SYSTEMROOT|PROGRAMDATA|DEVELOPER_DIR)$/i;

const SAFE_VARIABLES = {
  GIT_OPTIONAL_LOCKS: "0",
  // A partial clone fetches missing objects, through commands that its settings name.
  GIT_NO_LAZY_FETCH: "1",
  GIT_ALLOW_PROTOCOL: "",
  GIT_TERMINAL_PROMPT: "0",
  LC_ALL: "C",
};

const SAFE_SETTINGS = ["core.fsmonitor=", "core.hooksPath=/dev/null", "core.untrackedCache=false"];
const FILTER_SETTING = /^filter\.(.*)\.(?:clean|smudge|process)$/s;

/** Runs git's read-only commands in one checkout, so that they start no program that its settings name. */
export class GitRunner {
  private timeLeft = TIME_LIMIT_MILLISECONDS;
  private readonly env: Record<string, string | undefined>;
  /** Null when git must not be asked about this checkout. */
  private overrides: readonly string[] | null | undefined;

  constructor(
    private readonly top: string,
    caller: Caller,
    private readonly world: World,
  ) {
    const variables = Object.entries(caller.env);
    const path = variables.find(([name]) => name.toUpperCase() === "PATH")?.[1] ?? "/usr/bin";
    // A `git` that the project itself provides is not the user's git.
    const folders = path.split(delimiter).filter((folder) => isAbsolute(folder) && !inside(top, this.real(folder)));
    this.env = {
      ...Object.fromEntries(variables.filter(([name]) => KEPT_VARIABLES.test(name))),
      ...SAFE_VARIABLES,
      HOME: caller.home,
      PATH: folders.join(delimiter) || "/usr/bin",
    };
  }

  /** The output, or undefined if git fails or the time is up. */
  run(folder: string, args: readonly string[]): string | undefined {
    if (this.overrides === undefined) this.overrides = this.findOverrides();
    return this.overrides ? this.spawn(folder, this.overrides, args) : undefined;
  }

  /** Git passes changed files through the filters that its settings name, so each of them is switched off. */
  private findOverrides(): string[] | null {
    const settings = this.spawn(this.top, [], ["config", "--list", "--name-only", "-z"])?.split("\0");
    if (!settings) return null;
    if (settings.includes("core.worktree")) {
      const files = this.spawn(this.top, [], ["rev-parse", "--show-toplevel"])?.trimEnd();
      if (files === undefined || this.real(files) !== this.top) return null;
    }
    const filters = [...new Set(settings.flatMap((name) => FILTER_SETTING.exec(name)?.[1] ?? []))];
    // `-c` cannot spell every name.
    if (!filters.every((name) => /^[\w.-]+$/.test(name))) return null;
    return filters.flatMap((name) =>
      ["clean=", "smudge=", "process=", "required=false"].map((key) => `filter.${name}.${key}`),
    );
  }

  private spawn(folder: string, overrides: readonly string[], args: readonly string[]): string | undefined {
    if (this.timeLeft <= 0) return undefined;
    const settings = [...SAFE_SETTINGS, ...overrides].flatMap((setting) => ["-c", setting]);
    const started = Date.now();
    const { status, stdout } = spawnSync("git", ["--no-pager", ...settings, "-C", folder, ...args], {
      // Windows looks for a program in the working folder first.
      cwd: parse(process.execPath).root,
      env: this.env,
      stdio: ["ignore", "pipe", "ignore"],
      encoding: "utf8",
      timeout: this.timeLeft,
      killSignal: "SIGKILL",
      maxBuffer: LARGEST_OUTPUT,
      windowsHide: true,
    });
    this.timeLeft -= Math.max(0, Date.now() - started - (status === null ? 0 : FREE_MILLISECONDS));
    return status === 0 ? stdout : undefined;
  }

  private real(folder: string): string {
    return canonicalFolder(absolute(folder, this.world), this.world);
  }
}
