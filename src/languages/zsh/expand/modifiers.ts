import { ANY } from "../../../model/value";
import { canonical } from "../../../paths/canonical";
import { child, fold } from "../../../paths/spelling";
import type { Evaluation } from "../../bash/expand/evaluation";
import { type Rewrite, recaser, rewritingGaps } from "../../bash/expand/rewrite";
import type { Modifier } from "../syntax/tree";

function withoutFinalSlashes(path: string): string {
  let end = path.length;
  while (path[end - 1] === "/") end--;
  return path.slice(0, end);
}

function head(path: string): string {
  const trimmed = withoutFinalSlashes(path);
  const folder = withoutFinalSlashes(trimmed.slice(0, trimmed.lastIndexOf("/") + 1));
  return folder || (/^\/\/[^/]/.test(path) ? "//" : path.startsWith("/") ? "/" : ".");
}

/** Where the dot of the last component's extension is, or else the end of the path. */
function extensionStart(path: string): number {
  const dot = path.lastIndexOf(".");
  return dot > path.lastIndexOf("/") ? dot : path.length;
}

function pathRewriter(run: Evaluation, name: "a" | "A" | "P"): Rewrite {
  const { cwd } = run.state;
  const disks = run.shell.runtime.disks();
  const real = (path: string): string => {
    const [first, ...others] = new Set(disks.map((disk) => canonical(path, disk)));
    return first === undefined || others.length > 0 ? ANY : first;
  };
  return (path) => {
    if (path === "" && name !== "P") return path;
    if (cwd === undefined && !path.startsWith("/")) return ANY;
    // Zsh starts from the physical working folder.
    const whole = path.startsWith("/") ? path : child(real(cwd ?? "/"), path);
    if (whole.includes(ANY)) return ANY;
    if (name === "a") return fold(whole);
    const resolved = real(name === "A" ? fold(whole) : whole);
    // Zsh leaves a link to nothing as it is.
    return disks.some((disk) => disk.entry(resolved)) ? resolved : run.oneOf([resolved, fold(whole)]);
  };
}

function substituter({ name, old, replacement = "" }: Modifier): Rewrite | undefined {
  // An empty text means the one from the last substitution.
  if (!old) return undefined;
  const inserted = (): string => replacement.replaceAll("&", () => old);
  return (text) => (name === "gs" ? text.replaceAll(old, inserted) : text.replace(old, inserted));
}

/** Undefined for a modifier whose result pdp does not work out. None of them runs anything. */
function rewriterOf(run: Evaluation, modifier: Modifier): Rewrite | undefined {
  switch (modifier.name) {
    case "h":
      return head;
    case "t":
      return (path) => withoutFinalSlashes(path).split("/").at(-1) ?? "";
    case "r":
      return (path) => path.slice(0, extensionStart(path));
    case "e":
      return (path) => path.slice(extensionStart(path) + 1);
    case "l":
      return recaser(",,");
    case "u":
      return recaser("^^");
    case "a":
    case "A":
    case "P":
      return pathRewriter(run, modifier.name);
    case "s":
    case "gs":
      return substituter(modifier);
    default:
      return undefined;
  }
}

/** What modifiers such as `:t:r` do to one text. */
export function modifiersRewriter(run: Evaluation, modifiers: readonly Modifier[]): Rewrite {
  const steps = modifiers.map((modifier) => rewritingGaps(run, rewriterOf(run, modifier), 0));
  return (text) => {
    run.shell.runtime.spend(steps.length / 4);
    return steps.reduce((current, step) => step(current), text);
  };
}
