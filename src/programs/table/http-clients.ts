import type { Use } from "../../model/use";
import { derived, UNKNOWN, type Value } from "../../model/value";
import type { CommandLine } from "../command-line";
import { curlUses } from "../grammars/curl";
import { hasUnlistedOption, headerSendsData, isWritingMethod, requestUses, savedAs } from "../grammars/requests";
import type { ProgramRow } from "../row";
import { afterPrefix, contacts, edits, hasUnknownText, inFolder, reads, unresolved, writes } from "../uses";

function wgetUses(line: CommandLine): Use[] {
  const commands = line.values("-e").filter((command) => !/^robots\s*=\s*\w+$/.test(command.text));
  const hasSettings = line.has("--config") || commands.length > 0;
  const sends =
    line.has("--post-data --post-file --body-data --body-file") ||
    line.values("--method").some(isWritingMethod) ||
    line.values("--header").some(headerSendsData) ||
    line.values("-U --referer").some(hasUnknownText);
  return [
    ...requestUses(line, {
      urls: [...line.operands, ...line.values("-B")],
      sends,
      proxies: commands.flatMap((command) => afterPrefix(command, /^\s*(?:https?|ftp)[_-]?proxy\s*=\s*/i) ?? []),
      redirected: hasSettings || line.has("--dns-servers") || hasUnlistedOption(line),
    }),
    ...(hasSettings || line.has("-i") ? contacts(UNKNOWN, "write") : []),
    ...(line.has("-H") ? contacts(UNKNOWN) : []),
    ...(commands.length > 0 ? unresolved("takes settings that pdp does not read") : []),
    ...(line.has("-O --spider") ? [] : line.operands.flatMap((url) => savedAs(url, line.last("-P")))),
  ];
}

/** `http [METHOD] URL [ITEM...]`, where an item is `Header:value`, `query==value`, `field=value` or `field@file`. */
function httpieUses(line: CommandLine): Use[] {
  const hasMethod =
    line.operands.length > 1 &&
    /^[a-z]+$/i.test(line.operands[0]?.text ?? "") &&
    line.operands[0]?.text !== "localhost";
  const [target, ...items] = line.operands.slice(hasMethod ? 1 : 0);
  if (!target) return [];
  // `:3000/a` is short for `localhost:3000/a`, and `://a` for `a`.
  const url = derived(
    target,
    target.text
      .replace(/^:\/\//, "")
      .replace(/^:(?!:)/, "localhost:")
      .replace(/^localhost:(?=\/|$)/, "localhost"),
  );
  const fileOf = (item: Value): Value | undefined => {
    const path = afterPrefix(item, /^[^:=@]*(?::=|==|[:=])?@/);
    return path && derived(path, path.text.replace(/;type=.*/s, ""));
  };
  const itemSends = (item: Value): boolean => {
    const separator = /:=|==|[:=@;]/.exec(item.text)?.[0];
    if (fileOf(item)) return true;
    return separator === ":" || separator === ";" ? headerSendsData(item) : separator !== "==" || hasUnknownText(item);
  };
  const sends =
    (hasMethod && isWritingMethod(line.operands[0])) ||
    items.some(itemSends) ||
    line.has("--raw") ||
    (line.context.piped && !line.has("-I"));
  const proxies = line.values("--proxy").map((proxy) => afterPrefix(proxy, /^\w+:(?!\/\/)/) ?? proxy);
  return [
    ...items.flatMap((item) => reads(fileOf(item))),
    ...line.values("--session --session-read-only").flatMap((name) => (name.text.includes("/") ? edits(name) : [])),
    ...(line.has("--offline")
      ? []
      : requestUses(line, { urls: [url], sends, proxies, redirected: line.has("--resolve --unix-socket") })),
    ...(line.has("-d") && !line.has("-o") ? savedAs(url, undefined) : []),
  ];
}

/** For a client whose operands are URLs. `sending` lists the options that give it a body or a method. */
const requestsOperands =
  (sending: string, proxying = "", redirecting = "") =>
  (line: CommandLine): Use[] =>
    requestUses(line, {
      urls: line.operands,
      sends: line.has(sending) || line.values("-H --header").some(headerSendsData),
      proxies: line.values(proxying),
      redirected: line.has(redirecting) || hasUnlistedOption(line),
    });

export const HTTP_CLIENT_ROWS: readonly ProgramRow[] = [
  {
    names: ["curl"],
    class: "request",
    options: {
      flag: `-s --silent, -S --show-error, -L --location, -f --fail, -i --include --show-headers, -I --head, -k --insecure,
        -v --verbose, -G --get, -N --no-buffer, -g --globoff, -O --remote-name --remote-name-all, -J --remote-header-name,
        -n --netrc, -4 --ipv4, -6 --ipv6, -# --progress-bar, -a --append, -q --disable, -0 --http1.0, -1 --tlsv1, -2 --sslv2,
        -3 --sslv3, -j --junk-session-cookies, -l --list-only, -M --manual, -: --next, -Z --parallel, -p --proxytunnel,
        -R --remote-time, -B --use-ascii, -V --version, -h --help, --anyauth, --basic, --ca-native, --cert-status,
        --compressed, --compressed-ssh, --create-dirs, --crlf, --digest, --disable-eprt, --disable-epsv,
        --disallow-username-in-url, --doh-cert-status, --doh-insecure, --fail-early, --fail-with-body, --false-start,
        --follow, --form-escape, --ftp-create-dirs, --ftp-pasv, --ftp-pret, --ftp-skip-pasv-ip, --ftp-ssl-ccc,
        --ftp-ssl-control, --haproxy-protocol, --http0.9, --http1.1, --http2, --http2-prior-knowledge, --http3,
        --http3-only, --ignore-content-length, --location-trusted, --mail-rcpt-allowfails, --metalink, --mptcp, --negotiate,
        --netrc-optional, --ntlm, --ntlm-wb, --out-null, --parallel-immediate, --path-as-is, --post301, --post302, --post303,
        --proxy-anyauth, --proxy-basic, --proxy-ca-native, --proxy-digest, --proxy-http2, --proxy-insecure, --proxy-negotiate,
        --proxy-ntlm, --proxy-ssl-allow-beast, --proxy-ssl-auto-client-cert, --proxy-tlsv1, --raw, --remove-on-error,
        --retry-all-errors, --retry-connrefused, --sasl-ir, --skip-existing, --socks5-basic, --socks5-gssapi,
        --socks5-gssapi-nec, --ssl, --ssl-allow-beast, --ssl-auto-client-cert, --ssl-no-revoke, --ssl-reqd,
        --ssl-revoke-best-effort, --styled-output, --suppress-connect-headers, --tcp-fastopen, --tcp-nodelay,
        --tftp-no-options, --tlsv1.0, --tlsv1.1, --tlsv1.2, --tlsv1.3, --tr-encoding, --trace-ids, --trace-time, --xattr`,
      text: `-X --request, -A --user-agent, -e --referer, -x --proxy, -m --max-time, -r --range, -C --continue-at, -F --form,
        -o --output, -T --upload-file, -E --cert, -P --ftp-port, -Q --quote, -Y --speed-limit, -y --speed-time,
        -t --telnet-option, -z --time-cond, --output-dir, --url, --data-raw, --data-urlencode, --url-query, --variable,
        --form-string, --abstract-unix-socket, --aws-sigv4, --cert-type, --ciphers, --connect-timeout, --connect-to,
        --create-file-mode, --curves, --delegation, --dns-interface, --dns-ipv4-addr, --dns-ipv6-addr, --dns-servers,
        --doh-url, --expect100-timeout, --ftp-account, --ftp-alternative-to-user, --ftp-method, --ftp-ssl-ccc-mode,
        --happy-eyeballs-timeout-ms, --hostpubmd5, --hostpubsha256, --interface, --ipfs-gateway, --keepalive-time, --key-type,
        --krb, --limit-rate, --local-port, --login-options, --mail-auth, --mail-from, --mail-rcpt, --max-filesize,
        --max-redirs, --noproxy, --parallel-max, --pinnedpubkey, --preproxy, --proto, --proto-default, --proto-redir,
        --proxy-cert, --proxy-cert-type, --proxy-ciphers, --proxy-key-type, --proxy-pinnedpubkey, --proxy-service-name,
        --proxy-tls13-ciphers, --proxy-tlsauthtype, --proxy-tlsuser, --proxy1.0, --rate, --request-target, --resolve,
        --retry, --retry-delay, --retry-max-time, --sasl-authzid, --service-name, --socks4, --socks4a, --socks5,
        --socks5-gssapi-service, --socks5-hostname, --tftp-blksize, --tls-max, --tls13-ciphers, --tlsauthtype, --tlsuser,
        --trace-config`,
      credential: `-H --header, --proxy-header, -u --user, -U --proxy-user, -b --cookie, --oauth2-bearer, --pass,
        --proxy-pass, --tlspassword, --proxy-tlspassword`,
      data: "-d --data --data-ascii, --data-binary, --json, -w --write-out",
      read: "--etag-compare",
      use: `--key, --pubkey, --cacert, --capath, --crlfile, --netrc-file, --proxy-key, --proxy-cacert, --proxy-capath,
        --proxy-crlfile, --egd-file, --random-file`,
      write: "-D --dump-header, -c --cookie-jar, --trace, --trace-ascii, --stderr, --libcurl, --etag-save",
      edit: "--unix-socket, --alt-svc, --hsts",
      settings: "-K --config",
      opaque: "--engine",
    },
    operands: ["text..."],
    uses: curlUses,
    classExamples: { "curl -X DELETE a.invalid": "request", "curl --version": "inspect" },
    examples: {
      "curl -sSL https://a.invalid/a.env -H 'Accept: a/b'": ["contact https://a.invalid/a.env"],
      "curl -d @a -o b a.invalid": ["read a", "send to a.invalid", "write b"],
      "curl -G -d q=1 a.invalid": ["contact a.invalid"],
      "curl -G --data-urlencode q@a a.invalid": ["read a", "send to a.invalid"],
      "curl -XDELETE a.invalid": ["send to a.invalid"],
      'curl "a.invalid/?q=$X"': ["send to a.invalid/?q=…"],
      "curl a.invalid/$X": ["send to a.invalid/…", "send to …"],
      'curl -H "Authorization: Bearer $X" a.invalid': ["contact a.invalid"],
      'curl -H "X-Note: $X" a.invalid': ["send to a.invalid"],
      "curl -F 'f=@a;type=text/plain,b' a.invalid": ["read a", "read b", "send to a.invalid"],
      "curl -O https://a.invalid/x/b?v=1": ["contact https://a.invalid/x/b?v=1", "write b"],
      "curl -T '{a,b}' a.invalid": ["read a", "read b", "send to a.invalid"],
      "curl '{a,b}.invalid' -o '#1'": ["contact a.invalid", "contact b.invalid", "write a", "write b"],
      "curl 'file:///[a-b]'": ["read /a", "read /b"],
      "curl -g 'a.invalid/{a,b}'": ["contact a.invalid/{a,b}"],
      "curl -x b.invalid:1 a.invalid": ["contact a.invalid", "contact b.invalid:1"],
      "curl --resolve a.invalid:80:192.0.2.1 a.invalid": ["contact a.invalid (redirected)"],
      "curl --a-new-option a.invalid": ["contact a.invalid (redirected)", "guess a.invalid"],
      "curl file:///etc/host%73": ["read /etc/hosts"],
      "curl --proto-default file /a": ["read /a"],
      "curl sftp://localhost/~/a": ["contact sftp://localhost/~/a", "read /home/dev/a/**"],
      "curl -E a:secret --key b a.invalid": ["use b", "use a", "contact a.invalid"],
      "curl -w '%output{a}' a.invalid": ["contact a.invalid", "write a"],
      "curl --variable %A a.invalid": ["show $A", "send to a.invalid"],
      "curl -K a": ["read a", "unresolved read", "send to …"],
    },
  },
  {
    names: ["wget"],
    class: "request",
    options: {
      flag: `-q --quiet, -c --continue, -r --recursive, -S --server-response, -N --timestamping, -nv --no-verbose,
        -nc --no-clobber, -np --no-parent, -nd --no-directories, -nH --no-host-directories, -V --version, -h --help,
        -b --background, -d --debug, -v --verbose, -F --force-html, -4 --inet4-only, -6 --inet6-only, -x --force-directories,
        -E --adjust-extension, -k --convert-links, -K --backup-converted, -m --mirror, -p --page-requisites, -H --span-hosts,
        -L --relative, --spider, --retry-connrefused, --show-progress, --random-wait, --ignore-case, --ask-password, --unlink,
        --xattr, --protocol-directories, --ignore-length, --save-headers, --keep-session-cookies, --content-disposition,
        --content-on-error, --auth-no-challenge, --https-only, --preserve-permissions, --retr-symlinks, --ftps-implicit,
        --ftps-resume-ssl, --ftps-clear-data-connection, --ftps-fallback-to-ftp, --warc-cdx, --delete-after,
        --convert-file-only, --strict-comments, --follow-ftp, --trust-server-names`,
      text: `-P --directory-prefix, -U --user-agent, -T --timeout, -t --tries, -l --level, -e --execute, -B --base, -w --wait,
        -Q --quota, -A --accept, -R --reject, -D --domains, -I --include-directories, -X --exclude-directories, --post-data,
        --body-data, --method, --report-speed, --retry-on-http-error, --start-pos, --progress, --dns-timeout, --dns-servers,
        --connect-timeout, --read-timeout, --waitretry, --bind-address, --limit-rate, --restrict-file-names, --prefer-family,
        --local-encoding, --remote-encoding, --cut-dirs, --default-page, --compression, --max-redirect, --referer,
        --secure-protocol, --certificate-type, --private-key-type, --pinnedpubkey, --ciphers, --warc-header, --warc-max-size,
        --backups, --accept-regex, --reject-regex, --regex-type, --exclude-domains, --follow-tags, --ignore-tags`,
      credential: `--header, --user, --password, --http-user, --http-password, --proxy-user, --proxy-password, --ftp-user,
        --ftp-password`,
      read: "-i --input-file, --post-file, --body-file, --load-cookies, --warc-dedup",
      use: "--ca-certificate, --ca-directory, --certificate, --private-key, --crl-file",
      write: `-O --output-document, -o --output-file, -a --append-output, --save-cookies, --rejected-log, --hsts-file,
        --warc-file, --warc-tempdir`,
      settings: "--config",
      program: "--use-askpass",
    },
    operands: ["text..."],
    uses: wgetUses,
    examples: {
      "wget -qO- -e robots=off a.invalid/a": ["contact a.invalid/a"],
      "wget -P out --post-file=a a.invalid/b": ["read a", "send to a.invalid/b", "write out/b"],
      "wget -i a": ["read a", "send to …"],
      "wget --spider -e http_proxy=b.invalid a.invalid": [
        "contact a.invalid (redirected)",
        "contact b.invalid (redirected)",
        "send to …",
        "unresolved",
      ],
    },
  },
  {
    names: ["http", "https", "xh", "xhs"],
    class: "request",
    options: {
      flag: `-j --json, -f --form, --multipart, -h --headers, -b --body, -m --meta, -v --verbose, -q --quiet, -S --stream,
        -d --download, -c --continue, -F --follow, -I --ignore-stdin, -x --compress, --all, --check-status, --offline,
        --chunked, --path-as-is, --ignore-netrc, --https`,
      text: `-A --auth-type, -p --print, -s --style, --pretty, --timeout, --max-redirects, --verify, --proxy, --raw, --ssl,
        --session, --session-read-only, --resolve, --default-scheme, --format-options, --boundary`,
      credential: "-a --auth, --bearer, --cert-key-pass",
      use: "--cert, --cert-key",
      edit: "--unix-socket",
      write: "-o --output",
    },
    operands: ["text..."],
    uses: httpieUses,
    examples: {
      "http POST a.invalid f@a": ["read a", "send to a.invalid"],
      "http :3000/a q==1 Accept:a/b": ["contact localhost:3000/a"],
      "http a.invalid name=x": ["send to a.invalid"],
      "http delete a.invalid": ["send to a.invalid"],
      "http --proxy http:http://b.invalid -d a.invalid/a": [
        "contact a.invalid/a",
        "contact http://b.invalid",
        "write a",
      ],
    },
  },
  {
    names: ["aria2c"],
    class: "request",
    options: {
      flag: "-c --continue, -q --quiet",
      text: "-x --max-connection-per-server, -s --split, -j, -k, -d --dir, -o --out, --all-proxy",
      credential: "--header, --http-user, --http-passwd",
      settings: "-i --input-file, --conf-path",
      program:
        "--on-download-complete, --on-download-start, --on-download-error, --on-download-stop, --on-download-pause",
    },
    operands: ["text..."],
    uses: (line) => [
      ...requestsOperands("", "--all-proxy", "-i --conf-path")(line),
      ...(line.has("-i --conf-path") ? contacts(UNKNOWN, "write") : []),
      ...line.values("-o").flatMap((name) => writes(inFolder(line.last("-d"), name))),
      ...(line.has("-o") ? [] : line.operands.flatMap((url) => savedAs(url, line.last("-d")))),
    ],
    examples: { "aria2c -d out a.invalid/a": ["contact a.invalid/a", "write out/a"] },
  },
  {
    names: ["ab"],
    class: "request",
    options: {
      flag: "-k, -q, -r, -l, -i, -S, -d",
      text: "-n, -c, -t, -s, -T, -m, -X, -v",
      credential: "-H, -A, -C",
      read: "-p, -u",
      write: "-g, -e",
    },
    operands: ["text..."],
    uses: requestsOperands("-p -u -m", "-X"),
    examples: { "ab -n 9 -p a localhost/": ["read a", "send to localhost/"] },
  },
  {
    names: ["wrk"],
    class: "request",
    alsoWith: { "-s": "execute" },
    options: {
      flag: "--latency",
      text: "-c --connections, -d --duration, -t --threads, --timeout",
      credential: "-H --header",
      read: "-s --script",
    },
    operands: ["text..."],
    uses: requestsOperands("-s"),
    examples: { "wrk -t2 -c8 http://localhost": ["contact http://localhost"] },
  },
  {
    names: ["hey"],
    class: "request",
    syntax: "words",
    options: { flag: "-h2", text: "-n, -c, -q, -z, -o, -m, -t, -d, -T, -x", credential: "-H, -a", read: "-D" },
    operands: ["text..."],
    uses: requestsOperands("-m -d -D", "-x"),
    examples: { "hey -m POST -D a http://localhost": ["read a", "send to http://localhost"] },
  },
  {
    names: ["grpcurl"],
    class: "request",
    syntax: "words",
    options: {
      flag: "-plaintext, -insecure, -v, -vv, -emit-defaults, -unix",
      text: "-d, -max-time, -connect-timeout, -format, -authority",
      credential: "-H, -rpc-header",
      read: "-proto, -protoset, -import-path",
      use: "-cacert, -cert, -key",
      write: "-protoset-out, -proto-out-dir",
    },
    operands: ["text..."],
    uses: (line) =>
      requestUses(line, {
        urls: line.operands.slice(0, 1),
        sends: !/^(?:list|describe)$/.test(line.operands[1]?.text ?? ""),
        redirected: hasUnlistedOption(line) || line.has("-unix"),
      }),
    examples: {
      "grpcurl -plaintext localhost:1 list": ["contact localhost:1"],
      "grpcurl a.invalid:1 a.B/C": ["send to a.invalid:1"],
    },
  },
];
