import type { RunEffect, ToolEffect } from "../../model/effect";
import type { Path, Root } from "../../model/path";
import { hasGap } from "../../model/value";
import type { Finding, Suggestion } from "../../model/verdict";
import { inside } from "../../paths/spelling";
import { operatorsIn } from "../../policy/match/pattern-syntax";
import { hasWildcard } from "../../policy/match/wildcard";
import { hasSubcommands, powerOf, readWords } from "../powers";
import { isDestructive, isHarmfulName, isOpenEnded, isSensitivePath } from "./harm";

/** A rule that would lift one ask. */
export interface Candidate extends Suggestion {
  /** For a rule with a wildcard, what this ask shows of the need for it. Each different one counts once. */
  readonly evidence?: string;
  /** How many different asks must show it. */
  readonly needs: number;
}

const LONGEST_PATTERN = 100;
const SUBCOMMAND = /^[a-z][a-z0-9]*(?:[-_:][a-z0-9]+)*$/;
const SCRIPT = /^(?!.*\.\.)[\w.][\w./-]*\.(?:sh|py|[cm]?[jt]s|rb|pl|php)$/;
const MOST_PREFIX_WORDS = 4;
const TOKEN_LIKE = /(?=[\w+=-]*\d)(?=[\w+=-]*[A-Za-z])[A-Za-z0-9+=]{20,}/;

/** It means only itself, stays on one line, and can be committed. */
const isFit = (text: string): boolean =>
  text.length <= LONGEST_PATTERN &&
  !hasWildcard(text) &&
  !hasGap(text) &&
  !/[\p{Cc}\p{Cf}$]/u.test(text) &&
  !TOKEN_LIKE.test(text);

const writesWith = (words: readonly string[]): boolean =>
  readWords(words).uses.some((use) =>
    use.kind === "file" ? use.access !== "read" : use.kind === "copy" || use.kind === "link",
  );

/** A whole program is allowed only when the table knows it, and knows no usual way for it to change a file. */
function isTame(program: string): boolean {
  if (/^(?:cd|pushd|popd|mkdir|touch)$/.test(program) || SCRIPT.test(program)) return true;
  const lines = [
    ["a", "b"],
    ["-i", "a", "b"],
    ["-w", "a"],
    ["a", "-delete"],
  ].map((args) => [program, ...args]);
  return readWords([program]).role !== "unlisted" && !lines.some(writesWith);
}

const mayTakeAnyArguments = (prefix: readonly string[]): boolean =>
  !isOpenEnded(prefix) &&
  !isDestructive(prefix[0] ?? "", prefix) &&
  !hasSubcommands(prefix) &&
  powerOf(prefix) === undefined &&
  (prefix.length > 1 || isTame(prefix.join()));

/** It runs what its arguments say, with no script of the project's to vouch for it. */
function runsForeignCode(words: readonly string[]): boolean {
  const { uses } = readWords(words);
  const isInterpreter = powerOf(words.slice(0, 1)) !== undefined;
  return (
    uses.some((use) => use.kind === "code" || use.kind === "unresolved") ||
    (isInterpreter && (words.length === 1 || words.slice(1, 3).some((word) => /^(?:[/~]|\.\.|-$)/.test(word))))
  );
}

function commandCandidates(run: RunEffect): Candidate[] {
  const { plain, program, role, argv } = run;
  const words = readWords(argv.map(({ text }) => text)).plain.map(({ text }) => text);
  const isElsewhere = /^(?:\/(?!(?:usr|bin|opt)\/)|\.\.)/.test(plain);
  // A plain spelling that holds more than the words has a prefix such as PATH=…, which changes what runs.
  if (role === "wrapper" || role === "privileged" || plain !== words.join(" ") || isElsewhere) return [];
  if (isDestructive(program, words) || runsForeignCode(words)) return [];

  const isName = (word = "", index = 0): boolean =>
    SUBCOMMAND.test(word) ||
    (index === 1 && (word === "-m" || (SCRIPT.test(word) && powerOf([program]) !== undefined)));
  const takesFiles = !hasSubcommands([program]) && !SCRIPT.test(program) && mayTakeAnyArguments([program]);
  let depth = 1;
  while (!takesFiles && depth < MOST_PREFIX_WORDS && isName(words[depth], depth)) depth++;
  const candidates: Candidate[] = [];
  const isWhole = isFit(plain) && operatorsIn(plain).length === 0 && words.every((word) => /^\S+$/.test(word));
  if (isWhole) candidates.push({ surface: "bash", pattern: plain, needs: 0 });
  for (let length = depth; length > 0; length--) {
    const prefix = words.slice(0, length);
    if (!isFit(prefix.join(" ")) || !mayTakeAnyArguments(prefix)) continue;
    // `gh pr view` is no evidence for `gh pr *`: what follows the prefix must be arguments, not another subcommand.
    candidates.push({
      surface: "bash",
      pattern: `${prefix.join(" ")} *`,
      evidence: length === depth ? plain : undefined,
      needs: 2,
    });
  }
  return candidates;
}

/** Folders that hold too many unrelated things. */
const TOO_WIDE =
  /^(?:~(?:\/(?:\.[^/]+|\.config\/[^/]+|\.local\/share|Library(?:\/[^/]+)?|Documents|Desktop))?|[a-z]:|\/(?!tmp$)[^/]*|\/(?:home|Users|private)\/(?!tmp$)[^/]+)?$/;

function pathCandidates(surface: string, path: Path, root: Root, home: string): Candidate[] {
  const { canonical, canonicalRelative, kind } = path;
  if (canonical === undefined) return [];
  const fromHome = (absolute: string): string => {
    const below = inside(home, absolute);
    return below === undefined ? absolute : below === "." ? "~" : `~/${below}`;
  };
  const form = canonicalRelative ?? fromHome(canonical);
  const writes = /write|edit/.test(surface);
  if (isSensitivePath(form, writes)) return [];
  const candidates: Candidate[] =
    isFit(form) && !["~", "/"].includes(form) ? [{ surface, pattern: form, needs: 0 }] : [];
  const names = form.split("/");
  const project = `${fromHome(root.canonical)}/`;
  for (let length = names.length; length > 0; length--) {
    const folder = names.slice(0, length).join("/");
    if (folder === "." || TOO_WIDE.test(folder) || (path.outside && project.startsWith(`${folder}/`))) break;
    if (writes && length === 2 && names[0] === "~") break;
    // A folder is shown to be needed by its own entries, not by many files in one folder below it.
    const evidence = names[length] ?? (kind === "folder" ? "." : undefined);
    if (isFit(folder)) candidates.push({ surface, pattern: `${folder}/*`, evidence, needs: 3 });
  }
  return candidates;
}

function urlCandidates(address: string): Candidate[] {
  if (!URL.canParse(address)) return [];
  const { origin, protocol, username, hostname } = new URL(address);
  const isPublic =
    /^https?:$/.test(protocol) && /\.[a-z]{2,}$/.test(hostname) && !/\.(?:internal|local)$/.test(hostname);
  if (!isPublic || username !== "" || !isFit(origin)) return [];
  const site = { surface: "webfetch", pattern: `${origin}/*`, evidence: address, needs: 2 };
  return isFit(address) ? [{ surface: "webfetch", pattern: address, needs: 0 }, site] : [site];
}

const RUNS_CODE = /(?:^|[-_:.])(?:exec(?:ute)?|eval(?:uate)?|run|shell|bash|repl|codemode|workflow|sql)(?:$|[-_:.])/i;

function toolCandidates({ surface, subjects: [subject = surface] }: ToolEffect): Candidate[] {
  if (surface === "webfetch") return urlCandidates(subject);
  const isNamed = ["mcp", "skill", "task"].includes(surface);
  const name = isNamed ? subject : surface;
  if (!isFit(name) || isHarmfulName(name) || RUNS_CODE.test(name)) return [];
  return [{ surface, pattern: isNamed ? name : "*", needs: 0 }];
}

/** The rules that could lift an ask, the narrowest first. None when it ought to stay. */
export function candidatesFor({ effect, path, surface }: Finding, root: Root, home: string): Candidate[] {
  if (effect.kind === "run") return commandCandidates(effect);
  if (path) return pathCandidates(surface, path, root, home);
  return effect.kind === "tool" && effect.surface === surface ? toolCandidates(effect) : [];
}
