// Reads a policy's `programs`. A mistake in one would leave a command less restricted than meant, so each is an error.
import type { Node } from "jsonc-parser";
import { COMMAND_CLASSES, type CommandClass } from "../../model/classes";
import { PdpError } from "../../model/errors";
import {
  DESCRIBED_REST_ROLES,
  DESCRIBED_ROLES,
  type DescribedOperand,
  type ProgramDescription,
} from "../../model/program-description";
import { type JsoncDocument, type Property, propertiesOf } from "./jsonc";
import { closestName } from "./near-miss";

type Fields = Omit<ProgramDescription, "names">;

const OPTION_KINDS = ["flag", ...DESCRIBED_ROLES, ...DESCRIBED_ROLES.map((role) => `${role}?` as const)];
const OPERANDS: readonly DescribedOperand[] = [
  ...DESCRIBED_ROLES,
  ...DESCRIBED_ROLES.map((role) => `${role}...` as const),
  ...DESCRIBED_REST_ROLES,
];
const OPTION = /^--?[^\s,=-][^\s,=]*$/;

const rankOf = (classes: readonly CommandClass[]): number =>
  Math.max(...classes.map((name) => COMMAND_CLASSES.indexOf(name)));

class ProgramsReader {
  constructor(private readonly document: JsoncDocument) {}

  private readonly fields: { readonly [Key in keyof Fields]-?: (property: Property) => Fields[Key] } = {
    class: (property) => this.classes(property),
    says: ({ key, node }) => this.string(node, key),
    classAlone: (property) => this.classes(property),
    classWith: (property) => this.classesByOption(property),
    alsoWith: (property) => this.classesByOption(property),
    dryRun: (property) => this.spellings(property).join(" "),
    help: (property) => this.spellings(property).join(" "),
    options: (property) => this.options(property),
    operands: (property) => this.operands(property),
    walk: (property) => this.spellings(property).join(" "),
    commands: (property) => this.descriptions(property),
    syntax: ({ node }) => this.oneOf(node, this.string(node, "syntax"), ["exact", "words"] as const, "syntax"),
    stopsAt: ({ node }) =>
      Number.isInteger(node.value) && node.value > 0
        ? node.value
        : this.fail(node, '"stopsAt" must be a whole number from 1'),
    otherOptionsAreText: (property) => this.boolean(property),
    writesWorkingFolder: (property) => this.boolean(property),
    shipsInProject: (property) => this.boolean(property),
  };

  /** In a key, commas separate programs or subcommands, and spaces separate the aliases of one. */
  descriptions(parent: Property): ProgramDescription[] {
    const arePrograms = parent.key === "programs";
    const seen = new Set<string>();
    return this.entries(parent).flatMap((property) => {
      const fields = this.description(property);
      return (arePrograms ? property.key.toLowerCase() : property.key).split(",").map((aliases) => {
        const names = aliases.trim().split(/\s+/);
        for (const name of names) {
          if (name === "" || name[0] === "-") this.fail(property.keyNode, `"${property.key}" is not a list of names`);
          if (/[*?]/.test(name)) this.fail(property.keyNode, `"${name}" must be a name, without wildcards`);
          if (arePrograms && /[/\\]|\.(?:exe|cmd|bat)$/.test(name))
            this.fail(property.keyNode, `"${name}" must be a program's name, without a folder or .exe`);
          if (seen.has(name)) this.fail(property.keyNode, `"${name}" is described twice`);
          seen.add(name);
        }
        return { names, ...fields };
      });
    });
  }

  private description(property: Property): Fields {
    const known = Object.keys(this.fields) as (keyof Fields)[];
    return Object.fromEntries(
      this.entries(property).map((field) => [
        field.key,
        this.fields[this.oneOf(field.keyNode, field.key, known, "key")](field),
      ]),
    );
  }

  private classes(property: Property): CommandClass[] {
    return this.items(property).map((item) => this.oneOf(item, item.value.replace(/^@/, ""), COMMAND_CLASSES, "class"));
  }

  /** The worst comes first, since the first that is given wins. */
  private classesByOption(property: Property): Record<string, CommandClass[]> {
    const entries = this.entries(property).map(
      (entry) => [this.checkedSpellings(entry.keyNode, entry.key).join(" "), this.classes(entry)] as const,
    );
    return Object.fromEntries(entries.sort(([a, one], [b, other]) => rankOf(other) - rankOf(one) || (a < b ? -1 : 1)));
  }

  private options(property: Property): Fields["options"] {
    const seen = new Set<string>();
    const lists = this.entries(property).map((entry) => {
      const kind = this.oneOf(entry.keyNode, entry.key, OPTION_KINDS, "role");
      for (const spelling of this.spellings(entry)) {
        if (seen.has(spelling)) this.fail(entry.node, `"${spelling}" is listed twice`);
        seen.add(spelling);
      }
      return [
        kind,
        this.items(entry)
          .map((item) => item.value.replace(/\s+/g, " "))
          .join(", "),
      ];
    });
    return Object.fromEntries(lists);
  }

  private operands(property: Property): DescribedOperand[] {
    const items = property.node.children?.length === 0 && property.node.type === "array" ? [] : this.items(property);
    return items.map((item, at) => {
      const operand = this.oneOf(item, item.value, OPERANDS, "role");
      if (at < items.length - 1 && DESCRIBED_REST_ROLES.some((role) => role === operand))
        this.fail(item, `"${operand}" takes all remaining operands, so it must come last`);
      return operand;
    });
  }

  private spellings(property: Property): string[] {
    return this.items(property).flatMap((item) => this.checkedSpellings(item, item.value));
  }

  private checkedSpellings(node: Node, list: string): string[] {
    const spellings = list.trim().split(/[\s,]+/);
    const wrong = spellings.find((spelling) => !OPTION.test(spelling));
    return wrong === undefined ? spellings : this.fail(node, `"${wrong}" is not an option, such as -o or --output`);
  }

  private oneOf<Name extends string>(node: Node, given: string, known: readonly Name[], what: string): Name {
    const found = known.find((name) => name === given);
    if (found !== undefined) return found;
    const meant = closestName(given, known);
    const choices = known.filter((name) => !/[?.]$/.test(name)).join(", ");
    return this.fail(
      node,
      `unknown ${what} "${given}"; ${meant ? `did you mean "${meant}"?` : `expected one of ${choices}`}`,
    );
  }

  private entries({ key, node }: Property): Property[] {
    if (node.type !== "object") this.fail(node, `"${key}" must be an object`);
    return propertiesOf(node).filter((entry) => !/^[_$]comment/.test(entry.key));
  }

  /** One string, or those of a list. */
  private items({ key, node }: Property): Node[] {
    const items = node.type === "array" ? (node.children ?? []) : [node];
    if (items.length === 0) this.fail(node, `"${key}" must not be empty`);
    for (const item of items) this.string(item, key);
    return items;
  }

  private string(node: Node, key: string): string {
    return node.type === "string" ? node.value : this.fail(node, `"${key}" must be a string`);
  }

  private boolean({ key, node }: Property): boolean {
    return node.type === "boolean" ? node.value : this.fail(node, `"${key}" must be true or false`);
  }

  private fail(node: Node, message: string): never {
    throw new PdpError(message, this.document.sourceOf(node));
  }
}

export const readPrograms = (programs: Property, document: JsoncDocument): ProgramDescription[] =>
  new ProgramsReader(document).descriptions(programs);
