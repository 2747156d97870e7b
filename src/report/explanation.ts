import type { Call } from "../model/call";
import { classesOf, type Effect } from "../model/effect";
import { isStricter, type Policy } from "../model/policy";
import { type Span, shown } from "../model/value";
import type { Finding, Verdict } from "../model/verdict";
import type { World } from "../model/world";
import { matchSet } from "../paths/forms";
import { rulesMatching } from "../policy/judge/effect";
import { layerRules } from "../policy/judge/findings";
import { printable, shorten } from "../util/printable";
import { remember } from "../util/remember";
import { mayReachDeny, offersFor, tighteningFor } from "../workflows/offers";
import { effectPhrase, ruleLabel, verdictMessage } from "./message";
import { type Colors, paintAction } from "./terminal";

const WIDTH = 110;
const MOST_EFFECTS = 10;
const MOST_RULES = 5;

/** The line of the command that holds the span, with carets under the span. */
function underlined(command: string, span: Span | undefined, paint: (text: string) => string): string[] {
  const { start, end } = span ?? { start: 0, end: 0 };
  const lineStart = start === 0 ? 0 : command.lastIndexOf("\n", start - 1) + 1;
  const lineEnd = command.includes("\n", start) ? command.indexOf("\n", start) : command.length;
  const from = Math.max(lineStart, start - (lineEnd - lineStart > WIDTH ? WIDTH / 2 : WIDTH));
  const before = (from > 0 ? "… " : "") + printable(command.slice(from, start));
  const marked = shorten(printable(command.slice(start, Math.min(end, lineEnd, start + WIDTH))), WIDTH / 2);
  const rest = end - start > WIDTH / 2 ? "" : command.slice(Math.min(end, lineEnd), Math.min(lineEnd, end + WIDTH));
  const after = shorten(printable(rest), Math.max(10, WIDTH - before.length - marked.length));
  const line = `  ${before}${paint(marked)}${after}${command.slice(lineEnd).trim() ? " …" : ""}`;
  return marked ? [line, `  ${" ".repeat([...before].length)}${paint("^".repeat([...marked].length))}`] : [line];
}

function effectLines(verdict: Verdict, home: string, colors: Colors): string[] {
  const byEffect = new Map<Effect, Finding[]>();
  for (const finding of verdict.findings) remember(byEffect, finding.effect, () => []).push(finding);
  const rows = verdict.effects
    .filter((effect) => effect.kind !== "file" || !effect.guess || byEffect.has(effect))
    .map((effect) => {
      const findings = byEffect.get(effect) ?? [];
      return { effect, worst: findings.find((a) => !findings.some((b) => isStricter(b.verdict, a.verdict))) };
    });
  const weight = ({ worst }: (typeof rows)[number]): number =>
    worst === verdict.deciding ? 2 : worst && worst.verdict !== "allow" ? 1 : 0;
  const kept = new Set(rows.toSorted((a, b) => weight(b) - weight(a)).slice(0, MOST_EFFECTS));

  const lines = rows
    .filter((row) => kept.has(row))
    .flatMap(({ effect, worst }) => {
      const action = worst?.verdict ?? "allow";
      const via = effect.via.length > 0 ? colors.dim(`  (via ${printable(shown(effect.via.join(" > ")))})`) : "";
      const classes = classesOf([effect])
        .map((name) => colors.dim(`  @${name}`))
        .join("");
      const line = `  ${paintAction(colors, action, action.padEnd(5))}  ${printable(effectPhrase(effect, verdict.root, home))}${classes}${via}`;
      const path = worst?.path ?? ("path" in effect ? effect.path : undefined);
      const forms =
        path && matchSet(path).filter((form, _, all) => !form.endsWith("/") || !all.includes(form.slice(0, -1)));
      return forms
        ? [line, colors.dim(`         matched as ${printable(shown(shorten(forms.join(", "), 3 * WIDTH)))}`)]
        : [line];
    });
  return rows.length > kept.size ? [...lines, colors.dim(`  and ${rows.length - kept.size} more`)] : lines;
}

function ruleLines(verdict: Verdict, call: Call, policy: Policy, world: World, colors: Colors): string[] {
  const { deciding, root } = verdict;
  if (!deciding?.rule) return [];
  const layers = policy.layers.map((layer) => layerRules(layer, { world, root, agent: call.agent }));
  const others = [...new Set(layers.flatMap((rules) => rulesMatching(deciding, rules)))].filter(
    (rule) => rule !== deciding.rule,
  );
  const isSure = deciding.cause === "rule" || deciding.cause === "fallback";
  return [deciding.rule, ...others.reverse().slice(0, MOST_RULES)].map((rule, index) => {
    const role = index > 0 ? "overridden" : isSure ? "decides" : "may be met";
    const label = printable(ruleLabel(rule, root, world.home));
    return `  ${paintAction(colors, rule.action, rule.action.padEnd(5))}  ${label}  ${colors.dim(role)}`;
  });
}

function adviceOn(restrictions: readonly Finding[]): string {
  const causes = new Set(restrictions.map(({ cause }) => cause));
  if (!causes.has("protection") && !causes.has("limit")) {
    if (causes.has("unresolved")) return 'Spell out what is computed, or set "unresolved": "allow".';
    if (restrictions.some(mayReachDeny)) return "Narrow the call so that it leaves out what is denied.";
  }
  return "No narrow rule in your policy can allow it.";
}

function changeLines(verdict: Verdict, call: Call, policy: Policy, world: World): [title: string, lines: string[]] {
  const asJson = (surface: string, pattern: string, action: string): string =>
    printable(`  ${JSON.stringify(surface)}: { ${JSON.stringify(pattern)}: "${action}" }`);
  const decided = { verdict, call, policy, world };
  if (verdict.verdict === "allow") {
    const rule = tighteningFor(decided);
    return ["To deny it, add last", rule ? [asJson(rule.surface, rule.pattern, "deny")] : []];
  }
  const restrictions = verdict.findings.filter((finding) => finding.verdict !== "allow");
  const rules = offersFor(decided, "lasting");
  if (rules.length > 0)
    return ["To allow it, add last", rules.map(({ surface, pattern }) => asJson(surface, pattern, "allow"))];
  if (verdict.verdict === "ask" && offersFor(decided, "session").length > 0)
    return ["To allow it", ["  Approve it when asked. No lasting rule is offered for a call of this kind."]];
  return ["To allow it", [`  ${adviceOn(restrictions)}`]];
}

/** One screen on how a verdict came about, the verdict first. */
export function explain(verdict: Verdict, call: Call, policy: Policy, world: World, colors: Colors): string {
  const { command } = call.input;
  const paint = (text: string): string => paintAction(colors, verdict.verdict, text);
  const section = (title: string, lines: readonly string[]): string[] =>
    lines.length > 0 ? [colors.bold(title), ...lines] : [];
  return [
    [`${paint(verdict.verdict)}  ${verdictMessage(verdict, world.home)}`],
    call.tool === "bash" && typeof command === "string"
      ? underlined(command, verdict.deciding?.effect.span, paint)
      : [],
    section("Effects", effectLines(verdict, world.home, colors)),
    section("Rules", ruleLines(verdict, call, policy, world, colors)),
    section(...changeLines(verdict, call, policy, world)),
  ]
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join("\n"))
    .join("\n\n");
}
