import type { Call } from "../../../model/call";
import type { JsonObject } from "../../../util/json";

export type MappedCall = Pick<Call, "tool" | "input">;

/** Puts one tool's input in pdp's vocabulary. Without a result, the tool keeps its name and input. */
export interface ToolMapper {
  /** `hostTools` is absent for a plain call, which names no host. */
  (input: JsonObject, hostTools: HostTools | undefined): MappedCall | undefined;
  /** For a tool that may be sent free text in the place of an object: whether this is such a text. */
  readonly takesText?: (text: string) => boolean;
}

export const takingText = (takesText: (text: string) => boolean, mapper: ToolMapper): ToolMapper =>
  Object.assign(mapper, { takesText });

/** How a host's search tool is told which files to search. */
export interface SearchSyntax {
  /** The field that holds a glob. It is `glob` by default. */
  readonly globField?: string;
  /** One string may hold several globs, separated by spaces or commas. */
  readonly splitsGlobs?: boolean;
  /** The `type` field takes the names of ripgrep's `--type`. */
  readonly takesFileType?: boolean;
}

/** A host's tools, and how it reads their input. */
export interface HostTools {
  /** By the host's name for the tool. Names that pdp itself uses, in any case, need no entry. */
  readonly mappers: Readonly<Record<string, ToolMapper>>;
  /** Names among `mappers` that are everyday words. On another host, an extension may have given them any meaning. */
  readonly exclusive?: readonly string[];
  readonly search?: SearchSyntax;
  /** For a name in the host's own form for MCP tools: the server's and the tool's names, still joined. */
  mcpName?(tool: string): string | undefined;
  /** Every path that the host may open when a file tool is given this one. By default that is the path itself. */
  readonly pathVariants?: (path: string, cwd: string) => readonly string[];
  /** Whether the call asks to run outside the host's sandbox, or to widen it. */
  leavesSandbox?(tool: string, input: JsonObject): boolean;
}
