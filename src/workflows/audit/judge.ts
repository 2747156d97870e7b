import { decide } from "../../engine";
import type { Entry } from "../../hosts/transcripts/ledger";
import type { Policy, Rule } from "../../model/policy";
import { remember } from "../../model/remember";
import type { Verdict } from "../../model/verdict";
import type { World } from "../../model/world";
import { commandName } from "./command-name";
import type { Ground } from "./result";

export interface AuditedCall extends Entry {
  /** With `blindListings`, a World that has part of a disk, and counts the times that it fell short. */
  readonly world: World & { readonly blindListings?: number };
  readonly protectedPaths: readonly string[];
}

/** The little of a verdict that is worth keeping for the next call like it. */
export interface Judgement {
  readonly ground: Ground;
  readonly command: string;
  readonly needsDisk: boolean;
}

/** Judgements are forgotten once they take about this many bytes, most of it for their keys. */
const MOST_REMEMBERED = 8_000_000;
const BYTES_BESIDES_KEY = 120;

/** Judges calls under one policy, and reuses what it found for an identical call. */
export class Judge {
  private readonly policies = new WeakMap<readonly string[], Policy>();
  private readonly grounds = new Map<Rule | null, Map<string, Ground>>();
  private readonly shellTools: ReadonlySet<string>;
  private judgements = new WeakMap<World, Map<string, Judgement>>();
  private remembered = 0;
  private latest: { readonly recorded: AuditedCall; readonly verdict: Verdict } | undefined;

  /** `alsoProtected` holds for every call, wherever it was made. */
  constructor(
    private readonly policy: Policy,
    private readonly alsoProtected: readonly string[],
  ) {
    const files = policy.layers.flatMap((layer) => layer.files);
    this.shellTools = new Set(files.flatMap((file) => [...file.shellTools.keys()]));
  }

  judge(recorded: AuditedCall): Judgement {
    const { call, signature, world } = recorded;
    const sentAs = call.sent?.tool ?? "";
    // The signature leaves out the host's own input, from which a policy's `shellTools` take the command.
    if (this.shellTools.has(sentAs)) return this.workOut(recorded);
    if (this.remembered > MOST_REMEMBERED) {
      this.judgements = new WeakMap();
      this.remembered = 0;
    }
    const key = [call.cwd, call.project, call.agent, sentAs, signature].join("\0");
    return remember(
      remember(this.judgements, world, () => new Map()),
      key,
      () => {
        this.remembered += key.length + BYTES_BESIDES_KEY;
        return this.workOut(recorded);
      },
    );
  }

  verdictOf(recorded: AuditedCall): Verdict {
    if (this.latest?.recorded !== recorded) {
      const policy = remember(this.policies, recorded.protectedPaths, () => ({
        ...this.policy,
        protectedPaths: [...recorded.protectedPaths, ...this.alsoProtected],
      }));
      this.latest = { recorded, verdict: decide(recorded.call, policy, recorded.world) };
    }
    return this.latest.verdict;
  }

  private workOut(recorded: AuditedCall): Judgement {
    const blindBefore = recorded.world.blindListings;
    const verdict = this.verdictOf(recorded);
    const blind = verdict.needsDisk || recorded.world.blindListings !== blindBefore;
    return {
      ground: this.groundOf(verdict),
      command: commandName(recorded.call, verdict),
      needsDisk: blind && verdict.verdict !== "deny",
    };
  }

  private groundOf({ verdict, deciding }: Verdict): Ground {
    const { cause = null, rule = null } = deciding ?? {};
    // A `path` rule is one rule to its author, whether it met a read or a write.
    const surface = (cause === "fallback" ? undefined : rule?.surface) ?? deciding?.surface ?? null;
    const grounds = remember(this.grounds, rule, () => new Map());
    return remember(grounds, `${verdict} ${cause} ${surface}`, () => ({ verdict, cause, surface, rule }));
  }
}
