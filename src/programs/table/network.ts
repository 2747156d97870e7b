import type { Use } from "../../model/use";
import { derived, UNKNOWN, type Value } from "../../model/value";
import { withPort } from "../../paths/address";
import type { CommandLine } from "../command-line";
import { hasUnlistedOption } from "../grammars/requests";
import { ALL_TEXT, each, type ProgramRow } from "../row";
import { addsClass, afterPrefix, contacts, edits, hasUnknownText, runsScript } from "../uses";

const HANDS_OVER_PROGRAM = addsClass("untrusted", "lets the other end of a connection drive a program");

/** Anyone may connect to a program that listens, unless it listens on one address. */
function netcatUses(line: CommandLine): Use[] {
  if (line.has("-U")) return contacts(UNKNOWN, "write");
  const [host, ...ports] = line.operands;
  const handsOver = line.has("-e -c --lua-exec") ? HANDS_OVER_PROGRAM : [];
  if (line.has("-l")) {
    const isLocal = ports.length > 0 && /^(?:localhost|127\.0\.0\.1|::1)$/.test(host?.text ?? "");
    return [...contacts(host && isLocal ? withPort(host, ports[0]) : UNKNOWN, "write"), ...handsOver];
  }
  const access = line.has("-z") && !line.operands.some(hasUnknownText) ? "read" : "write";
  const addresses = host ? (ports.length > 0 ? ports : [undefined]).map((port) => withPort(host, port)) : [];
  return [
    ...[...addresses, ...line.values("-x --proxy")].flatMap((address) =>
      contacts(address, access, hasUnlistedOption(line)),
    ),
    ...(line.scan.openOptions ? contacts(UNKNOWN, "write") : []),
    ...handsOver,
  ];
}

const SOCAT_CLIENT = /^(?:tcp|udp|sctp|dccp|openssl|ssl|dtls)[46]?(?:-(?:connect|sendto|datagram|client))?:/i;
const SOCAT_FILE = /^(?:open|file|gopen|create?|pipe):/i;
const SOCAT_COMMAND = /^(?:exec|system|shell):/i;
const SOCAT_STREAM = /^(?:-|\d+|std(?:io|in|out|err)|readline|pty|pipe)$/i;

/** An address of any other kind listens, or goes through a proxy or a local socket, so its other end is unknown. */
function socatAddressUses(address: Value): Use[] {
  const file = afterPrefix(address, SOCAT_FILE) ?? (/^[^:]*\//.test(address.text) ? address : undefined);
  const command = afterPrefix(address, SOCAT_COMMAND);
  if (file || command) return [...runsScript(command, { stdin: UNKNOWN }), ...edits(file)];
  return SOCAT_STREAM.test(address.text) ? [] : contacts(afterPrefix(address, SOCAT_CLIENT) ?? UNKNOWN, "write");
}

function socatUses(line: CommandLine): Use[] {
  const uses = line.operands.flatMap((operand) =>
    operand.text.split("!!").flatMap((text) => socatAddressUses(derived(operand, text.replace(/,.*/s, "")))),
  );
  const has = (kind: Use["kind"]): boolean => uses.some((use) => use.kind === kind);
  return has("script") && has("network") ? [...uses, ...HANDS_OVER_PROGRAM] : uses;
}

const RECORD_TYPE =
  /^(?:a|aaaa|any|axfr|caa|ch|cname|dnskey|ds|https|in|mx|naptr|ns|ptr|rrsig|soa|srv|sshfp|svcb|tlsa|txt)$/i;

/** A name that is looked up reaches the servers of its domain, so it counts as a host. */
const lookupUses = (line: CommandLine): Use[] =>
  [...line.operands, ...line.values("-q -x"), ...(line.has("-f") ? [UNKNOWN] : [])]
    .filter(({ text }) => text[0] !== "+" && !RECORD_TYPE.test(text))
    .flatMap((name) =>
      contacts(withPort(afterPrefix(name, "@") ?? name, undefined), hasUnknownText(name) ? "write" : "read"),
    );

const probeUses = (line: CommandLine): Use[] =>
  line.operands
    .filter(({ text }, index) => index === 0 || !/^\d+$/.test(text))
    .flatMap((host) => contacts(withPort(host, undefined), line.argv.some(hasUnknownText) ? "write" : "read"));

const TUNNEL = { class: "publish", says: "opens this machine to the internet" } as const;

export const NETWORK_ROWS: readonly ProgramRow[] = [
  {
    names: ["nc", "ncat", "netcat"],
    class: "request",
    options: {
      flag: `-4, -6, -b, -C --crlf, -D, -d, -F, -h, -k --keep-open, -l --listen, -N, -n --nodns, -r, -S, -t, -U --unixsock,
        -u --udp, -v --verbose, -Z, -z, --ssl, --send-only, --recv-only`,
      text: "-p --source-port, -w --wait, -s --source, -x, -X, -I, -i, -G, -M, -m, -O, -P, -q, -T, -V, -W, --proxy, --proxy-type",
      credential: "--proxy-auth",
      script: "-e --exec, -c --sh-exec",
      read: "--lua-exec",
      write: "-o --output, --hex-dump",
    },
    ...ALL_TEXT,
    operandsWith: { "-U": ["edit"] },
    uses: netcatUses,
    classExamples: { "nc -z localhost 1": "request", "nc -e sh a.invalid 1": "untrusted request" },
    examples: {
      "nc -zv -w 1 ::1 80 443": ["contact [::1]:80", "contact [::1]:443"],
      "nc -e sh a.invalid 1": ["shell sh", "send to a.invalid:1"],
      "nc -x b.invalid:1 a.invalid 2": ["send to a.invalid:2", "send to b.invalid:1"],
      "nc -l 8080": ["send to …"],
    },
  },
  {
    names: ["socat"],
    class: "request",
    syntax: "words",
    options: { text: "-t, -T, -b", write: "-lf, -r, -R, -L, -W" },
    ...ALL_TEXT,
    uses: socatUses,
    classExamples: { "socat TCP:a.invalid:1 EXEC:sh": "untrusted request" },
    examples: {
      "socat - EXEC:date,pty": ["shell date"],
      "socat -u OPEN:a TCP4:a.invalid:1,retry=2": ["read a", "write a", "send to a.invalid:1"],
      "socat TCP-LISTEN:1,fork -": ["send to …"],
    },
  },
  {
    names: ["telnet"],
    class: "request",
    // Its escape character leads to a prompt that runs shell commands.
    options: { flag: "-4, -6, -8, -E", text: "-l, -b, -e", write: "-n" },
    ...ALL_TEXT,
    uses: ({ operands: [host = UNKNOWN, port], context }) => [
      ...contacts(withPort(host, port), "write"),
      ...(context.piped && /[^\t\n\r -~]/.test(context.stdin.text) ? addsClass("execute") : []),
    ],
    examples: { "telnet localhost 25": ["send to localhost:25"] },
  },
  {
    names: ["ftp", "lftp", "tftp", "smbclient"],
    class: ["execute", "request"],
    options: { code: "-e, -c", settings: "-f", credential: "-u, -U", text: "-p, -P" },
    operands: ["writeHost", "guess..."],
    writesWorkingFolder: true,
    examples: { "ftp a.invalid": ["send to a.invalid"] },
  },
  {
    names: ["websocat", "wscat"],
    // Its addresses can also be commands and files.
    class: (line) => (line.operands.every(({ text }) => /^wss?:\/\//.test(text)) ? "request" : "execute"),
    options: {
      writeHost: "-c --connect, --proxy, --socks5",
      credential: "-H --header, --auth",
      text: "-x --execute, -w --wait, -l --listen",
    },
    operands: ["writeHost..."],
    uses: (line) => (line.has("-l -s") || hasUnlistedOption(line) ? contacts(UNKNOWN, "write") : []),
    examples: { "wscat -c ws://localhost:1": ["send to ws://localhost:1"] },
  },
  {
    names: ["ping", "ping6"],
    class: "request",
    options: { text: "-c, -i, -I, -l, -m, -M, -p, -Q, -s, -S, -t, -T, -w, -W" },
    ...ALL_TEXT,
    uses: probeUses,
    examples: { "ping -c 1 a.invalid": ["contact a.invalid"] },
  },
  {
    names: ["traceroute", "traceroute6", "tracepath", "mtr"],
    class: "request",
    options: { text: "-c --report-cycles, -f, -i, -m, -p, -q, -s, -w, -z", read: "-F --filename" },
    ...ALL_TEXT,
    uses: probeUses,
    examples: { "traceroute -m 5 a.invalid": ["contact a.invalid"] },
  },
  {
    names: ["dig", "nslookup", "host", "drill", "delv"],
    class: "request",
    options: { text: "-t, -c, -p, -q, -x, -b, -W, -R", credential: "-y", read: "-f", use: "-k" },
    ...ALL_TEXT,
    uses: lookupUses,
    examples: {
      "dig +short @192.0.2.1 a.invalid MX": ["contact 192.0.2.1", "contact a.invalid"],
      "dig -f a": ["read a", "send to …"],
    },
  },
  {
    names: ["whois"],
    class: "request",
    options: { host: "-h --host", text: "-p --port" },
    ...ALL_TEXT,
    uses: probeUses,
    examples: { "whois a.invalid": ["contact a.invalid"] },
  },
  {
    names: ["nmap"],
    class: "request",
    alsoWith: { "--script -sC -A --datadir --resume": "execute" },
    syntax: "words",
    options: {
      text: "-p, --top-ports, --script, --script-args, --exclude, -e",
      read: "-iL, --excludefile",
      write: "-oN, -oX, -oG, -oA, -oS",
    },
    ...ALL_TEXT,
    // A range of addresses is more than the host that it starts with.
    uses: (line) =>
      line.has("-iL -iR --proxies") || line.operands.some(({ text }) => text.includes("/"))
        ? contacts(UNKNOWN)
        : probeUses(line),
    examples: { "nmap -p 80 localhost": ["contact localhost"], "nmap 127.0.0.1/1": ["contact …"] },
  },
  {
    names: ["ngrok"],
    class: "change",
    ...ALL_TEXT,
    commands: [
      ...each("http, tcp, tls, start, tunnel", { class: TUNNEL }),
      ...each("version, help", { class: "inspect" }),
    ],
    examples: {},
    classExamples: { "ngrok http 3000": "publish", "ngrok version": "inspect" },
  },
];
