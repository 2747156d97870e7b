import type { CommandClass } from "../../model/classes";
import type { Access } from "../../model/path";
import type { CommandContext, Use } from "../../model/use";
import { ANY, derived, UNKNOWN, type Value, value } from "../../model/value";

/** Gathers what inline code does, as the uses that a row of the program table would give. */
export class UseRecorder {
  /** The first thing that was not understood, as the rest of a sentence that starts with the code. */
  firstDoubt: string | undefined;
  /** It runs text that it has read or computed. */
  evaluatesData = false;
  private readonly byKey = new Map<string, Use>();
  private readonly folders = new Set<string>();

  /** `code` is the word that holds the code, which every effect points at. */
  constructor(
    private readonly code: Value,
    readonly context: CommandContext,
  ) {}

  /** The order of effects is not known, so after each change of folder all of them count again. */
  get uses(): Use[] {
    const uses = [...this.byKey.values()];
    const moved = [...this.folders].flatMap((path): Use[] => [{ kind: "folder", path: this.word(path) }, ...uses]);
    return [...uses, ...moved];
  }

  doubt(why: string): void {
    this.firstDoubt ??= why;
  }

  file(path: string, access: Access, purpose?: "list"): void {
    if (!this.isWorkedOut(path)) return;
    this.add({ kind: "file", path: this.word(path), access, purpose });
    if (access === "write") this.hasClass("edit");
  }

  /**
   * A library call that does what a file command does is recorded as that command, so that a rule on `rm -r ~` and the
   * check for lost work hold for it too.
   */
  fileCommand(command: string, paths: readonly string[]): void {
    if (!paths.every((path) => this.isWorkedOut(path))) return;
    this.command([...command.split(" "), ...(paths.some((path) => path[0] === "-") ? ["--"] : []), ...paths], true);
    this.hasClass("edit");
  }

  command(argv: readonly string[], covered = false): void {
    if (argv[0]?.includes(ANY)) this.doubt("runs a command that it computes");
    else this.add({ kind: "command", argv: argv.map((text) => this.word(text)), stdin: UNKNOWN, covered });
  }

  script(code: string): void {
    if (code.startsWith(ANY)) this.doubt("runs a command that it computes");
    else this.add({ kind: "script", code: this.word(code), stdin: UNKNOWN });
  }

  request(url: string, access: Access): void {
    if (!/^https?:\/\//i.test(url)) this.doubt("opens an address that pdp cannot work out");
    else {
      // Unknown text in a URL may be data on its way out.
      this.add({ kind: "network", address: this.word(url), access: url.includes(ANY) ? "write" : access });
      this.hasClass("request");
    }
  }

  showsVariable(name: string): void {
    this.add({ kind: "variable", name: value(name) });
  }

  changesFolder(path: string): void {
    this.doubt("changes its working folder");
    if (!path.includes(ANY)) this.folders.add(path);
  }

  private hasClass(name: CommandClass): void {
    this.add({ kind: "class", consequence: { class: name } });
  }

  private isWorkedOut(path: string): boolean {
    if (path.includes(ANY)) this.doubt("uses a path that pdp cannot work out");
    return path !== "" && !path.includes(ANY);
  }

  private word(text: string): Value {
    return { ...derived(this.code, text), splits: false };
  }

  private add(use: Use): void {
    this.byKey.set(JSON.stringify(use), use);
  }
}
