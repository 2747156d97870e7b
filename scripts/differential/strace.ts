/** One system call that succeeded, as `strace --successful-only --decode-fds=path` prints it. */
export interface Syscall {
  readonly pid: number;
  readonly name: string;
  /** The quoted arguments, in order, with those inside lists. */
  readonly strings: readonly string[];
  /** What each descriptor argument is open on, in order. `AT_FDCWD` gives the working folder. */
  readonly descriptors: readonly string[];
  /** The rest of the arguments. */
  readonly flags: string;
  readonly result: number;
  /** What the descriptor it returned is open on. */
  readonly opened?: string;
}

const CALL = /^(?:\[pid +(\d+)\] )?(\w+)\((.*)\) += (\d+)(?:<(.*?)(?: \(deleted\))?>(?:\(deleted\))?)?$/;
/** A call cut short because its process ended, or one that the kernel will start again. */
const UNFINISHED = /(?:<(?:unfinished|detached) \.\.\.>|= \?(?: .*)?)$/;
const ARGUMENT = /"((?:[^"\\]|\\.)*)"|<((?:[^>\\]|\\.)*?)(?: \(deleted\))?>/g;
const ESCAPES: Readonly<Record<string, string>> = { n: "\n", t: "\t", r: "\r", f: "\f", v: "\v" };

function unescaped(text: string): string {
  if (!text.includes("\\")) return text;
  const bytes = text.replace(/\\(?:([0-7]{1,3})|(.))/g, (_, octal: string | undefined, letter: string) =>
    octal ? String.fromCharCode(Number.parseInt(octal, 8)) : (ESCAPES[letter] ?? letter),
  );
  return Buffer.from(bytes, "latin1").toString();
}

function parseCall(line: string): Syscall {
  const [, pid = "0", name, args, result, opened] = CALL.exec(line) ?? [];
  // Skipping it could hide an access.
  if (name === undefined || args === undefined) throw new Error(`cannot read this line of strace's: ${line}`);
  const strings: string[] = [];
  const descriptors: string[] = [];
  const flags = args.replace(ARGUMENT, (_, string: string | undefined, descriptor: string) => {
    if (string === undefined) descriptors.push(unescaped(descriptor));
    else strings.push(unescaped(string));
    return "";
  });
  return {
    pid: Number(pid),
    name,
    strings,
    descriptors,
    flags,
    result: Number(result),
    opened: opened && unescaped(opened),
  };
}

export const parseTrace = (trace: string): Syscall[] =>
  trace
    .split("\n")
    .filter((line) => line !== "" && !UNFINISHED.test(line))
    .map(parseCall);
