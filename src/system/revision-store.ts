import { spawnSync } from "node:child_process";
import { realpathSync } from "node:fs";
import { dirname, relative, resolve, sep } from "node:path";
import { PdpError } from "../model/errors";
import { LIMITS } from "../model/limits";
import type { Caller } from "./caller";
import { decodeText } from "./files";
import { diskStore, type PolicyStore } from "./policy-files";

const LINK_MODE = "120000";
const MOST_LINKS = 16;
const MANIFESTS = [
  "package.json",
  "package-lock.json",
  "npm-shrinkwrap.json",
  "pnpm-lock.yaml",
  "yarn.lock",
  "bun.lock",
];
const PACKAGE_NAME = /.*node_modules[\\/]((?:@[^\\/]+[\\/])?[^\\/]+)/;

/** Policy files as they were at a git revision. What git does not hold, such as an installed package, is read from the disk. */
export class RevisionStore implements PolicyStore {
  /** The top folder of the repository. */
  readonly top: string;
  readonly resolve: PolicyStore["resolve"];
  private readonly disk: PolicyStore;
  private readonly tree: string;
  private readonly packages = new Set<string>();

  constructor(
    readonly revision: string,
    private readonly caller: Caller,
  ) {
    this.disk = diskStore(caller);
    this.resolve = this.disk.resolve;
    const top = this.git(caller.cwd, "rev-parse", "--show-toplevel")?.trim();
    if (!top) throw new PdpError(`cannot read the revision "${revision}": ${caller.cwd} is not in a git repository`);
    this.top = resolve(top);
    const tree = this.git(top, "rev-parse", "--verify", "--quiet", "--end-of-options", `${revision}^{tree}`)?.trim();
    if (!tree) throw new PdpError(`git has no revision "${revision}"; in a shallow clone, fetch it first`);
    this.tree = tree;
  }

  exists(file: string): boolean {
    return this.pathIn(file) === undefined ? this.disk.exists(file) : this.find(file) !== undefined;
  }

  read(file: string, isInherited: boolean): string {
    const real = this.outOfPackages(file);
    if (this.pathIn(real) === undefined) {
      const name = PACKAGE_NAME.exec(file)?.[1];
      if (name) this.packages.add(name.replace(sep, "/"));
      return this.disk.read(file, isInherited);
    }
    const found = this.find(real);
    const text = found && this.git(this.top, "cat-file", "blob", found.id);
    if (text === undefined) throw new PdpError(`there is no file ${this.pathIn(real)} in ${this.revision}`);
    return text;
  }

  folderOf(file: string): string {
    const real = this.outOfPackages(file);
    return this.pathIn(real) === undefined ? this.disk.folderOf(file) : dirname(this.find(real)?.file ?? real);
  }

  /** `REV:path` for a file that is read from git. */
  nameOf(file: string): string | undefined {
    const path = file.startsWith(this.top) ? this.pathIn(file) : undefined;
    return path && `${this.revision}:${path}`;
  }

  /** The installed packages that were read, and whose version at the revision may have been another. */
  changedPackages(): string[] {
    if (this.packages.size === 0) return [];
    const manifests = MANIFESTS.map((name) => `:(glob)**/${name}`);
    const changes = this.git(
      this.top,
      "diff",
      "--no-ext-diff",
      "--no-textconv",
      "--text",
      this.tree,
      "--",
      ...manifests,
    );
    return [...this.packages].filter((name) => changes?.includes(name) ?? true);
  }

  /** In a workspace, `node_modules` links to a folder that git holds. */
  private outOfPackages(file: string): string {
    return PACKAGE_NAME.test(file) && this.disk.exists(file) ? realpathSync(file) : file;
  }

  private pathIn(file: string): string | undefined {
    const names = relative(this.top, file).split(sep);
    const isOutside = names[0] === ".." || resolve(this.top, ...names) !== resolve(file);
    return isOutside || names.includes("node_modules") ? undefined : names.join("/");
  }

  /** A file's object in the revision, after following links. */
  private find(file: string, links = 0): { file: string; id: string } | undefined {
    const path = this.pathIn(file);
    const entry = path && this.git(this.top, "--literal-pathspecs", "ls-tree", "-z", this.tree, "--", path);
    const [mode, type, id = ""] = entry?.split(/\s/) ?? [];
    if (type !== "blob" || links > MOST_LINKS) return undefined;
    if (mode !== LINK_MODE) return { file, id };
    return this.find(resolve(dirname(file), this.git(this.top, "cat-file", "blob", id) ?? ""), links + 1);
  }

  /** Undefined when git fails. */
  private git(cwd: string, ...words: string[]): string | undefined {
    const options = { cwd, env: this.caller.env, maxBuffer: LIMITS.inputBytes };
    const { status, stdout, error } = spawnSync("git", ["-c", "core.fsmonitor=false", ...words], options);
    if ((error as NodeJS.ErrnoException | undefined)?.code === "ENOENT") throw new PdpError("git is not installed");
    return status === 0 ? decodeText(stdout) : undefined;
  }
}
