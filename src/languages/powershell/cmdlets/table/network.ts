import type { Use } from "../../../../model/use";
import { ANY, derived, type Value, value } from "../../../../model/value";
import { contacts, localUrl, reads, writes } from "../../../../programs/uses";
import { ANY_DATA, ANY_OBJECT, contentsOf } from "../../data";
import { wordsIn } from "../../run/arguments";
import { anyElement, several } from "../../stream";
import type { Invocation } from "../invocation";
import { baseName, joinPath } from "../path-text";
import type { CmdletRow } from "../row";

const methodOf = (call: Invocation): string => call.keyword("CustomMethod") ?? call.keyword("Method") ?? "get";

/** Text that the call computed could carry anything out in a URL or a header, as a body does. */
function sendsData(call: Invocation, url: Value): boolean {
  const hasBody = call.has("Body Form InFile") || call.call.input !== undefined;
  return hasBody || !/^(?:get|head|options|default)$/.test(methodOf(call)) || (url.text.includes(ANY) && !url.taint);
}

/** Given a folder, it saves the file under the last name of the URL. */
function savedFiles(call: Invocation): Value[] {
  return call.paths("OutFile", { keepsPatterns: true }).flatMap((path) => {
    if (!call.shell.runtime.isFolder(path.text, call.process)) return path;
    return call
      .words("Uri")
      .map((url) =>
        derived(path, joinPath(path.text, url.text.includes("%") ? ANY : baseName(url.text.replace(/[?#].*/s, "")))),
      );
  });
}

function requests(call: Invocation): Use[] {
  const redirected = call.has("UnixSocket");
  const urls = call.words("Uri");
  const access = urls.some((url) => sendsData(call, url)) ? "write" : "read";
  // A file object in a form is uploaded.
  const sent = contentsOf([...(call.data("Form")?.items ?? []), ...anyElement(call.input)]);
  const uploads = wordsIn({ items: sent.filter(({ kind }) => kind === "file" || kind === "unknown") });
  return [
    ...urls.flatMap((url) =>
      /^file:|^[\\/]|^\w:[\\/]/i.test(url.text) ? [...localUrl(url), ...reads(url)] : contacts(url, access, redirected),
    ),
    ...call.words("Proxy").flatMap((proxy) => contacts(proxy, access)),
    ...[...call.paths("InFile", { matchesHidden: true }), ...uploads].flatMap((path) => reads(path)),
    ...savedFiles(call).flatMap((path) => writes(path)),
  ];
}

function asCurlAndWget(call: Invocation): Value[][] {
  const method = methodOf(call) === "get" ? [] : ["-X", methodOf(call).toUpperCase()].map(value);
  const body = call
    .words("Body")
    .slice(0, 1)
    .flatMap((word) => [value("-d"), word]);
  const urls = call.words("Uri");
  return [
    [value("curl"), ...method, ...body, ...urls],
    [value("wget"), ...urls],
  ];
}

export const NETWORK_CMDLETS: readonly CmdletRow[] = [
  {
    names: "Invoke-WebRequest iwr, Invoke-RestMethod irm",
    parameters: `Uri, Method, CustomMethod CM, Body, Form, InFile, OutFile, Headers, ContentType, TransferEncoding, UserAgent,
      HttpVersion, WebSession, Authentication, Credential, Token, CertificateThumbprint, Certificate, SslProtocol,
      ConnectionTimeoutSeconds TimeoutSec, OperationTimeoutSeconds, MaximumRedirection, MaximumRetryCount, RetryIntervalSec,
      UnixSocket, Proxy, ProxyCredential, MaximumFollowRelLink ML, SessionVariable SV, ResponseHeadersVariable RHV,
      StatusCodeVariable`,
    switches: `UseBasicParsing, AllowUnencryptedAuthentication, UseDefaultCredentials, SkipCertificateCheck, DisableKeepAlive,
      SkipHeaderValidation, AllowInsecureRedirect, PreserveAuthorizationOnRedirect, PreserveHttpMethodOnRedirect, NoProxy,
      ProxyUseDefaultCredentials, PassThru, Resume, SkipHttpErrorCheck, FollowRelLink FL`,
    positional: "Uri",
    class: "request",
    uses: requests,
    equivalents: asCurlAndWget,
    output: () => several(ANY_DATA),
    examples: {
      "iwr https://a.invalid/x -OutFile b": ["request", "contact a.invalid", "write b"],
      "irm a.invalid -Method Post -InFile b": ["request", "send to a.invalid", "read b"],
      'irm a.invalid -Headers @{ Authorization = "Bearer $env:TOKEN" }': ["request", "contact a.invalid"],
      'irm "https://a.invalid/?t=$env:TOKEN"': ["request", "show $TOKEN", "contact a.invalid"],
    },
  },
  {
    names: "Test-NetConnection tnc, Test-Connection, Resolve-DnsName",
    parameters:
      "ComputerName TargetName Name RemoteAddress cn, Port TcpPort, Count, TimeoutSeconds, InformationLevel, Type",
    switches: "Quiet, TraceRoute, IPv4, IPv6, Detailed",
    positional: "ComputerName",
    piped: "ComputerName",
    class: "request",
    uses: (call) => {
      const port = call.keyword("Port");
      const hosts = call.words("ComputerName");
      return hosts.flatMap((host) => contacts(port ? derived(host, `${host.text}:${port}`) : host));
    },
    output: () => several(ANY_OBJECT),
    examples: { "Test-NetConnection localhost -Port 80": ["request", "contact localhost"] },
  },
];
