import type { Block, Layer, Policy, PolicyFile, Rule, Settings, ShellTool } from "../../model/policy";
import { isPreset } from "../../model/policy";
import type { Suggestion } from "../../model/verdict";
import { remember } from "../../util/remember";
import { isBareClass } from "../match/command-pattern";
import { isCatchAll } from "../match/wildcard";
import { keyNames, keysFor } from "../surfaces";

const DEFAULTS: Settings = { unresolved: "ask", recursive: "ask", yoloMode: false, log: false };

const isFallback = (rule: Rule): boolean => isCatchAll(rule.surface) && isCatchAll(rule.pattern);

/** One file's blocks for a surface: those of its widest key first, whatever their order in the file. */
function blocksFor(blocks: readonly Block[], surface: string): Block[] {
  return [...new Set(keysFor(surface).flatMap((key) => blocks.filter((block) => keyNames(block.surface, key))))];
}

/**
 * The rules after a catch-all that is being replaced. A preset may follow its catch-all with class rules of the same
 * action, only so that messages can name the class. Those are dropped along with the catch-all.
 */
function afterCatchAll(rules: readonly Rule[], position: number): Rule[] {
  const rest = rules.slice(position + 1);
  const onlyNamesClass = ({ pattern, action, source }: Rule): boolean =>
    isPreset(source) && isBareClass(pattern) && action === rules[position]?.action;
  const end = rest.findIndex((rule) => !onlyNamesClass(rule));
  return end < 0 ? [] : rest.slice(end);
}

/** Appends one file's rules. A map's leading `*` takes the place of the inherited catch-all, and so cancels nothing. */
function append(inherited: Rule[], blocks: readonly Block[]): Rule[] {
  let kept = inherited;
  let own: Rule[] = [];
  for (const block of blocks) {
    const rules = isCatchAll(block.surface) ? block.rules.filter((rule) => !isFallback(rule)) : block.rules;
    const first = rules[0];
    if (block.plain || !first || !isCatchAll(first.pattern)) {
      own = own.concat(rules);
      continue;
    }
    const position = kept.findLastIndex((rule) => isCatchAll(rule.pattern));
    // The file's own earlier rules stay before the catch-all, where it overrides them.
    kept = [...kept.slice(0, Math.max(position, 0)), ...own, first, ...afterCatchAll(kept, position)];
    own = rules.slice(1);
  }
  return kept.concat(own);
}

/** A layer's files as one set of rules. */
export class Ruleset {
  /** The top-level `"*"`. */
  readonly fallback: Rule | null;
  readonly settings: Settings;
  readonly shellTools: ReadonlyMap<string, ShellTool>;
  private readonly sections: readonly (readonly Block[])[];
  private readonly bySurface = new Map<string, readonly Rule[]>();

  constructor(files: readonly PolicyFile[], agent: string | undefined) {
    const forAgent = agent === undefined ? [] : files.map((file) => file.agents.get(agent) ?? []);
    this.sections = [...files.map((file) => file.permission), ...forAgent];
    const everywhere = this.sections.flat().filter((block) => isCatchAll(block.surface));
    this.fallback = everywhere.flatMap((block) => block.rules).findLast(isFallback) ?? null;
    this.settings = Object.assign({}, DEFAULTS, ...files.map((file) => file.settings));
    this.shellTools = new Map(files.flatMap((file) => [...file.shellTools]));
  }

  /** Every key of every file, in the order they combine. */
  get blocks(): Block[] {
    return this.sections.flat();
  }

  /** In order: the last that matches wins. File surfaces are asked for with their direction. */
  rulesFor(surface: string): readonly Rule[] {
    let rules = this.bySurface.get(surface);
    if (!rules) {
      const folded = surface.toLowerCase();
      rules = this.sections.reduce<Rule[]>((inherited, blocks) => append(inherited, blocksFor(blocks, folded)), []);
      this.bySurface.set(surface, rules);
    }
    return rules;
  }
}

const composed = new WeakMap<Layer, Map<string | undefined, Ruleset>>();

export function compose(layer: Layer, agent?: string): Ruleset {
  const named = agent !== undefined && layer.files.some((file) => file.agents.has(agent)) ? agent : undefined;
  return remember(
    remember(composed, layer, () => new Map()),
    named,
    () => new Ruleset(layer.files, named),
  );
}

/** A policy of one layer, from files in the order they combine. */
export const policyOf = (files: readonly PolicyFile[]): Policy => ({
  layers: [{ files, holds: "all" }],
  protectedPaths: [],
});

/** A file that was never written, which allows each suggestion. */
export function fileAllowing(suggestions: readonly Suggestion[], file = "(suggested)"): PolicyFile {
  const permission = suggestions.map(({ surface, pattern }, index): Block => {
    const source = { file, line: index + 1, column: 1 };
    return { surface, source, plain: false, rules: [{ surface, pattern, action: "allow", reason: null, source }] };
  });
  return {
    file,
    text: "",
    extends: [],
    permission,
    agents: new Map(),
    settings: {},
    shellTools: new Map(),
    warnings: [],
  };
}

/** The policy as it would be with these allow rules added. Layers that only enforce restrictions do not change. */
export function withRules(policy: Policy, suggestions: readonly Suggestion[]): Policy {
  const added = fileAllowing(suggestions);
  const extend = (layer: Layer): Layer =>
    layer.holds === "all" ? { ...layer, files: [...layer.files, added] } : layer;
  const [main, ...others] = policy.layers;
  return { ...policy, layers: [extend(main), ...others.map(extend)] };
}

/** Each file in force, once. */
export const filesOf = (policy: Policy): PolicyFile[] => [
  ...new Map(policy.layers.flatMap((layer) => layer.files.map((file) => [file.file, file]))).values(),
];
