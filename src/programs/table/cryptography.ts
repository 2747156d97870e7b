import type { Use } from "../../model/use";
import { derived, UNKNOWN } from "../../model/value";
import type { CommandLine } from "../command-line";
import { printsDigits } from "../output";
import type { Classes, ProgramRow } from "../row";
import { afterPrefix, contacts, usesFile } from "../uses";

const OPENSSL_CONNECTS = /^(?:s_client|s_server|s_time|ocsp|cmp)$/;

function opensslClasses(line: CommandLine): Classes {
  const [verb] = line.operands;
  if (!verb?.known) return "execute";
  if (OPENSSL_CONNECTS.test(verb.text)) return "request";
  return line.has("-out -keyout") ? "edit" : "inspect";
}

function opensslUses(line: CommandLine): Use[] {
  const [verb, host] = line.operands;
  const passwords = line.values("-pass -passin -passout").flatMap((source) => usesFile(afterPrefix(source, "file:")));
  if (!OPENSSL_CONNECTS.test(verb?.text ?? "")) return passwords;
  const named = [...line.values("-connect -host -proxy -url -server"), ...(host ? [host] : [])];
  const { piped, stdin } = line.context;
  const access = verb?.text === "s_client" && (!piped || /^[\sQ]*$/.test(stdin.text)) ? "read" : "write";
  const hosts = named.length > 0 && verb?.text !== "s_server" ? named : [UNKNOWN];
  const isRedirected = line.has("-unix") || line.scan.openOptions;
  return [
    ...passwords,
    ...hosts.flatMap((one) => contacts(derived(one, one.text.replace(/^:(?=\d)/, "localhost:")), access, isRedirected)),
  ];
}

export const CRYPTOGRAPHY_ROWS: readonly ProgramRow[] = [
  {
    names: ["openssl"],
    class: opensslClasses,
    syntax: "words",
    options: {
      flag: "-noout, -text, -showcerts, -quiet, -brief, -nodes, -x509, -new, -hex, -d, -dates, -subject, -issuer",
      text: "-subj, -days, -connect, -host, -port, -proxy, -url, -server, -servername, -starttls, -alpn, -newkey, -addext",
      credential: "-k, -hmac, -pass, -passin, -passout",
      read: "-in, -key, -inkey, -cert, -CA, -CAkey, -CAfile, -config, -extfile, -kfile, -signkey, -signature",
      write: "-out, -keyout, -keylogfile, -sess_out, -msgfile, -writerand",
      opaque: "-engine, -provider-path, -ssl_client_engine",
    },
    operands: ["text", "guess..."],
    uses: opensslUses,
    prints: (line) => (line.operands[0]?.text === "rand" && line.has("-hex") ? printsDigits() : undefined),
    classExamples: { "openssl rand -hex 8": "inspect", "openssl genrsa -out a": "edit", "openssl s_client": "request" },
    examples: {
      "openssl base64 -in a -out b": ["read a", "write b"],
      "openssl req -subj /CN=x": [],
      "openssl s_client -connect a.invalid:443": ["contact a.invalid:443"],
    },
  },
  {
    names: ["gpg", "gpg2"],
    class: { class: "system", says: "uses or changes your keys" },
    classWith: {
      "--export-secret-keys --export-secret-subkeys": { class: "reveal", says: "prints a private key" },
      "--delete-secret-keys --delete-secret-and-public-keys": { class: "destroy", says: "deletes a private key" },
      "--send-keys": { class: "publish", says: "publishes a key" },
      "-d -s -b --clearsign --import --recv-keys --edit-key --delete-keys": {
        class: "system",
        says: "uses or changes your keys",
      },
      "-k -K --fingerprint --list-sigs --check-sigs --verify --show-keys --list-packets --export": "inspect",
      "-e -c --dearmor --enarmor": "edit",
    },
    options: {
      flag: `-k --list-keys --list-public-keys, -K --list-secret-keys, --fingerprint, --list-sigs --list-signatures,
        --check-sigs --check-signatures, --verify, --show-keys, --list-packets, --export, --export-secret-keys,
        --export-secret-subkeys, --delete-keys, --delete-secret-keys, --delete-secret-and-public-keys, --send-keys,
        --recv-keys --receive-keys, --import, --edit-key, -d --decrypt, -s --sign, -b --detach-sign, --clearsign --clear-sign,
        -e --encrypt, -c --symmetric, --dearmor, --enarmor, -a --armor, --batch, --yes`,
      text: "-r --recipient, -u --local-user, --keyid-format",
      host: "--keyserver",
      credential: "--passphrase",
      use: "--passphrase-file, --keyring",
      settings: "--options",
      program: "--agent-program, --dirmngr-program, --photo-viewer",
      write: "-o --output",
      edit: "--homedir",
    },
    writesWorkingFolder: true,
    classExamples: { "gpg -K": "inspect", "gpg -a --export-secret-keys": "reveal", "gpg -d a": "system" },
    examples: { "gpg -r dev -o b -e a": ["write b", "guess a"] },
  },
  {
    names: ["age"],
    class: "edit",
    classWith: { "-d": { class: "system", says: "uses your key" } },
    options: {
      flag: "-d --decrypt, -e --encrypt, -a --armor, -p --passphrase",
      text: "-r --recipient",
      read: "-R --recipients-file",
      use: "-i --identity",
      write: "-o --output",
    },
    operands: ["read..."],
    examples: { "age -d -i a -o c b": ["use a", "write c", "read b"] },
  },
];
