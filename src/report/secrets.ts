/** Has no meaning to a shell, so a masked command still parses as it did. */
const MASK = "REDACTED";

const SECRET_NAME =
  "(?:password|passwd|passphrase|secret|token|credentials?|(?:api|access|secret|private|auth|account|signing|encryption)[_-]?key)";
/**
 * A quoted or bare value. One that starts with `$` or a backtick only refers to a secret, and may run a command.
 * A quote with a space or an operator after it closes a string rather than opening one.
 */
const VALUE = String.raw`(?![\s;|)])(?:(?<=')[^'\n]+|(?<=")(?![$\x60])(?:[^"\\\n$\x60]|\$(?![({]))+|[^\s"'\x60$;&|<>(){}\\=][^\s"'\x60;&|<>()\\]*)`;
const OPENING_QUOTE = String.raw`(?:\\?["'])?`;

const after = (lead: string, flags = "gi"): RegExp => new RegExp(`(${lead}${OPENING_QUOTE})${VALUE}`, flags);

/** In each, the first group is kept and the rest of the match is the secret. */
const secretPatterns = (): RegExp[] => [
  /(-----BEGIN [A-Z ]{0,30}PRIVATE KEY-----)(?:[\w\s+/=:,]|\\n|-(?!-))+/g,
  /\b()(?:gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|sk-|[sr]k_(?:live|test)_|pypi-|AIza|ya29\.)[\w-]{16,}/g,
  /\b()(?:(?:npm|hf)_[A-Za-z0-9]{30,}|A[KS]IA[A-Z0-9]{16}\b)/g,
  /(?<![\w-])()eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*/g,
  /(:\/\/[^\s:/@'"]{0,200}:)[^\s/'"]{1,500}(?=@)/g,
  /(https?:\/\/)[\w-]{20,500}(?=@)/g,
  /(hooks\.slack\.com\/services\/)[\w/]+/g,
  /(\bAuthorization["']?: {0,4}["']?(?:(?:Bearer|Basic|Token|Digest) {1,4})?|\bBearer {1,4})(?!(?:Bearer|Basic|Token|Digest) )[\w.~+/=-]{4,}/gi,
  /(\b(?:Set-)?Cookie: {0,4})[^\n"'$`]+/gi,
  /([?&](?:key|sig|signature|X-Amz-Signature)=)[^\s&"'`$;|<>()]+/gi,
  /(\bcurl\b[^\n|;&]{0,500}? (?:-u ?|--user[ =])["']?[^\s:"']{0,200}:)[^\s"'`$;&|<>()]+/g,
  after(String.raw`${SECRET_NAME}(?:\\?["'])?(?:=| = |: {0,4})`),
  after(String.raw`\b[A-Z0-9_]{0,60}(?:_KEY|_PASS|_PWD|_PAT|_AUTH|SECRET_[A-Z_]{1,30})=`, "g"),
  after(`--[a-z-]{0,30}${SECRET_NAME} {1,4}(?!-)`),
  after(
    String.raw`\b(?:(?:mysql|mysqldump|mariadb)\b[^\n|;&]{0,500}? -p|(?:sshpass|docker login[^\n|;&]{0,500}?) -p ?)`,
    "g",
  ),
  after(String.raw`\b(?:aws_secret_access_key|aws_session_token|_authToken) {1,4}`),
];

let patterns: RegExp[] | undefined;

/** Hides what is plainly a credential: known token formats, and values given under a secret's name. */
export function maskSecrets(text: string): string {
  patterns ??= secretPatterns();
  return patterns.reduce((masked, pattern) => masked.replace(pattern, `$1${MASK}`), text);
}
