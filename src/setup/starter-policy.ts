/** A new policy file. With no preset it builds on the scopes before it. */
export function starterPolicy(preset: string | undefined): string {
  const base = preset
    ? `  // The preset's rules come first, and yours below override them.\n  "extends": ${JSON.stringify(preset)},`
    : "  // The rules of the wider scopes come first: `pdp doctor` lists them.";
  return `// What coding agents may do. Try a call with: pdp explain 'git push --force'
{
${base}
  // Each rule is "pattern": "allow", "ask" or "deny". * is any text, and the last match wins.
  "permission": {
    "bash": {
      // "make test *": "allow",
      // "terraform apply *": { "action": "deny", "reason": "Deploys go through CI" },
    },
    // Every file that a tool or a command touches.
    "path": {
      // "secrets/*": "deny",
    }
  }
}
`;
}

export const LOCAL_POLICY: string = `// Your own rules for this project, which git ignores. They follow the project's rules, but cannot lift its denies.
{
  "permission": {}
}
`;
