import type { CommandClass } from "../../model/classes";
import type { RunEffect } from "../../model/effect";
import type { Rule } from "../../model/policy";
import { ANY } from "../../model/value";
import { isInterpreter } from "../../programs/script-files";
import { remember } from "../../util/remember";
import { parseCommandPattern } from "./command-pattern";
import { LoosePattern } from "./loose-match";
import { matchesOrigin, wildcardOrigin, withoutPorts } from "./url-patterns";
import { type Certainty, firstWildcard, hasWildcard, wildcardFor } from "./wildcard";

const HOME_WORD = /(?<=^|[ =])(?:~|\$HOME|\$\{HOME\})(?=[/ *]|$)/g;

export function firstWord(text: string): string {
  const end = text.indexOf(" ");
  return end < 0 ? text : text.slice(0, end);
}

/** See `CommandRule.fileWords`. */
export function fromFileOn(words: string): string | undefined {
  const program = firstWord(words);
  const rest = words.slice(program.length + 1);
  if (isInterpreter(program)) return /^[\w./]/.test(rest) ? rest : undefined;
  return program.includes("/") || (program.includes(".") && !hasWildcard(program)) ? words : undefined;
}

const otherSpellingsByRun = new WeakMap<RunEffect, readonly string[]>();

/** Spellings that only deny and ask rules match: as typed, by base name with no word left out, and without ports. */
function otherSpellings(run: RunEffect): readonly string[] {
  return remember(otherSpellingsByRun, run, () => {
    const typed = run.argv.map(({ text, written }) => written ?? text).join(" ");
    const byBaseName = [run.program, ...run.argv.slice(1).map(({ text }) => text)].join(" ");
    return [...new Set([typed, byBaseName, withoutPorts(run.plain)])].filter((text) => text !== run.plain);
  });
}

/**
 * One `bash` rule, ready to be matched. An allow is matched narrowly, against the command's plain spelling, so that it
 * admits no other command. A deny or an ask is matched widely, so that no other spelling can avoid it.
 */
export class CommandRule {
  /** The class that it is for; undefined in a rule that spells out a command, which holds for all of its classes. */
  readonly class: CommandClass | undefined;
  /** The program that the pattern names; undefined when it may match any program. */
  readonly program: string | undefined;
  /** What the name of every program that it may match starts with. */
  readonly programStart: string;
  /** In a rule that names a file to run, as `./deploy.sh *` and `python manage.py flush` do, its words from there on. */
  readonly fileWords: string | undefined;
  /** The whole pattern as it was written, and with the home folder filled in. */
  private readonly spellings: readonly string[];
  private readonly assignments: readonly string[];
  /** The pattern without its assignments and its class, with the home folder filled in. */
  private readonly words: string;
  private loosePatterns: Map<string, LoosePattern> | undefined;

  constructor(
    readonly rule: Rule,
    private readonly home: string,
    foldsCase = false,
  ) {
    const pattern = foldsCase ? rule.pattern.replace(HOME_WORD, "~").toLowerCase() : rule.pattern;
    const expanded = this.withHome(pattern);
    this.spellings = expanded === pattern ? [pattern] : [pattern, expanded];
    const parsed = parseCommandPattern(pattern);
    this.class = parsed.class;
    this.assignments = parsed.assignments.map((assignment) => this.withHome(assignment));
    this.words = this.withHome(parsed.words);
    const program = firstWord(parsed.words);
    const startsWithProgram = parsed.assignments.length === 0 && !/^[~$]/.test(program);
    this.programStart = startsWithProgram ? program.slice(0, firstWildcard(program, 0)) : "";
    this.program = startsWithProgram && !hasWildcard(program) ? program : undefined;
    this.fileWords = fromFileOn(this.words);
  }

  /** The narrow match, which counts for every action. */
  matchesPlainly(run: RunEffect, certainty: Certainty): boolean {
    if (this.class) return this.hasAssignments(run, certainty) && this.hasLeadingWords(run, certainty);
    // An unknown word may be no word at all, so a possible match is also tried without such words.
    const other = certainty === "mayMatch" ? run.plain.replaceAll(` ${ANY}`, "") : run.written;
    const isMatch =
      this.matchesText(run.plain, certainty) || (other !== run.plain && this.matchesText(other, certainty));
    return isMatch && (this.rule.action !== "allow" || this.agreesOnHosts(run));
  }

  /** The wide match of a deny or an ask, on the command and on the commands that it amounts to. */
  matchesLoosely(run: RunEffect, certainty: Certainty): boolean {
    const texts = certainty === "matches" && !this.class ? otherSpellings(run) : [];
    if (texts.some((text) => this.matchesText(text, certainty))) return true;
    if (!this.hasAssignments(run, certainty)) return false;
    const matchesAny = (words: string, runs: readonly RunEffect[]): boolean =>
      runs.some((each) => wildcardFor(words)[certainty](each.plain) || this.loose(words).test(each, certainty));
    if (matchesAny(this.words, [run, ...run.equivalents])) return true;
    return this.fileWords !== undefined && matchesAny(this.fileWords, run.asFile?.() ?? []);
  }

  private loose(words: string): LoosePattern {
    this.loosePatterns ??= new Map();
    return remember(this.loosePatterns, words, () => new LoosePattern(words));
  }

  /**
   * Whether a command starts with the words of a class rule. Options may stand between them, as in `gh -R x pr`,
   * because the class already accounts for options. That does not hold where an option can choose the code that runs:
   * `python3 build.py @execute` must not admit `python3 -c CODE build.py`.
   */
  private hasLeadingWords(run: RunEffect, certainty: Certainty): boolean {
    if (wildcardFor(this.words)[certainty](run.plain)) return true;
    return (
      this.class !== "execute" &&
      this.class !== "install" &&
      firstWord(run.plain) === this.program &&
      this.loose(this.words).test(run, certainty)
    );
  }

  private hasAssignments({ assignments }: RunEffect, certainty: Certainty): boolean {
    return this.assignments.every((wanted) => assignments.some((given) => wildcardFor(wanted)[certainty](given)));
  }

  private matchesText(text: string, certainty: Certainty): boolean {
    return this.spellings.some((pattern) => wildcardFor(pattern)[certainty](text));
  }

  /** Whether each URL of the pattern matches an argument by its host, so that a `*` there cannot cover a URL's path. */
  private agreesOnHosts({ argv }: RunEffect): boolean {
    if (!this.words.includes("://")) return true;
    const urls = this.words.split(" ").filter((word) => word.includes("://"));
    const origins = urls.flatMap((url) => wildcardOrigin(url.replace(/["']/g, "")) ?? []);
    return origins.every((origin) => argv.some(({ text }) => matchesOrigin(origin, text)));
  }

  private withHome(pattern: string): string {
    return /[~$]/.test(pattern) ? pattern.replace(HOME_WORD, () => this.home) : pattern;
  }
}
