import type { Use } from "../../model/use";
import { derived, UNKNOWN, type Value } from "../../model/value";
import type { Walk } from "../../model/walk";
import type { CommandLine } from "../command-line";
import { allOf, anyOf, IS_FOLDER, MAYBE, matching, not } from "../filters";
import { isRemote, transfers } from "../grammars/transfer";
import { printsDigits } from "../output";
import { listedIn } from "../roles";
import { ALL_TEXT, type ProgramRow } from "../row";
import { after, baseName, edits, inside, isUrl, joined, localUrl, reads, runsScript, writes } from "../uses";

/** The name a download is saved under. */
function savedAs(url: Value, folder: Value | undefined): Use[] {
  const path = url.text.replace(/^\w+:\/\//, "").replace(/[?#].*/s, "");
  const name = path.includes("/") && !path.endsWith("/") ? baseName(path) : "index.html";
  return writes(inside(folder, derived(url, url.known || path.includes("/") ? name : UNKNOWN.text)));
}

function curlUses(line: CommandLine): Use[] {
  const urls = [...line.operands, ...line.values("--url")];
  const folder = line.last("--output-dir");
  const partOf = (part: Value): Value | undefined => {
    const path = after(part, /^[^=]*=[@<]/);
    return path && derived(path, /^"([^"]*)"/.exec(path.text)?.[1] ?? path.text.replace(/;.*/s, ""));
  };
  return [
    ...urls.flatMap((url) => localUrl(url, line.has("-T") ? "write" : "read")),
    ...line.values("-F").flatMap((part) => reads(partOf(part))),
    ...line.values("--data-urlencode --url-query --variable").flatMap((data) => reads(after(data, /^[^=@]*@/))),
    ...line.values("-b").flatMap((cookies) => (cookies.text.includes("=") || !cookies.known ? [] : reads(cookies))),
    ...line.values("-o").flatMap((path) => writes(path.text === "-" ? path : inside(folder, path))),
    ...(line.has("-O") ? urls.flatMap((url) => savedAs(url, folder)) : []),
  ];
}

/** The settings that make the SSH client run a command or open a file on this machine. */
function sshSettings(line: CommandLine): Use[] {
  return line.values("-o").flatMap((setting) => [
    ...runsScript(after(setting, /^\s*(Proxy|Local|KnownHosts)Command[\s=]+(?!none$)/i), {
      via: "ssh -o",
      stdin: UNKNOWN,
    }),
    ...runsScript(after(setting, /^\s*RemoteCommand[\s=]+/i), { remote: true }),
    ...reads(after(setting, /^\s*(Identity|Certificate)File[\s=]+/i)),
    ...edits(after(setting, /^\s*UserKnownHostsFile[\s=]+/i)),
  ]);
}

function sshUses(line: CommandLine): Use[] {
  const { stdin } = line.context;
  const code = joined(line.operands.slice(1)) ?? (stdin.known ? stdin : undefined);
  return [...sshSettings(line), ...runsScript(code, { remote: true })];
}

/** The first filter that matches decides, so an exclusion holds only where no inclusion before it does. */
function rsyncWalk(line: CommandLine): Walk | undefined {
  if (!line.has("-r -a")) return undefined;
  const filters = line.given("--exclude --include --include-from -f").map(({ value: pattern, spellings }) => {
    const name = pattern && derived(pattern, pattern.text.replace(/\/$/, ""));
    const isReadable = name && /^--(ex|in)clude$/.test(spellings[0] ?? "");
    const test = isReadable ? matching("glob", name) : MAYBE;
    return {
      excludes: spellings[0] === "--exclude",
      test: pattern?.text.endsWith("/") ? allOf(IS_FOLDER, test) : test,
    };
  });
  const pruned = filters.flatMap(({ excludes, test }, index) =>
    excludes
      ? allOf(test, ...filters.slice(0, index).flatMap((earlier) => (earlier.excludes ? [] : not(earlier.test))))
      : [],
  );
  return {
    prune: pruned.length > 0 ? anyOf(...pruned) : undefined,
    followsLinks: line.has("-L"),
    exclusion: "--exclude=%s",
  };
}

function rsyncUses(line: CommandLine): Use[] {
  const { walk } = line;
  const destination = line.operands.length > 1 ? line.operands.at(-1) : undefined;
  const listed = line.values("--files-from").flatMap((list) => listedIn(list, line));
  const contents = (use: Use): Use =>
    use.kind === "copy" && use.source.text.endsWith("/") ? { ...use, into: "never" } : use;
  return [
    ...transfers(line, walk, line.has("--remove-source-files") ? edits : reads).map(contents),
    ...listed.flatMap((name) => reads(inside(line.operands[0], name))),
    ...(destination && !isRemote(destination) && line.has("--delete") ? writes(destination, walk) : []),
  ];
}

function socatUses(address: Value): Use[] {
  return address.text.split("!!").flatMap((text) => {
    const part = derived(address, text.replace(/,.*/s, ""));
    const file = after(part, /^(open|file|gopen|create?|pipe):/i) ?? (/^[^:]*\//.test(part.text) ? part : undefined);
    return [...runsScript(after(part, /^(exec|system|shell):/i), { stdin: UNKNOWN }), ...edits(file)];
  });
}

export const NETWORK_ROWS: readonly ProgramRow[] = [
  {
    names: ["curl"],
    options: {
      flag: `-s --silent, -S --show-error, -L --location, -f --fail, -i --include, -I --head, -k --insecure, -v --verbose,
        -G --get, -N --no-buffer, -g --globoff, -O --remote-name --remote-name-all, -J, -n --netrc, -4, -6, -#,
        --compressed, --fail-with-body, --create-dirs, --http1.1, --http2`,
      text: `-X --request, -A --user-agent, -e --referer, -u --user, -x --proxy, -m --max-time, -r --range, -C, -b --cookie,
        -F --form, -o --output, --output-dir, --url, --data-raw, --data-urlencode, --url-query, --variable, --form-string,
        --connect-timeout, --retry, --retry-delay, --max-redirs, --resolve, --proto, --oauth2-bearer, --limit-rate`,
      data: "-d --data --data-ascii, --data-binary, --json, -H --header, --proxy-header, -w --write-out",
      read: "-T --upload-file, -E --cert, --key, --cacert, --capath, --netrc-file, --etag-compare",
      write: "-D --dump-header, -c --cookie-jar, --trace, --trace-ascii, --stderr, --libcurl, --etag-save",
      edit: "--unix-socket",
      settings: "-K --config",
    },
    operands: ["text..."],
    uses: curlUses,
    examples: {
      "curl -sSL https://example.invalid/a.env -H 'Accept: a/b'": [],
      "curl -d @a -o b example.invalid": ["read a", "write b"],
      "curl -F 'f=@a;type=text/plain' example.invalid": ["read a"],
      "curl -O https://example.invalid/x/b?v=1": ["write b"],
      "curl file:///etc/host%73": ["read /etc/hosts"],
      "curl -K a": ["read a", "unresolved read"],
    },
  },
  {
    names: ["wget"],
    options: {
      flag: "-q --quiet, -c --continue, -r --recursive, -S --server-response, -N, -nv, -nc, -np, --spider",
      text: `-P --directory-prefix, -U --user-agent, -T --timeout, -t --tries, -l --level, --header, --post-data,
        --body-data, --method, --user, --password`,
      read: "-i --input-file, --post-file, --body-file, --load-cookies, --ca-certificate, --certificate, --private-key",
      write: "-O --output-document, -o --output-file, -a --append-output, --save-cookies",
      settings: "--config",
      program: "--use-askpass",
      opaque: "-e --execute",
    },
    operands: ["text..."],
    uses: (line) => (line.has("-O --spider") ? [] : line.operands.flatMap((url) => savedAs(url, line.last("-P")))),
    examples: {
      "wget -qO- example.invalid/a": [],
      "wget -P out --post-file=a example.invalid/b": ["read a", "write out/b"],
    },
  },
  {
    names: ["http", "https", "xh"],
    options: { text: "-a --auth", write: "-o --output" },
    operands: ["text..."],
    uses: (line) => line.operands.flatMap((item) => (isUrl(item) ? [] : reads(after(item, /^[\w-]*(:?=)?@/)))),
    examples: { "http POST example.invalid f@a": ["read a"] },
  },
  {
    names: ["ssh", "autossh", "mosh"],
    options: {
      flag: "-4, -6, -A, -a, -C, -f, -g, -N, -n, -q, -T, -t, -v, -X, -x, -Y",
      text: "-o, -p, -l, -L, -R, -D, -J, -W, -b, -B, -c, -e, -m, -O, -Q, -S, -w",
      read: "-i, -F",
      write: "-E",
    },
    stopsAt: 2,
    operands: ["text..."],
    uses: sshUses,
    examples: {
      "ssh -i a host.invalid -p 2 ls -l /srv": ["read a", "remote shell ls -l /srv"],
      "ssh -o 'ProxyCommand=date' host.invalid": ["shell date"],
    },
  },
  {
    names: ["scp"],
    options: { flag: "-r, -p, -q, -v, -C, -O", text: "-o, -P, -J, -c, -l", read: "-i, -F", program: "-S, -D" },
    operands: ["text..."],
    uses: (line) => [...sshSettings(line), ...transfers(line, line.has("-r") ? { followsLinks: true } : undefined)],
    examples: { "scp -r src host.invalid:/srv": ["read src/**"], "scp host.invalid:/srv/a b": ["copy a to b"] },
  },
  {
    names: ["sftp"],
    options: { text: "-o, -P, -J", read: "-i, -F", settings: "-b", program: "-S, -D" },
    operands: ["text..."],
    writesWorkingFolder: true,
    uses: sshSettings,
    examples: { "sftp -b a host.invalid": ["read a", "unresolved read"] },
  },
  {
    names: ["rsync"],
    syntax: "exact",
    options: {
      flag: `-a --archive, -r --recursive, -v --verbose, -z --compress, -L --copy-links, -n --dry-run, -P, -h, -q, -u,
        --progress, --remove-source-files,
        --delete --del --delete-before --delete-during --delete-after --delete-delay --delete-excluded`,
      text: "--exclude, --include, -f --filter, --chmod, --chown, --port, --bwlimit, --timeout, --rsync-path, --max-size",
      read: "--files-from, --exclude-from, --include-from, --password-file, --link-dest, --copy-dest",
      write: "--log-file, --backup-dir, --write-batch, -T --temp-dir",
      script: "-e --rsh",
    },
    operands: ["text..."],
    walk: rsyncWalk,
    uses: rsyncUses,
    examples: {
      "rsync -a --exclude b src out": ["read src/**", "copy src to out"],
      "rsync -e 'ssh -p 2' a host.invalid:": ["shell ssh -p 2", "read a"],
      "rsync -r --delete src/ out": ["read src//**", "copy src/ to out", "write out/**"],
    },
  },
  {
    names: ["nc", "ncat", "netcat"],
    options: { script: "-e --exec, -c --sh-exec", write: "-o --output", text: "-p, -w, -s, -x" },
    ...ALL_TEXT,
    operandsWith: { "-U": ["edit"] },
    examples: { "nc -e sh host.invalid 1": ["shell sh"] },
  },
  {
    names: ["socat"],
    syntax: "words",
    ...ALL_TEXT,
    uses: (line) => line.operands.flatMap(socatUses),
    examples: { "socat - EXEC:date,pty": ["shell date"], "socat -u OPEN:a -": ["read a", "write a"] },
  },
  {
    names: ["ping", "ping6", "traceroute", "nslookup", "host", "whois", "telnet", "ssh-keyscan"],
    ...ALL_TEXT,
    examples: { "ping -c 1 host.invalid": [] },
  },
  { names: ["dig"], options: { read: "-f, -k" }, ...ALL_TEXT, examples: { "dig -f a": ["read a"] } },
  {
    names: ["ssh-keygen"],
    options: { text: "-t, -b, -C, -N, -P, -F, -R, -E, -m, -f" },
    uses: (line) => (line.has("-l -y -e -F") ? reads : edits)(line.last("-f")),
    examples: { "ssh-keygen -lf a": ["read a"] },
  },
  { names: ["ssh-add"], options: { text: "-t, -E" }, operands: ["read..."], examples: { "ssh-add a": ["read a"] } },
  {
    names: ["openssl"],
    syntax: "words",
    options: {
      text: "-subj, -days, -connect, -servername, -newkey, -addext, -k, -hmac, -pass, -passin, -passout",
      read: "-in, -key, -inkey, -cert, -CA, -CAkey, -CAfile, -config, -extfile, -kfile, -signkey, -signature",
      write: "-out, -keyout",
    },
    operands: ["text", "guess..."],
    uses: (line) => line.values("-pass -passin -passout").flatMap((source) => reads(after(source, "file:"))),
    prints: (line) => (line.operands[0]?.text === "rand" && line.has("-hex") ? printsDigits() : undefined),
    examples: { "openssl base64 -in a -out b": ["read a", "write b"], "openssl req -subj /CN=x": [] },
  },
  {
    names: ["gpg", "gpg2", "age"],
    options: {
      text: "-r --recipient, -u --local-user, --passphrase, --keyserver",
      read: "--passphrase-file, --keyring, --identity",
      write: "-o --output",
      edit: "--homedir",
    },
    writesWorkingFolder: true,
    examples: { "gpg -r dev -o b -e a": ["write b", "guess a"] },
  },
];
