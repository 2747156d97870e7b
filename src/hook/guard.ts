import { decide } from "../engine";
import type { HostName, HostRequest, Reply } from "../hosts/host";
import { hostNamed } from "../hosts/registry";
import { type ReplyOptions, replyAction } from "../hosts/reply";
import type { Shell } from "../model/call";
import { messageOf, PdpError } from "../model/errors";
import type { Policy } from "../model/policy";
import type { Verdict } from "../model/verdict";
import { compose } from "../policy/load/compose";
import type { HookOutcome } from "../report/log-entry";
import { verdictMessage } from "../report/message";
import type { Caller } from "../system/caller";
import { loadPolicy } from "../system/discovery";
import { workspaceFolders } from "../system/workspace-folders";
import { timed, worldOf } from "../system/world";
import { printable, shorten } from "../util/printable";
import type { DecidedCall } from "../workflows/offers";
import { recallShell, rememberShell } from "./shell-memory";

/** Well inside the timeout that `pdp install` sets, because a host lets the call run when its own timeout passes. */
export const DEADLINE_MILLISECONDS = 5000;

export interface GuardOptions extends ReplyOptions {
  /** Policy files or presets that replace the scopes. */
  readonly policy?: readonly string[];
  /** The shells that the host runs commands in, when its usual choice is not to be assumed. */
  readonly shell?: readonly Shell[];
}

export interface HookAnswer extends Reply {
  /** The call could not be decided, and `message` says why. */
  readonly failed?: boolean;
  readonly warning?: string;
}

/** As much as was known when the work ended. */
interface Progress {
  host?: HostName;
  request?: HostRequest;
  policy?: Policy;
  verdict?: Verdict;
}

/** Reads the host's request. It is a function so that a failure to read falls under the deadline, and is a deny too. */
type ReadRequest = () => { readonly host: HostName; readonly request: HostRequest };

function replyTo(
  host: HostName,
  request: HostRequest,
  decided: DecidedCall,
  options: GuardOptions,
  caller: Caller,
): Reply {
  const { verdict, world } = decided;
  const action = replyAction(verdict.verdict, request, options);
  if (action === "pass") return { action, message: "" };
  const why = verdictMessage(verdict, world.home);
  if (verdict.verdict !== "ask")
    return { action, message: `pdp ${action === "deny" ? "denied" : "allowed"} this call: ${why}` };
  const targets = { session: request.session, policy: options.policy?.at(-1) };
  if (action === "ask") {
    const { askMessage }: typeof import("./message") = require("./message");
    return { action, message: askMessage(why, decided, targets) };
  }
  const { replyWithoutAsking }: typeof import("./unasked") = require("./unasked");
  return replyWithoutAsking({ host, request, decided, why, targets }, caller);
}

function answer(read: ReadRequest, options: GuardOptions, caller: Caller, progress: Progress): Reply {
  const { host, request } = Object.assign(progress, read());
  // Without its server's name an MCP call would meet the wrong rules.
  if (options.paired && request.repeatedTo === "name") return { action: "pass", message: "" };
  const { session } = request;
  const shell = request.call.lastingShell && recallShell(request, caller);
  const call = shell
    ? { ...request.call, lastingShell: request.namesFolder ? { ...shell, folders: [] } : shell }
    : request.call;
  const world = worldOf(caller);
  progress.policy = loadPolicy({ files: options.policy, cwd: call.project ?? call.cwd, session, caller }, world);
  const added = workspaceFolders(hostNamed(host).folders, call.project ?? call.cwd, caller, world);
  progress.verdict = decide({ ...call, workspace: [...(call.workspace ?? []), ...added] }, progress.policy, world);
  const reply = replyTo(
    host,
    request,
    { call, policy: progress.policy, world, verdict: progress.verdict },
    options,
    caller,
  );
  // A call that the host sends to two hook events is recorded at the second, since `cd ..` must count only once.
  if (shell && reply.action !== "deny" && !(options.paired && request.repeatedTo))
    rememberShell(request, shell, progress.verdict, caller);
  return reply;
}

function causeOfFailure(error: unknown): string {
  if ((error as NodeJS.ErrnoException | null)?.code === "ERR_SCRIPT_EXECUTION_TIMEOUT")
    return `no decision within the deadline of ${DEADLINE_MILLISECONDS / 1000} seconds`;
  return error instanceof PdpError ? error.message : `internal error: ${messageOf(error)}`;
}

export function failure(error: unknown, observe: boolean | undefined): HookAnswer {
  const cause = printable(shorten(causeOfFailure(error), 1000));
  return observe
    ? { action: "pass", failed: true, message: `pdp could not decide this call: ${cause}` }
    : { action: "deny", failed: true, message: `pdp blocked this call, which it could not decide: ${cause}` };
}

/** A log that cannot be written changes no answer. */
function withLogging(
  result: HookAnswer,
  { host, request, policy, verdict }: Progress,
  observe: boolean | undefined,
  caller: Caller,
): HookAnswer {
  try {
    if (!observe && !(policy && compose(policy.layers[0]).settings.log)) return result;
    const outcome: HookOutcome | undefined = result.failed ? { error: result.message } : verdict;
    const { logDecision }: typeof import("./log") = require("./log");
    if (outcome) logDecision({ host, request, outcome, reply: result.action, observe }, caller);
    return result;
  } catch (error) {
    return { ...result, warning: `pdp: the decision was not logged: ${printable(messageOf(error))}` };
  }
}

/** Answers one call, from a fresh look at the disk and the policy. It never throws: a failure is a deny. */
export function guard(
  read: ReadRequest,
  options: GuardOptions,
  caller: Caller,
  deadline = Date.now() + DEADLINE_MILLISECONDS,
): HookAnswer {
  const progress: Progress = {};
  let result: HookAnswer;
  try {
    result = timed(Math.max(1, deadline - Date.now()), () => answer(read, options, caller, progress));
  } catch (error) {
    result = failure(error, options.observe);
  }
  return withLogging(result, progress, options.observe, caller);
}
