import { type CommandClass, type Consequence, distinctConsequences } from "../../../model/classes";
import type { CommandAnalysis } from "../../../model/use";

const AZURE_VERBS: readonly (readonly [RegExp, CommandClass, string])[] = [
  [
    /^(?:Get|New)-\w*(?:Keys?|Secrets?|Token|Credentials?|ConnectionString|PublishingProfile)$/i,
    "reveal",
    "prints a credential",
  ],
  [/^(?:Remove|Clear|Reset|Restore)-/i, "destroy", "deletes or overwrites what Azure holds"],
  [/^Publish-|^New-\w*Deployment$/i, "publish", "deploys to Azure"],
];

/** Azure has thousands of cmdlets, whose verbs tell the harm that cannot be undone. The others stay unknown. */
function azureClassOf(name: string): Consequence | undefined {
  const [, found, says] = (/^[a-z]+-az[a-z]/i.test(name) && AZURE_VERBS.find(([verb]) => verb.test(name))) || [];
  return found && { class: found, says };
}

/** What can be said of a command that has no row, if its name is shaped like a cmdlet's. */
export function asUnlistedCmdlet(name: string, analysis: CommandAnalysis): CommandAnalysis | undefined {
  if (analysis.role !== "unlisted" || !/^[a-z]+-\w+$/i.test(name)) return undefined;
  const byVerb = azureClassOf(name);
  return {
    ...analysis,
    ignoresCase: true,
    consequences: distinctConsequences([...analysis.consequences, ...(byVerb ? [byVerb] : [])]),
  };
}
