import type { Effect, FileEffect, RunEffect, ToolEffect, TreeEffect, UnresolvedEffect } from "../../model/effect";
import type { Access, Path, Root } from "../../model/path";
import { type Action, isStricter, type Rule, stricter } from "../../model/policy";
import { ANY, DIGITS } from "../../model/value";
import type { Cause, Finding } from "../../model/verdict";
import type { World } from "../../model/world";
import { isDevice } from "../../paths/forms";
import { absolute } from "../../paths/root";
import { nameOf } from "../../paths/spelling";
import { remember } from "../../util/remember";
import type { Ruleset } from "../load/compose";
import { CommandRules } from "../match/command-rules";
import { namesAny } from "../match/name-rules";
import { PathRules } from "../match/path-rules";
import { isCatchAll } from "../match/wildcard";
import { FILE_SURFACES } from "../surfaces";

/** An action, and the rule it comes from if there is one. */
interface Ruling {
  readonly action: Action;
  readonly cause: Cause;
  readonly surface: string;
  readonly rule: Rule | null;
}

const SILENT = { action: "allow" } as const;
const commandRulesOf = new WeakMap<Ruleset, Map<string, CommandRules>>();

const byRule = (rule: Rule, surface: string): Ruling => ({ action: rule.action, cause: "rule", surface, rule });
const isSpecific = ({ rule }: Ruling): boolean => rule !== null && !isCatchAll(rule.pattern);

/** The first of the strictest. */
function strictest<Item extends { readonly action: Action }>(items: readonly Item[]): Item | undefined {
  let found: Item | undefined;
  for (const item of items) if (!found || isStricter(item.action, found.action)) found = item;
  return found;
}

function finding({ action, cause, surface, rule }: Ruling, effect: Effect, subject: string, path?: Path): Finding {
  return { verdict: action, cause, surface, rule, effect, subject, path };
}

/** Judges effects by one set of rules, on one machine and in one project. */
export class Judge {
  private commandRules: CommandRules | undefined;
  private readonly pathRules = new Map<string, PathRules>();

  constructor(
    readonly ruleset: Ruleset,
    private readonly world: World,
    private readonly root: Root,
  ) {}

  judge(effect: Effect): Finding[] {
    switch (effect.kind) {
      case "run":
        return this.run(effect);
      case "file":
        return this.file(effect);
      case "tree":
        return this.tree(effect);
      case "tool":
        return this.tool(effect);
      case "network":
      case "variable":
        return [];
      case "unresolved":
        return this.unresolved(effect);
      case "limit": {
        const action = stricter("ask", stricter(this.ruleset.settings.unresolved, this.anyCommand().action));
        return [finding({ action, cause: "limit", surface: "bash", rule: null }, effect, effect.why)];
      }
    }
  }

  /** Every rule that matches what a finding is about, in order. */
  matching({ effect, surface, path }: Finding): Rule[] {
    if (path) return this.paths(surface).matching(path);
    if (effect.kind === "run") return this.commands().matching(effect);
    return effect.kind === "tool"
      ? this.ruleset.rulesFor(surface).filter((rule) => namesAny(rule, effect.subjects, surface))
      : [];
  }

  private run(run: RunEffect): Finding[] {
    const { plain, loose, possible } = this.commands().match(run);
    const base = plain ? byRule(plain, "bash") : this.unnamedCommand(run);
    let ruling =
      loose && (isStricter(loose.action, base?.action ?? "allow") || (loose.action === base?.action && !plain))
        ? byRule(loose, "bash")
        : base;
    let doubts = possible;
    if (run.remote) {
      if (ruling?.action !== "deny") ruling = undefined;
      doubts = possible.filter((rule) => rule.action === "deny");
    } else if (run.role === "privileged" && !names(plain, run) && (ruling?.action ?? "allow") === "allow") {
      ruling = { action: "ask", cause: "privilege", surface: "bash", rule: null };
    }
    const findings = ruling ? [finding(ruling, run, run.plain)] : [];
    const doubt = doubts.length > 0 && this.doubt(doubts, "bash", ruling?.action ?? "allow");
    if (doubt) findings.push(finding(doubt, run, run.plain));
    const suspicion = run.tail && this.deniedTail(run);
    if (suspicion) findings.push(finding(suspicion, run, run.plain));
    return findings;
  }

  /** The catch-all is not for wrappers, nor for a command that an allow rule for its wrapper spells out. */
  private unnamedCommand(run: RunEffect): Ruling | undefined {
    if (run.role === "wrapper" || run.remote || run.covered) return undefined;
    for (let outer = run.outer; outer; outer = outer.outer) {
      const rule = this.commands().match(outer).plain;
      if (rule?.action === "allow" && names(rule, run) && outer.plain.includes(run.plain)) return byRule(rule, "bash");
    }
    return this.anyCommand();
  }

  private deniedTail({ argv, tail }: RunEffect): Ruling | undefined {
    for (let index = 1; tail && index < argv.length; index++) {
      if (!this.ruleset.hasCommandKey(nameOf(argv[index]?.text ?? ""))) continue;
      const { plain, loose } = this.commands().match(tail(index));
      const rule = [plain, loose].find((matched) => matched?.action === "deny");
      if (rule) return { action: "ask", cause: "suspected", surface: "bash", rule };
    }
    return undefined;
  }

  private file(effect: FileEffect): Finding[] {
    const { path, access, guess } = effect;
    let rulings = this.rulingsOn(path, access, guess === "word");
    if (guess === "word") rulings = rulings.filter((ruling) => isSpecific(ruling) && ruling.surface.startsWith("path"));
    if (guess === "mention") {
      rulings = rulings
        .filter((ruling) => ruling.action === "deny" && isSpecific(ruling))
        .map((ruling) => ({ ...ruling, action: "ask", cause: "suspected" }));
    }
    if (!guess && path.literal.includes(DIGITS) && !path.literal.includes(ANY)) {
      const floor = strictest(rulings)?.action ?? "allow";
      for (const surface of surfacesOf(path, access)) {
        const winner = rulings.find((ruling) => ruling.surface === surface)?.rule;
        const doubt = this.doubt(this.paths(surface).possibleAfter(winner, path), surface, floor);
        if (doubt) rulings.push(doubt);
      }
    }
    return rulings.map((ruling) => finding(ruling, effect, path.literal, path));
  }

  private rulingsOn(path: Path, access: Access, asWord = false): Ruling[] {
    const rulings: Ruling[] = [];
    const surface = access === "read" ? "path_read" : "path_write";
    const winner = this.paths(surface).winner(path, SILENT, asWord);
    if ("pattern" in winner && !(isDevice(path.canonical) && isCatchAll(winner.pattern)))
      rulings.push(byRule(winner, surface));
    if (path.outside)
      rulings.push(this.onPath(access === "read" ? "external_directory_read" : "external_directory_write", path));
    return rulings;
  }

  private onPath(surface: string, path: Path): Ruling {
    const winner = this.paths(surface).winner(path, this.fallback(surface));
    return "pattern" in winner ? byRule(winner, surface) : winner;
  }

  private tree(effect: TreeEffect): Finding[] {
    const { folder, access, files } = effect;
    let floor = strictest(this.rulingsOn(folder, access))?.action ?? "allow";
    let worst: Finding | undefined;
    for (const path of files) {
      if (floor === "deny") break;
      const ruling = strictest(this.rulingsOn(path, access));
      if (!ruling || !isStricter(ruling.action, floor)) continue;
      floor = ruling.action;
      worst = finding(
        { ...ruling, action: this.ruleset.settings.recursive, cause: "recursive" },
        effect,
        path.literal,
        path,
      );
    }
    return worst ? [worst] : [];
  }

  private tool(effect: ToolEffect): Finding[] {
    const { surface, subjects, path, alias } = effect;
    const last = (name: string): Rule | undefined =>
      this.ruleset.rulesFor(name).findLast((rule) => namesAny(rule, subjects, name));
    const aliased = alias === undefined ? undefined : path ? this.paths(alias).winner(path, SILENT) : last(alias);
    const byAlias = alias !== undefined && aliased && "pattern" in aliased ? [byRule(aliased, alias)] : [];
    // A shell tool's commands are effects of their own.
    if (surface === "bash") return byAlias.map((ruling) => finding(ruling, effect, effect.actor));
    const named = path ? undefined : last(surface);
    const own = path ? this.onPath(surface, path) : named ? byRule(named, surface) : this.fallback(surface);
    // Some hosts' MCP names look like any other tool's, so a rule for that very name comes before a catch-all.
    const yields = surface === "mcp" && byAlias.length > 0 && !isSpecific(own) && own.action !== "deny";
    const rulings = yields ? byAlias : [own, ...byAlias];
    return rulings.map((ruling) => finding(ruling, effect, path?.literal ?? subjects[0] ?? surface, path));
  }

  private unresolved(effect: UnresolvedEffect): Finding[] {
    const surfaces = FILE_SURFACES.filter((surface) => !effect.access || surface.endsWith(effect.access));
    const possible = surfaces.flatMap((surface) => {
      const { live, catchAll } = this.paths(surface);
      const rulings = live.map((rule) => byRule(rule, surface));
      return catchAll || surface.startsWith("path") ? rulings : [...rulings, this.fallback(surface)];
    });
    const floor = effect.access ? undefined : this.anyCommand();
    if (floor) possible.unshift(...this.commands().live.map((rule) => byRule(rule, "bash")), floor);
    const worst = strictest(possible);
    const rulings: Ruling[] = floor ? [floor] : [];
    if (worst && isStricter(worst.action, floor?.action ?? "allow")) {
      rulings.unshift({ ...worst, action: this.ruleset.settings.unresolved, cause: "unresolved" });
    }
    return rulings.map((ruling) => finding(ruling, effect, effect.subject));
  }

  /** The `unresolved` setting, if one of the rules that may be met is stricter than `floor`. */
  private doubt(possible: readonly Rule[], surface: string, floor: Action): Ruling | undefined {
    const rule = strictest(possible);
    if (!rule || !isStricter(rule.action, floor)) return undefined;
    return { action: this.ruleset.settings.unresolved, cause: "unresolved", surface, rule };
  }

  private anyCommand(): Ruling {
    const { catchAll } = this.commands();
    return catchAll ? byRule(catchAll, "bash") : this.fallback("bash");
  }

  private fallback(surface: string): Ruling {
    const rule = this.ruleset.fallback;
    return { action: rule?.action ?? "ask", cause: "fallback", surface, rule };
  }

  private paths(surface: string): PathRules {
    return remember(
      this.pathRules,
      surface,
      () => new PathRules(this.ruleset.rulesFor(surface), this.world, this.root),
    );
  }

  private commands(): CommandRules {
    const { ruleset, world } = this;
    this.commandRules ??= remember(
      remember(commandRulesOf, ruleset, () => new Map()),
      world.home,
      () => new CommandRules(ruleset, absolute(world.home, world)),
    );
    return this.commandRules;
  }
}

const surfacesOf = (path: Path, access: Access): string[] =>
  path.outside ? [`path_${access}`, `external_directory_${access}`] : [`path_${access}`];

/** Whether the rule spells out the program, rather than reaching it with a wildcard. */
const names = (rule: Rule | undefined, run: RunEffect): boolean =>
  rule?.pattern.split(/[ '"*]+/).includes(run.argv[0]?.text ?? "") ?? false;
