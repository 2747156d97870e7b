import { findNodeAtLocation, getNodeValue, type Node, type ParseError, parseTree } from "jsonc-parser";
import type { CommandContext } from "../../model/use";
import { lineAt, readTaskFile, type TaskFile } from "./task";

export interface Script {
  readonly code: string;
  readonly line: number;
}

/** A `package.json`, or Deno's settings, whose tasks have the same form. */
export class Manifest {
  /** False when the file has errors, or the line may have put something else in it. */
  readonly isComplete: boolean;
  private readonly root: Node | undefined;

  constructor(
    readonly file: TaskFile,
    isOnlyVersion: boolean,
  ) {
    const errors: ParseError[] = [];
    try {
      this.root = parseTree(file.text, errors, { allowTrailingComma: true });
    } catch {
      // It nests more deeply than the stack allows, and so counts as a file with errors.
    }
    this.isComplete = isOnlyVersion && errors.length === 0 && this.root?.type === "object";
  }

  /** Of two fields with one name, the last counts. */
  private fields(node: Node | undefined): Map<string, Node | undefined> {
    const properties = node?.type === "object" ? (node.children ?? []) : [];
    return new Map(properties.map(({ children: [key, content] = [] }) => [key?.value, content]));
  }

  private get scripts(): Map<string, Node | undefined> {
    return this.fields(this.fields(this.root).get(this.file.label.endsWith("package.json") ? "scripts" : "tasks"));
  }

  get scriptNames(): string[] {
    return [...this.scripts.keys()];
  }

  script(name: string): Script | undefined {
    const given = this.scripts.get(name);
    const node = given?.type === "object" ? findNodeAtLocation(given, ["command"]) : given;
    return node?.type === "string" ? { code: node.value, line: lineAt(this.file.text, node.offset) } : undefined;
  }

  get name(): string | undefined {
    const node = this.fields(this.root).get("name");
    return node?.type === "string" ? node.value : undefined;
  }

  /** The patterns for the folders of its workspaces. */
  get workspaces(): string[] {
    const given = this.fields(this.root).get("workspaces");
    const list = given?.type === "object" ? this.fields(given).get("packages") : given;
    return (list?.type === "array" ? (list.children ?? []) : [])
      .filter(({ type }) => type === "string")
      .map(getNodeValue);
  }

  get dependencies(): string[] {
    const fields = this.fields(this.root);
    return ["dependencies", "devDependencies"].flatMap((field) => [...this.fields(fields.get(field)).keys()]);
  }
}

/** One manifest for each text that the file may hold. */
export function readManifests(context: CommandContext, path: string | undefined): Manifest[] {
  const { versions, isComplete } = readTaskFile(context, path);
  return versions.map((file) => new Manifest(file, isComplete));
}
