// Which words of a command are its credentials. A program takes those without showing them.
import { onlyWorksOnFiles } from "../model/classes";
import type { CommandAnalysis } from "../model/use";
import { ANY, type Value } from "../model/value";

/** Programs agree on how such options are named, so rows list only the others, with the role `credential`. */
const CREDENTIAL_OPTION =
  /^--?(?:[a-z\d]+[-_])*(?:token|password|passwd|pass|passphrase|secret|key|apikey|auth|credentials?|header|dsn|env|(?:db|database)-url)(?==|$)/i;
const CREDENTIAL_ON_STDIN = /^--(?:with-token|[a-z-]*(?:password|token|key)-stdin|stdin-password|with-api-key)$/;
const GAP_IN_USER_PART = new RegExp(`^[a-z][a-z\\d+.-]*://[^/@]*${ANY}[^/@]*@[^${ANY}]*$`, "i");

/** `echo --token "$TOKEN"` prints it: a program that only looks at or edits files has no use for a credential. */
const mayLogIn = ({ consequences }: CommandAnalysis): boolean => !onlyWorksOnFiles(consequences);

function valuesOfCredentialOptions(argv: readonly Value[], analysis: CommandAnalysis): Value[] {
  const options = analysis.arguments.options.filter(({ spellings }) =>
    spellings.some((spelling) => CREDENTIAL_OPTION.test(spelling)),
  );
  return options.flatMap(({ value, spellings }) => {
    if (value) return [value];
    // The scanner takes an option that the row does not list for a flag, so its value is the next word.
    return argv.filter((_, index) => spellings.includes(argv[index - 1]?.text ?? ""));
  });
}

export function credentialsOf(argv: readonly Value[], analysis: CommandAnalysis): Value[] {
  const named = analysis.uses.flatMap((use) => {
    if (use.kind === "credential") return [use.word];
    if (use.kind !== "network") return [];
    // A database client's whole address is its login, as in `psql "$DATABASE_URL"`.
    const isHttpClient = analysis.consequences.some((one) => one.class === "request");
    const isLogin = use.address.text === ANY ? !isHttpClient : GAP_IN_USER_PART.test(use.address.text);
    return isLogin ? [use.address] : [];
  });
  return mayLogIn(analysis) ? [...named, ...valuesOfCredentialOptions(argv, analysis)] : named;
}

/** As in `echo "$TOKEN" | docker login --password-stdin`. */
export const readsCredentialFromStdin = (analysis: CommandAnalysis): boolean =>
  mayLogIn(analysis) &&
  analysis.arguments.options.some(({ spellings }) => spellings.some((name) => CREDENTIAL_ON_STDIN.test(name)));
