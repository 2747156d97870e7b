import type { Effect, FileEffect, RunEffect } from "../../model/effect";
import type { Path } from "../../model/path";
import { ANY_FOLDER, type Policy } from "../../model/policy";
import { ANY } from "../../model/value";
import type { Finding } from "../../model/verdict";
import type { World } from "../../model/world";
import { canonicalFolder } from "../../paths/canonical";
import { absolute } from "../../paths/root";
import { foldName, inside, isAbsolute, nameOf, portable } from "../../paths/spelling";
import { filesOf } from "../load/compose";

const CHANGING_COMMANDS = new Set(["allow", "init", "install", "review", "trust", "uninstall"]);
/** A policy folder is protected in any project, because an agent can be started there next. */
const POLICY_FOLDER = /(?:^|\/)\.pdp(?:\/|$)/i;

const isPdp = (word: string): boolean => /^pdp(?:@.*|\.[cm]?js|\.cmd)?$/i.test(nameOf(word));

/** A package manager that removes pdp, or puts another version in its place. A launcher that only runs it does neither. */
function replacesPdp({ consequences, arguments: { operands, subcommandCount } }: RunEffect): boolean {
  const [verb, ...packages] = operands.map(({ text }) => text);
  return (
    subcommandCount > 0 &&
    !/^(?:exec|x|dlx|run)$/.test(verb ?? "") &&
    consequences.some((one) => one.class === "install") &&
    packages.some((name) => /^(?:npm:)?pdp(?:@.*)?$/is.test(name))
  );
}

function changesPdp(run: RunEffect): boolean {
  const { argv, program, role, remote } = run;
  if (!argv.some(({ text }) => /pdp/i.test(text))) return false;
  if (!remote && replacesPdp(run)) return true;
  const launches = role === "unlisted" || /^(?:node|nodejs|bun|deno|npx|pnpx|bunx|npm|pnpm|yarn|tsx)$/.test(program);
  const ownStart = isPdp(program) ? 0 : -1;
  const start = launches ? argv.findIndex(({ text }) => isPdp(text)) : ownStart;
  if (start < 0 || remote) return false;
  const words = argv.slice(start + 1).map(({ text }) => text);
  // A dry run changes nothing. In a longer line, `--dry-run` could be the value of another option.
  if (words.length <= 3 && words[0] !== "allow" && words.includes("--dry-run") && !words.includes("--")) return false;
  if (words.length === 2 && words[1] === "--help") return false;
  const command = words.find((word) => !word.startsWith("-")) ?? "";
  if (command === "suggest" || command === "sandbox")
    return words.some((word) => word.startsWith("--write") || word.includes(ANY));
  // A server that the agent starts would answer for its own hook.
  if (command === "serve") return !words.includes("--status") || words.some((word) => word.includes(ANY));
  return CHANGING_COMMANDS.has(command) || command.includes(ANY);
}

/** A new `.git` below the root would make its folder a project of its own, where this one's policy does not hold. */
const startsProject = ({ path, entry }: FileEffect): boolean =>
  entry !== "removed" &&
  path.kind === "missing" &&
  /.\/\.git$/i.test(path.elsewhere?.canonical ?? path.canonicalRelative ?? "");

/** Finds the effects by which an agent could change what pdp decides. */
export class Protection {
  private spellings: Set<string> | undefined;
  private protectedEndings: readonly string[] | undefined;

  constructor(
    private readonly policy: Policy,
    private readonly world: World,
  ) {}

  judge(effect: Effect): Finding | undefined {
    const finding = { verdict: "ask", cause: "protection", rule: null, effect } as const;
    if (effect.kind === "run")
      return changesPdp(effect) ? { ...finding, surface: "bash", subject: effect.plain } : undefined;
    let path: Path | undefined;
    if (effect.kind === "tree" && effect.access === "write")
      path = effect.files([...this.paths(), ...this.endings(), ".pdp"]).find((file) => this.covers(file));
    if (
      effect.kind === "file" &&
      effect.access === "write" &&
      !effect.guess &&
      effect.path.literal !== "/dev/null" &&
      (this.covers(effect.path) || this.changesProtectedPathBelow(effect) || startsProject(effect))
    )
      path = effect.path;
    return path && { ...finding, surface: "path_write", subject: path.literal, path };
  }

  private covers(path: Path): boolean {
    return this.formsOf(path).some((form) => {
      for (let end = form.length; end > 0; end = form.lastIndexOf("/", end - 1))
        if (this.paths().has(form.slice(0, end))) return true;
      const ending = `/${form.toLowerCase()}`;
      return POLICY_FOLDER.test(form) || this.endings().some((name) => ending.endsWith(name));
    });
  }

  /** Whether it removes a folder that holds a protected file, or puts a link in the place of such a folder. */
  private changesProtectedPathBelow({ path, entry, removesWorktree }: FileEffect): boolean {
    // When another worktree goes as a whole, nothing is left there for its settings to guard.
    if (!entry || (removesWorktree && path.elsewhere?.canonical === ".")) return false;
    const matters = (guarded: string): boolean => entry === "linked" || this.world.entry(guarded) !== undefined;
    return this.formsOf(path).some((form) =>
      [...this.paths()].some((guarded) => inside(form, guarded) && matters(guarded)),
    );
  }

  private formsOf({ literal, lexical = literal, canonical = lexical }: Path): string[] {
    return (lexical === canonical ? [lexical] : [lexical, canonical]).map((form) => this.fold(form));
  }

  /** The names, such as a host's settings file, that are protected in every folder. */
  private endings(): readonly string[] {
    this.protectedEndings ??= this.policy.protectedPaths
      .filter((path) => path.startsWith(`${ANY_FOLDER}/`))
      .map((path) => path.slice(ANY_FOLDER.length).toLowerCase());
    return this.protectedEndings;
  }

  private paths(): ReadonlySet<string> {
    if (!this.spellings) {
      const { policy, world } = this;
      const given = [...policy.protectedPaths, ...filesOf(policy).map(({ file }) => file)]
        .filter((path) => !path.startsWith(ANY_FOLDER) && isAbsolute(portable(path, world.platform), world.platform))
        .map((path) => absolute(path, world));
      const both = given.flatMap((path) => [path, canonicalFolder(path, world)]);
      this.spellings = new Set(both.map((path) => this.fold(path)));
    }
    return this.spellings;
  }

  private fold(path: string): string {
    return this.world.platform === "darwin" ? foldName(path) : path;
  }
}
