import { isDeepStrictEqual } from "node:util";
import type { Node } from "jsonc-parser";
import { COMMAND_CLASSES, isCommandClass } from "../../model/classes";
import { PdpError } from "../../model/errors";
import {
  type Action,
  type Block,
  isAction,
  type PolicyFile,
  type Reference,
  type Rule,
  type Settings,
  type ShellTool,
  type Warning,
} from "../../model/policy";
import type { ProgramDescription } from "../../model/program-description";
import { classNameIn } from "../match/command-pattern";
import { hasWildcard } from "../match/wildcard";
import { KNOWN_SURFACES } from "../surfaces";
import { type JsoncDocument, type Property, parseJsonc, propertiesOf } from "./jsonc";
import { closestName, nearMiss } from "./near-miss";

const KEYS = [
  "permission",
  "extends",
  "agents",
  "unresolved",
  "recursive",
  "yoloMode",
  "shellTools",
  "log",
  "version",
  "sets",
  "programs",
];
const FORMAT_VERSION = 1;
/** Notes, and settings of pi-permission-system's interface that mean nothing here. */
export const IGNORED_KEY =
  /^(?:\$schema|\$comment|_.*|debugLog|permissionReviewLog|doublePressToConfirm|authorizerChain|desktopNotifications|forwarding.*|prompt.*|reviewLog.*|tool\w+MaxLength)$/;
/** A key that is a typo away from one of these is an error. Any other unknown key may be a tool's name. */
const TYPO_CHECKED_SURFACES = KNOWN_SURFACES.filter((name) =>
  /^(?:path|external|network_|bash|read|write|edit|webfetch|skill)/.test(name),
);

class PolicyReader {
  private readonly warnings: Warning[] = [];
  /** The patterns of each named set, under `@name`. */
  private readonly sets = new Map<string, readonly Node[]>();

  constructor(private readonly document: JsoncDocument) {}

  read(file: string, text: string): PolicyFile {
    const references: Record<"extends" | "defaults", Reference[]> = { extends: [], defaults: [] };
    const permission: Block[] = [];
    const agents = new Map<string, Block[]>();
    const shellTools = new Map<string, ShellTool>();
    const programs: ProgramDescription[] = [];
    const settings: { -readonly [Key in keyof Settings]?: Settings[Key] } = {};
    const properties = this.properties(this.document.root, "a policy");
    for (const { node } of properties.filter(({ key }) => key === "sets")) this.readSets(node);
    for (const property of properties.filter(({ key }) => key !== "sets")) {
      const { key, node } = property;
      if (key === "permission") permission.push(...this.permission(node));
      else if (key === "unresolved" || key === "recursive") settings[key] = this.action(node);
      else if (key === "yoloMode" || key === "log") settings[key] = this.boolean(property);
      else if (key === "piInfrastructureReadPaths") permission.push(this.readablePaths(property));
      else if (key === "extends" || (key === "defaults" && node.type !== "object")) {
        for (const item of this.strings(property))
          references[key].push({ reference: item.value, source: this.at(item) });
      } else if (key === "agents") {
        for (const agent of this.properties(node, '"agents"')) agents.set(agent.key, this.agent(agent));
      } else if (key === "shellTools") {
        for (const tool of this.properties(node, '"shellTools"')) shellTools.set(tool.key, this.shellTool(tool));
      } else if (key === "programs") {
        const { readPrograms }: typeof import("./programs") = require("./programs");
        programs.push(...readPrograms(property, this.document));
      } else if (key !== "version") this.unknownKey(property, KEYS);
      else if (node.value !== FORMAT_VERSION) this.fail(node, `this pdp reads only "version": ${FORMAT_VERSION}`);
    }
    return { file, text, ...references, permission, agents, settings, shellTools, programs, warnings: this.warnings };
  }

  private readSets(node: Node): void {
    for (const set of this.properties(node, '"sets"')) {
      if (isCommandClass(set.key)) this.fail(set.keyNode, `"${set.key}" is a class, so a set needs another name`);
      this.sets.set(`@${set.key}`, this.strings(set));
    }
  }

  private permission(node: Node): Block[] {
    if (node.type === "string") {
      return [{ surface: "*", source: this.at(node), plain: true, rules: [this.rule("*", "*", node, node)] }];
    }
    return this.properties(node, '"permission"')
      .filter((property) => !this.isComment(property))
      .map((property) => this.block(property));
  }

  private block({ key, keyNode, node }: Property): Block {
    if (!hasWildcard(key) && !KNOWN_SURFACES.includes(key.toLowerCase())) {
      const meant = nearMiss(key.replace(/^external.?dir(?!ect)s?/i, "external_directory"), TYPO_CHECKED_SURFACES);
      if (meant) this.fail(keyNode, `unknown surface "${key}"; did you mean "${meant}"?`);
    }
    const entries = node.type === "object" ? propertiesOf(node) : undefined;
    const plain = !entries || (entries.some((entry) => entry.key === "action") && entries.every(isActionField));
    const rules = plain
      ? [this.rule(key, "*", keyNode, node)]
      : entries.filter((entry) => !this.isComment(entry)).flatMap((entry) => this.rulesOf(key, entry));
    if (key.toLowerCase() === "bash") for (const rule of rules) this.checkClass(rule);
    return { surface: key, source: this.at(keyNode), plain, rules };
  }

  /** One entry of a map: one rule, or one for each pattern of the set that it names. */
  private rulesOf(surface: string, { key, keyNode, node }: Property): Rule[] {
    const members = this.sets.get(key);
    if (!members) return [this.rule(surface, key, keyNode, node)];
    return members.map((member) => ({ ...this.rule(surface, member.value, member, node), set: key }));
  }

  /** After a program's words, an `@word` that is like no class may be an argument, as in `npm install @types`. */
  private checkClass({ pattern, source }: Rule): void {
    const name = classNameIn(pattern);
    if (name === undefined || isCommandClass(name)) return;
    const meant = closestName(name, COMMAND_CLASSES);
    const advice = meant ? `did you mean "@${meant}"?` : `the classes are ${COMMAND_CLASSES.join(", ")}`;
    if (meant || pattern.startsWith("@")) throw new PdpError(`unknown class "@${name}"; ${advice}`, source);
  }

  private rule(surface: string, pattern: string, keyNode: Node, node: Node): Rule {
    const source = this.at(keyNode);
    if (node.type !== "object") return { surface, pattern, action: this.action(node), reason: null, source };
    let action: Action | undefined;
    let reason: string | null = null;
    for (const field of propertiesOf(node)) {
      if (field.key === "action") action = this.action(field.node);
      else if (field.key === "reason") reason = field.node.value === null ? null : this.string(field);
      else this.unknownKey(field, ["action", "reason"]);
    }
    return { surface, pattern, action: action ?? this.fail(node, 'this rule has no "action"'), reason, source };
  }

  private readablePaths(property: Property): Block {
    const surface = "external_directory_read";
    const rules = this.strings(property).flatMap((item) => {
      const path: string = item.value.replace(/\/$/, "");
      const patterns = path.endsWith("*") ? [path] : [path, `${path}/*`];
      return patterns.map(
        (pattern): Rule => ({ surface, pattern, action: "allow", reason: null, source: this.at(item) }),
      );
    });
    return { surface, source: this.at(property.keyNode), plain: false, rules };
  }

  private agent({ key, node }: Property): Block[] {
    return this.properties(node, `agent "${key}"`).flatMap((field) => {
      if (field.key === "permission") return this.permission(field.node);
      this.unknownKey(field, ["permission"]);
      return [];
    });
  }

  private shellTool({ key, node }: Property): ShellTool {
    const fields: Partial<Record<keyof ShellTool, string>> = {};
    for (const field of this.properties(node, `shell tool "${key}"`)) {
      if (field.key === "commandArgument" || field.key === "workdirArgument") fields[field.key] = this.string(field);
      else this.unknownKey(field, ["commandArgument", "workdirArgument"]);
    }
    return {
      ...fields,
      commandArgument: fields.commandArgument ?? this.fail(node, `"${key}" has no "commandArgument"`),
    };
  }

  /** A key that would leave rules dead is an error; any other only warns. */
  private unknownKey({ key, keyNode }: Property, known: readonly string[]): void {
    if (IGNORED_KEY.test(key)) return;
    const meant = nearMiss(key, known);
    if (meant) this.fail(keyNode, `unknown key "${key}"; did you mean "${meant}"?`);
    if (known.includes("permission") && (key === "*" || KNOWN_SURFACES.includes(key))) {
      this.fail(keyNode, `"${key}" belongs inside "permission"`);
    }
    this.warnings.push({ source: this.at(keyNode), message: `unknown key "${key}" is ignored` });
  }

  private isComment({ key, node }: Property): boolean {
    return /^[_$]comment/.test(key) && !isAction(node.value);
  }

  private action(node: Node): Action {
    if (isAction(node.value)) return node.value;
    const found = node.type === "object" || node.type === "array" ? `an ${node.type}` : JSON.stringify(node.value);
    return this.fail(node, `expected "allow", "ask" or "deny", not ${found}`);
  }

  private properties(node: Node, what: string): Property[] {
    return node.type === "object" ? propertiesOf(node) : this.fail(node, `${what} must be an object`);
  }

  private boolean({ key, node }: Property): boolean {
    return node.type === "boolean" ? node.value : this.fail(node, `"${key}" must be true or false`);
  }

  private string({ key, node }: Property): string {
    return node.type === "string" ? node.value : this.fail(node, `"${key}" must be a string`);
  }

  private strings({ key, node }: Property): Node[] {
    const items = node.type === "array" ? (node.children ?? []) : [node];
    const wrong = items.find((item) => item.type !== "string" || item.value === "");
    return wrong ? this.fail(wrong, `"${key}" must be a name or a list of names`) : items;
  }

  private at(node: Node): Rule["source"] {
    return this.document.sourceOf(node);
  }

  private fail(node: Node, message: string): never {
    throw new PdpError(message, this.at(node));
  }
}

const isActionField = ({ key }: Property): boolean => key === "action" || key === "reason";

/** Reads one policy file, without following its `extends`. */
export const parsePolicyFile = (text: string, file: string): PolicyFile =>
  new PolicyReader(parseJsonc(text, file)).read(file, text);

/** All that the reader takes from a text, without positions, notes and ignored keys. */
function meaningOf(text: string): PolicyFile {
  const { root } = parseJsonc(text, "");
  const reader = new PolicyReader({ root, sourceOf: () => ({ file: "", line: 0, column: 0 }) });
  return { ...reader.read("", ""), warnings: [] };
}

/** Whether two texts differ only in comments and layout. A text that does not load means nothing. */
export function haveSameMeaning(one: string, other: string): boolean {
  try {
    return one === other || isDeepStrictEqual(meaningOf(one), meaningOf(other));
  } catch {
    return false;
  }
}
