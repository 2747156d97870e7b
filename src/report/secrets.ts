/** Has no meaning to a shell, so a masked command still parses as it did. */
const MASK = "REDACTED";

const SECRET_NAME =
  "(?:password|passwd|passphrase|secret|token|credentials?|(?:api|access|secret|private|auth|account|signing|encryption)[_-]?key)";
const SECRET_NAME_HINTS = ["pass", "secret", "token", "credential", "key"];
/**
 * A quoted or bare value. One that starts with `$` or a backtick only refers to a secret, and may run a command.
 * A quote with a space or an operator after it closes a string rather than opening one.
 */
const VALUE = String.raw`(?![\s;|)])(?:(?<=')[^'\n]+|(?<=")(?![$\x60])(?:[^"\\\n$\x60]|\$(?![({]))+|[^\s"'\x60$;&|<>(){}\\=][^\s"'\x60;&|<>()\\]*)`;
const QUOTE = String.raw`(?:\\?["'])?`;

interface Secret {
  /** Every match holds one of these, in lower case. Compiling all the patterns would slow each hook that logs. */
  readonly hints: readonly string[];
  /** The first group is kept, and the rest of the match is the secret. */
  pattern(): RegExp;
}

const valueAfter = (hints: readonly string[], lead: string, flags = "gi"): Secret => ({
  hints,
  pattern: () => new RegExp(`(${lead}${QUOTE})${VALUE}`, flags),
});

const TOKEN_PREFIXES =
  "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- xoxa- xoxb- xoxe- xoxp- xoxr- xoxs- sk- sk_live_ sk_test_ rk_live_ rk_test_ pypi- AIza ya29.";

const SECRETS: readonly Secret[] = [
  {
    hints: ["private key"],
    pattern: () => /(-----BEGIN [A-Z ]{0,30}PRIVATE KEY-----)(?:[\w\s+/=:,]|\\n|-(?!-))+/g,
  },
  {
    hints: TOKEN_PREFIXES.toLowerCase().split(" "),
    pattern: () =>
      new RegExp(String.raw`\b()(?:${TOKEN_PREFIXES.replaceAll(".", "\\.").replaceAll(" ", "|")})[\w-]{16,}`, "g"),
  },
  {
    hints: ["npm_", "hf_", "akia", "asia"],
    pattern: () => /\b()(?:(?:npm|hf)_[A-Za-z0-9]{30,}|A[KS]IA[A-Z0-9]{16}\b)/g,
  },
  { hints: ["eyj"], pattern: () => /(?<![\w-])()eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*/g },
  { hints: ["@"], pattern: () => /(:\/\/[^\s:/@'"]{0,200}:)[^\s/'"]{1,500}(?=@)/g },
  { hints: ["@"], pattern: () => /(https?:\/\/)[\w-]{20,500}(?=@)/g },
  { hints: ["slack"], pattern: () => /(hooks\.slack\.com\/services\/)[\w/]+/g },
  {
    hints: ["authorization", "bearer"],
    pattern: () =>
      /(\bAuthorization["']?: {0,4}["']?(?:(?:Bearer|Basic|Token|Digest) {1,4})?|\bBearer {1,4})(?!(?:Bearer|Basic|Token|Digest) )[\w.~+/=-]{4,}/gi,
  },
  { hints: ["cookie"], pattern: () => /(\b(?:Set-)?Cookie: {0,4})[^\n"'$`]+/gi },
  { hints: ["key=", "sig"], pattern: () => /([?&](?:key|sig|signature|X-Amz-Signature)=)[^\s&"'`$;|<>()]+/gi },
  {
    hints: ["curl"],
    pattern: () => /(\bcurl\b[^\n|;&]{0,500}? (?:-u ?|--user[ =])["']?[^\s:"']{0,200}:)[^\s"'`$;&|<>()]+/g,
  },
  valueAfter(SECRET_NAME_HINTS, `${SECRET_NAME}${QUOTE}(?:=| = |: {0,4})`),
  valueAfter(
    ["_key=", "_pass=", "_pwd=", "_pat=", "_auth=", "secret_"],
    String.raw`\b[A-Z0-9_]{0,60}(?:_KEY|_PASS|_PWD|_PAT|_AUTH|SECRET_[A-Z_]{1,30})=`,
    "g",
  ),
  valueAfter(SECRET_NAME_HINTS, `--[a-z-]{0,30}${SECRET_NAME} {1,4}(?!-)`),
  valueAfter(
    ["mysql", "mariadb", "sshpass", "docker login"],
    String.raw`\b(?:(?:mysql|mysqldump|mariadb)\b[^\n|;&]{0,500}? -p|(?:sshpass|docker login[^\n|;&]{0,500}?) -p ?)`,
    "g",
  ),
  valueAfter(["aws_s", "_authtoken"], String.raw`(?:\baws_secret_access_key|\baws_session_token|_authToken) {1,4}`),
];

/** Hides what is plainly a credential: known token formats, and values given under a secret's name. */
export function maskSecrets(text: string): string {
  const folded = text.toLowerCase();
  return SECRETS.filter(({ hints }) => hints.some((hint) => folded.includes(hint))).reduce(
    (masked, { pattern }) => masked.replace(pattern(), `$1${MASK}`),
    text,
  );
}
