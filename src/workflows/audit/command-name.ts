import type { Call } from "../../model/call";
import type { RunEffect } from "../../model/effect";
import { shown } from "../../model/value";
import type { Verdict } from "../../model/verdict";
import { asString } from "../../util/json";

/** Programs whose name alone says too little about what was done. */
const WITH_SUBCOMMANDS = new Set(
  "git gh npm pnpm yarn bun deno go cargo pip uv docker kubectl terraform dotnet mise brew apt".split(" "),
);
const PREPARATIONS = new Set(["cd", "pushd", "export", "set", "source", "echo"]);
const PLAIN_NAME = /^[\w.:+[-]{1,48}$/;

/** The command that decided the verdict, or else the first that is more than a preparation. */
function mainCommand({ verdict, deciding, effects }: Verdict): RunEffect | undefined {
  const runs = effects.filter((effect): effect is RunEffect => effect.kind === "run" && effect.role !== "wrapper");
  const cause = verdict === "allow" ? undefined : deciding?.effect;
  if (cause?.kind === "run") return cause;
  return runs.find(({ program }) => (cause ? program === cause.actor : !PREPARATIONS.has(program))) ?? runs[0];
}

/** What a call is counted under among the top commands: `git push`, `rm`, `read`. */
export function commandName(call: Call, verdict: Verdict): string {
  const server = call.tool === "mcp" ? asString(call.input.server) : undefined;
  if (call.tool !== "bash") return (server === undefined ? call.tool : `mcp ${server}`).slice(0, 80);
  const run = mainCommand(verdict);
  if (!run || !PLAIN_NAME.test(shown(run.program))) return "bash";
  const subcommand = WITH_SUBCOMMANDS.has(run.program) ? run.arguments.operands[0]?.text : undefined;
  return subcommand && /^[a-z][a-z-]{0,20}$/.test(subcommand) ? `${run.program} ${subcommand}` : run.program;
}
