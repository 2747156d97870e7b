import { describer } from "../src/report/audit/describe";
import { readCalls } from "../src/transcripts/files";
import { audit } from "../src/workflows/audit";
import { AUDIT_POLICY, folderWith, jsonLines } from "./audit-support";
import { policyFrom } from "./support";

/** Audits records, or commands run in /home/dev/app, as the command would. */
export async function reportOn(
  records,
  { policy = AUDIT_POLICY, baseline, mostListed = 100, name = "t.jsonl", failOn = "deny" } = {},
) {
  const lines = records.map((record) =>
    typeof record === "string" ? { command: record, cwd: "/home/dev/app" } : record,
  );
  const folder = folderWith({ [name]: jsonLines(...lines) });
  const problems = [];
  const result = await audit(readCalls([folder], { onProblem: (problem) => problems.push(problem) }), {
    policy: policyFrom(policy),
    baseline: baseline && policyFrom(baseline),
    mostListed,
    describe: describer(folder),
  });
  const problemCounts = { line: problems.length, file: 0, gap: 0 };
  return { ...result, failOn, folder, hasCheckout: false, transcripts: 1, repeats: 0, problems, problemCounts };
}
