import { decide } from "../../engine";
import { formatSource } from "../../model/errors";
import type { Policy } from "../../model/policy";
import type { Verdict } from "../../model/verdict";
import type { World } from "../../model/world";
import { filesOf } from "../../policy/load/compose";
import type { TranscriptCall } from "../../transcripts/collector";
import { shorten } from "../../util/printable";
import { remember } from "../../util/remember";
import type { DecidedCall } from "../offers";
import { type RecordedPolicy, recordedPolicy } from "../recorded-policy";
import { commandName } from "./command-name";
import type { Ask } from "./fixes";
import type { VerdictBasis } from "./result";

/** A call, and the machine that it was made on. */
export interface CallOnMachine extends Pick<TranscriptCall, "call" | "signature"> {
  /** With `blindListings`, a World that has part of a disk, and counts the times that it fell short. */
  readonly world: World & { readonly blindListings?: number };
  readonly protectedPaths: readonly string[];
}

/** The little of a verdict that is worth keeping for the next call like it. */
export interface Judgement {
  readonly basis: VerdictBasis;
  readonly command: string;
  readonly needsDisk: boolean;
  /** Set when the verdict is ask. */
  readonly ask?: Ask;
}

const LONGEST_SUBJECT = 200;

function askOf({ verdict, deciding }: Verdict, program: string): Ask | undefined {
  if (verdict !== "ask" || !deciding) return undefined;
  const { consequence, surface, subject } = deciding;
  // A script given inline can be megabytes long, and no rule is offered for a text even this long.
  return { class: consequence?.class ?? null, surface, program, subject: shorten(subject, LONGEST_SUBJECT) };
}

/** Judgements are forgotten once they take about this many bytes, most of it for their keys. */
const MOST_REMEMBERED = 8_000_000;
const BYTES_BESIDES_KEY = 200;

/** Judges calls under one policy, and reuses what it found for an identical call. */
export class Judge {
  private readonly policyWith: RecordedPolicy;
  private readonly bases = new Map<string, VerdictBasis>();
  private readonly shellTools: ReadonlySet<string>;
  private judgements = new WeakMap<World, Map<string, Judgement>>();
  private remembered = 0;
  private latest: { readonly recorded: CallOnMachine; readonly verdict: Verdict } | undefined;

  /** `alsoProtected` holds for every call, wherever it was made. */
  constructor(policy: Policy, alsoProtected: readonly string[]) {
    this.policyWith = recordedPolicy(policy, alsoProtected);
    this.shellTools = new Set(filesOf(policy).flatMap((file) => [...file.shellTools.keys()]));
  }

  judge(recorded: CallOnMachine): Judgement {
    const { call, signature, world } = recorded;
    const sentAs = call.sent?.tool ?? "";
    // The signature leaves out the host's own input, from which a policy's `shellTools` take the command.
    if (this.shellTools.has(sentAs)) return this.judgeUncached(recorded);
    if (this.remembered > MOST_REMEMBERED) {
      this.judgements = new WeakMap();
      this.remembered = 0;
    }
    const key = [call.cwd, call.project, call.agent, call.shells, call.leavesSandbox, sentAs, signature].join("\0");
    return remember(
      remember(this.judgements, world, () => new Map()),
      key,
      () => {
        this.remembered += key.length + BYTES_BESIDES_KEY;
        return this.judgeUncached(recorded);
      },
    );
  }

  verdictOf(recorded: CallOnMachine): Verdict {
    if (this.latest?.recorded !== recorded) {
      const policy = this.policyWith(recorded.protectedPaths);
      this.latest = { recorded, verdict: decide(recorded.call, policy, recorded.world) };
    }
    return this.latest.verdict;
  }

  decidedCall(recorded: CallOnMachine): DecidedCall {
    const { call, world, protectedPaths } = recorded;
    return { call, world, policy: this.policyWith(protectedPaths), verdict: this.verdictOf(recorded) };
  }

  private judgeUncached(recorded: CallOnMachine): Judgement {
    const blindBefore = recorded.world.blindListings;
    const verdict = this.verdictOf(recorded);
    const blind = verdict.needsDisk || recorded.world.blindListings !== blindBefore;
    const command = commandName(recorded.call, verdict);
    return {
      basis: this.basisOf(verdict),
      command,
      ask: askOf(verdict, command),
      needsDisk: blind && verdict.verdict !== "deny",
    };
  }

  private basisOf({ verdict, deciding }: Verdict): VerdictBasis {
    const { cause = null, rule = null } = deciding ?? {};
    // A `path` rule is one rule to its author, whether it met a read or a write.
    const surface = (cause === "fallback" ? undefined : rule?.surface) ?? deciding?.surface ?? null;
    return this.shared({ verdict, cause, surface, rule });
  }

  private shared(basis: VerdictBasis): VerdictBasis {
    const { verdict, cause, surface, rule } = basis;
    const key = `${verdict} ${cause} ${surface}\0${rule && formatSource(rule.source)}\0${rule?.pattern}`;
    return remember(this.bases, key, () => basis);
  }
}

export interface Policies {
  readonly policy: Policy;
  readonly baseline?: Policy;
}

export const policyFilesOf = ({ policy, baseline }: Policies): string[] =>
  [...filesOf(policy), ...(baseline ? filesOf(baseline) : [])].map(({ file }) => file);

/** The policy's judge, and the baseline's if there is one. */
export function judgesFor(policies: Policies): readonly [Judge, ...Judge[]] {
  // Both protect both sets of files, or an edit to one of them would show as a change of verdict.
  const files = policyFilesOf(policies);
  const { policy, baseline } = policies;
  return [new Judge(policy, files), ...(baseline ? [new Judge(baseline, files)] : [])];
}
