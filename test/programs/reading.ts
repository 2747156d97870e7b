import { posix } from "node:path";
import { ANY, NAME_GAPS, shown, UNKNOWN, value } from "../../src/model/value";
import { readCommand } from "../../src/programs";
import { BUILT_IN_PROGRAMS } from "../../src/programs/table";

/** Splits an example as a shell would. `$X` is unknown, and splits when it is not quoted. */
export function wordsOf(line) {
  return line.match(/('[^']*'|"(\\.|[^"\\])*"|\S)+/g).map((typed) => {
    const text = typed.replace(/'([^']*)'|"((?:\\.|[^"\\])*)"|\$X/g, (_, single, double) =>
      single === undefined ? (double?.replaceAll("$X", ANY).replaceAll('\\"', '"') ?? ANY) : single,
    );
    return { ...value(text), splits: typed.replace(/'[^']*'|"[^"]*"/g, "").includes("$X") };
  });
}

/** Reads a line, fed `stdin` if that is given. `sets` are the file sets that its name gaps stand for. */
export function read(line, stdin?) {
  const sets = [];
  const reading = readCommand(
    wordsOf(line),
    {
      stdin: stdin === undefined ? UNKNOWN : value(stdin),
      captured: true,
      piped: stdin !== undefined,
      cwd: value("/home/dev/app"),
      home: "/home/dev",
      temp: "/tmp",
      exists: () => false,
      possibleTexts: () => [UNKNOWN],
      namesIn: () => [],
      variable: () => undefined,
      resolved: (path) => value(posix.resolve("/home/dev/app", path)),
      repository: () => value("/home/dev/app"),
      nameFrom: (files) => value(String.fromCharCode(NAME_GAPS.first + sets.push(files) - 1)),
    },
    BUILT_IN_PROGRAMS,
  );
  const text = (word) =>
    shown(
      word.text.replace(/[\ufdd2-\ufdef]/g, (gap) => {
        const folders = sets[gap.charCodeAt(0) - NAME_GAPS.first]?.folders;
        return `<${folders?.map((folder) => folder.text).join(" ") ?? "name"}>`;
      }),
    );
  const classes = reading.consequences.map((one) => one.class + (one.uncertain ? "?" : "")).join(" ");
  return { ...reading, sets, text, classes, described: reading.uses.flatMap((use) => describeUse(use, text)) };
}

function describeUse(use, text) {
  const where = use.remote ? "remote " : "";
  switch (use.kind) {
    case "file": {
      const verbs = { read: [use.purpose ?? "read"], write: ["write"], both: ["read", "write"] }[use.access];
      const path = text(use.path) + (use.walk ? "/**" : "");
      return verbs.map((verb) => `${verb === "write" && use.removes ? "remove" : verb} ${path}`);
    }
    case "copy":
      return `copy ${text(use.source)} to ${text(use.destination)}`;
    case "link":
      return `link ${text(use.path)} to ${text(use.target)}`;
    case "folder":
      return `cd ${text(use.path)}`;
    case "guess":
      return `guess ${text(use.word)}`;
    case "command": {
      const assignments = [...(use.environment ?? [])].map(([name, word]) => `${name}=${text(word)}`);
      return `${where}run ${[...assignments, ...use.argv.map(text)].join(" ")}`;
    }
    case "script":
      return `${where}shell ${text(use.code)}`;
    case "scriptFile":
      return `source ${text(use.path)}`;
    case "task":
      return use.uses.flatMap((inner) => describeUse(inner, text));
    case "code":
      return `code ${text(use.code)}`;
    case "network":
      return `${use.access === "read" ? "contact" : "send to"} ${text(use.address)}${use.redirected ? " (redirected)" : ""}`;
    case "variable":
      return `show $${text(use.name)}`;
    case "credential":
    case "class":
    case "loss":
    case "repository":
    case "untracked":
    case "checkout":
    case "pack":
    case "unpack":
      return [];
    case "patch":
      return `patch ${text(use.patch)}`;
    default:
      return use.access ? `unresolved ${use.access}` : "unresolved";
  }
}
