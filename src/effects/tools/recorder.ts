import { unescape as percentDecoded } from "node:querystring";
import type { Call } from "../../model/call";
import type { ToolEffect } from "../../model/effect";
import { LimitExceeded } from "../../model/limits";
import type { Access } from "../../model/path";
import { READ_AND_WRITE } from "../../model/path";
import { ANY, foreign, value } from "../../model/value";
import { type Filter, GIT_IGNORE_FILES, type Walk } from "../../model/walk";
import { formsOf } from "../../paths/forms";
import { absolute } from "../../paths/root";
import { child, expandHome, isAbsolute, join, nameOf, parentOf, portable } from "../../paths/spelling";
import { asObject, asString, asStrings, type JsonObject } from "../../util/json";
import { guessFile } from "../files/guess";
import { type AccessOptions, type FileRecorder, LONGEST_PATH, type PathBase } from "../files/recorder";
import { addRequest } from "../network";
import { filesInPatch } from "../patch";
import { accessToUrls, flattenArguments, isPathWithSpaces, urlIn } from "./mcp-arguments";
import { mcpSubjects, urlSubjects } from "./subjects";

/** Nearly every path: hosts leave it as it is. */
const NORMAL_PATH = /^[\w./][\w./@+-]*$/;
const PATH_FIELDS = ["path", "paths", "file_path", "file_paths", "filePath"];
const SUBJECT_FIELDS = new Map([
  ["skill", "name"],
  ["task", "agent"],
  ["websearch", "query"],
]);

const anyGlob = (patterns: readonly string[]): Filter => ({
  on: "any",
  filters: patterns.map((pattern) => ({ on: "glob", pattern })),
});

/** Hosts search with ripgrep, hidden files included. */
function searchWalk(input: JsonObject): Walk {
  const globs = asStrings(input.glob)
    .flatMap((glob) => [glob, ...glob.split(glob.includes("{") ? /\s+/ : /[\s,]+/)])
    .filter(Boolean);
  const included = globs.filter((glob) => glob[0] !== "!");
  const excluded = [
    ...asStrings(input.exclude),
    ...globs.filter((glob) => glob[0] === "!").map((glob) => glob.slice(1)),
  ];
  // A glob with a folder in it may be meant from the searched folder, or from the working one.
  const wanted =
    included.length > 0
      ? anyGlob(included.flatMap((glob) => (glob.includes("/") ? [glob, `**/${glob}`, `/**/${glob}`] : glob)))
      : undefined;
  return {
    select: wanted,
    force: wanted,
    prune: anyGlob(excluded),
    ignoreFiles: [...GIT_IGNORE_FILES, ".ignore"],
    exclusion: "the glob !%s",
  };
}

/** The folder that a glob starts in, and the rest of it. */
function splitGlob(glob: string): { folder: string; rest: string } {
  const wild = glob.search(/[*?[{]/);
  const end = glob.lastIndexOf("/", wild < 0 ? undefined : wild) + 1;
  return { folder: glob.slice(0, end), rest: glob.slice(end) };
}

/** The effects of every tool but a shell. */
export class ToolRecorder {
  private readonly actor: string;

  constructor(
    private readonly call: Call,
    private readonly files: FileRecorder,
    private readonly base: PathBase & { readonly cwd: string },
  ) {
    this.actor = call.sent?.tool ?? call.tool;
  }

  apply(): void {
    const { tool, input } = this.call;
    const paths = asStrings(input.path).filter(Boolean);
    const searched = paths.length > 0 ? paths : ["."];
    switch (tool) {
      case "read":
        for (const path of paths) this.file(tool, path, "read");
        for (const glob of asStrings(input.glob)) this.readGlob(glob);
        if (paths.length + asStrings(input.glob).length === 0) this.withoutPath(tool);
        break;
      case "write":
      case "edit":
        for (const path of paths) this.file(tool, path, "write", input.removes ? { walk: {}, entry: "removed" } : {});
        if (paths.length === 0) this.withoutPath(tool);
        if (input.searches) for (const path of paths) this.editFoundFiles(path);
        break;
      case "grep":
        for (const path of searched) this.file(tool, path, "read", { walk: searchWalk(input) });
        break;
      case "find":
      case "ls":
        for (const path of searched) this.list(tool, path, asStrings(input.pattern));
        break;
      case "apply_patch":
        this.patch(asString(input.patch) ?? "");
        break;
      default:
        this.other(tool, input);
    }
  }

  /** The call as a whole, which rules may know by the host's own name for the tool. */
  named(
    surface: string,
    subjects: readonly string[],
    details: Pick<ToolEffect, "path" | "arguments"> = {},
  ): ToolEffect {
    const { path } = details;
    const { collector } = this.files;
    const alias = this.actor.toLowerCase() === surface.toLowerCase() ? undefined : this.actor;
    const effect: ToolEffect = {
      kind: "tool",
      ...collector.origin(this.actor),
      surface,
      subjects: subjects.map(foreign),
      path,
      alias,
      arguments: details.arguments,
    };
    collector.add(`tool ${surface} ${subjects} ${path?.literal} ${path?.canonical}`, effect);
    return effect;
  }

  private other(tool: string, input: JsonObject): void {
    if (tool === "webfetch") this.fetch(asStrings(input.url));
    else if (tool === "mcp") this.mcp(input);
    else this.named(tool, [asString(input[SUBJECT_FIELDS.get(tool) ?? "name"]) ?? tool]);

    const fields = tool === "mcp" ? asObject(input.arguments) : input;
    for (const path of PATH_FIELDS.flatMap((field) => asStrings(fields[field])).filter(Boolean)) {
      for (const access of READ_AND_WRITE) this.file(undefined, path, access);
    }
  }

  private mcp(input: JsonObject): void {
    const { values, keys } = flattenArguments(asObject(input.arguments));
    const effect = this.named("mcp", mcpSubjects(input), { arguments: values });
    const access = accessToUrls(asString(input.tool) ?? "", values);
    const others = new Set(keys.filter((key) => /[./\\]/.test(key)));
    for (const argument of values) {
      const url = urlIn(argument);
      if (url !== undefined) this.request(url, access, effect);
      else if (!PATH_FIELDS.includes(argument.name)) others.add(argument.text.trim());
    }
    for (const text of others) this.possibleFile(text);
  }

  /** A string that may be a path or anything else. */
  private possibleFile(text: string): void {
    const { files, base, actor } = this;
    if (text.length > LONGEST_PATH || /[\n\0]/.test(text)) return;
    if (/^file:\/\S*$/i.test(text) || isPathWithSpaces(text)) {
      for (const access of READ_AND_WRITE) this.file(undefined, text, access);
    } else if (/^[\w-]+$/.test(text)) {
      // A label or a branch often has the name of a folder.
      for (const access of READ_AND_WRITE) files.touch(value(text), access, base, { actor, guess: "word" });
    } else guessFile(files, value(text), READ_AND_WRITE, base, actor);
  }

  private fetch(urls: readonly string[]): void {
    if (urls.length === 0) this.request(ANY, "read", this.named("webfetch", ["webfetch"]));
    for (const url of urls) {
      const effect = this.named("webfetch", urlSubjects(url));
      if (/^\s*file:/i.test(url)) this.file(undefined, url, "read");
      else this.request(url.trim() || ANY, "read", effect);
    }
  }

  /** A client may normalise the URL as a browser does, or take it as it stands. */
  private request(url: string, access: Access, by: ToolEffect): void {
    for (const address of [url, ...urlSubjects(url)])
      addRequest(this.files.collector, { kind: "network", address: value(foreign(address)), access }, by);
  }

  /** An empty path opens nothing. With none at all, the host may have renamed the field, and no rule would see the file. */
  private withoutPath(tool: string): void {
    this.named(tool, ["*"]);
    if (this.call.input.path !== "")
      this.files.collector.refuse(`gives ${this.actor} no path in a field that pdp knows`);
  }

  /** For a tool that, when a relative path is missing, edits a file of the project whose path ends the same way. */
  private editFoundFiles(path: string): void {
    const { files, base } = this;
    const context = files.pathContext(base);
    const ending = portable(foreign(path), files.world.platform).replace(/^\.\//, "");
    if (isAbsolute(ending, files.world.platform) || formsOf(ending, context).kind !== "missing") return;
    for (const { printed, kind } of files
      .walk(formsOf(files.root.lexical, context), {}, files.disks.latest)
      .entries()) {
      if (kind !== "folder" && nameOf(printed) === nameOf(ending) && printed.endsWith(ending))
        this.file("edit", printed, "write");
    }
  }

  private patch(text: string): void {
    const patched = filesInPatch(text);
    const workdir = asString(this.call.input.workdir);
    for (const { path, change } of patched) {
      const whole = workdir && !isAbsolute(path, this.files.world.platform) ? child(workdir, path) : path;
      this.file(change === "add" ? "write" : "edit", whole, "write", change === "delete" ? { entry: "removed" } : {});
    }
    if (patched.length > 0) return;
    const { collector } = this.files;
    this.named("edit", ["*"]);
    collector.unresolved(collector.origin(this.actor), "is given a patch that names no file", "", "write");
  }

  private list(surface: string, path: string, patterns: readonly string[]): void {
    this.file(surface, path, "read");
    for (const { folder } of patterns.map(splitGlob)) {
      if (folder !== "") this.file(surface, /^[/~]/.test(folder) ? folder : child(path, folder), "read");
    }
  }

  private readGlob(glob: string): void {
    const { folder, rest } = splitGlob(glob);
    const select = anyGlob([rest, `**/${rest}`, `/**/${rest}`]);
    this.file("read", folder || ".", "read", {
      walk: { select, followsLinks: true, prune: anyGlob(asStrings(this.call.input.exclude)) },
    });
  }

  private file(
    surface: string | undefined,
    given: string,
    access: Access,
    how: Omit<AccessOptions, "actor"> = {},
  ): void {
    const { files, base, actor } = this;
    for (const text of this.spellings(given, access)) {
      files.touch(value(text), access, base, { actor, ...how });
      if (surface) this.named(surface, [], { path: formsOf(text, files.pathContext(base), !how.entry) });
    }
  }

  /** The path as hosts normalise it, and as it was sent when that reaches another file. */
  private spellings(given: string, access: Access): string[] {
    const { files, base } = this;
    const { world } = files;
    if (given.includes("\0")) throw new LimitExceeded("holds a NUL byte");
    if (given.length > LONGEST_PATH) throw new LimitExceeded("names a path that is too long");
    if (NORMAL_PATH.test(given) && !given.includes("..")) return [given];
    const bare = given
      .trim()
      .replace(/^(["'])(.*)\1$/s, "$2")
      .replace(/^@/, "")
      .replace(/[\u00a0\u2000-\u200a\u202f\u205f\u3000]/g, " ");
    const local = /^file:/i.test(bare)
      ? percentDecoded(bare.replace(/^file:(?:\/\/[^/]*)?(?:\/(?=[a-z]:))?/i, ""))
      : bare;
    const normalised = portable(foreign(expandHome(local, absolute(world.home, world))), world.platform) || ".";

    // Hosts fold `..` as text before they open a file.
    const context = files.pathContext(base);
    const folded = join(base.cwd, normalised);
    const main = formsOf(normalised, context).canonical === formsOf(folded, context).canonical ? normalised : folded;
    const reachesFile = (text: string): boolean => {
      const { kind, canonical = "/" } = formsOf(text, context);
      return (
        kind !== "missing" ||
        (access === "write" && text.includes("/") && world.entry(parentOf(canonical))?.kind === "folder")
      );
    };
    return [main, ...[...new Set([normalised, foreign(given)])].filter((text) => text !== main && reachesFile(text))];
  }
}
